//! Finds what in one shader the schemas describe, and compares it.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::compare::Difference;
use super::constants::Constants;
use super::findings::Report;
use super::index::Index;
use super::matches::home;
use super::omissions::UnreadItem;
use super::settings::Settings;
use super::{flat_members, inputs, loose, pairing, resources, views};
use crate::diagnostic::Diagnostic;
use crate::foreign::{Block, Doubt, Macros, Shader, Sort, Unread};
use crate::keyword::{Access, Space};
use crate::layout::{BufferLayout, Layout};
use crate::model::Resource;
use crate::output::is_generated;
use crate::source::{Name, Span};
use std::rc::Rc;

pub(crate) struct Checker<'a> {
    layouts: &'a [Layout],
    pub(super) index: Index<'a>,
    constants: Constants<'a>,
    pub settings: Settings,
    any_binding: HashSet<String>,
    /// Each buffer that a shader has, with that shader.
    pub(super) met: Vec<(&'a BufferLayout, PathBuf)>,
    pub report: Report,
}

/// What became of a block.
#[derive(PartialEq)]
enum Fate {
    Compared,
    Unmatched,
    /// It is not in memory, or `--match` leaves it out, so it says nothing of its structs.
    Ignored,
}

pub(super) fn error_count(differences: &[Difference]) -> usize {
    differences.iter().filter(|found| found.is_error).count()
}

impl<'a> Checker<'a> {
    pub fn new(layouts: &'a [Layout], settings: Settings) -> Result<Self, Diagnostic> {
        let index = Index::of(layouts);
        let matched = settings
            .matches
            .all()
            .filter_map(|own| Some((own.buffer.as_ref()?, own.span.as_ref())));
        let mut named =
            matched.chain(settings.any_binding.iter().map(|own| (&own.value, Some(&own.span))));
        if let Some((name, span)) = named.find(|(name, _)| index.buffer(name).is_none()) {
            let error = span.into_iter().fold(
                Diagnostic::error(format!("the schema has no buffer `{name}`")),
                Diagnostic::at,
            );
            return Err(error
                .suggest(name, index.buffers.iter().map(|own| own.buffer.name().value.as_str())));
        }
        drop(named);
        Ok(Self {
            layouts,
            index,
            constants: Constants::of(layouts),
            any_binding: settings.any_binding.iter().map(|own| own.value.clone()).collect(),
            settings,
            met: Vec::new(),
            report: Report::default(),
        })
    }

    /// The buffers that a block of this variant of a shader may be, and whether the user has said so.
    pub fn candidates(
        &self,
        shader: (&Path, &Macros),
        block: &Block,
    ) -> (Vec<&'a BufferLayout>, bool) {
        let matches = &self.settings.matches;
        let found = match matches.of_block(shader, block) {
            Some(names) => {
                return (
                    names.into_iter().flat_map(|name| self.index.buffer(name)).collect(),
                    true,
                );
            }
            None if block.space == Space::Loose => self.index.loose.clone(),
            None => self.index.candidates(block, &matches.tied),
        };
        (if found.is_empty() { pairing::by_entry(block, self.layouts) } else { found }, false)
    }

    /// The `variant` has the macros that it was read with.
    pub fn shader(&mut self, path: &Path, shader: &Shader, variant: &Macros) {
        let first_finding = self.report.findings.len();
        let count = |report: &Report| report.declarations() + report.constants;
        let (before, mut compared, mut unmatched) = (count(&self.report), Vec::new(), Vec::new());
        for block in &shader.blocks {
            let fate = match block.space {
                Space::Loose => self.loose((path, variant), block),
                _ => self.block((path, variant), shader, block),
            };
            compared.extend((fate == Fate::Compared).then_some(block));
            unmatched.extend((fate == Fate::Unmatched).then_some(block));
        }
        let names = shader
            .handles
            .iter()
            .filter_map(|own| Some(own.span.as_ref()?.with(own.name.clone()?)));
        names.for_each(|name| self.handle(path, &name));
        resources::compare(self.layouts, path, shader, &mut self.report);
        inputs::compare(self.layouts, path, shader, &mut self.report);
        self.structs(path, shader, &compared, &unmatched);
        for constant in &shader.constants {
            let result = self.constants.compare(constant);
            self.report.constants += usize::from(result.is_some());
            if let Some(Err(finding)) = result {
                self.report.add(path, &constant.name, finding);
            }
        }
        shader.unread.iter().for_each(|unread| self.unread(path, unread));
        for Doubt { warning, names } in &shader.doubts {
            let is_known = |name: &String| {
                [Sort::Struct, Sort::Constant]
                    .iter()
                    .any(|sort| self.namesake(*sort, name).is_some())
            };
            if names.as_ref().is_none_or(|names| names.iter().any(is_known)) {
                self.report.add(path, "", warning.clone());
            }
        }
        if count(&self.report) > before {
            self.report.files.insert(path.into());
        }
        self.report.findings[first_finding..]
            .iter_mut()
            .for_each(|own| own.variant.clone_from(variant));
    }

