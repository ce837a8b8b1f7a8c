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
    Pattern {
        pattern: Pattern,
        /// Set if it matches at any depth. What this root and its parents are called is chance.
        floats_in: Option<PathBuf>,
        /// That of its text after the root's path, to compare with a folder's.
        length: usize,
    },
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
        let floats_in = (text.starts_with("**") || !text.contains('/')).then(|| absolute(root));
        let whole = match floats_in {
            Some(_) => format!("**/{text}").into(),
            None => Path::new(&Pattern::escape(&absolute(root).to_string_lossy())).join(text),
        };
        let pattern =
            Pattern::new(&path_clean::clean(whole).to_string_lossy()).map_err(|cause| {
                Diagnostic::error(format!("`{written}` is no glob: {}", cause.msg))
                    .at(&written.span)
            })?;
        Ok(Self::Pattern { pattern, floats_in, length: path.as_os_str().len() })
    }

    /// `file` is absolute.
    pub fn matches(&self, file: &Path) -> bool {
        match self {
            Self::All => true,
            Self::Path(path) => file.starts_with(path),
            Self::Pattern { pattern, floats_in, .. } => {
                let counts = |own: &&Path| !floats_in.iter().any(|root| root.starts_with(own));
                file.ancestors().filter(counts).any(|own| pattern.matches_path_with(own, OPTIONS))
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
            Glob::All | Glob::Pattern { .. } => self.others.push(self.entries.len()),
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
                Glob::Pattern { length, .. } => (false, *length),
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
