//! Reads a schema and the files that it imports, each once.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::declarations::{Document, Import, LinkPaths};
use super::document;
use super::libraries::LIBRARIES;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::limits;
use crate::source::{Source, Span, Spanned, identity, read_at_most};

pub(crate) struct File {
    pub path: PathBuf,
    pub document: Arc<Document>,
    /// The files whose items this one may name: itself and all that it imports, at any depth.
    pub sees: BTreeSet<usize>,
    /// It is built in, and `path` is only its name.
    pub is_library: bool,
    /// Those that it states, and those of the files that it imports without linking them.
    pub links: Vec<StatedLink>,
    pub identity: PathBuf,
}

#[derive(Clone)]
pub(crate) struct StatedLink {
    /// The linked schema's place among the documents.
    pub file: usize,
    pub span: Span,
    pub paths: LinkPaths,
}

/// Every file comes after those that it imports, so the schema itself is last.
pub(crate) type Documents = Vec<File>;

/// A schema that is in no file, and imports none.
pub(crate) fn load_text(source: Source, diagnostics: &mut Diagnostics) -> Documents {
    let (path, document) = (
        PathBuf::from(&source.label),
        Arc::new(document::parse(&Span::whole(source), diagnostics)),
    );
    vec![File {
        identity: path.clone(),
        path,
        document,
        sees: [0].into(),
        links: Vec::new(),
        is_library: false,
    }]
}

/// An import that is not beside its importer is looked for in `import_dirs`.
pub(crate) fn load(
    path: &Path,
    import_dirs: &[PathBuf],
    diagnostics: &mut Diagnostics,
) -> Documents {
    let mut loader = Loader { files: Vec::new(), open: Vec::new(), import_dirs, diagnostics };
    let root = loader.file(path);
    loader.diagnostics.ok(root);
    loader.files
}

struct Loader<'a> {
    files: Vec<File>,
    /// The chain of imports being read.
    open: Vec<PathBuf>,
    import_dirs: &'a [PathBuf],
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
        let document = Arc::new(document::parse(&source, self.diagnostics));

        self.open.push(identity.clone());
        let (mut sees, mut links, mut inherited) = (BTreeSet::new(), Vec::new(), Vec::new());
        for import in &document.imports {
            let imported = self.import(path, import);
            if let Some(index) = self.diagnostics.ok(imported) {
                sees.extend(&self.files[index].sees);
                match import.link.clone() {
                    Some(paths) => links.push(StatedLink {
                        file: index,
                        span: import.path.span.clone(),
                        paths,
                    }),
                    None => inherited.extend_from_slice(&self.files[index].links),
                }
            }
        }
        // The first of each is kept, so a file's own paths outrank those of its imports.
        let mut linked = BTreeSet::new();
        links.append(&mut inherited);
        links.retain(|link| linked.insert(link.file));
        self.open.pop();

        let index = self.files.len();
        sees.insert(index);
        self.files.push(File {
            path: path.to_owned(),
            document,
            sees,
            links,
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
        let library =
            LIBRARIES.iter().find(|library| library.label == name.value).ok_or_else(|| {
                let error = Diagnostic::error(format!("there is no built-in library `{name}`"));
                error
                    .at(&name.span)
                    .suggest(&name.value, LIBRARIES.iter().map(|library| library.label))
            })?;
        let document = library.document();
        let index = self.files.len();
        self.files.push(File {
            identity: path.clone(),
            path,
            document,
            sees: [index].into(),
            links: Vec::new(),
            is_library: true,
        });
        Ok(index)
    }

    fn import(
        &mut self,
        importer: &Path,
        Import { path, link, .. }: &Import,
    ) -> Result<usize, Diagnostic> {
        match (path.value.starts_with("std:"), link) {
            (true, None) => self.library(path),
            (true, Some(_)) => Err(Diagnostic::error("a built-in library has no output to link")
                .at(&path.span)
                .help("remove `link`")),
            (false, _) => {
                // A schema written on Windows must load everywhere.
                let found = find(
                    &importer.with_file_name(""),
                    &path.value.replace('\\', "/"),
                    self.import_dirs,
                );
                let file = found.and_then(|found| self.file(&found));
                file.map_err(|error| error.label(&path.span, "imported here"))
            }
        }
    }
}

/// The file `name` in `folder`, or else in the one of the `import_dirs` that has it.
pub(crate) fn find(
    folder: &Path,
    name: &str,
    import_dirs: &[PathBuf],
) -> Result<PathBuf, Diagnostic> {
    let beside = folder.join(name);
    if beside.exists() {
        return Ok(beside);
    }
    let mut found = import_dirs.iter().map(|folder| folder.join(name)).filter(|path| path.exists());
    let Some(first) = found.next() else { return Ok(beside) };
    match found.find(|other| identity(other) != identity(&first)) {
        None => Ok(first),
        Some(other) => {
            let (first, other) = (first.display(), other.display());
            Err(Diagnostic::error(format!("`{name}` could be `{first}` or `{other}`"))
                .help("rename one of them, or give its path from this file"))
        }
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
