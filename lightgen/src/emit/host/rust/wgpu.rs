//! `[rust] wgpu = true`: groups, vertices and pipelines as wgpu's own types.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use super::names;
use super::print::{doc, impossible, note, number};
use crate::diagnostic::Diagnostics;
use crate::emit::unbindable::{in_webgpu, refuse_entries};
use crate::keyword::{Access, Keyword, Space, Stage, StepMode};
use crate::layout::{Layout, Selection, VertexLayout};
use crate::model::{Dimension, Entry, Group, Pipeline, Resource, SampleType, TexelAccess};
use crate::naming::{Namespace, camel, snake};
use crate::plan::descriptions::{EntryFacts, layout_name};

pub(super) fn declare(
    own: &Selection<'_>,
    layout: &Layout,
    types: &mut Namespace,
    diagnostics: &mut Diagnostics,
) -> TokenStream {
    let of_pipelines = own.pipelines.iter().flat_map(|pipeline| &pipeline.groups);
    for group in own.groups.iter().copied().chain(of_pipelines) {
        refuse_entries(group, ("wgpu", "turn off `wgpu`"), in_webgpu, diagnostics);
    }
    let mut items = Vec::new();
    for group in &own.groups {
        let resources = names::companion(&group.name().value, "Resources");
        types.claim(resources.to_string(), group.name(), diagnostics);
        items.push(of_group(group, &resources, layout));
    }
    items.extend(own.vertices.iter().map(|own| {
        let (ty, value) = (names::ty(&layout_name(own.vertex.name()).value), vertex_layout(own));
        quote! {
            impl #ty {
                /// For `VertexState::buffers`.
                pub const LAYOUT: ::wgpu::VertexBufferLayout<'static> = #value;
            }
        }
    }));
    items.extend(own.pipelines.iter().map(|pipeline| of_pipeline(pipeline, layout)));
    items.into_iter().collect()
}

fn variant(word: &str) -> Ident {
    names::ident(&camel(&word.replace('-', "_")))
}

