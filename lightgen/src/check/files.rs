//! The shaders that some paths name.

use std::fs;
use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::foreign::has_shader_extension;

/// A folder's are in name order. Hidden entries, links to folders and `node_modules` are left out.
pub(super) fn find(path: &Path, found: &mut Vec<PathBuf>, errors: &mut Vec<(PathBuf, Diagnostic)>) {
    if !path.is_dir() {
        return found.push(path.into());
    }
    match fs::read_dir(path).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Err(cause) => errors.push((path.into(), Diagnostic::io("read", path, &cause))),
        Ok(mut entries) => {
            entries.retain(|entry| {
                !entry.file_name().as_encoded_bytes().starts_with(b".")
                    && entry.file_name() != "node_modules"
            });
            entries.sort_by_key(fs::DirEntry::file_name);
            for entry in entries {
                let path = entry.path();
                if entry.file_type().is_ok_and(|kind| kind.is_dir())
                    || (has_shader_extension(&path) && !path.is_dir())
                {
                    find(&path, found, errors);
                }
            }
        }
    }
}
