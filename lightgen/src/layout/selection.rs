//! Which items a target gets.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::placed::{BufferLayout, Layout, RecordLayout, VertexLayout};
use crate::model::{
    Bindings, Buffer, Constant, Enum, Function, Group, Header, Light, Packing, Pipeline, Record,
};
use crate::source::Name;
use crate::targets::{Side, Target};

#[derive(Clone)]
pub(crate) struct Selection<'a> {
    pub constants: Vec<&'a Constant>,
    pub enums: Vec<&'a Enum>,
    pub structs: Vec<&'a Rc<RecordLayout>>,
    pub buffers: Vec<&'a BufferLayout>,
    /// The packings that fill the selected structs.
    pub packings: Vec<&'a Packing>,
    pub lights: Vec<&'a Light>,
    pub functions: Vec<&'a Function>,
    /// The struct that falloffs return, if there is one among the functions.
    pub sample: Option<&'a Rc<Record>>,
    pub groups: Vec<&'a Rc<Group>>,
    pub vertices: Vec<&'a VertexLayout>,
    pub pipelines: Vec<&'a Pipeline>,
}

impl Layout {
    /// The wanted buffers, the schema's other items, and the imported items that those use.
    /// A struct that serves only unwanted buffers is left out with them, and so are its functions.
    pub fn select(&self, side: Side, wanted: impl Fn(&Buffer) -> bool) -> Selection<'_> {
        let schema = &self.schema;
        let named_values = || {
            let constants = schema.constants.iter().map(|constant| &constant.header);
            constants.chain(schema.enums.iter().map(|item| &item.header))
        };
        let structs = || schema.structs.iter().map(|record| &record.header);
        let lights = || schema.lights.iter().map(|light| &light.header);
        let packings = || schema.packings.iter().map(|packing| &packing.header);
        let functions = || {
            let available = schema
                .functions
                .iter()
                .filter(|function| side == Side::Host || !function.usage.is_host_only);
            available.map(|function| &function.header)
        };
        let shared = || named_values().chain(structs()).chain(functions());
        let shader_graph = Graph::new(shared()).with_slots(&schema.packings);
        let host_graph = Graph::new(shared().chain(lights()).chain(packings()));
        let graph = if side == Side::Host { &host_graph } else { &shader_graph };

        // An imported buffer is needed where a group binds it, or a field points to it.
        let holders = || {
            self.binding_headers()
                .chain(self.buffers.iter().map(header))
                .chain(structs())
                .chain(functions())
        };
        let bound = Graph::new(holders()).reach(holders().filter(|header| !header.is_imported));
        let is_bound = |header: &Header| bound.contains(header.name.value.as_str());
        let own_buffers = || {
            self.buffers
                .iter()
                .filter(|layout| !header(layout).is_imported || is_bound(header(layout)))
        };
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
            .filter(|header| !header.is_imported)
            .chain(self.binding_headers().filter(|header| is_bound(header)));
        let mut used =
            graph.reach(own_items.chain(free_structs).chain(buffers.iter().copied().map(header)));

        // A function follows what it uses, so one pass finds all that need a struct which is left out.
        let struct_names = structs().map(|header| header.name.value.as_str());
        let mut left_out: BTreeSet<&str> = struct_names
            .filter(|name| in_a_buffer.contains(name) && !used.contains(name))
            .collect();
        for function in functions() {
            if function.uses.iter().any(|name| left_out.contains(name.as_str())) {
                left_out.insert(&function.name.value);
            }
        }
        // An imported falloff comes with its packing.
        let falloffs = schema
            .falloffs
            .iter()
            .filter(|falloff| used.contains(falloff.packing.name().value.as_str()));
        let roots =
            falloffs.flat_map(|falloff| [&falloff.sample.header, &falloff.irradiance.header]);
        let roots = roots.chain(functions().filter(|header| !header.is_imported));
        let reached =
            graph.reach(roots.filter(|header| !left_out.contains(header.name.value.as_str())));
        used.extend(reached);
        self.selection(&used, buffers, side)
    }

    /// The host's items with these names, and all that they use.
    pub fn select_named(&self, is_root: impl Fn(&str) -> bool) -> Selection<'_> {
        let schema = &self.schema;
        let headers = (schema.constants.iter().map(|item| &item.header))
            .chain(schema.enums.iter().map(|item| &item.header))
            .chain(schema.structs.iter().map(|item| &item.header))
            .chain(schema.lights.iter().map(|item| &item.header))
            .chain(schema.packings.iter().map(|item| &item.header))
            .chain(schema.functions.iter().map(|item| &item.header))
            .chain(self.buffers.iter().map(header));
        let used =
            Graph::new(headers.clone()).reach(headers.filter(|header| is_root(&header.name.value)));
        let buffers = self.buffers.iter().filter(|layout| is_root(&layout.buffer.name().value));
        self.selection(&used, buffers.collect(), Side::Host)
    }

    fn binding_headers(&self) -> impl Iterator<Item = &Header> {
        let Bindings { groups, vertices, pipelines } = &self.bindings;
        (groups.iter().map(|item| &item.header))
            .chain(vertices.iter().map(|item| &item.record.header))
            .chain(pipelines.iter().map(|item| &item.header))
    }

    fn selection<'a>(
        &'a self,
        used: &BTreeSet<&str>,
        buffers: Vec<&'a BufferLayout>,
        side: Side,
    ) -> Selection<'a> {
        let schema = &self.schema;

        let is_used = |header: &Header| used.contains(header.name.value.as_str());
        // A shader gets a note in place of one of the schema's own functions that it cannot have.
        let is_listed =
            |function: &Function| match side == Side::Shader && function.usage.is_host_only {
                true => !function.header.is_imported,
                false => is_used(&function.header),
            };
        Selection {
            groups: self.bindings.groups.iter().filter(|item| is_used(&item.header)).collect(),
            vertices: self
                .vertices
                .iter()
                .filter(|item| is_used(&item.record.record.header))
                .collect(),
            pipelines: pick(&self.bindings.pipelines, |item| is_used(&item.header)),
            constants: pick(&schema.constants, |item| is_used(&item.header)),
            enums: pick(&schema.enums, |item| is_used(&item.header)),
            structs: self.structs.iter().filter(|layout| is_used(&layout.record.header)).collect(),
            packings: pick(&schema.packings, |item| is_used(&item.header)),
            lights: pick(&schema.lights, |item| is_used(&item.header)),
            functions: pick(&schema.functions, is_listed),
            sample: schema
                .falloffs
                .iter()
                .find(|falloff| is_used(&falloff.sample.header))
                .and_then(|falloff| falloff.sample_struct()),
            buffers,
        }
    }
}

