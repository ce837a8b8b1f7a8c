//! Strings and comments as C++ spells them.

use std::fmt::Display;

use crate::emit::host::braces::text::joined;
use crate::emit::text::doc_lines;

/// MSVC takes about 16,000 bytes in one piece of a string.
const LONGEST_PIECE: usize = 16_000;

pub(super) fn braced(parts: impl IntoIterator<Item = impl Display>) -> String {
    format!("{{{}}}", joined(parts, ", "))
}

pub(super) fn quoted(text: impl Display) -> String {
    let escape = |byte: u8| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.to_string().bytes().map(escape).collect::<String>())
}

/// A string that keeps its lines.
pub(super) fn raw_string(text: &str) -> String {
    let is_free = |mark: &String| !text.contains(&format!("){mark}\""));
    let mark = (0..).map(|number| format!("text{number}")).find(is_free).unwrap_or_default();
    let (mut pieces, mut length) = (String::new(), 0);
    for letter in text.chars() {
        if length >= LONGEST_PIECE {
            (pieces, length) = (pieces + &format!("){mark}\" R\"{mark}("), 0);
        }
        pieces.push(letter);
        length += letter.len_utf8();
    }
    format!("R\"{mark}({pieces}){mark}\"")
}

/// The user's `doc`, which stays text, and then our own `note`. It is empty, or ends a line.
pub(super) fn comment(doc: &str, note: &str) -> String {
    let mut lines = doc_lines(doc);
    lines.extend((!lines.is_empty() && !note.is_empty()).then(String::new));
    lines.extend(note.lines().map(str::to_owned));
    let line = |line: &String| match line.as_str() {
        "" => "///\n".into(),
        // Either would make the next line part of the comment.
        _ if line.ends_with('\\') || line.ends_with("??/") => format!("/// {line} .\n"),
        _ => format!("/// {line}\n"),
    };
    lines.iter().map(line).collect()
}
