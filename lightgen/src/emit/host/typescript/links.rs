//! What a module takes from those of linked schemas.
//!
//! It exports those items again. Their private functions it declares for itself, which is sound
//! because the two modules load together only if they come from one version of the schema.

use std::collections::{BTreeMap, HashSet};

use super::text::quoted;
use crate::emit::host::braces::wrap::wrapped;
use crate::layout::{Link, Route};

/// For each name of one module, whether it is a value and not only a type.
type Names = BTreeMap<String, bool>;

/// By the specifiers of their modules.
#[derive(Default)]
pub(super) struct Imports(BTreeMap<String, Names>);

impl Imports {
    pub fn add(&mut self, specifier: &str, name: &str, is_value: bool) {
        *self.0.entry(specifier.into()).or_default().entry(name.into()).or_default() |= is_value;
    }

    /// Takes from the module what `text` would have declared.
    pub fn add_declared(&mut self, specifier: &str, text: &str) {
        for declaration in text.lines().filter_map(|line| line.strip_prefix("export ")) {
            let mut words = declaration.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            if let (Some(keyword), Some(name)) = (words.next(), words.next()) {
                self.add(specifier, name, !matches!(keyword, "interface" | "type"));
            }
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.values().any(|names| names.contains_key(name))
    }

    /// Imports those that are `mentioned`, and exports them all.
    pub fn text(&self, mentioned: &HashSet<&str>) -> String {
        let statements = |keyword: &str, is_wanted: &dyn Fn(&str) -> bool| -> String {
            let lines = self.0.iter().filter_map(|(specifier, names)| {
                let wanted = names.iter().filter(|(name, _)| is_wanted(name));
                let list: Vec<_> = wanted
                    .map(
                        |(name, is_value)| {
                            if *is_value { name.clone() } else { format!("type {name}") }
                        },
                    )
                    .collect();
                let line =
                    format!("{keyword} {{ {} }} from {};", list.join(", "), quoted(specifier));
                (!list.is_empty()).then(|| wrapped(&line, 0))
            });
            lines.collect()
        };
        let note = "// A name that ends in `_VERSION` is missing from a module of another version, or with other defines.";
        match self.0.is_empty() {
            true => String::new(),
            false => format!(
                "\n{}{note}\n{}",
                statements("import", &|name| mentioned.contains(name)),
                statements("export", &|_| true)
            ),
        }
    }
}

pub(super) fn specifier(link: &Link) -> String {
    match &link.route {
        Route::Direct(paths) => {
            paths.typescript.clone().unwrap_or_else(|| format!("./{}.js", link.stem))
        }
        Route::Through(first, onward) => resolved(&specifier(first), &specifier(onward)),
    }
}

/// `path`, which is written in the module at `base`.
fn resolved(base: &str, path: &str) -> String {
    if !path.starts_with('.') {
        return path.into();
    }
    let mut parts: Vec<&str> =
        base.rsplit_once('/').map_or(base, |(folder, _)| folder).split('/').collect();
    for part in path.split('/').filter(|part| *part != ".") {
        match (part, parts.last()) {
            ("..", Some(&".")) => parts = vec![part],
            ("..", Some(last)) if *last != ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
