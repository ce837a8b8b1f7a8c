//! Groups, vertices and pipelines as plain data, with the values of WebGPU, Vulkan and OpenGL.

use std::collections::BTreeSet;

use crate::diagnostic::Diagnostics;
use crate::keyword::{Access, Keyword, Space, Stage, StepMode};
use crate::layout::{Layout, Selection, VertexLayout};
use crate::model::{
    Bound, Component, Entry, Header, Pipeline, Resource, TexelAccess, Texture, bound,
};
use crate::naming::glsl::VOCABULARY;
use crate::naming::{Namespace, shouty, without_leading_digit};
use crate::source::Name;

/// One item's data, which a host gathers under one name.
pub(crate) struct Description<'a> {
    pub name: Name,
    pub header: &'a Header,
    pub note: String,
    pub constants: Vec<Constant<'a>>,
    pub tables: Vec<Table>,
}

pub(crate) struct Constant<'a> {
    pub name: String,
    pub note: &'static str,
    pub value: Cell,
    /// What it is named after.
    pub owner: &'a Name,
}

pub(crate) struct Table {
    pub name: &'static str,
    pub note: &'static str,
    pub row: &'static Row,
    /// Each has a cell for each of the row's columns.
    pub rows: Vec<Vec<Cell>>,
}

pub(crate) struct Row {
    pub name: &'static str,
    pub note: &'static str,
    /// The name of each in snake case, its note, and a cell of its type.
    pub columns: &'static [(&'static str, &'static str, Cell)],
}

#[derive(Clone)]
pub(crate) enum Cell {
    Code(u32),
    Bytes(u64),
    Flag(bool),
    Text(String),
}

const CODE: Cell = Cell::Code(0);
const BYTES: Cell = Cell::Bytes(0);
const FLAG: Cell = Cell::Flag(false);
const TEXT: Cell = Cell::Text(String::new());

pub(crate) static ENTRY: Row = Row {
    name: "GroupEntry",
    note: "One resource of a group. Its words are WebGPU's, and are empty where they do not apply.",
    columns: &[
        ("name", "Its name in the schema.", TEXT),
        ("group", "The index of its group, or descriptor set.", CODE),
        ("binding", "Its place in the group.", CODE),
        ("count", "The length of an array of resources, or else 1.", CODE),
        ("visibility", "Its `GPUShaderStageFlags`.", CODE),
        (
            "kind",
            "`buffer`, `texture`, `storageTexture`, `sampler`, `combinedSampler` or `accelerationStructure`.",
            TEXT,
        ),
        (
            "usage",
            "The `type` of a buffer or a sampler, the `sampleType` of a texture, or the `access` of a storage texture.",
            TEXT,
        ),
        ("view_dimension", "That of a texture.", TEXT),
        ("format", "That of a storage texture.", TEXT),
        ("multisampled", "Whether a texture is.", FLAG),
        ("has_dynamic_offset", "Whether a buffer has.", FLAG),
        ("min_binding_size", "The least of a buffer that can be bound.", BYTES),
        ("vk_descriptor_type", "Its `VkDescriptorType`.", CODE),
        ("vk_stage_flags", "Its `VkShaderStageFlags`.", CODE),
        ("gl_name", "For `glGetUniformBlockIndex`, or for a sampler `glGetUniformLocation`.", TEXT),
    ],
};

pub(crate) static ATTRIBUTE: Row = Row {
    name: "VertexAttribute",
    note: "One location of a vertex.",
    columns: &[
        ("name", "The name of its field in the schema.", TEXT),
        (
            "slot",
            "The slot of its buffer in a pipeline, which Vulkan calls a binding; otherwise 0.",
            CODE,
        ),
        ("location", "Where a shader finds it.", CODE),
        ("offset", "From the start of the vertex.", CODE),
        ("format", "Its `GPUVertexFormat`.", TEXT),
        ("vk_format", "Its `VkFormat`.", CODE),
        ("gl_size", "The `size` of `glVertexAttribPointer`.", CODE),
        ("gl_type", "The `type` of that call.", CODE),
        ("gl_normalized", "The `normalized` of that call.", FLAG),
        ("gl_integer", "It needs `glVertexAttribIPointer` instead.", FLAG),
    ],
};

pub(crate) static VERTEX_BUFFER: Row = Row {
    name: "VertexSlot",
    note: "One vertex buffer of a pipeline.",
    columns: &[
        ("name", "Its name in the schema.", TEXT),
        ("slot", "Where it is set, which Vulkan calls a binding.", CODE),
        ("stride", "From one vertex to the next.", CODE),
        (
            "input_rate",
            "Its `VkVertexInputRate` and its GL divisor: 1 if it steps with each instance.",
            CODE,
        ),
    ],
};

