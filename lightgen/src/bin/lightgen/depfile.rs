//! The Make rule that `--depfile` writes.

use std::path::{Path, PathBuf};

use lightgen::Output;

use crate::staged::Staged;

pub fn stage(path: &Path, output: &Output, out: &Path) -> Result<Staged, String> {
    let outputs: Vec<PathBuf> = output.files().map(|file| out.join(file.path())).collect();
    let rule = format!("{}: {}\n", list(&outputs), list(output.inputs()));
    Staged::new(path, rule.as_bytes(), outputs.iter().chain(output.inputs()))
}

fn list(paths: &[PathBuf]) -> String {
    let escape = |path: &PathBuf| {
        path.to_string_lossy().replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$")
    };
    paths.iter().map(escape).collect::<Vec<_>>().join(" ")
}
