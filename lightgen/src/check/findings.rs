//! What a check found, as diagnostics.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::compare::Difference;
use super::omissions::{Omissions, quoted};
use crate::diagnostic::Diagnostic;
use crate::foreign::{Macros, UNWRAP};
use crate::source::{Name, Span};

pub(crate) struct Finding {
    pub shader: PathBuf,
    /// The schema's buffer, struct or constant.
    pub item: String,
    pub byte: Option<u64>,
    pub reads: Option<String>,
    pub diagnostic: Diagnostic,
    /// The macros of the variant in which it was found.
    pub variant: Macros,
}

#[derive(Default)]
pub(crate) struct Report {
    pub findings: Vec<Finding>,
    pub unreadable: Vec<Finding>,
    /// The keys of the matches that meant no block.
    pub unused_matches: Vec<String>,
    /// What is wrong with the settings, short of an error.
    pub idle_settings: Vec<Diagnostic>,
    /// The file and the name of each struct that is in no compared block, and has a finding.
    pub differing_structs: BTreeSet<(PathBuf, String)>,
    /// The files in which something was compared.
    pub files: BTreeSet<PathBuf>,
    pub blocks: usize,
    pub structs: usize,
    pub constants: usize,
    /// Textures, samplers and their like.
    pub resources: usize,
    pub inputs_compared: usize,
    /// The blocks that are no buffer's.
    pub unmatched: Vec<String>,
    /// The loose uniforms that are no buffer's, if the schema has a loose buffer at all.
    pub unmatched_uniforms: BTreeSet<String>,
    /// The same of textures, samplers and vertex inputs, if it has a group or a vertex.
    pub unmatched_resources: BTreeSet<String>,
    pub omissions: Omissions,
    /// The folders searched and the files read.
    pub inputs: Vec<PathBuf>,
}

impl Finding {
    pub(super) fn new(shader: &Path, item: &str, diagnostic: Diagnostic) -> Self {
        Self {
            shader: shader.into(),
            item: item.into(),
            byte: None,
            reads: None,
            diagnostic,
            variant: Macros::new(),
        }
    }
}

impl Report {
    pub(super) fn add(&mut self, shader: &Path, item: &str, diagnostic: Diagnostic) {
        self.findings.push(Finding::new(shader, item, diagnostic));
    }

    /// All that was compared, but for constants.
    pub(super) fn declarations(&self) -> usize {
        self.blocks + self.structs + self.resources + self.inputs_compared
    }

    /// The shader's `name` is `own`, where this part of a group or a vertex is `theirs`.
    pub(super) fn add_contrast(
        &mut self,
        shader: &Path,
        (name, span): (&str, Option<&Span>),
        (item, part): (&Name, &Name),
        (own, theirs): (String, String),
    ) {
        let error = Diagnostic::error(format!(
            "the shader's `{name}` is {own}, but the schema's `{item}.{part}` is {theirs}"
        ));
        let error = span.into_iter().fold(error, |error, span| error.label(span, "the shader's"));
        self.add(shader, &item.value, error.label(&part.span, "the schema's"));
    }

    /// One shift moves every later member, so the errors of one block are one finding.
    pub(super) fn add_differences(
        &mut self,
        shader: &Path,
        subject: &str,
        item: &Name,
        mut differences: Vec<Difference>,
    ) {
        const MOST_LISTED: usize = 8;
        differences.sort_by_key(|found| (!found.is_error, found.byte));
        let errors = differences.iter().filter(|found| found.is_error).count();
        for found in differences.iter().take(if errors > 0 { 1 } else { usize::MAX }) {
            let at = found.byte.map(|byte| format!(" at byte {byte}")).unwrap_or_default();
            let mut diagnostic = match found.is_error {
                true => Diagnostic::error(format!(
                    "the shader's {subject} differs from the schema's `{item}`{at}: {}",
                    found.problem
                )),
                false => Diagnostic::warning(format!("in {subject}, {}", found.problem)),
            };
            let own = (item.span.clone(), "the schema's".into());
            for (span, text) in found.shader.iter().chain([found.schema.as_ref().unwrap_or(&own)]) {
                diagnostic = diagnostic.label(span, text);
            }
            let consequences = differences
                .iter()
                .take(errors.min(MOST_LISTED))
                .skip(1)
                .map(|other| other.reads.as_ref().unwrap_or(&other.problem));
            diagnostic = found.reads.iter().chain(consequences).fold(diagnostic, Diagnostic::note);
            if errors > MOST_LISTED {
                diagnostic = diagnostic.note(format!("and {} more", errors - MOST_LISTED));
            }
            let finding = Finding::new(shader, &item.value, diagnostic);
            self.findings.push(Finding { byte: found.byte, reads: found.reads.clone(), ..finding });
        }
    }