pub(crate) fn describe<'a>(selection: &Selection<'a>, layout: &'a Layout) -> Vec<Description<'a>> {
    let groups = selection.groups.iter().map(|&group| {
        let mut constants =
            vec![constant(group.name(), "INDEX", "Where it is set.", Cell::Code(group.index))];
        constants
            .extend(group.entries.iter().map(|entry| named(&entry.name, "BINDING", entry.binding)));
        let tables = vec![entries(&bound([group]), layout)];
        Description {
            name: group.name().clone(),
            header: &group.header,
            note: "A bind group, or descriptor set.".into(),
            constants,
            tables,
        }
    });
    let vertices = selection.vertices.iter().map(|&own| of_vertex(own));
    groups
        .chain(vertices)
        .chain(selection.pipelines.iter().map(|own| of_pipeline(own, layout)))
        .collect()
}

impl Description<'_> {
    /// Refuses two constants that a change of case has made one.
    pub fn check(&self, language: &'static str, diagnostics: &mut Diagnostics) {
        let mut names = Namespace::new(language);
        self.constants
            .iter()
            .for_each(|own| _ = names.claim(own.name.clone(), own.owner, diagnostics));
    }
}

/// What a host calls the description of the vertex `name`, since that name is its struct's.
pub(crate) fn layout_name(name: &Name) -> Name {
    name.span.with(format!("{name}Layout"))
}

fn constant<'a>(owner: &'a Name, name: &str, note: &'static str, value: Cell) -> Constant<'a> {
    Constant { name: name.into(), note, value, owner }
}

fn named<'a>(owner: &'a Name, suffix: &str, place: u32) -> Constant<'a> {
    let name = format!("{}_{suffix}", without_leading_digit(&shouty(&owner.value)));
    constant(owner, &name, "Where a shader finds it.", Cell::Code(place))
}

fn input_rate(layout: &VertexLayout) -> Cell {
    Cell::Code((layout.vertex.step == StepMode::Instance).into())
}

fn of_vertex(layout: &VertexLayout) -> Description<'_> {
    let (vertex, name) = (&layout.vertex, layout.vertex.name());
    let mut constants = vec![
        constant(
            name,
            "STRIDE",
            "From one vertex to the next.",
            Cell::Code(layout.record.size as u32),
        ),
        constant(
            name,
            "INPUT_RATE",
            "Its `VkVertexInputRate` and its GL divisor.",
            input_rate(layout),
        ),
    ];
    let firsts = vertex.attributes.iter().filter(|own| own.column.unwrap_or(0) == 0);
    constants.extend(firsts.map(|own| named(&own.arriving.name, "LOCATION", own.location)));
    let note = format!("How a buffer of `{name}` is read.");
    Description {
        name: layout_name(name),
        header: &vertex.record.header,
        note,
        constants,
        tables: vec![attributes(&[layout])],
    }
}

fn of_pipeline<'a>(pipeline: &'a Pipeline, layout: &'a Layout) -> Description<'a> {
    let (name, vertices) = (pipeline.name(), layout.vertices_of(pipeline));
    let push = pipeline
        .push
        .as_ref()
        .and_then(|push| layout.of_buffer(push))
        .map_or(0..0, |own| own.push_range());

    let constants = vec![
        constant(
            name,
            "GROUP_COUNT",
            "One more than its greatest index. A group that it lacks is empty.",
            Cell::Code(pipeline.group_count()),
        ),
        constant(
            name,
            "PUSH_OFFSET",
            "Where its push constants start.",
            Cell::Code(push.start as u32),
        ),
        constant(
            name,
            "PUSH_SIZE",
            "The bytes of those, or 0.",
            Cell::Code((push.end - push.start) as u32),
        ),
    ];
    let slots = (0..).zip(&vertices).map(|(slot, own)| {
        vec![
            text(own.vertex.name()),
            Cell::Code(slot),
            Cell::Code(own.record.size as u32),
            input_rate(own),
        ]
    });
    let slots = Table {
        name: "VERTEX_SLOTS",
        note: "Its vertex buffers.",
        row: &VERTEX_BUFFER,
        rows: slots.collect(),
    };
    let tables = vec![entries(&bound(&pipeline.groups), layout), slots, attributes(&vertices)];
    Description {
        name: name.clone(),
        header: &pipeline.header,
        note: "All that one pipeline binds.".into(),
        constants,
        tables,
    }
}

fn text(text: impl ToString) -> Cell {
    Cell::Text(text.to_string())
}