fn pick<T>(items: &[Rc<T>], is_wanted: impl Fn(&T) -> bool) -> Vec<&T> {
    items.iter().map(Rc::as_ref).filter(|item| is_wanted(item)).collect()
}

impl<'a> Selection<'a> {
    /// Those of the constants, types, functions and buffers.
    pub fn headers(&self) -> impl Iterator<Item = &'a Header> {
        let constants = self.constants.iter().map(|constant| &constant.header);
        let enums = self.enums.iter().map(|item| &item.header);
        let structs = self.structs.iter().map(|layout| &layout.record.header);
        let structs = structs.chain(self.sample.map(|record| &record.header));
        let functions = self.functions.iter().map(|function| &function.header);
        constants
            .chain(enums)
            .chain(structs)
            .chain(functions)
            .chain(self.buffers.iter().copied().map(header))
    }

    /// The same, and those of the lights.
    pub fn all_headers(&self) -> impl Iterator<Item = &'a Header> {
        self.headers().chain(self.lights.iter().map(|light| &light.header))
    }

    /// Those of the groups, the vertices and the pipelines.
    pub fn binding_headers(&self) -> impl Iterator<Item = &'a Header> {
        (self.groups.iter().map(|&item| &item.header))
            .chain(self.vertices.iter().map(|item| &item.vertex.record.header))
            .chain(self.pipelines.iter().map(|item| &item.header))
    }

    /// The items that have a shader file of their own.
    pub fn file_owners(&self) -> impl Iterator<Item = &'a Name> {
        let buffers = self.buffers.iter().copied().map(header);
        buffers.chain(self.binding_headers()).map(|header| &header.name)
    }

    /// A host packs a vertex as a struct, and a list of them as a buffer.
    pub fn for_target(mut self, target: Target) -> Self {
        self.groups.retain(|group| group.is_for(target));
        self.pipelines.retain(|pipeline| pipeline.is_for(target));
        if target.capabilities().side == Side::Host {
            self.structs.extend(self.vertices.iter().map(|layout| &layout.record));
            self.buffers.extend(self.vertices.iter().map(|layout| &layout.buffer));
        }
        self
    }

    /// What lies in blocks, and so can have a twin.
    pub fn without_vertices(&self) -> Self {
        let mut kept = self.clone();
        kept.structs.retain(|layout| !layout.record.is_vertex);
        kept.buffers.retain(|layout| !layout.buffer.record.is_vertex);
        kept
    }

    /// The structs, and then the contents of the buffers.
    pub fn records(&self) -> impl Iterator<Item = &'a RecordLayout> {
        let structs = self.structs.iter().map(|&layout| layout.as_ref());
        structs.chain(self.buffers.iter().map(|layout| &layout.record))
    }

    pub fn has_struct(&self, layout: &RecordLayout) -> bool {
        self.structs.iter().any(|own| Rc::ptr_eq(&own.record, &layout.record))
    }

    pub fn packing_of(&self, layout: &RecordLayout) -> Option<&'a Packing> {
        self.packings.iter().copied().find(|packing| Rc::ptr_eq(&packing.record, &layout.record))
    }
}

fn header(layout: &BufferLayout) -> &Header {
    &layout.buffer.record.header
}

/// What the items of each name use. A struct and its packing have one name, and are reached together.
struct Graph<'a>(HashMap<&'a str, Vec<&'a str>>);

impl<'a> Graph<'a> {
    fn new(headers: impl Iterator<Item = &'a Header>) -> Self {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        headers.for_each(|header| {
            by_name
                .entry(header.name.value.as_str())
                .or_default()
                .extend(header.uses.iter().map(String::as_str))
        });
        Self(by_name)
    }

    /// Adds what the decoders of packed structs give.
    fn with_slots(mut self, packings: &'a [Rc<Packing>]) -> Self {
        for packing in packings {
            let held = packing.held_structs().map(|record| record.name().value.as_str());
            self.0.entry(&packing.name().value).or_default().extend(held);
        }
        self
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
                waiting.extend(self.0.get(name).into_iter().flatten());
            }
        }
        reached
    }
}
