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

/// A file, and a byte in it.
#[cfg(feature = "check")]
pub(crate) type Place = (PathBuf, usize);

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

    /// Lines count from 1.
    pub fn line(&self) -> usize {
        self.at(0..self.range.start).text().matches('\n').count() + 1
    }

    /// The same for a header's line, whichever shader included it.
    #[cfg(feature = "check")]
    pub fn place(&self) -> Place {
        (crate::paths::absolute(Path::new(&self.source.label)), self.range.start)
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

/// Text pasted from a page brings code fences, no-break spaces and curly quotes, which look right in
/// a snippet. This names one that is at `fault`; `rule` says where the language allows such characters.
pub(crate) fn pasting_hint(text: &str, fault: Range<usize>, rule: &str) -> Option<String> {
    let (before, rest) = text.split_at_checked(fault.start)?;
    let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
    if text[line_start..].trim_start().starts_with("```") {
        return Some("this line is a Markdown code fence; remove it".into());
    }
    let mut around = rest.chars().take(fault.len().max(1)).chain(before.chars().next_back());
    let found = around.find(|c| !c.is_ascii() && !c.is_alphanumeric())?;
    Some(format!("{found:?} (U+{:04X}) is not ASCII; {rule}", u32::from(found)))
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

/// Unlike the standard library's hashers, it will never change.
pub(crate) fn fnv1a(text: &str) -> u32 {
    text.bytes().fold(0x811C_9DC5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