fn attributes(vertices: &[&VertexLayout]) -> Table {
    let rows = (0..).zip(vertices).flat_map(|(slot, layout)| {
        layout.vertex.attributes.iter().map(move |own| {
            let format = own.format;
            vec![
                text(&own.arriving.name),
                Cell::Code(slot),
                Cell::Code(own.location),
                Cell::Code(layout.offset_of(own) as u32),
                text(format.name()),
                Cell::Code(format.in_vulkan()),
                Cell::Code(format.lanes.into()),
                Cell::Code(format.in_gl()),
                Cell::Flag(matches!(format.component, Component::Unorm | Component::Snorm)),
                Cell::Flag(matches!(format.component, Component::Uint | Component::Sint)),
            ]
        })
    });
    Table {
        name: "ATTRIBUTES",
        note: "One for each location.",
        row: &ATTRIBUTE,
        rows: rows.collect(),
    }
}

fn entries(bound: &[Bound<'_>], layout: &Layout) -> Table {
    let rows = bound.iter().map(|Bound { group, entry, block_name }| {
        let facts = EntryFacts::of(entry, layout);
        let gl_name = block_name
            .as_ref()
            .or(entry.buffer().map(|own| &own.name().value))
            .unwrap_or(&entry.name.value);
        vec![
            text(&entry.name),
            Cell::Code(group.index),
            Cell::Code(entry.binding),
            Cell::Code(entry.count.unwrap_or(1)),
            Cell::Code(facts.visibility),
            text(facts.kind),
            text(facts.usage),
            text(facts.view_dimension),
            text(facts.format),
            Cell::Flag(facts.is_multisampled),
            Cell::Flag(entry.is_dynamic()),
            Cell::Bytes(facts.min_binding_size),
            Cell::Code(facts.descriptor_type),
            Cell::Code(bits(&entry.stages, Stage::ALL)),
            text(VOCABULARY.global(gl_name)),
        ]
    });
    Table {
        name: "ENTRIES",
        note: "In order of group and binding, as dynamic offsets are given.",
        row: &ENTRY,
        rows: rows.collect(),
    }
}

fn bits(stages: &BTreeSet<Stage>, in_order: &[Stage]) -> u32 {
    (0..).zip(in_order).filter(|(_, stage)| stages.contains(stage)).map(|(bit, _)| 1 << bit).sum()
}

/// The columns of `ENTRY` that take working out.
#[derive(Default)]
pub(crate) struct EntryFacts {
    pub visibility: u32,
    pub kind: &'static str,
    pub usage: &'static str,
    pub view_dimension: &'static str,
    pub format: String,
    pub is_multisampled: bool,
    pub min_binding_size: u64,
    descriptor_type: u32,
}

impl EntryFacts {
    pub fn of(entry: &Entry, layout: &Layout) -> Self {
        let plain = |kind, usage, descriptor_type| Self {
            kind,
            usage,
            descriptor_type,
            visibility: bits(&entry.stages, &Stage::USUAL),
            ..Self::default()
        };
        let texture = |kind, own: &Texture, descriptor_type| Self {
            view_dimension: own.dimension.word(),
            is_multisampled: own.is_multisampled,
            ..plain(kind, own.sample_type.word(), descriptor_type)
        };
        match &entry.resource {
            Resource::Sampler(sampler) => plain("sampler", sampler.word(), 0),
            Resource::CombinedSampler(own) => texture("combinedSampler", own, 1),
            Resource::Texture(own) => texture("texture", own, 2),
            Resource::StorageTexture(own) => {
                let access = match own.access {
                    TexelAccess::Read => "read-only",
                    TexelAccess::Write => "write-only",
                    TexelAccess::ReadWrite => "read-write",
                };
                Self {
                    view_dimension: own.dimension.word(),
                    format: own.format.name(),
                    ..plain("storageTexture", access, 3)
                }
            }
            Resource::Buffer { buffer, access, is_dynamic } => {
                let (usage, descriptor_type) = match (buffer.space, access) {
                    (Space::Uniform, _) => ("uniform", 6),
                    (_, Access::Read) => ("read-only-storage", 7),
                    (_, Access::ReadWrite) => ("storage", 7),
                };
                let min_binding_size = layout.of_buffer(buffer).map_or(0, |own| own.record.size);
                Self {
                    min_binding_size,
                    ..plain("buffer", usage, descriptor_type + if *is_dynamic { 2 } else { 0 })
                }
            }
            Resource::AccelerationStructure => plain("accelerationStructure", "", 1_000_150_000),
        }
    }
}

/// The rows that these descriptions have, each once.
pub(crate) fn rows_of(descriptions: &[Description<'_>]) -> impl Iterator<Item = &'static Row> {
    let is_used = |row: &&Row| {
        descriptions.iter().flat_map(|own| &own.tables).any(|table| table.row.name == row.name)
    };
    [&ENTRY, &ATTRIBUTE, &VERTEX_BUFFER].into_iter().filter(is_used)
}
