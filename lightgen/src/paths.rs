//! One spelling for the many paths that lead to a shader. Links are not followed.

use std::path::{Path, PathBuf};

pub(crate) fn absolute(path: &Path) -> PathBuf {
    path_clean::clean(std::path::absolute(path.join(".")).unwrap_or(path.into()))
}

pub(crate) fn relative(path: &Path, folder: &Path) -> PathBuf {
    let way = pathdiff::diff_paths(absolute(path), absolute(folder));
    path_clean::clean(way.unwrap_or(path.into()))
}

/// Without `folder/..`, unless a link makes that another file.
pub(crate) fn tidy(path: PathBuf) -> PathBuf {
    let clean = path_clean::clean(&path);
    let is_same =
        clean == path || crate::source::identity(&clean) == crate::source::identity(&path);
    if is_same { clean } else { path }
}

/// As a schema or a report has it on every system.
#[cfg(feature = "cli")]
pub(crate) fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
