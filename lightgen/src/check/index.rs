//! The schemas' buffers and structs by name, so that a large engine costs no search of them all.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::names::plain;
use super::pairing;
use crate::foreign::{Block, Struct};
use crate::keyword::Space;
use crate::layout::{BufferLayout, Layout, RecordLayout};
use crate::model::{Record, Type};
use crate::source::Name;

/// By a name without case or underscores.
struct ByName<'a, T>(HashMap<String, Vec<&'a T>>);

pub(super) struct Index<'a> {
    pub buffers: Vec<&'a BufferLayout>,
    pub loose: Vec<&'a BufferLayout>,
    /// The name and the type of each loose uniform.
    pub loose_fields: HashMap<&'a str, (&'a Name, &'a Type)>,
    by_name: ByName<'a, BufferLayout>,
    by_variable: ByName<'a, BufferLayout>,
    structs: ByName<'a, RecordLayout>,
    /// By a name, and the names of the fields.
    by_fields: HashMap<Vec<String>, Vec<&'a RecordLayout>>,
    /// The structs whose fields some buffer keeps apart, as loose uniforms or flattened.
    taken_apart: HashSet<*const Record>,
}

impl<'a, T> ByName<'a, T> {
    fn of<N: Iterator<Item = &'a Name>>(
        items: impl Iterator<Item = &'a T>,
        names: impl Fn(&'a T) -> N,
    ) -> Self {
        let mut all: HashMap<String, Vec<&T>> = HashMap::new();
        for item in items {
            for name in names(item) {
                let list = all.entry(plain(&name.value)).or_default();
                list.extend(
                    list.last().is_none_or(|last| !std::ptr::eq(*last, item)).then_some(item),
                );
            }
        }
        Self(all)
    }

    fn get(&self, name: Option<&str>) -> &[&'a T] {
        name.and_then(|own| self.0.get(&plain(own))).map_or(&[], Vec::as_slice)
    }
}

fn names(record: &Record) -> impl Iterator<Item = &Name> {
    record.aliases.iter().chain([record.name()])
}

impl<'a> Index<'a> {
    pub fn of(layouts: &'a [Layout]) -> Self {
        let buffers: Vec<&BufferLayout> =
            layouts.iter().flat_map(|layout| &layout.buffers).collect();
        let loose: Vec<_> =
            buffers.iter().copied().filter(|own| own.buffer.space == Space::Loose).collect();
        let loose_fields = loose.iter().rev().flat_map(|own| own.buffer.record.members());
        let taken_apart = buffers.iter().flat_map(|own| {
            let fields = own.buffer.record.fields.iter();
            fields.filter(|field| own.buffer.space == Space::Loose || !field.hoisted.is_empty())
        });
        let taken_apart = taken_apart.filter_map(|field| match field.ty.innermost() {
            Type::Struct(record) => Some(Rc::as_ptr(record)),
            _ => None,
        });
        let variables = |own: &'a BufferLayout| {
            let fields = &own.buffer.record.fields;
            own.buffer
                .instance
                .iter()
                .chain(fields.iter().filter(|_| fields.len() == 1).map(|only| &only.name))
        };
        let structs = layouts.iter().flat_map(|layout| &layout.structs).map(Rc::as_ref);
        let mut by_fields = HashMap::<_, Vec<_>>::new();
        for own in structs.clone() {
            for name in names(&own.record) {
                let fields = own.record.fields.iter().map(|field| &field.name);
                by_fields
                    .entry([name].into_iter().chain(fields).map(|own| plain(&own.value)).collect())
                    .or_default()
                    .push(own);
            }
        }
        Self {
            by_fields,
            loose_fields: loose_fields
                .map(|own| (own.name.value.as_str(), (&own.name, &own.ty)))
                .collect(),
            by_name: ByName::of(buffers.iter().copied(), |own| names(&own.buffer.record)),
            by_variable: ByName::of(buffers.iter().copied(), variables),
            structs: ByName::of(structs, |own| names(&own.record)),
            taken_apart: taken_apart.collect(),
            buffers,
            loose,
        }
    }

    pub fn buffer(&self, name: &str) -> Option<&'a BufferLayout> {
        self.buffers_called(Some(name)).iter().copied().find(|own| own.buffer.name().value == name)
    }

    pub fn buffers_called(&self, name: Option<&str>) -> &[&'a BufferLayout] {
        self.by_name.get(name)
    }

    pub fn structs_called(&self, name: Option<&str>) -> &[&'a RecordLayout] {
        self.structs.get(name)
    }

    /// Those of its name. Where there are several, those with just its members are the likeliest.
    pub fn structs_like(&self, own: &Struct) -> &[&'a RecordLayout] {
        let all = self.structs_called(own.name.as_deref());
        let key = || {
            own.name
                .iter()
                .chain(own.members.iter().flat_map(|own| &own.name))
                .map(|own| plain(own))
                .collect::<Vec<_>>()
        };
        (all.len() > 1).then(|| self.by_fields.get(&key())).flatten().map_or(all, Vec::as_slice)
    }

    /// A shader declares such a struct with no padding, since that declaration is never in memory.
    pub fn is_taken_apart(&self, layout: &RecordLayout) -> bool {
        self.taken_apart.contains(&Rc::as_ptr(&layout.record))
    }

    /// The buffers that a block is most likely to be. Those that are `tied` go only by their names.
    pub fn candidates(&self, block: &Block, tied: &HashSet<String>) -> Vec<&'a BufferLayout> {
        let (name, instance) = (block.body.name.as_deref(), block.instance.as_deref());
        let named = pairing::candidates(block, self.buffers_called(name));
        if !named.is_empty() {
            return named;
        }
        let mut others = match name.or(instance) {
            Some(_) => {
                let generated = instance.and_then(|own| own.strip_suffix("_data"));
                [
                    self.by_variable.get(instance),
                    self.by_name.get(instance),
                    self.by_name.get(generated),
                ]
                .concat()
            }
            None => self.buffers.clone(),
        };
        let mut seen = HashSet::new();
        others.retain(|own| {
            !tied.contains(&own.buffer.name().value) && seen.insert(std::ptr::from_ref(*own))
        });
        pairing::candidates(block, &others)
    }
}
