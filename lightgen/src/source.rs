//! Schema text, and places in it.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A schema file, or the value of a define.
#[derive(Debug)]
pub(crate) struct Source {
    /// How diagnostics name it.
    pub label: String,
    pub text: String,
}

/// A range of bytes in a source. It keeps the source alive, so a diagnostic needs nothing else.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

impl Span {
    pub fn whole(source: Source) -> Self {
        Self { range: 0..source.text.len(), source: Arc::new(source) }
    }

    /// Another range of the same source.
    pub fn at(&self, range: Range<usize>) -> Self {
        Self { source: Arc::clone(&self.source), range }
    }

    /// From the start of this span to the end of a later one.
    pub fn to(&self, end: &Self) -> Self {
        self.at(self.range.start..end.range.end)
    }

    pub fn text(&self) -> &str {
        self.source.text.get(self.range.clone()).unwrap_or_default()
    }

    pub fn with<T>(&self, value: T) -> Spanned<T> {
        Spanned { value, span: self.clone() }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

/// An identifier as the schema spells it.
pub(crate) type Name = Spanned<String>;

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.value)
    }
}

/// `a` to `z`, then `aa`. Generated names never end in a digit, which naga would rename.
pub(crate) fn letters(index: usize) -> String {
    let prefix = (index / 26).checked_sub(1).map(letters).unwrap_or_default();
    format!("{prefix}{}", char::from(b'a' + (index % 26) as u8))
}

/// The same for every path to one file.
pub(crate) fn identity(path: &Path) -> PathBuf {
    std::fs::canonicalize(path).unwrap_or_else(|_| path.into())
}

pub(crate) fn read_at_most(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(io::Error::other(format!("it is over {} MiB", limit >> 20)));
    }
    Ok(bytes)
}
