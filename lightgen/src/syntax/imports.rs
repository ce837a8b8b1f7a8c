//! The key `import`.

use super::cpp;
use super::declarations::{Import, LinkPaths};
use super::lexer::is_identifier;
use super::table::{Table, TomlValue};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::Name;

const PATH_KEYS: [&str; 4] = ["rust", "typescript", "cpp", "wesl"];

pub(super) fn read(node: &TomlValue<'_>, diagnostics: &mut Diagnostics) -> Option<Import> {
    if !node.value.is_table() {
        return Some(Import {
            path: diagnostics.ok(node.string())?,
            link: None,
            functions: Vec::new(),
        });
    }
    let keys = [&["path", "link", "functions"][..], &PATH_KEYS].concat();
    let mut table = Table::open(node, node.span.with("this import".into()), &keys, diagnostics)?;
    let has_paths = PATH_KEYS.iter().any(|key| table.optional(key, |_| Ok(())).is_some());
    let link = match has_paths {
        true => table.required("link", "true", TomlValue::boolean),
        false => table.optional("link", TomlValue::boolean),
    };
    let paths = LinkPaths {
        rust: table.optional("rust", |node| module_path(node, "Rust", "::engine_core::view")),
        typescript: table.optional("typescript", specifier),
        cpp: table.optional("cpp", cpp::include),
        wesl: table.optional("wesl", |node| module_path(node, "WESL", "engine_core::view")),
    };
    let path = table.required("path", "\"view.toml\"", TomlValue::string)?;
    let link = link.is_some_and(|key| key.value).then_some(paths);
    let functions =
        table.optional("functions", |node| match (&link, path.value.starts_with("std:")) {
            (None, false) => node.list(TomlValue::name),
            (Some(_), _) => {
                Err(Diagnostic::error("a linked schema's output has its functions already")
                    .at(&node.span))
            }
            (None, true) => Err(Diagnostic::error(
                "a built-in library's functions are generated only where they are called",
            )
            .at(&node.span)
            .help("write a function that calls the one you want")),
        });
    Some(Import { path, link, functions: functions.unwrap_or_default() })
}

fn module_path(node: &TomlValue<'_>, language: &str, example: &str) -> Result<Name, Diagnostic> {
    let text = node.string()?;
    let path = text.value.trim();
    let is_segment = |segment: &str| is_identifier(segment.strip_prefix("r#").unwrap_or(segment));
    if path.strip_prefix("::").unwrap_or(path).split("::").all(is_segment) {
        return Ok(text.span.with(path.into()));
    }
    Err(text.refusal(&format!("the path of a {language} module"), &format!("\"{example}\"")))
}

fn specifier(node: &TomlValue<'_>) -> Result<String, Diagnostic> {
    let text = node.string()?;
    match text.value.trim() {
        path if path.is_empty() || path.contains(|c: char| c.is_control() || c == '\\') => {
            Err(text.refusal("what a TypeScript module imports from", "\"../core/view.js\""))
        }
        path => Ok(path.into()),
    }
}
