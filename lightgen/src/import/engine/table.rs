//! The text of the `[check]` table.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::survey::Survey;
use super::ties::Ties;
use crate::check::{Options, spell_macros};
use crate::import::tables::string;
use crate::paths::{absolute, relative, with_slashes};
use crate::source::identity;

pub(super) struct Table<'a> {
    pub options: &'a Options,
    pub survey: &'a Survey,
    pub ties: &'a Ties,
    pub any_binding: Vec<&'a str>,
    pub root: &'a Path,
}

/// The innermost folder that holds all of these, spelt as the first of them is.
pub(super) fn common_folder(paths: &[PathBuf]) -> PathBuf {
    let all: Vec<PathBuf> = paths.iter().map(|own| absolute(own)).collect();
    let holds_all =
        |folder: &&Path| !folder.is_file() && all.iter().all(|own| own.starts_with(folder));
    let folder =
        all.first().and_then(|first| first.ancestors().find(holds_all)).unwrap_or(Path::new("/"));
    if paths.iter().any(|own| own.is_absolute()) {
        folder.into()
    } else {
        relative(folder, Path::new("."))
    }
}

/// On one line, if that is short.
fn list(entries: impl IntoIterator<Item = String>) -> String {
    const WIDEST: usize = 100;
    let entries: Vec<String> = entries.into_iter().collect();
    match entries.join(", ") {
        line if line.len() <= WIDEST || entries.len() == 1 => format!("[{line}]"),
        _ => format!("[\n  {},\n]", entries.join(",\n  ")),
    }
}

fn strings(entries: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    list(entries.into_iter().map(|own| string(own.as_ref())))
}

impl Table<'_> {
    fn path(&self, path: &Path) -> String {
        with_slashes(&relative(path, self.root))
    }

    /// The schema is to be in this `folder`.
    pub fn text(&self, folder: &Path) -> String {
        let Self { options, survey, .. } = self;
        let root = if self.root.is_absolute() && folder.as_os_str().is_empty() {
            self.root.into()
        } else {
            relative(&identity(self.root), &identity(&folder.join(".")))
        };
        let mut text = format!("\n[check]\nroot = {}\n", string(&with_slashes(&root)));
        let mut add = |key: &str, values: Vec<String>| {
            text.extend((!values.is_empty()).then(|| format!("{key} = {}\n", strings(values))))
        };
        add(
            "paths",
            options.paths.iter().chain(&survey.strays).map(|own| self.path(own)).collect(),
        );
        // A pattern with no folder matches anywhere, and needs no new start.
        let is_free =
            |glob: &str| glob.starts_with("**") || glob.contains(['*', '?']) && !glob.contains('/');
        let given = options
            .exclude
            .iter()
            .map(|own| if is_free(own) { own.clone() } else { self.path(Path::new(own)) });
        add(
            "exclude",
            given.chain(survey.unreadable.iter().map(|(own, _)| self.path(own))).collect(),
        );
        add(
            "include_dirs",
            options
                .preprocessing
                .include_dirs
                .iter()
                .chain(&survey.include_dirs)
                .map(|own| self.path(own))
                .collect(),
        );
        let guesses = survey.common_macros.iter().map(|(name, value)| format!("{name}={value}"));
        add("macros", spell_macros(&options.preprocessing.defines).chain(guesses).collect());
        add("any_binding", self.any_binding.iter().map(|own| own.to_string()).collect());
        text.extend(options.preprocessing.hlsl_api.map(|api| format!("hlsl_api = \"{api}\"\n")));
        text.extend(options.preprocessing.is_row_major.then_some("hlsl_row_major = true\n"));

        let variants = survey.variants().map(|(file, all)| {
            let line = |own| {
                format!(
                    "[{}]",
                    Vec::from_iter(spell_macros(own).map(|own| string(&own))).join(", ")
                )
            };
            (file, list(all.iter().map(line)))
        });
        let matches = self.ties.iter().map(|(file, ties)| (file, strings(ties)));
        for (key, entries) in
            [("variants", variants.collect::<Vec<_>>()), ("matches", matches.collect())]
        {
            text.extend((!entries.is_empty()).then(|| format!("\n[check.{key}]\n")));
            entries.into_iter().for_each(|(file, value)| {
                _ = writeln!(text, "{} = {value}", string(&self.path(file)))
            });
        }
        text
    }
}
