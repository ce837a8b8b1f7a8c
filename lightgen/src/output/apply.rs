//! Carries out changes, so that no one ever sees half a file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use tempfile::TempPath;

use super::Change;
use crate::diagnostic::Diagnostic;

/// All new content is on disk before the first file is replaced, so a full disk changes nothing.
pub(crate) fn apply(changes: &[Change<'_>]) -> Result<(), Diagnostic> {
    let mut staged = Vec::new();
    for Change { path, new, .. } in changes {
        if let Some(bytes) = new {
            // A link stays a link, and the file that it points to is replaced.
            let real = fs::canonicalize(path).unwrap_or_else(|_| path.clone());
            let temporary =
                stage(&real, bytes).map_err(|cause| Diagnostic::io("write", path, &cause))?;
            staged.push((real, temporary));
        }
    }
    // Removal comes first: where case does not matter, an old name may be a new one too.
    for Change { path, .. } in changes.iter().filter(|change| change.new.is_none()) {
        match fs::remove_file(path) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                return Err(Diagnostic::io("remove", path, &cause));
            }
            // This fails, as it should, while the folder holds anything else.
            _ => _ = path.parent().map(fs::remove_dir),
        }
    }
    for (path, temporary) in staged {
        temporary.persist(&path).map_err(|cause| Diagnostic::io("write", &path, &cause.error))?;
    }
    Ok(())
}

fn stage(path: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Made like any other file, because tempfile's own are readable by their owner alone.
    let mut file = tempfile::Builder::new()
        .prefix(".lightgen")
        .make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    Ok(file.into_temp_path())
}
