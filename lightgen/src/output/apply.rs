//! Carries out changes, so that no one ever sees half a file.

use std::{fs, io};

use super::{Change, Draft};
use crate::diagnostic::Diagnostic;

/// All new content is on disk before the first file is replaced, so a full disk changes nothing.
pub(crate) fn apply(changes: &[Change<'_>]) -> Result<(), Diagnostic> {
    let mut staged = Vec::new();
    for Change { path, new, .. } in changes {
        if let Some(bytes) = new {
            staged.push((
                path,
                Draft::new(path, bytes).map_err(|cause| Diagnostic::io("write", path, &cause))?,
            ));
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
    for (path, draft) in staged {
        draft.commit().map_err(|cause| Diagnostic::io("write", path, &cause))?;
    }
    Ok(())
}
