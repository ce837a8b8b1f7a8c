//! Strings, comments and lists as TypeScript spells them.

use std::fmt::Display;

use crate::emit::host::braces::text::joined;
use crate::emit::host::markdown;
use crate::emit::text::doc_lines;

pub(super) fn array(entries: impl IntoIterator<Item = impl Display>) -> String {
    format!("[{}]", joined(entries, ", "))
}

/// An object with these keys and values.
pub(super) fn object<'a>(entries: impl IntoIterator<Item = (&'a str, String)>) -> String {
    let entries = entries.into_iter().map(|(key, value)| match key == value {
        true => value,
        false => format!("{}: {value}", self::key(key)),
    });
    match joined(entries, ", ") {
        entries if entries.is_empty() => "{}".into(),
        entries => format!("{{ {entries} }}"),
    }
}

/// A name as a key of an object. Written bare, `__proto__` would set its prototype.
pub(super) fn key(name: &str) -> String {
    match name {
        "__proto__" => format!("[{}]", quoted(name)),
        _ if name.contains('-') => quoted(name),
        _ => name.into(),
    }
}

pub(super) fn quoted(text: impl Display) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        ' '..='~' => c.into(),
        _ => c.escape_unicode().to_string(),
    };
    format!("\"{}\"", text.to_string().chars().map(escape).collect::<String>())
}

/// A string that keeps its lines.
pub(super) fn template(text: &str) -> String {
    format!("`{}`", text.replace('\\', "\\\\").replace('`', "\\`").replace("${", "\\${"))
}

/// The user's `doc`, which stays text, and then our own `note`. It is empty, or ends a line.
pub(super) fn jsdoc(doc: &str, note: &str) -> String {
    let defuse = |line: String| line.replace("*/", "*\\/").replace('@', "\\@");
    let mut lines: Vec<String> =
        markdown::as_text(doc_lines(doc)).into_iter().map(defuse).collect();
    lines.extend((!lines.is_empty() && !note.is_empty()).then(String::new));
    lines.extend(note.lines().map(str::to_owned));
    match &lines[..] {
        [] => String::new(),
        [only] => format!("/** {only} */\n"),
        _ => {
            let starred = lines.iter().map(|line| format!(" * {line}").trim_end().to_owned());
            format!("/**\n{}\n */\n", joined(starred, "\n"))
        }
    }
}
