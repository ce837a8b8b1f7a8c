//! The door for `build.rs`, and the only place in the library that prints.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::Builder;
use crate::diagnostic::{Diagnostic, Error};
use crate::output::{Comparison, Staged, removal_warning};
use crate::source::identity;
use crate::targets::Side;
use std::collections::BTreeSet;
use std::env;

/// The variable, and the key of Cargo's metadata, that lists folders of schemas.
pub(crate) const IMPORT_PATH: &str = "LIGHTGEN_IMPORT_PATH";

impl Builder {
    /// Runs as a build script: writes the files to `OUT_DIR`, shows warnings through Cargo, and
    /// tells Cargo to run it again when a schema or an import changes.
    ///
    /// Relative paths start at the package's root. On an error in a schema nothing is written.
    ///
    /// An import is also looked for among the schemas of each dependency that has a `links` key.
    pub fn build(&self) -> Result<(), Error> {
        let out_dir = env::var_os("OUT_DIR").map(PathBuf::from).ok_or_else(|| {
            Diagnostic::error("`OUT_DIR` is not set, so this is not a build script")
                .help("elsewhere, call `.generate()?.write_to(folder)`")
        })?;
        let builder = dependencies_folders().into_iter().fold(self.clone(), Self::import_dir);
        let output = builder.compile_all()?;
        let mut comparison = Comparison::default();
        comparison.add_folder(&output.units, &out_dir, |_| true)?;
        if let Some(folder) = &self.shader_dir {
            comparison.add_folder(&output.units, folder, |target| {
                target.capabilities().side == Side::Shader
            })?;
        }
        let changes = comparison.into_changes()?;
        Staged::new(&changes)?.commit()?;
        tell_cargo(&[], removal_warning(&changes).as_slice())?;
        // After the files are written, since hand-written shaders may include them.
        let output = builder.checked(output)?;
        builder.publish_folders()?;
        Ok(tell_cargo(output.inputs(), output.warnings())?)
    }

    /// Tells this crate's macros where imports are, and its dependants where its schemas are too.
    fn publish_folders(&self) -> Result<(), Diagnostic> {
        let mut lines = Vec::new();
        if !self.import_dirs.is_empty() {
            lines.push(format!(
                "cargo:rustc-env={IMPORT_PATH}={}",
                joined(self.import_dirs.iter().cloned())?
            ));
        }
        if env::var_os("CARGO_MANIFEST_LINKS").is_some() {
            let own = self
                .schema_files()?
                .into_iter()
                .map(|file| Path::new(".").join(file).with_file_name(""));
            lines.push(format!(
                "cargo:{IMPORT_PATH}={}",
                joined(own.chain(self.import_dirs.iter().cloned()))?
            ));
        }
        print(&lines)
    }
}

/// Cargo passes on what the build script of a dependency with a `links` key has published.
fn dependencies_folders() -> Vec<PathBuf> {
    let is_published = |name: &str| name.starts_with("DEP_") && name.ends_with(IMPORT_PATH);
    let lists = env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_published));
    let mut folders: Vec<_> =
        lists.flat_map(|(_, list)| env::split_paths(&list).collect::<Vec<_>>()).collect();
    folders.sort();
    folders
}

fn joined(folders: impl Iterator<Item = PathBuf>) -> Result<String, Diagnostic> {
    let folders: BTreeSet<PathBuf> = folders.map(|folder| identity(&folder)).collect();
    let list = env::join_paths(folders).map_err(|cause| {
        Diagnostic::error(format!("cannot tell Cargo where the schemas are: {cause}"))
    })?;
    Ok(list.to_string_lossy().into())
}

fn tell_cargo(inputs: &[PathBuf], warnings: &[Diagnostic]) -> Result<(), Diagnostic> {
    let mut lines: Vec<String> =
        inputs.iter().map(|path| format!("cargo:rerun-if-changed={}", path.display())).collect();
    for warning in warnings {
        lines.extend(
            warning
                .to_string()
                .trim_start_matches("warning: ")
                .lines()
                .map(|line| format!("cargo:warning={line}")),
        );
    }
    print(&lines)
}

fn print(lines: &[String]) -> Result<(), Diagnostic> {
    let mut stdout = io::stdout().lock();
    lines
        .iter()
        .try_for_each(|line| writeln!(stdout, "{line}"))
        .map_err(|cause| Diagnostic::error(format!("cannot write to Cargo: {cause}")))
}
