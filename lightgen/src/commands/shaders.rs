//! The commands that read hand-written shaders.

use std::path::Path;

use super::answer::Answer;
use crate::diagnostic::{Diagnostic, Error};
use crate::import::Limit;
use crate::{Builder, import, report};

/// What `check` gives.
pub struct Checked {
    pub content: String,
    pub diagnostics: Vec<Diagnostic>,
    /// What was not compared, and has no diagnostic.
    pub notes: Vec<String>,
    /// A strict check also counts warnings, and what was not compared.
    pub has_drift: bool,
    /// Something could not be read, or nothing matched.
    pub is_incomplete: bool,
}

/// What `check` prints.
#[derive(Clone, Copy)]
pub enum Style {
    Summary,
    Json,
    Sarif,
}

pub fn check(builder: &Builder, style: Style) -> Result<Checked, Error> {
    let schema = builder.schemas.first().cloned().unwrap_or_default();
    let (report, warnings) = match (builder.compare(), style) {
        (Ok(compared), _) => compared,
        // A CI job uploads the file whatever the outcome.
        (Err(error), Style::Sarif) => {
            return Ok(Checked {
                content: report::sarif::sarif(None, error.diagnostics(), &schema),
                diagnostics: error.diagnostics().to_vec(),
                notes: Vec::new(),
                has_drift: false,
                is_incomplete: true,
            });
        }
        (Err(error), Style::Summary | Style::Json) => return Err(error),
    };
    let mut diagnostics: Vec<_> = warnings.iter().cloned().chain(report.diagnostics()).collect();
    let strict_error = report.strict_error(&diagnostics).filter(|_| builder.check.is_strict);
    let fails_strictly = strict_error.is_some();
    diagnostics.extend(strict_error.clone());
    Ok(Checked {
        notes: if fails_strictly { Vec::new() } else { report.notes() },
        content: match style {
            Style::Summary => report::drift::summary(&report),
            Style::Json => report::drift::json(&report),
            Style::Sarif => {
                let others: Vec<_> = warnings
                    .into_iter()
                    .chain(report.other_diagnostics())
                    .chain(strict_error)
                    .collect();
                report::sarif::sarif(Some(&report), &others, &schema)
            }
        },
        diagnostics,
        has_drift: fails_strictly
            || report.findings.iter().any(|found| found.diagnostic.is_error()),
        is_incomplete: !report.unreadable.is_empty()
            || !report.unused_matches.is_empty()
            || report.nothing_matched().is_some(),
    })
}

/// The schema of one shader, which has no `[check]` table.
pub fn import(builder: &Builder, shader: &Path) -> Result<Answer<String>, Error> {
    let (content, warnings) = import::shader(shader, &builder.check)?;
    Ok(Answer { content, warnings, inputs: vec![shader.into()] })
}

/// The schema of all that the builder would check, for a file in this `folder`.
pub fn import_engine(
    builder: &Builder,
    limit: &Limit,
    folder: &Path,
) -> Result<Answer<String>, Error> {
    let (content, warnings) = import::engine(&builder.check, limit, folder)?;
    Ok(Answer { content, warnings, inputs: builder.check.paths.clone() })
}

/// A shell makes `--out shaders/*.frag` write over the first of them.
pub fn refuse_shader_as_schema(out: &Path) -> Result<(), Error> {
    let error = Diagnostic::error(format!(
        "`{}` is a shader's name, so no schema is written there",
        out.display()
    ));
    match crate::foreign::has_shader_extension(out) || out.extension().is_some_and(|own| own == "h")
    {
        true => Err(error.help("give `--out` a file that ends in `.toml`").into()),
        false => Ok(()),
    }
}
