//! Reads a schema and the files that it imports, each once.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::{Document, document, library_key};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::limits;
use crate::source::{Source, Span, Spanned, read_at_most};

const LIBRARIES: [(&str, &str); 2] = [
    ("std:color", include_str!("../../std/color.toml")),
    ("std:falloff", include_str!("../../std/falloff.toml")),
];

/// The built-in library that has this function.
pub(crate) fn library_with(function: &str) -> Option<&'static str> {
    let header = format!("[function.{function}]");
    LIBRARIES.into_iter().find(|(_, text)| text.contains(&header)).map(|(label, _)| label)
}

/// The functions that formats are made of.
pub(crate) fn format_functions() -> Document {
    let source =
        Source { label: "std:formats".into(), text: include_str!("../../std/formats.toml").into() };
    document::parse(&Span::whole(source), &mut Diagnostics::default())
}

pub(crate) struct File {
    pub path: PathBuf,
    pub document: Document,
    /// The files whose items this one may name: itself and all that it imports, at any depth.
    pub sees: BTreeSet<usize>,
    /// It is built in, and `path` is only its name.
    pub is_library: bool,
    identity: PathBuf,
}

/// Every file comes after those that it imports, so the schema itself is last.
pub(crate) type Documents = Vec<File>;

/// A schema that is in no file, and imports none.
#[cfg(feature = "cli")]
pub(crate) fn load_text(source: Source, diagnostics: &mut Diagnostics) -> Documents {
    let (path, document) =
        (PathBuf::from(&source.label), document::parse(&Span::whole(source), diagnostics));
    vec![File { identity: path.clone(), path, document, sees: [0].into(), is_library: false }]
}

pub(crate) fn load(path: &Path, diagnostics: &mut Diagnostics) -> Documents {
    let mut loader = Loader { files: Vec::new(), open: Vec::new(), diagnostics };
    let root = loader.file(path);
    loader.diagnostics.ok(root);
    loader.files
}

struct Loader<'a> {
    files: Vec<File>,
    /// The chain of imports being read.
    open: Vec<PathBuf>,
    diagnostics: &'a mut Diagnostics,
}

impl Loader<'_> {
    fn file(&mut self, path: &Path) -> Result<usize, Diagnostic> {
        let identity = fs::canonicalize(path).map_err(|cause| unreadable(path, &cause))?;
        if let Some(index) = self.files.iter().position(|file| file.identity == identity) {
            return Ok(index);
        }
        if self.open.contains(&identity) {
            return Err(Diagnostic::error(format!("imports form a cycle at `{}`", path.display()))
                .help("move what the files share into one that imports neither"));
        }
        if self.open.len() >= limits::IMPORT_DEPTH {
            let limit = limits::IMPORT_DEPTH;
            return Err(Diagnostic::error(format!("imports nest more than {limit} deep")));
        }
        let text = read(path).map_err(|cause| unreadable(path, &cause))?;
        let source = Span::whole(Source { label: path.display().to_string(), text });
        let document = document::parse(&source, self.diagnostics);

        self.open.push(identity.clone());
        let mut sees = BTreeSet::new();
        for import in &document.imports {
            let imported = self.import(path, import);
            if let Some(index) = self.diagnostics.ok(imported) {
                sees.extend(&self.files[index].sees);
            }
        }
        self.open.pop();

        let index = self.files.len();
        sees.insert(index);
        self.files.push(File {
            path: path.to_owned(),
            document,
            sees,
            is_library: false,
            identity,
        });
        Ok(index)
    }

    fn library(&mut self, name: &Spanned<String>) -> Result<usize, Diagnostic> {
        let path = PathBuf::from(&name.value);
        if let Some(index) = self.files.iter().position(|file| file.identity == path) {
            return Ok(index);
        }
        let (label, text) =
            LIBRARIES.into_iter().find(|(label, _)| *label == name.value).ok_or_else(|| {
                let error = Diagnostic::error(format!("there is no built-in library `{name}`"));
                error.at(&name.span).suggest(&name.value, LIBRARIES.map(|(label, _)| label))
            })?;
        let source = Span::whole(Source { label: label.into(), text: text.into() });
        let mut document = document::parse(&source, self.diagnostics);
        document.items.iter_mut().for_each(|item| item.key = library_key(&item.key));
        let index = self.files.len();
        self.files.push(File {
            identity: path.clone(),
            path,
            document,
            sees: [index].into(),
            is_library: true,
        });
        Ok(index)
    }

    fn import(&mut self, importer: &Path, import: &Spanned<String>) -> Result<usize, Diagnostic> {
        if import.value.starts_with("std:") {
            return self.library(import);
        }
        // A schema written on Windows must load everywhere.
        let path = importer.with_file_name("").join(import.value.replace('\\', "/"));
        self.file(&path).map_err(|error| error.label(&import.span, "imported here"))
    }
}

fn read(path: &Path) -> io::Result<String> {
    let text = String::from_utf8(read_at_most(path, limits::FILE_SIZE)?)
        .map_err(|_| io::Error::other("it is not UTF-8; save it again with that encoding"))?;
    Ok(text)
}

fn unreadable(path: &Path, cause: &io::Error) -> Diagnostic {
    Diagnostic::io("read", path, cause)
}
