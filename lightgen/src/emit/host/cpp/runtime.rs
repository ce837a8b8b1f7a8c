//! The helpers in `runtime/cpp.hpp`.

use crate::source::fnv1a;
use std::collections::HashSet;

const SOURCE: &str = include_str!("../../../../runtime/cpp.hpp");
const PRIVATE_PART: &str = "namespace detail {";

/// Each helper's name and text.
fn paragraphs(part: &str) -> impl Iterator<Item = (&str, &str)> {
    part.split("\n\n").filter_map(|paragraph| {
        let (text, name) = paragraph.trim().rsplit_once(" // ")?;
        (!name.contains(' ')).then_some((name, text))
    })
}

fn parts() -> (&'static str, &'static str) {
    SOURCE.split_once(PRIVATE_PART).unwrap_or_default()
}

/// Whether this is a helper in the schema's own namespace.
pub(super) fn is_public(name: &str) -> bool {
    paragraphs(parts().0).any(|(own, _)| own == name)
}

/// The words of `code` that are outside its comments.
fn words(code: &str) -> impl Iterator<Item = &str> {
    let lines = code.lines().map(|line| line.split_once("//").map_or(line, |(code, _)| code));
    lines.flat_map(|line| line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_'))
}

/// The helpers that `code` needs. Each follows those that it needs itself.
///
/// The first text goes before the schema's namespace, and the second inside it.
pub(super) fn helpers_of(code: &str) -> (String, String) {
    let qualified = code.split("detail::").skip(1).filter_map(|rest| words(rest).next());
    let mut needed: HashSet<&str> = qualified.collect();
    needed.extend(words(code).filter(|word| word.starts_with(char::is_uppercase)));
    // Nothing names it, but users pass one for any list.
    needed.extend(needed.contains("ListReport").then_some("Span"));
    let [private, public] = [parts().1, parts().0].map(|part| {
        let mut texts = Vec::new();
        for (name, text) in paragraphs(part).collect::<Vec<_>>().into_iter().rev() {
            if needed.contains(name) {
                needed.extend(words(text));
                texts.push((name, text));
            }
        }
        texts.reverse();
        texts
    });
    let (shared, mut inside) = share(&public);
    if !private.is_empty() {
        let texts: String = private.iter().map(|(_, text)| format!("\n{text}\n")).collect();
        inside += &format!("\n{PRIVATE_PART}\n{texts}\n}} // namespace detail\n");
    }
    (shared, inside)
}

/// Every header has the same public helpers, such as `Result`, so that schemas compose. Their
/// namespace is named after their text, which another version of lightgen may change.
fn share(helpers: &[(&str, &str)]) -> (String, String) {
    if helpers.is_empty() {
        return Default::default();
    }
    let home = format!("lightgen_{:08X}", fnv1a(parts().0));
    let guarded = helpers.iter().map(|(name, text)| {
        let guard = format!("{}_{name}", home.to_uppercase());
        format!("\n#ifndef {guard}\n#define {guard}\n{text}\n#endif\n")
    });
    let usings = helpers.iter().map(|(name, _)| format!("using ::{home}::{name};\n"));
    (
        format!("\nnamespace {home} {{\n{}\n}} // namespace {home}\n", guarded.collect::<String>()),
        format!("\n{}", usings.collect::<String>()),
    )
}
