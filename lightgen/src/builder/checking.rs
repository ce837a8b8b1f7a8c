//! The builder's methods for checking hand-written shaders.

use std::path::Path;

use super::Builder;
use crate::check::{self, Report};
use crate::diagnostic::{Diagnostic, Diagnostics, Error};
use crate::output::Output;

/// These need the `check` feature.
impl Builder {
    /// Has [`build`](Self::build) and [`generate`](Self::generate) fail if this hand-written
    /// shader, or one in this folder, has drifted from the schemas or cannot be read, or if nothing
    /// matches them at all.
    pub fn check(mut self, path: impl AsRef<Path>) -> Self {
        self.check.paths.push(path.as_ref().to_owned());
        self
    }

    /// As [`check`](Self::check), for the shaders that the schemas' `[check]` tables list. That
    /// method checks those too.
    pub fn check_listed(mut self) -> Self {
        self.check.uses_tables = true;
        self
    }

    /// Leaves the files and folders that this glob matches out of the check.
    pub fn exclude(mut self, glob: impl Into<String>) -> Self {
        self.check.exclude.push(glob.into());
        self
    }

    /// Adds a folder in which checked shaders' `#include`s and modules are looked for.
    pub fn include_dir(mut self, path: impl AsRef<Path>) -> Self {
        self.check.preprocessing.include_dirs.push(path.as_ref().to_owned());
        self
    }

    /// Defines a macro for checked shaders.
    pub fn shader_define(mut self, name: impl Into<String>, value: impl ToString) -> Self {
        self.check.preprocessing.defines.push((name.into(), value.to_string()));
        self
    }

    /// Says what checked HLSL and Slang are compiled for. The default is Direct3D.
    pub fn hlsl_api(mut self, api: crate::HlslApi) -> Self {
        self.check.preprocessing.hlsl_api = Some(api);
        self
    }

    /// Says that checked HLSL and Slang are compiled with row-major matrices, as by `-Zpr`.
    pub fn hlsl_row_major(mut self) -> Self {
        self.check.preprocessing.is_row_major = true;
        self
    }

    /// Says which buffer a checked shader's block is. `block` is its name, its instance, `push` or
    /// `SET.BINDING`.
    pub fn match_block(mut self, block: impl Into<String>, buffer: impl Into<String>) -> Self {
        self.check.matches.push((block.into(), Some(buffer.into())));
        self
    }

    /// Leaves out a block that would be taken for a buffer. It is named as in
    /// [`match_block`](Self::match_block).
    pub fn ignore_block(mut self, block: impl Into<String>) -> Self {
        self.check.matches.push((block.into(), None));
        self
    }

    /// Has [`build`](Self::build) and [`generate`](Self::generate) also fail on any warning, and on
    /// whatever the [`check`](Self::check) does not compare: a buffer that no shader has, a file
    /// that it skips, or a struct or a constant that it cannot read.
    pub fn strict(mut self) -> Self {
        self.check.is_strict = true;
        self
    }

    /// Runs the check. If it passes, `output` gains the files that it read and its warnings.
    pub(crate) fn checked(&self, output: Output) -> Result<Output, Error> {
        let (mut report, mut found) = (Report::default(), Vec::new());
        if self.check.uses_tables || !self.check.paths.is_empty() {
            (report, _) = self.compare()?;
            found.extend(report.diagnostics());
        }
        if self.check.is_strict {
            found.extend(output.warnings().iter().cloned());
            found.extend(report.strict_error(&found));
            found = found.into_iter().map(Diagnostic::into_error).collect();
        }
        let mut diagnostics = Diagnostics::default();
        found.into_iter().for_each(|diagnostic| diagnostics.push(diagnostic));
        diagnostics.check()?;
        Ok(output.with(report.inputs, diagnostics.into_warnings()))
    }

    /// Gives the report, and the schemas' own warnings.
    pub(crate) fn compare(&self) -> Result<(Report, Vec<Diagnostic>), Error> {
        let mut compiler = self.compiler()?;
        let layouts =
            Error::gather(self.schema_files()?.iter().map(|path| compiler.lay_out(path)))?;
        let warnings = compiler.finish()?;
        Ok((check::check(&layouts, &self.check)?, warnings))
    }
}
