//! The pipeline. Each stage reports all of its faults, and the next runs only if there was none.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use std::rc::Rc;

use crate::diagnostic::{Diagnostic, Diagnostics, Error};
use crate::emit::{self, Job};
use crate::layout;
use crate::layout::{Layout, Measures};
use crate::model::{self, Buffer, Defines};
use crate::output::{Origin, Unit};
use crate::source::{Source, Span};
use crate::syntax::{self, ItemKind, Text};
use crate::targets::{Capabilities, Side, Target};

/// One run over any number of schemas.
pub(crate) struct Compiler {
    defines: Defines,
    pub diagnostics: Diagnostics,
    /// The constants of every schema so far, to tell a misspelt define.
    constants: BTreeSet<String>,
    /// Every file read so far.
    pub inputs: Vec<PathBuf>,
    /// Each schema so far, with those of its structs that another might lay out differently.
    structs: Vec<(String, Vec<Measures>)>,
}

/// Parses `NAME=VALUE` options. A message calls each by its `option` and its name.
pub(crate) fn assignments(option: &str, given: &[(String, String)]) -> Result<Defines, Error> {
    let parse = |(name, value): &(String, String)| {
        let span = Span::whole(Source { label: format!("{option} {name}"), text: value.clone() });
        Ok((name.clone(), syntax::parse_expr(&Text::unquoted(&span))?))
    };
    Ok(Error::gather(given.iter().map(parse))?.into_iter().collect())
}

impl Compiler {
    pub fn new(defines: &[(String, String)]) -> Result<Self, Error> {
        let defines = assignments("define", defines)?;
        Ok(Self {
            defines,
            diagnostics: Diagnostics::default(),
            constants: BTreeSet::new(),
            inputs: Vec::new(),
            structs: Vec::new(),
        })
    }

    pub fn lay_out(&mut self, path: &Path) -> Result<Layout, Error> {
        let files = syntax::load(path, &mut self.diagnostics);
        self.lay_out_files(&files)
    }

    pub fn lay_out_files(&mut self, files: &syntax::Documents) -> Result<Layout, Error> {
        self.diagnostics.check()?;
        self.inputs
            .extend(files.iter().filter(|file| !file.is_library).map(|file| file.path.clone()));
        let items = files.iter().flat_map(|file| &file.document.items);
        let constants = items.filter(|item| matches!(item.kind, ItemKind::Constant { .. }));
        self.constants.extend(constants.map(|item| item.name.value.clone()));

        let schema = model::resolve(files, &self.defines, &mut self.diagnostics);
        self.diagnostics.check()?;

        let layout = layout::lay_out(schema, &mut self.diagnostics);
        self.diagnostics.check()?;
        Ok(layout)
    }

