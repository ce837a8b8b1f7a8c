//! A file that the user named, written whole or not at all.

use std::path::{Path, PathBuf};
use std::{fs, io};

use lightgen::Draft;

/// Content that is on disk but not yet in place, so that a failed run leaves none.
pub struct Staged {
    path: PathBuf,
    /// `None` if nothing is left to do.
    content: Option<Draft>,
}

impl Staged {
    /// It refuses to take the place of one of the `protected` files.
    pub fn new<'a>(
        path: &Path,
        bytes: &[u8],
        protected: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Self, String> {
        let identity = |path: &Path| {
            fs::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or(path.into())
        };
        let real = identity(path);
        if protected.into_iter().any(|other| identity(other) == real) {
            return Err(format!(
                "`{}` would replace a file that this command reads or generates",
                path.display()
            ));
        }
        let content = stage(&real, bytes).map_err(|cause| unwritable(path, &cause))?;
        Ok(Self { path: real, content })
    }

    pub fn commit(self) -> Result<(), String> {
        let persisted = self.content.map_or(Ok(()), Draft::commit);
        persisted.map_err(|cause| unwritable(&self.path, &cause))
    }
}

fn stage(path: &Path, bytes: &[u8]) -> io::Result<Option<Draft>> {
    // A pipe or a device, such as `/dev/stdout`, must be written to and never replaced.
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return fs::write(path, bytes).map(|()| None);
    }
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(None);
    }
    Draft::new(path, bytes).map(Some)
}

fn unwritable(path: &Path, cause: &io::Error) -> String {
    format!("cannot write `{}`: {cause}", path.display())
}
