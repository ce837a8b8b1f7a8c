//! Small pieces of text.

use std::fmt::Display;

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
