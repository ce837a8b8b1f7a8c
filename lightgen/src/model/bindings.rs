//! What surrounds the buffers: groups, vertices and pipelines.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::rc::Rc;

use super::definitions::{Buffer, Field, Header, Record};
use super::resources::{Sampler, StorageTexture, TexelAccess, Texture};
use super::vertex_formats::VertexFormat;
use crate::keyword::{Access, Stage, StepMode};
use crate::naming::camel;
use crate::source::{Name, Span};
use crate::targets::{Api, Capabilities, Target};

/// Each list is in name order.
#[derive(Default)]
pub(crate) struct Bindings {
    pub groups: Vec<Rc<Group>>,
    pub vertices: Vec<Rc<Vertex>>,
    pub pipelines: Vec<Rc<Pipeline>>,
}

/// A bind group, or descriptor set.
pub(crate) struct Group {
    pub header: Header,
    pub index: u32,
    /// There is at least one. They are in order of binding, as dynamic offsets are given.
    pub entries: Vec<Entry>,
    pub targets: Option<Vec<Target>>,
}

pub(crate) struct Entry {
    pub name: Name,
    pub doc: String,
    pub ty_span: Span,
    pub binding: u32,
    pub stages: BTreeSet<Stage>,
    /// Set for an array of resources.
    pub count: Option<u32>,
    pub resource: Resource,
}

#[derive(Clone)]
pub(crate) enum Resource {
    Buffer { buffer: Rc<Buffer>, access: Access, is_dynamic: bool },
    Texture(Texture),
    StorageTexture(StorageTexture),
    Sampler(Sampler),
    CombinedSampler(Texture),
    AccelerationStructure,
}

pub(crate) struct Vertex {
    pub record: Rc<Record>,
    /// A list of it, which hosts pack.
    pub buffer: Rc<Buffer>,
    pub step: StepMode,
    /// There is at least one, and their locations follow one another.
    pub attributes: Vec<Attribute>,
}

pub(crate) struct Attribute {
    /// The position of its field in the record.
    pub position: usize,
    /// The field as it arrives in a shader. It keeps its `coding` only if the hardware has none.
    pub arriving: Rc<Field>,
    /// Set for a matrix.
    pub column: Option<u8>,
    pub location: u32,
    pub format: VertexFormat,
}

pub(crate) struct Pipeline {
    pub header: Header,
    /// In order of index.
    pub groups: Vec<Rc<Group>>,
    /// In order of slot.
    pub vertices: Vec<Rc<Vertex>>,
    pub push: Option<Rc<Buffer>>,
    pub targets: Option<Vec<Target>>,
}

/// An entry, among all those of one shader.
pub(crate) struct Bound<'a> {
    pub group: &'a Group,
    pub entry: &'a Entry,
    /// Set if an earlier entry has the same buffer, since no two blocks may share a name.
    pub block_name: Option<String>,
}

impl Bound<'_> {
    /// The names that it declares in GLSL.
    pub fn globals(&self) -> Vec<Name> {
        let is_single = self.block_name.is_none() && self.entry.count.is_none();
        let members = self.entry.buffer().filter(|_| is_single).and_then(|buffer| buffer.globals());
        members.unwrap_or_else(|| vec![self.entry.name.clone()])
    }
}

pub(crate) fn bound<'a>(groups: impl IntoIterator<Item = &'a Rc<Group>>) -> Vec<Bound<'a>> {
    let mut seen = HashSet::new();
    let entries =
        groups.into_iter().flat_map(|group| group.entries.iter().map(move |entry| (group, entry)));
    let bound = entries.map(|(group, entry)| {
        let repeated =
            entry.buffer().map(|buffer| buffer.name()).filter(|name| !seen.insert(&name.value));
        Bound {
            group,
            entry,
            block_name: repeated.map(|name| format!("{name}{}", camel(&entry.name.value))),
        }
    });
    bound.collect()
}

impl Group {
    pub fn name(&self) -> &Name {
        &self.header.name
    }

    pub fn is_for(&self, target: Target) -> bool {
        self.targets.as_ref().is_none_or(|targets| targets.contains(&target))
    }
}

impl Entry {
    pub fn buffer(&self) -> Option<&Rc<Buffer>> {
        if let Resource::Buffer { buffer, .. } = &self.resource { Some(buffer) } else { None }
    }

    pub fn is_dynamic(&self) -> bool {
        matches!(self.resource, Resource::Buffer { is_dynamic: true, .. })
    }
}

