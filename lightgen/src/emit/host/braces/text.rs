//! Small pieces of text.

use std::fmt::Display;

use crate::plan::descriptions::Cell;

pub(crate) const WIDTH: usize = 100;

pub(crate) fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// The lines of `text`, one level further in.
pub(crate) fn indented(text: &str) -> String {
    let line = |line: &str| if line.is_empty() { "\n".into() } else { format!("  {line}\n") };
    text.lines().map(line).collect()
}

/// `base + offset`, without a term that is zero.
pub(crate) fn plus(base: &str, offset: u64) -> String {
    match (base, offset) {
        ("0", _) => offset.to_string(),
        (_, 0) => base.into(),
        _ => format!("{base} + {offset}"),
    }
}

/// A value of a description's table. Only its strings differ between the languages.
pub(crate) fn cell<'a>(cell: &'a Cell, quoted: fn(&'a str) -> String) -> String {
    match cell {
        Cell::Code(code) => code.to_string(),
        Cell::Bytes(bytes) => bytes.to_string(),
        Cell::Flag(flag) => flag.to_string(),
        Cell::Text(text) => quoted(text),
    }
}