    /// Where the schema has what a shader's struct or constant would be compared with.
    fn namesake(&self, sort: Sort, name: &str) -> Option<&'a Span> {
        match sort {
            Sort::Struct => {
                Some(&self.index.structs_called(Some(name)).first()?.record.name().span)
            }
            Sort::Resource => {
                let mut entries = self
                    .layouts
                    .iter()
                    .flat_map(|own| &own.bindings.groups)
                    .flat_map(|own| &own.entries);
                entries.find(|own| own.name.value == name).map(|own| &own.name.span)
            }
            Sort::Constant | Sort::Macro => self.constants.span(name),
        }
    }

    fn unread(&mut self, path: &Path, Unread { sort, name, span, cause }: &Unread) {
        let Some(namesake) = self.namesake(*sort, name) else { return };
        let file = home(span, path);
        if *sort == Sort::Struct && self.settings.matches.leaves_out(name, [path, file]) {
            return;
        }
        let warning = Diagnostic::warning(format!(
            "the shader's {sort} `{name}` was not compared with the schema's: {cause}"
        ));
        let warning = span.iter().fold(warning, |own, span| own.label(span, "the shader's"));
        self.report.add(path, name, warning.label(namesake, "the schema's"));
        self.report
            .differing_structs
            .extend((*sort == Sort::Struct).then(|| (file.into(), name.clone())));
        let (name, cause) = (name.clone(), cause.clone());
        self.report.omissions.unread.push(UnreadItem {
            shader: path.into(),
            sort: *sort,
            name,
            cause,
        });
    }

    /// The sets and bindings at which groups bind a buffer, each with its access there.
    fn places_of(&self, layout: &BufferLayout) -> Vec<Place> {
        let groups = self.layouts.iter().flat_map(|own| &own.bindings.groups);
        let entries =
            groups.flat_map(|group| group.entries.iter().map(move |entry| (group, entry)));
        let places = entries.filter_map(|(group, entry)| match &entry.resource {
            Resource::Buffer { buffer, access, .. } if Rc::ptr_eq(buffer, &layout.buffer) => {
                Some(((group.index.into(), entry.binding.into()), *access))
            }
            _ => None,
        });
        places.collect()
    }

    /// A sampler or its like cannot be one of the schema's loose uniforms.
    fn handle(&mut self, path: &Path, handle: &Name) {
        if let Some((name, ty)) = self.index.loose_fields.get(handle.value.as_str()) {
            let error = Diagnostic::error(format!(
                "`{handle}` is a sampler or another handle in the shader, but `{ty}` in the schema"
            ));
            let error = error.label(&handle.span, "the shader's").label(&name.span, "the schema's");
            self.report.add(path, &handle.value, error);
        }
    }

    fn loose(&mut self, (path, variant): (&Path, &Macros), block: &Block) -> Fate {
        let (mut buffers, _) = self.candidates((path, variant), block);
        buffers.retain(|layout| layout.buffer.space == Space::Loose);
        let has_buffers = !buffers.is_empty();
        let loose::Outcome { compared, unmatched } =
            loose::compare(&flat_members::of_shader(&block.body.members), buffers.into_iter());
        self.report.unmatched_uniforms.extend(unmatched.into_iter().filter(|_| has_buffers));
        let fate = if compared.is_empty() { Fate::Ignored } else { Fate::Compared };
        for (layout, differences) in compared {
            self.report.blocks += 1;
            self.met.push((layout, path.into()));
            self.report.add_differences(path, "loose uniform", layout.buffer.name(), differences);
        }
        fate
    }

    fn block(&mut self, (path, variant): (&Path, &Macros), shader: &Shader, block: &Block) -> Fate {
        let slot = block.slot.map(|(set, binding)| format!("{set}.{binding}"));
        let name = block
            .body
            .name
            .clone()
            .or(block.instance.clone())
            .or(slot)
            .unwrap_or(block.space.to_string());
        let (mut candidates, is_given) = self.candidates((path, variant), block);
        let is_by_place = candidates.is_empty() && !is_given;
        if is_by_place {
            candidates = resources::buffers_under(self.layouts, shader, block);
        }
        let is_nameless = block.body.name.is_none() && block.instance.is_none();
        if block.space == Space::Push && is_nameless && candidates.len() > 1 && !is_given {
            let warning = Diagnostic::warning(
                "the shader's push block has no name, and the schema has several",
            );
            self.report.add(path, "", warning.help("say which it is with `--match push=BUFFER`"));
            self.report.unmatched.push(name);
            return Fate::Unmatched;
        }
        let compared = candidates
            .into_iter()
            .map(|layout| (layout, views::differences(shader, block, &layout.record)));
        let Some((layout, differences)) = compared.min_by_key(|(own, found)| {
            (error_count(found), own.buffer.space != block.space, found.len())
        }) else {
            self.report.unmatched.push(name);
            return if is_given { Fate::Ignored } else { Fate::Unmatched };
        };
        let (buffer, item) = (&layout.buffer, layout.buffer.name());
        self.report.blocks += 1;
        self.met.push((layout, path.into()));
        let is_named_otherwise = !is_given
            && block.body.name.is_some()
            && !pairing::is_called(&buffer.record, block.body.name.as_deref());
        let has_errors = error_count(&differences) > 0;
        self.report.add_differences(path, &format!("block `{name}`"), item, differences);
        if let Some(found) =
            self.report.findings.last_mut().filter(|_| is_named_otherwise && has_errors)
        {
            let clue = if is_by_place { "set and binding" } else { "instance's name" };
            found.diagnostic = found.diagnostic.clone().help(format!(
                "only its {clue} matched; if it is another block, say so with `--match {name}=`"
            ));
        }
        let places = self.places_of(layout);
        // A block that stands alone may be bound anywhere, but a group is what the host binds.
        let severity = if places.is_empty() { Diagnostic::warning } else { Diagnostic::error };
        let is_bound_anywhere = self.any_binding.contains(&item.value);
        let contrasts = contrasts((shader, block), (layout, is_bound_anywhere), &places)
            .into_iter()
            .map(|(own, theirs)| {
                let found = severity(format!(
                    "the shader's `{name}` is {own}, but the schema's `{item}` is {theirs}"
                ));
                let found =
                    block.body.span.iter().fold(found, |own, span| own.label(span, "the shader's"));
                found.label(&item.span, "the schema's")
            });
        for warning in block.hazards.iter().cloned().chain(contrasts) {
            self.report.add(path, &item.value, warning);
        }
        Fate::Compared
    }
}