fn dimension(dimension: Dimension) -> TokenStream {
    let name = names::ident(match dimension {
        Dimension::One => "D1",
        Dimension::Two => "D2",
        Dimension::TwoArray => "D2Array",
        Dimension::Three => "D3",
        Dimension::Cube => "Cube",
        Dimension::CubeArray => "CubeArray",
    });
    quote!(::wgpu::TextureViewDimension::#name)
}

fn binding_type(entry: &Entry, size: u64) -> TokenStream {
    match &entry.resource {
        Resource::Buffer { buffer, access, is_dynamic } => {
            let (read_only, size) = (*access == Access::Read, number(size));
            let ty = if buffer.space == Space::Uniform {
                quote!(Uniform)
            } else {
                quote!(Storage { read_only: #read_only })
            };
            quote!(Buffer { ty: ::wgpu::BufferBindingType::#ty, has_dynamic_offset: #is_dynamic, min_binding_size: ::wgpu::BufferSize::new(#size) })
        }
        Resource::Texture(texture) => {
            let (dimension, is_multisampled) =
                (dimension(texture.dimension), texture.is_multisampled);
            let sample_type = match texture.sample_type {
                SampleType::Float => quote!(Float { filterable: true }),
                SampleType::UnfilterableFloat => quote!(Float { filterable: false }),
                other => variant(other.word()).into_token_stream(),
            };
            quote!(Texture { sample_type: ::wgpu::TextureSampleType::#sample_type, view_dimension: #dimension, multisampled: #is_multisampled })
        }
        Resource::StorageTexture(texture) => {
            let access = match texture.access {
                TexelAccess::Read => quote!(ReadOnly),
                TexelAccess::Write => quote!(WriteOnly),
                TexelAccess::ReadWrite => quote!(ReadWrite),
            };
            let (format, dimension) = (
                variant(&format!("{}_{}", texture.format.channels, texture.format.encoding)),
                dimension(texture.dimension),
            );
            quote!(StorageTexture { access: ::wgpu::StorageTextureAccess::#access, format: ::wgpu::TextureFormat::#format, view_dimension: #dimension })
        }
        Resource::Sampler(sampler) => {
            let sampler = variant(sampler.word());
            quote!(Sampler(::wgpu::SamplerBindingType::#sampler))
        }
        Resource::AccelerationStructure => quote!(AccelerationStructure { vertex_return: false }),
        Resource::CombinedSampler(_) => impossible(),
    }
}

/// A stage that wgpu lacks can run in none of its pipelines, so it needs no flag.
fn visibility(entry: &Entry) -> TokenStream {
    use Stage::{Callable, Geometry, Intersection, TessellationControl, TessellationEvaluation};
    let lacking = [TessellationControl, TessellationEvaluation, Geometry, Intersection, Callable];
    let flags = entry.stages.iter().filter(|stage| !lacking.contains(stage)).map(|stage| {
        let flag = names::ident(&stage.word().to_uppercase());
        quote!(::wgpu::ShaderStages::#flag)
    });
    flags
        .reduce(|all, flag| quote!(#all.union(#flag)))
        .unwrap_or(quote!(::wgpu::ShaderStages::NONE))
}

fn group_layout(group: &Group, layout: &Layout) -> TokenStream {
    let entries = group.entries.iter().map(|entry| {
        let facts = EntryFacts::of(entry, layout);
        let (binding, visibility, ty) =
            (number(entry.binding), visibility(entry), binding_type(entry, facts.min_binding_size));
        let count = entry
            .count
            .map(number)
            .map_or(quote!(None), |count| quote!(::core::num::NonZeroU32::new(#count)));
        quote!(::wgpu::BindGroupLayoutEntry {
            binding: #binding,
            visibility: #visibility,
            ty: ::wgpu::BindingType::#ty,
            count: #count,
        })
    });
    let label = &group.name().value;
    quote!(::wgpu::BindGroupLayoutDescriptor { label: Some(#label), entries: &[#(#entries),*] })
}

/// The field that holds an entry's resource, and the `BindGroupEntry` that is made from it.
fn resource(entry: &Entry, layout: &Layout) -> (TokenStream, TokenStream) {
    let (name, binding) = (names::ident(&snake(&entry.name.value)), number(entry.binding));
    let (kind, ty) = match entry.resource {
        Resource::Buffer { .. } => ("Buffer", quote!(::wgpu::BufferBinding<'a>)),
        Resource::Sampler(_) => ("Sampler", quote!(&'a ::wgpu::Sampler)),
        Resource::AccelerationStructure => ("AccelerationStructure", quote!(&'a ::wgpu::Tlas)),
        Resource::Texture(_) | Resource::StorageTexture(_) | Resource::CombinedSampler(_) => {
            ("TextureView", quote!(&'a ::wgpu::TextureView))
        }
    };
    let is_fixed = entry
        .buffer()
        .is_some_and(|buffer| buffer.record.fields.iter().all(|own| !own.ty.is_runtime_array()));
    let value = match (entry.count, entry.buffer()) {
        // All the rest of the buffer would leave no room for an offset.
        (None, Some(_)) if entry.is_dynamic() && is_fixed => {
            let size = number(EntryFacts::of(entry, layout).min_binding_size);
            quote!(::wgpu::BufferBinding { size: self.#name.size.or(::wgpu::BufferSize::new(#size)), ..self.#name.clone() })
        }
        (None, Some(_)) => quote!(self.#name.clone()),
        _ => quote!(self.#name),
    };
    let (kind, ty) = match entry.count {
        Some(_) => (names::ident(&format!("{kind}Array")), quote!(&'a [#ty])),
        None => (names::ident(kind), ty),
    };
    let doc =
        doc(&entry.doc, &format!("`{}` at binding {}.", entry.resource.type_name(), entry.binding));
    (
        quote!(#doc pub #name: #ty),
        quote!(::wgpu::BindGroupEntry { binding: #binding, resource: ::wgpu::BindingResource::#kind(#value) }),
    )
}

fn of_group(group: &Group, resources: &Ident, layout: &Layout) -> TokenStream {
    let (ty, label, descriptor) =
        (names::ty(&group.name().value), &group.name().value, group_layout(group, layout));
    let (fields, entries): (Vec<_>, Vec<_>) =
        group.entries.iter().map(|entry| resource(entry, layout)).unzip();
    let doc = note(&format!("What one [`{ty}`] binds."));
    quote! {
        impl #ty {
            /// For `Device::create_bind_group_layout`.
            pub const LAYOUT: ::wgpu::BindGroupLayoutDescriptor<'static> = #descriptor;
        }

        #doc
        #[derive(Clone, Debug)]
        pub struct #resources<'a> { #(#fields,)* }

        impl #resources<'_> {
            /// `layout` is one that was made from the group's `LAYOUT`.
            pub fn bind_group(&self, device: &::wgpu::Device, layout: &::wgpu::BindGroupLayout) -> ::wgpu::BindGroup {
                device.create_bind_group(&::wgpu::BindGroupDescriptor { label: Some(#label), layout, entries: &[#(#entries),*] })
            }
        }
    }
}

fn vertex_layout(layout: &VertexLayout) -> TokenStream {
    let attributes = layout.vertex.attributes.iter().map(|own| {
        let name = own.format.name().replace('-', "_");
        let format = names::ident(&name.replacen(|_| true, &name[..1].to_uppercase(), 1));
        let (offset, location) = (number(layout.offset_of(own)), number(own.location));
        quote!(::wgpu::VertexAttribute { format: ::wgpu::VertexFormat::#format, offset: #offset, shader_location: #location })
    });
    let (stride, step) = (
        number(layout.record.size),
        if layout.vertex.step == StepMode::Vertex { quote!(Vertex) } else { quote!(Instance) },
    );
    quote!(::wgpu::VertexBufferLayout { array_stride: #stride, step_mode: ::wgpu::VertexStepMode::#step, attributes: &[#(#attributes),*] })
}

/// It repeats its parts, which may be another module's, made without wgpu.
fn of_pipeline(pipeline: &Pipeline, layout: &Layout) -> TokenStream {
    let (ty, label) = (names::ty(&pipeline.name().value), &pipeline.name().value);
    let groups = pipeline.groups_by_index().map(|group| {
        let descriptor = group.map(|group| group_layout(group, layout));
        descriptor.map_or(quote!(None), |descriptor| quote!(Some(#descriptor)))
    });
    let (groups, vertices): (Vec<_>, Vec<_>) =
        (groups.collect(), layout.vertices_of(pipeline).into_iter().map(vertex_layout).collect());
    let [group_count, vertex_count] =
        [groups.len(), vertices.len()].map(|count| number(count as u64));
    let push = number(
        pipeline
            .push
            .as_ref()
            .and_then(|push| layout.of_buffer(push))
            .map_or(0, |own| own.record.size),
    );
    quote! {
        impl #ty {
            /// By index.
            pub const GROUP_LAYOUTS: [Option<::wgpu::BindGroupLayoutDescriptor<'static>>; #group_count] = [#(#groups),*];
            /// For `VertexState::buffers`.
            pub const VERTEX_LAYOUTS: [Option<::wgpu::VertexBufferLayout<'static>>; #vertex_count] = [#(Some(#vertices)),*];

            /// Makes its layout. wgpu takes any group whose own layout has the same entries.
            pub fn layout(device: &::wgpu::Device) -> ::wgpu::PipelineLayout {
                let groups = Self::GROUP_LAYOUTS.map(|group| Some(device.create_bind_group_layout(&group?)));
                device.create_pipeline_layout(&::wgpu::PipelineLayoutDescriptor {
                    label: Some(#label),
                    bind_group_layouts: &groups.each_ref().map(Option::as_ref),
                    immediate_size: #push,
                })
            }
        }
    }
}