impl Resource {
    /// Every one that is no buffer, as its type alone gives it.
    #[cfg(feature = "check")]
    pub fn built_in() -> impl Iterator<Item = Self> {
        let others = [
            Self::Sampler(Sampler::Filtering),
            Self::Sampler(Sampler::Comparison),
            Self::AccelerationStructure,
        ];
        let textures =
            Texture::all().flat_map(|own| [Self::Texture(own), Self::CombinedSampler(own)]);
        others.into_iter().chain(textures).chain(StorageTexture::all().map(Self::StorageTexture))
    }

    /// Whether a shader language has a type for it.
    pub fn is_in(&self, language: &Capabilities) -> bool {
        let is_webgpu = language.api == Some(Api::WebGpu);
        match self {
            Self::Buffer { .. } => true,
            Self::CombinedSampler(own) => {
                language.has_combined_samplers
                    && (language.has_separate_textures || own.is_in_webgl())
            }
            // GLSL needs a format's qualifier to read an image.
            Self::StorageTexture(own) if !is_webgpu && own.format.in_glsl().is_none() => {
                language.has_separate_textures && own.access == TexelAccess::Write
            }
            _ => language.has_separate_textures,
        }
    }

    /// The name of its type, without any qualifier.
    pub fn in_glsl(&self) -> String {
        match self {
            Self::StorageTexture(texture) => texture.in_glsl(),
            Self::Texture(texture) => texture.in_glsl(),
            Self::Sampler(Sampler::Comparison) => "samplerShadow".into(),
            Self::AccelerationStructure => "accelerationStructureEXT".into(),
            Self::Sampler(_) | Self::CombinedSampler(_) | Self::Buffer { .. } => self.type_name(),
        }
    }

    /// Its type. A combined sampler is Slang's, and a buffer has its name.
    #[cfg(any(feature = "hlsl", feature = "check"))]
    pub fn in_hlsl(&self) -> String {
        match self {
            Self::Buffer { .. } => self.type_name(),
            Self::Texture(texture) => texture.in_hlsl("Texture"),
            Self::CombinedSampler(texture) => texture.in_hlsl("Sampler"),
            Self::StorageTexture(texture) => texture.in_hlsl(),
            Self::Sampler(Sampler::Comparison) => "SamplerComparisonState".into(),
            Self::Sampler(_) => "SamplerState".into(),
            Self::AccelerationStructure => "RaytracingAccelerationStructure".into(),
        }
    }

    /// The letter of its registers in Direct3D.
    #[cfg(any(feature = "hlsl", feature = "check"))]
    pub fn register_class(&self) -> char {
        match self {
            Self::Buffer { buffer, access, .. } => buffer.space.register_class(*access),
            Self::StorageTexture(_) => 'u',
            Self::Sampler(_) => 's',
            Self::Texture(_) | Self::CombinedSampler(_) | Self::AccelerationStructure => 't',
        }
    }

    pub fn is_written(&self) -> bool {
        match self {
            Self::Buffer { access, .. } => *access == Access::ReadWrite,
            Self::StorageTexture(texture) => texture.access != TexelAccess::Read,
            _ => false,
        }
    }

    /// As a schema spells it.
    pub fn type_name(&self) -> String {
        match self {
            Self::Buffer { buffer, .. } => buffer.name().value.clone(),
            Self::Texture(texture) => texture.in_wgsl(),
            Self::StorageTexture(texture) => texture.in_wgsl(),
            Self::Sampler(Sampler::Comparison) => "sampler_comparison".into(),
            Self::Sampler(_) => "sampler".into(),
            Self::CombinedSampler(texture) => texture.as_combined_sampler(),
            Self::AccelerationStructure => "acceleration_structure".into(),
        }
    }
}

impl Vertex {
    pub fn name(&self) -> &Name {
        self.record.name()
    }

    pub fn locations(&self) -> Range<u32> {
        let first = self.attributes.first().map_or(0, |own| own.location);
        first..first + self.attributes.len() as u32
    }
}

impl Pipeline {
    /// One for each index up to its greatest, with `None` where it has no group.
    pub fn groups_by_index(&self) -> impl Iterator<Item = Option<&Rc<Group>>> {
        (0..self.group_count()).map(|index| self.groups.iter().find(|group| group.index == index))
    }

    pub fn group_count(&self) -> u32 {
        self.groups.last().map_or(0, |last| last.index + 1)
    }

    pub fn name(&self) -> &Name {
        &self.header.name
    }

    pub fn is_for(&self, target: Target) -> bool {
        self.targets.as_ref().is_none_or(|targets| targets.contains(&target))
    }
}
