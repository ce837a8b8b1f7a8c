//! The pipeline. Each stage reports all of its faults, and the next runs only if there was none.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use std::rc::Rc;

use crate::diagnostic::{Diagnostic, Diagnostics, Error};
use crate::emit::{self, Job};
use crate::layout;
use crate::layout::{Layout, Link, Measures, Route};
use crate::model::{self, Buffer, Defines};
use crate::output::{Origin, Unit};
use crate::source::{Source, Span};
use crate::syntax::{self, ItemKind, Text};
use crate::targets::{Capabilities, Files, Side, Target};

/// One run over any number of schemas.
pub(crate) struct Compiler {
    defines: Defines,
    pub diagnostics: Diagnostics,
    import_dirs: Vec<PathBuf>,
    /// The linked schemas so far, by their files' identities.
    linked: HashMap<PathBuf, Rc<Layout>>,
    /// The constants of every schema so far, to tell a misspelt define.
    constants: BTreeSet<String>,
    /// Every file read so far.
    pub inputs: Vec<PathBuf>,
    /// Each schema so far, with those of its structs that another might lay out differently.
    structs: Vec<(String, Vec<Measures>)>,
}

/// A schema that is ready for its targets.
pub(crate) struct Prepared {
    layout: Layout,
    origin: Origin,
    targets: Vec<Target>,
}

impl Prepared {
    pub fn job(&self) -> Job<'_> {
        Job { layout: &self.layout, origin: &self.origin, targets: &self.targets }
    }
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
    pub fn new(defines: &[(String, String)], import_dirs: &[PathBuf]) -> Result<Self, Error> {
        let defines = assignments("define", defines)?;
        Ok(Self {
            defines,
            import_dirs: import_dirs.into(),
            linked: HashMap::new(),
            diagnostics: Diagnostics::default(),
            constants: BTreeSet::new(),
            inputs: Vec::new(),
            structs: Vec::new(),
        })
    }

    pub fn lay_out(&mut self, path: &Path) -> Result<Layout, Error> {
        let files = syntax::load(path, &self.import_dirs, &mut self.diagnostics);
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

        let links = self.links(files)?;
        let layout = layout::lay_out(schema, links, &mut self.diagnostics);
        self.diagnostics.check()?;
        Ok(layout)
    }

    /// The schemas that the last of `files` links, at any depth.
    fn links(&mut self, files: &syntax::Documents) -> Result<Vec<Rc<Link>>, Error> {
        let Some(root) = files.last() else { return Ok(Vec::new()) };
        let mut direct = Vec::new();
        for stated in &root.links {
            let file = &files[stated.file];
            direct.push(Rc::new(Link {
                layout: self.linked_layout(&file.path, &file.identity)?,
                stem: Origin::new(&file.path)?.stem().into(),
                span: stated.span.clone(),
                route: Route::Direct(stated.paths.clone()),
            }));
        }
        Ok(layout::with_indirect_links(&direct, &root.path)?)
    }

    /// Its warnings belong to the run that generates it.
    fn linked_layout(&mut self, path: &Path, identity: &Path) -> Result<Rc<Layout>, Error> {
        if let Some(known) = self.linked.get(identity) {
            return Ok(Rc::clone(known));
        }
        let importers = std::mem::take(&mut self.diagnostics);
        let layout = self.lay_out(path).map(Rc::new);
        self.diagnostics = importers;
        layout.inspect(|layout| _ = self.linked.insert(identity.into(), Rc::clone(layout)))
    }

    /// `requested` replaces the schema's own targets, unless it is empty.
    pub fn generate(&mut self, path: &Path, requested: &[Target]) -> Result<Unit, Error> {
        let prepared = self.prepare(path, requested)?;
        let files = emit::emit(&prepared.job(), &mut self.diagnostics);
        self.diagnostics.check()?;
        Ok(Unit { files, origin: prepared.origin, targets: prepared.targets })
    }

    pub fn prepare(&mut self, path: &Path, requested: &[Target]) -> Result<Prepared, Error> {
        let layout = self.lay_out(path)?;
        let origin = Origin::new(path)?;
        let items = layout.select(Side::Host, |_| true);
        let items = items.without(&layout.linked(Side::Host, |_| true));
        let adaptable = items.structs.iter().filter(|layout| layout.record.rule.is_none());
        let measures = adaptable.map(|layout| Measures::of(layout)).collect();
        self.structs.push((path.display().to_string(), measures));
        let targets = self.targets(&layout, path, requested);
        Ok(Prepared { layout, origin, targets })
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
        for link in layout.links.iter().filter(|_| requested.is_empty()) {
            missing_in_link(link, &targets)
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

/// The warning for targets whose output would refer to one that the linked schema does not have.
fn missing_in_link(link: &Link, targets: &[Target]) -> Option<Diagnostic> {
    let is_whole = |target: &Target| target.capabilities().files == Files::OneBinary;
    let missing = targets
        .iter()
        .filter(|target| !is_whole(target) && !link.layout.schema.targets.contains(target));
    let missing: Vec<String> = missing.map(|target| format!("`{target}`")).collect();
    (!missing.is_empty()).then(|| {
        let message =
            format!("the linked schema `{}` has no target {}", link.stem, missing.join(" or "));
        Diagnostic::warning(message).at(&link.span).help("list the same `targets` in both")
    })
}
