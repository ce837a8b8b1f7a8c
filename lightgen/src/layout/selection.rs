//! Which items a target gets.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{BufferLayout, Layout, RecordLayout};
use crate::model::{Buffer, Constant, Enum, Header, Light, Packing};

pub(crate) struct Selection<'a> {
    pub constants: Vec<&'a Constant>,
    pub enums: Vec<&'a Enum>,
    pub structs: Vec<&'a Rc<RecordLayout>>,
    pub buffers: Vec<&'a BufferLayout>,
    /// Those of the selected structs.
    pub packings: Vec<&'a Packing>,
    pub lights: Vec<&'a Light>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Host,
    /// It gets no light, and no struct that only lights and packings start from.
    Shader,
}

impl Layout {
    /// The wanted buffers, the schema's other items, and the imported items that those use.
    /// A struct that serves only unwanted buffers is left out with them.
    pub fn select(&self, side: Side, wanted: impl Fn(&Buffer) -> bool) -> Selection<'_> {
        let schema = &self.schema;
        let named_values = || {
            let constants = schema.constants.iter().map(|constant| &constant.header);
            constants.chain(schema.enums.iter().map(|item| &item.header))
        };
        let structs = || schema.structs.iter().map(|record| &record.header);
        let lights = || schema.lights.iter().map(|light| &light.header);
        let packings = || schema.packings.iter().map(|packing| &packing.header);
        let shader_graph = Graph::new(named_values().chain(structs()));
        let host_graph =
            Graph::new(named_values().chain(structs()).chain(lights()).chain(packings()));

        let own_buffers = || self.buffers.iter().filter(|layout| !header(layout).is_imported);
        let in_a_buffer = shader_graph.reach(own_buffers().map(header));
        let mut host_only = BTreeSet::new();
        if side == Side::Shader {
            host_only = host_graph.reach(lights().chain(packings()));
            host_only.retain(|name| packings().all(|packing| packing.name.value != *name));
        }
        let has_own_packing = |name: &str| {
            packings().any(|packing| !packing.is_imported && packing.name.value == name)
        };
        let free_structs = structs().filter(|header| {
            let name = header.name.value.as_str();
            (!header.is_imported || has_own_packing(name))
                && !in_a_buffer.contains(name)
                && !host_only.contains(name)
        });
        let buffers: Vec<_> = own_buffers().filter(|layout| wanted(&layout.buffer)).collect();
        let own_items = named_values()
            .chain(lights().filter(|_| side == Side::Host))
            .filter(|header| !header.is_imported);
        let roots = own_items.chain(free_structs).chain(buffers.iter().copied().map(header));
        let used =
            if side == Side::Host { host_graph.reach(roots) } else { shader_graph.reach(roots) };

        let is_used = |header: &Header| used.contains(header.name.value.as_str());
        Selection {
            constants: schema
                .constants
                .iter()
                .map(Rc::as_ref)
                .filter(|item| is_used(&item.header))
                .collect(),
            enums: schema
                .enums
                .iter()
                .map(Rc::as_ref)
                .filter(|item| is_used(&item.header))
                .collect(),
            structs: self.structs.iter().filter(|layout| is_used(&layout.record.header)).collect(),
            packings: schema
                .packings
                .iter()
                .map(Rc::as_ref)
                .filter(|item| is_used(&item.header))
                .collect(),
            lights: schema
                .lights
                .iter()
                .map(Rc::as_ref)
                .filter(|item| is_used(&item.header))
                .collect(),
            buffers,
        }
    }
}

impl<'a> Selection<'a> {
    /// Those of the constants, types and buffers.
    pub fn headers(&self) -> impl Iterator<Item = &Header> {
        let constants = self.constants.iter().map(|constant| &constant.header);
        let enums = self.enums.iter().map(|item| &item.header);
        let structs = self.structs.iter().map(|layout| &layout.record.header);
        constants.chain(enums).chain(structs).chain(self.buffers.iter().copied().map(header))
    }

    pub fn packing_of(&self, layout: &RecordLayout) -> Option<&'a Packing> {
        self.packings.iter().copied().find(|packing| Rc::ptr_eq(&packing.record, &layout.record))
    }
}

fn header(layout: &BufferLayout) -> &Header {
    &layout.buffer.record.header
}

/// The items of each name. A struct and its packing have one name, and are reached together.
struct Graph<'a>(BTreeMap<&'a str, Vec<&'a Header>>);

impl<'a> Graph<'a> {
    fn new(headers: impl Iterator<Item = &'a Header>) -> Self {
        let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
        headers
            .for_each(|header| by_name.entry(header.name.value.as_str()).or_default().push(header));
        Self(by_name)
    }

    /// The names of `roots` and of everything that they use.
    fn reach(&self, roots: impl Iterator<Item = &'a Header>) -> BTreeSet<&'a str> {
        let mut waiting: Vec<&str> = Vec::new();
        for root in roots {
            waiting.extend(root.uses.iter().chain([&root.name.value]).map(String::as_str));
        }
        let mut reached = BTreeSet::new();
        while let Some(name) = waiting.pop() {
            if reached.insert(name) {
                let items = self.0.get(name).into_iter().flatten();
                waiting.extend(items.flat_map(|header| &header.uses).map(String::as_str));
            }
        }
        reached
    }
}