    /// Constants alone are enough only if there was no block to match.
    pub fn nothing_matched(&self) -> Option<Diagnostic> {
        let is_enough =
            self.declarations() > 0 || (self.constants > 0 && self.unmatched.is_empty());
        let error = Diagnostic::error("nothing in these shaders matches the schema");
        let error = match quoted(BTreeSet::from_iter(&self.unmatched)) {
            names if names.is_empty() => error.note("no block was found").help(UNWRAP),
            names => error.note(format!("the shaders have {names}")).help(
                "name a block's buffer with `--match BLOCK=BUFFER`, or give the buffer `aliases`",
            ),
        };
        let has_failed = !self.unreadable.is_empty()
            || !self.unused_matches.is_empty()
            || self.findings.iter().any(|found| found.diagnostic.is_error());
        (!is_enough && !has_failed).then_some(error)
    }

    pub fn diagnostics(&self) -> impl Iterator<Item = Diagnostic> {
        let groups = self.groups().into_iter().chain(self.unreadable_groups());
        groups.map(|group| group.diagnostic()).chain(self.other_diagnostics())
    }

    /// Those that are about no one shader.
    pub fn other_diagnostics(&self) -> impl Iterator<Item = Diagnostic> {
        (self.idle_settings.iter().cloned())
            .chain(self.unused_matches.iter().map(|key| {
                Diagnostic::error(format!("no shader has a block `{key}` to match"))
                    .help("give a block's name, its instance, `push` or `SET.BINDING`")
            }))
            .chain(self.nothing_matched())
    }

    /// What was not compared, and has no diagnostic.
    pub fn notes(&self) -> Vec<String> {
        let uniforms = (!self.unmatched_uniforms.is_empty()).then(|| {
            format!(
                "no buffer has the shaders' loose uniforms {}",
                quoted(&self.unmatched_uniforms)
            )
        });
        let resources = (!self.unmatched_resources.is_empty()).then(|| {
            format!(
                "no entry or attribute was compared with the shaders' {}",
                quoted(&self.unmatched_resources)
            )
        });
        self.omission_notes().into_iter().chain(uniforms).chain(resources).collect()
    }

    /// A line for the unmet buffers, and one for the skipped files.
    fn omission_notes(&self) -> Vec<String> {
        let blocks = match quoted(BTreeSet::from_iter(&self.unmatched)) {
            names if names.is_empty() => names,
            names => format!("; no buffer has the shaders' {names}"),
        };
        let unmet = format!("no shader has the schema's {}{blocks}", quoted(&self.omissions.unmet));
        let skipped = format!(
            "not read, since a folder is searched only for shaders' usual names, and not through links: {}",
            quoted(self.omissions.skipped.iter().map(|path| path.display()))
        );
        let lines = [(self.omissions.unmet.len(), unmet), (self.omissions.skipped.len(), skipped)];
        lines.into_iter().filter(|(count, _)| *count > 0).map(|(_, line)| line).collect()
    }

    /// Why a strict check fails, if it does. `shown` are all of its other diagnostics.
    pub fn strict_error(&self, shown: &[Diagnostic]) -> Option<Diagnostic> {
        let mut reasons = self.omission_notes();
        let warnings = shown.iter().filter(|own| !own.is_error()).count();
        reasons.extend(match warnings {
            0 => None,
            1 => Some("there is 1 warning".into()),
            _ => Some(format!("there are {warnings} warnings")),
        });
        let error = Diagnostic::error("a strict check allows no warning, and leaves nothing out");
        (!reasons.is_empty()).then(|| reasons.into_iter().fold(error, Diagnostic::note))
    }
}
