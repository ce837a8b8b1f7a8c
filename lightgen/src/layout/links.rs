//! Which items come from linked schemas, and what ties two outputs to one version of a schema.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::measures::Measures;
use super::placed::{Layout, Link, Route};
use super::selection::Selection;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::model::{Buffer, Header, Meaning};
use crate::naming::plain_stem;
use crate::source::{Name, fnv1a};
use crate::targets::Side;
use std::path::Path;

/// The items that linked schemas generate for one target, by name.
#[derive(Default)]
pub(crate) struct Linked<'a>(HashMap<&'a str, &'a Link>);

impl<'a> Linked<'a> {
    pub fn owner(&self, name: &Name) -> Option<&'a Link> {
        self.0.get(name.value.as_str()).copied()
    }

    pub fn has(&self, name: &Name) -> bool {
        self.owner(name).is_some()
    }
}

impl Link {
    pub fn is_direct(&self) -> bool {
        matches!(self.route, Route::Direct(_))
    }

    /// Whether the two are links to one schema.
    pub fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.layout, &other.layout)
    }

    pub fn stamp(&self) -> String {
        self.layout.stamp(&self.stem)
    }

    /// What a compiler says where the two outputs do not belong together.
    pub fn mismatch(&self, importer: &str) -> String {
        format!(
            "{} was generated from another version of the schema {}, or with other defines; \
             generate both again",
            plain_stem(importer),
            plain_stem(&self.stem)
        )
    }
}

/// The `direct` links of the schema at `importer`, and theirs, each after those that it needs.
pub(crate) fn with_indirect_links(
    direct: &[Rc<Link>],
    importer: &Path,
) -> Result<Vec<Rc<Link>>, Diagnostic> {
    let mut links: Vec<Rc<Link>> = Vec::new();
    for first in direct {
        let onward = first.layout.links.iter().map(|onward| {
            direct.iter().find(|link| link.is(onward)).cloned().unwrap_or_else(|| {
                Rc::new(Link {
                    layout: Rc::clone(&onward.layout),
                    stem: onward.stem.clone(),
                    span: first.span.clone(),
                    route: Route::Through(Rc::clone(first), Rc::clone(onward)),
                })
            })
        });
        for link in onward.chain([Rc::clone(first)]) {
            if !links.iter().any(|known| known.is(&link)) {
                links.push(link);
            }
        }
    }
    // Modules, namespaces and include guards are all named after the file.
    let mut names =
        HashSet::from([plain_stem(&importer.file_stem().unwrap_or_default().to_string_lossy())]);
    match links.iter().map(Rc::as_ref).find(|link| !names.insert(plain_stem(&link.stem))) {
        None => Ok(links),
        Some(Link { stem, span, .. }) => {
            Err(Diagnostic::error(format!("two schemas that go together are both called `{stem}`"))
                .at(span)
                .help("rename one of the files"))
        }
    }
}