    /// `requested` replaces the schema's own targets, unless it is empty.
    pub fn generate(&mut self, path: &Path, requested: &[Target]) -> Result<Unit, Error> {
        let write = |job: &Job<'_>, diagnostics: &mut Diagnostics| Unit {
            files: emit::emit(job, diagnostics),
            origin: job.origin.clone(),
            targets: job.targets.to_vec(),
        };
        self.emit(path, requested, write)
    }

    pub fn emit<T>(
        &mut self,
        path: &Path,
        requested: &[Target],
        write: impl FnOnce(&Job<'_>, &mut Diagnostics) -> T,
    ) -> Result<T, Error> {
        let layout = self.lay_out(path)?;
        let origin = Origin::new(path)?;
        let items = layout.select(Side::Host, |_| true);
        let adaptable = items.structs.iter().filter(|layout| layout.record.rule.is_none());
        let measures = adaptable.map(|layout| Measures::of(layout)).collect();
        self.structs.push((path.display().to_string(), measures));
        let targets = self.targets(&layout, path, requested);
        let written = write(
            &Job { layout: &layout, origin: &origin, targets: &targets },
            &mut self.diagnostics,
        );
        self.diagnostics.check().map(|()| written)
    }

    fn targets(&mut self, layout: &Layout, path: &Path, requested: &[Target]) -> Vec<Target> {
        let mut targets =
            if requested.is_empty() { layout.schema.targets.clone() } else { requested.to_vec() };
        let buffers = layout.schema.buffers.iter();
        for buffer in
            buffers.filter(|buffer| requested.is_empty() && !buffer.record.header.is_imported)
        {
            lost_targets(buffer, &targets)
                .into_iter()
                .for_each(|warning| self.diagnostics.push(warning));
        }
        let unforeseen = requested.iter().filter(|target| !layout.schema.targets.contains(target));
        for target in unforeseen.filter(|target| target.capabilities().side == Side::Host) {
            left_out(&layout.schema.buffers, *target)
                .for_each(|warning| self.diagnostics.push(warning));
        }
        targets.retain(|target| {
            let Capabilities { language, missing_feature, .. } = target.capabilities();
            let Some(feature) = missing_feature else { return true };
            let message = format!(
                "no {language} for `{}`: lightgen was built without its `{feature}` feature",
                path.display()
            );
            // A schema shared with other tools must still build where this target is not wanted.
            let diagnostic =
                if requested.is_empty() { Diagnostic::warning } else { Diagnostic::error };
            self.diagnostics.push(
                diagnostic(message)
                    .help("enable the feature, or name the other targets with `.target(...)`"),
            );
            false
        });
        targets
    }

    /// Takes over what the run of another schema found.
    pub fn absorb(&mut self, other: Self) {
        self.constants.extend(other.constants);
        self.inputs.extend(other.inputs);
        self.structs.extend(other.structs);
        other
            .diagnostics
            .into_warnings()
            .into_iter()
            .for_each(|warning| self.diagnostics.push(warning));
    }

    /// Ends the run, and returns its warnings.
    pub fn finish(mut self) -> Result<Vec<Diagnostic>, Error> {
        for name in self.defines.keys().filter(|name| !self.constants.contains(*name)) {
            let error = Diagnostic::error(format!("there is no constant `{name}` to define"));
            self.diagnostics.push(error.suggest(name, self.constants.iter().map(String::as_str)));
        }
        layout::compare_schemas(&self.structs, &mut self.diagnostics);
        self.diagnostics.check()?;
        Ok(self.diagnostics.into_warnings())
    }
}

/// The warning for a buffer that asks for targets which its schema does not have.
fn lost_targets(buffer: &Buffer, targets: &[Target]) -> Option<Diagnostic> {
    let (name, wanted) = (buffer.name(), buffer.targets.as_ref()?);
    let lost = wanted.iter().filter(|target| !targets.contains(target));
    let lost: Vec<String> = lost.map(|target| format!("`{target}`")).collect();
    let message = match lost.len() {
        0 => return None,
        all if all == wanted.len() => format!("nothing is generated for buffer `{name}`"),
        _ => format!("no {} is generated for buffer `{name}`", lost.join(" or ")),
    };
    let help = "a buffer's `targets` only narrows the schema's; list them at the top too";
    Some(Diagnostic::warning(message).at(&name.span).help(help))
}

/// A buffer's `targets` most often leave out a shader language. Where the schema never names a
/// host, they lack that one too without meaning to.
fn left_out(buffers: &[Rc<Buffer>], host: Target) -> impl Iterator<Item = Diagnostic> {
    let own = buffers.iter().filter(|buffer| !buffer.record.header.is_imported);
    own.filter(move |buffer| !buffer.is_for(host)).map(move |buffer| {
        let (name, language) = (buffer.name(), host.capabilities().language);
        let warning =
            Diagnostic::warning(format!("no {language} is generated for buffer `{name}`"));
        warning.at(&name.span).help(format!("add `{host}` to its `targets`, and to the schema's"))
    })
}