type Place = ((u64, u64), Access);

/// How a block is bound, and how its buffer is, wherever the two differ.
fn contrasts(
    (shader, block): (&Shader, &Block),
    (layout, is_bound_anywhere): (&BufferLayout, bool),
    in_groups: &[Place],
) -> Vec<(String, String)> {
    let buffer = &layout.buffer;
    // In Direct3D only the root signature says that a `cbuffer` is pushed.
    if shader.has_registers() && (block.space, buffer.space) == (Space::Uniform, Space::Push) {
        return Vec::new();
    }
    if buffer.space != block.space {
        return vec![(format!("a `{}` block", block.space), format!("`{}`", buffer.space))];
    }
    // Its own file declares it too, at its own place, and SPIR-V may have come from that file.
    let may_be_its_own =
        block.body.span.as_ref().is_none_or(|span| is_generated(&span.source.text));
    let mut places = in_groups.to_vec();
    if may_be_its_own || places.is_empty() {
        places.push(((buffer.group.into(), buffer.binding.into()), buffer.access));
    }
    let is_here = |(slot, _): &&Place| is_bound_anywhere || block.slot == Some(*slot);
    let slot =
        block.slot.filter(|_| !places.iter().any(|own| is_here(&own))).map(|(set, binding)| {
            let slots: BTreeSet<String> = places
                .iter()
                .take(in_groups.len().max(1))
                .map(|((set, binding), _)| format!("{set}.{binding}"))
                .collect();
            (
                format!("at set and binding {set}.{binding}"),
                format!("at {}", Vec::from_iter(slots).join(" or ")),
            )
        });
    // A shader may well only read what others write.
    let mut likely =
        places.iter().filter(|own| slot.is_some() || block.slot.is_none() || is_here(own));
    let writes_unasked =
        block.access == Access::ReadWrite && likely.all(|(_, access)| *access == Access::Read);
    let access =
        writes_unasked.then(|| (format!("`{}`", block.access), format!("`{}`", Access::Read)));
    slot.into_iter().chain(access).collect()
}
