//! The Make rule that `--depfile` writes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use lightgen::Output;
use tempfile::TempPath;

/// A depfile that is ready but not yet in place, so that a failed run leaves none.
pub struct Staged<'a> {
    path: &'a Path,
    /// `None` if the file is up to date.
    content: Option<TempPath>,
}

pub fn stage<'a>(path: &'a Path, output: &Output, out: &Path) -> Result<Staged<'a>, String> {
    let outputs: Vec<PathBuf> = output.files().map(|file| out.join(file.path())).collect();
    let identity = |path: &Path| fs::canonicalize(path).or_else(|_| std::path::absolute(path)).ok();
    if outputs.iter().chain(output.inputs()).any(|other| identity(other) == identity(path)) {
        return Err(format!(
            "the depfile `{}` would replace a schema or a generated file",
            path.display()
        ));
    }
    let rule = format!("{}: {}\n", list(&outputs), list(output.inputs()));
    if fs::read(path).is_ok_and(|old| old == rule.as_bytes()) {
        return Ok(Staged { path, content: None });
    }
    let write = || {
        let folder = path.with_file_name("");
        fs::create_dir_all(&folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        file.write_all(rule.as_bytes())?;
        Ok(Staged { path, content: Some(file.into_temp_path()) })
    };
    write().map_err(|cause| unwritable(path, &cause))
}

impl Staged<'_> {
    pub fn commit(self) -> Result<(), String> {
        let persisted = self.content.map_or(Ok(()), |content| content.persist(self.path));
        persisted.map_err(|cause| unwritable(self.path, &cause.error))
    }
}

fn unwritable(path: &Path, cause: &io::Error) -> String {
    format!("cannot write `{}`: {cause}", path.display())
}

fn list(paths: &[PathBuf]) -> String {
    let escape = |path: &PathBuf| {
        path.to_string_lossy().replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$")
    };
    paths.iter().map(escape).collect::<Vec<_>>().join(" ")
}