impl Layout {
    pub fn linked(&self, side: Side, wanted: impl Fn(&Buffer) -> bool) -> Linked<'_> {
        let mut owners = HashMap::new();
        for link in &self.links {
            let items = link.layout.select(side, &wanted);
            let lists = items.vertices.iter().map(|layout| &layout.buffer.buffer.record.header);
            for header in items.all_headers().chain(items.binding_headers()).chain(lists) {
                // A schema that comes later and has it too takes it from this one.
                owners.entry(header.name.value.as_str()).or_insert(link.as_ref());
            }
        }
        Linked(owners)
    }

    /// It changes with what the generated items mean, and with nothing else.
    pub fn fingerprint(&self) -> u32 {
        *self.fingerprint.get_or_init(|| {
            let (items, mut text) = (self.select(Side::Host, |_| true), String::new());
            let mut described: Vec<&dyn Meaning> = Vec::new();
            described.extend(items.constants.iter().map(|item| *item as &dyn Meaning));
            described.extend(items.enums.iter().map(|item| *item as &dyn Meaning));
            described.extend(items.structs.iter().map(|item| &item.record as &dyn Meaning));
            described.extend(items.buffers.iter().map(|item| &item.buffer as &dyn Meaning));
            described.extend(items.lights.iter().map(|item| *item as &dyn Meaning));
            described.extend(items.packings.iter().map(|item| *item as &dyn Meaning));
            described.extend(items.functions.iter().map(|item| *item as &dyn Meaning));
            described.extend(items.groups.iter().map(|item| *item as &dyn Meaning));
            described.extend(items.vertices.iter().map(|item| &item.vertex as &dyn Meaning));
            described.iter().for_each(|item| item.spell_out(&mut text));
            items
                .records()
                .chain(items.vertices.iter().map(|layout| layout.record.as_ref()))
                .for_each(|layout| text += &Measures::of(layout).fingerprint());
            // A sum, since the order of the imports means nothing.
            let links = self.links.iter().map(|link| link.layout.fingerprint());
            links.fold(fnv1a(&text), u32::wrapping_add)
        })
    }

    /// The name that its outputs declare, and that those of a schema which links it ask for.
    pub fn stamp(&self, stem: &str) -> String {
        format!("LIGHTGEN_{}_{:08X}_VERSION", plain_stem(stem), self.fingerprint())
    }

    /// Refuses what would have to be added to a linked schema's output, or taken from two.
    pub(super) fn check_links(&self, diagnostics: &mut Diagnostics) {
        if self.links.is_empty() {
            return;
        }
        let (items, linked) =
            (self.select(Side::Host, |_| true), self.linked(Side::Host, |_| true));
        for name in items.packings.iter().map(|packing| packing.name()) {
            let lacks_it = |link: &&Link| {
                link.layout.schema.packings.iter().all(|own| own.name().value != name.value)
            };
            if let Some(Link { stem, span, .. }) = linked.owner(name).filter(lacks_it) {
                diagnostics.push(
                    Diagnostic::error(format!(
                        "the linked schema `{stem}` generates `{name}` without this packing"
                    ))
                    .at(&name.span)
                    .label(span, "linked here")
                    .help("move the packing to that schema, or pack into a struct of this one"),
                );
            }
        }
        let used: HashMap<&str, &Name> =
            items.all_headers().map(|header| (header.name.value.as_str(), &header.name)).collect();
        for link in &self.links {
            let inherited = link.layout.linked(Side::Host, |_| true);
            for header in link.layout.select(Side::Host, |_| true).without(&inherited).all_headers()
            {
                if let Some(name) = used.get(header.name.value.as_str())
                    && let Some(first) = linked.owner(name).filter(|first| !first.is(link))
                {
                    diagnostics.push(generated_twice(name, first, link));
                }
            }
        }
    }
}

fn generated_twice(name: &Name, first: &Link, second: &Link) -> Diagnostic {
    let (one, other) = (&first.stem, &second.stem);
    Diagnostic::error(format!(
        "the linked schemas `{one}` and `{other}` each generate their own `{name}`"
    ))
    .at(&first.span)
    .at(&second.span)
    .help("have one of them link the other, or both link the file that they share")
}

impl<'a> Selection<'a> {
    /// What is left to generate.
    pub fn without(&self, linked: &Linked<'_>) -> Self {
        self.only(|header| !linked.has(&header.name))
    }

    /// What comes from `link`.
    pub fn from(&self, link: &Link, linked: &Linked<'_>) -> Self {
        self.only(|header| linked.owner(&header.name).is_some_and(|owner| owner.is(link)))
    }

    pub fn only(&self, keep: impl Fn(&Header) -> bool) -> Self {
        let mut kept = self.clone();
        kept.constants.retain(|item| keep(&item.header));
        kept.enums.retain(|item| keep(&item.header));
        kept.structs.retain(|item| keep(&item.record.header));
        kept.buffers.retain(|item| keep(&item.buffer.record.header));
        kept.packings.retain(|item| keep(&item.header));
        kept.lights.retain(|item| keep(&item.header));
        kept.functions.retain(|item| keep(&item.header));
        kept.groups.retain(|item| keep(&item.header));
        kept.vertices.retain(|item| keep(&item.vertex.record.header));
        kept.pipelines.retain(|item| keep(&item.header));
        kept.sample = kept.sample.filter(|record| keep(&record.header));
        kept
    }
}
