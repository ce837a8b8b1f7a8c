//! What to compile, and how.

#[cfg(feature = "check")]
mod checking;

use std::fs;
use std::path::{Path, PathBuf};

use crate::compile::Compiler;
use crate::diagnostic::{Diagnostic, Error};
use crate::output::Output;
use crate::targets::Target;

/// The schemas to compile, and the options for them.
///
/// ```no_run
/// # fn main() -> Result<(), lightgen::Error> {
/// lightgen::Builder::new()
///     .schema("schema/lights.toml")
///     .define("MAX_LIGHTS", 16)
///     .shader_dir("shaders/generated")
///     .build()
/// # }
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builder {
    pub(crate) schemas: Vec<PathBuf>,
    pub(crate) defines: Vec<(String, String)>,
    pub(crate) import_dirs: Vec<PathBuf>,
    targets: Vec<Target>,
    pub(crate) shader_dir: Option<PathBuf>,
    #[cfg(feature = "check")]
    pub(crate) check: crate::check::Options,
}

impl Builder {
    /// A builder with no schema yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a schema file, or every `.toml` file directly inside a folder.
    pub fn schema(mut self, path: impl AsRef<Path>) -> Self {
        self.schemas.push(path.as_ref().to_owned());
        self
    }

    /// Replaces the value of a constant, which keeps its type. `value` is an expression.
    pub fn define(mut self, name: impl Into<String>, value: impl ToString) -> Self {
        self.defines.push((name.into(), value.to_string()));
        self
    }

    /// Adds a folder in which to look for an import that is not beside its importer.
    pub fn import_dir(mut self, path: impl AsRef<Path>) -> Self {
        self.import_dirs.push(path.as_ref().to_owned());
        self
    }

    /// Adds a target. If any is given, the schemas' own `targets` lists are not used.
    pub fn target(mut self, target: Target) -> Self {
        self.targets.push(target);
        self
    }

    /// Has [`build`](Self::build) write the shader files to this folder as well as to `OUT_DIR`.
    pub fn shader_dir(mut self, path: impl AsRef<Path>) -> Self {
        self.shader_dir = Some(path.as_ref().to_owned());
        self
    }

    /// Compiles the schemas in memory. It writes and prints nothing.
    pub fn generate(&self) -> Result<Output, Error> {
        self.checked(self.compile_all()?)
    }

    /// Without the `check` feature there is nothing to check.
    #[cfg(not(feature = "check"))]
    pub(crate) fn checked(&self, output: Output) -> Result<Output, Error> {
        Ok(output)
    }

    pub(crate) fn compiler(&self) -> Result<Compiler, Error> {
        Compiler::new(&self.defines, &self.import_dirs)
    }

    pub(crate) fn compile_all(&self) -> Result<Output, Error> {
        let compile = |path: &PathBuf| -> Result<_, Error> {
            // With a compiler of its own, one schema's faults do not stop the next one's stages.
            let mut compiler = self.compiler()?;
            Ok((compiler.generate(path, &self.targets)?, compiler))
        };
        let files = self.schema_files()?;
        let (mut units, mut run) = (Vec::new(), self.compiler()?);
        for (unit, compiler) in Error::gather(files.iter().map(compile))? {
            units.push(unit);
            run.absorb(compiler);
        }
        let mut inputs: Vec<PathBuf> = self.schemas.iter().chain(&run.inputs).cloned().collect();
        inputs.sort();
        inputs.dedup();
        Output::new(units, inputs, run.finish()?)
    }

    /// Lists each schema file once, in the order given.
    pub(crate) fn schema_files(&self) -> Result<Vec<PathBuf>, Diagnostic> {
        if self.schemas.is_empty() {
            return Err(
                Diagnostic::error("no schema was given").help("call `.schema(\"path.toml\")`")
            );
        }
        let (mut files, mut seen) = (Vec::new(), std::collections::HashSet::new());
        for path in &self.schemas {
            let found = if path.is_dir() { toml_files_in(path)? } else { vec![path.clone()] };
            files.extend(
                found
                    .into_iter()
                    .filter(|file| seen.insert(std::path::absolute(file).unwrap_or(file.clone()))),
            );
        }
        Ok(files)
    }
}

fn toml_files_in(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let entries =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> =
        entries.map_err(|cause| Diagnostic::io("read", folder, &cause))?;
    // Editors and macOS leave hidden copies such as `._lights.toml`.
    let is_hidden = |path: &Path| {
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    files.retain(|path| {
        path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"))
            && !is_hidden(path)
            && !path.is_dir()
    });
    if files.is_empty() {
        return Err(Diagnostic::error(format!(
            "there is no `.toml` file in `{}`",
            folder.display()
        )));
    }
    files.sort();
    Ok(files)
}
