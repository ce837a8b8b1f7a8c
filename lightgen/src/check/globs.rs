//! Values that hold for the files which a glob matches.

use std::cell::Cell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

use crate::diagnostic::Diagnostic;
use crate::paths::absolute;
use crate::source::Name;

const OPTIONS: MatchOptions = MatchOptions {
    case_sensitive: true,
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

/// Some files. To match a folder is to match all that is in it.
#[derive(Clone)]
pub(crate) enum Glob {
    All,
    Path(PathBuf),
    Pattern(Pattern),
}

impl Glob {
    /// A pattern with no folder, or one that starts with `**`, matches anywhere.
    pub fn new(written: &Name, root: &Path) -> Result<Self, Diagnostic> {
        // A schema written on Windows must work everywhere.
        let text = written.value.replace('\\', "/");
        let path = absolute(&root.join(&text));
        if !text.contains(['*', '?', '[']) || path.exists() {
            return Ok(Self::Path(path));
        }
        let text = text.trim_end_matches('/');
        let pattern = match text.starts_with("**") || !text.contains('/') {
            true => format!("**/{text}").into(),
            false => Path::new(&Pattern::escape(&absolute(root).to_string_lossy())).join(text),
        };
        Pattern::new(&path_clean::clean(pattern).to_string_lossy()).map(Self::Pattern).map_err(
            |cause| {
                Diagnostic::error(format!("`{written}` is no glob: {}", cause.msg))
                    .at(&written.span)
            },
        )
    }

    /// `file` is absolute.
    pub fn matches(&self, file: &Path) -> bool {
        match self {
            Self::All => true,
            Self::Path(path) => file.starts_with(path),
            Self::Pattern(pattern) => {
                file.ancestors().any(|own| pattern.matches_path_with(own, OPTIONS))
            }
        }
    }
}

/// How closely a glob picks a file out: whether it is the file's own path, and then its length.
pub(super) type Closeness = (bool, usize);

struct Entry<T> {
    glob: Glob,
    value: T,
    /// `None` for one that need not match anything.
    written: Option<Name>,
    is_used: Cell<bool>,
}

pub(crate) struct Globs<T> {
    entries: Vec<Entry<T>>,
    /// An imported table has an entry for nearly every file, so those are not searched.
    by_path: HashMap<PathBuf, Vec<usize>>,
    others: Vec<usize>,
}

impl<T> Default for Globs<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), by_path: HashMap::new(), others: Vec::new() }
    }
}

impl<T> Globs<T> {
    pub fn add(&mut self, glob: Glob, written: Option<Name>, value: T) {
        match &glob {
            Glob::Path(path) => {
                self.by_path.entry(path.clone()).or_default().push(self.entries.len())
            }
            Glob::All | Glob::Pattern(_) => self.others.push(self.entries.len()),
        }
        self.entries.push(Entry { glob, value, written, is_used: Cell::new(false) });
    }

    /// The values for a `file`, with the closest last.
    pub(super) fn of(&self, file: &Path) -> Vec<(Closeness, &T)> {
        if self.entries.is_empty() {
            return Vec::new();
        }
        let file = absolute(file);
        let listed = file.ancestors().flat_map(|own| self.by_path.get(own)).flatten();
        let entries = listed.chain(&self.others).map(|index| &self.entries[*index]);
        let found = entries.filter(|own| own.glob.matches(&file)).map(|own| {
            own.is_used.set(true);
            let closeness = match &own.glob {
                Glob::All => (false, 0),
                Glob::Path(path) => (*path == file, path.as_os_str().len()),
                Glob::Pattern(pattern) => (false, pattern.as_str().len()),
            };
            (closeness, &own.value)
        });
        let mut found: Vec<_> = found.collect();
        found.sort_by_key(|(closeness, _)| *closeness);
        found
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (&Glob, &T)> {
        self.entries.iter().map(|own| (&own.glob, &own.value))
    }

    /// Those that have matched nothing so far.
    pub(super) fn unused(&self) -> impl Iterator<Item = (&Glob, &Name)> {
        self.entries
            .iter()
            .filter(|own| !own.is_used.get())
            .filter_map(|own| Some((&own.glob, own.written.as_ref()?)))
    }
}
