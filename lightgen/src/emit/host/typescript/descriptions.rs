//! Groups, vertices and pipelines: their plain data, and WebGPU's descriptors.

use heck::ToLowerCamelCase;

use super::constants::{declare_object, entry};
use super::module::Module;
use super::text::{array, jsdoc, key, object, quoted};
use super::{names, types};
use crate::diagnostic::Diagnostics;
use crate::emit::host::braces::text::cell;
use crate::emit::host::braces::text::indented;
use crate::emit::host::braces::wrap::wrapped;
use crate::emit::unbindable::in_webgpu;
use crate::layout::{Layout, Selection, VertexLayout};
use crate::model::{Entry, Group, Resource};
use crate::naming::Namespace;
use crate::plan::descriptions::{Description, EntryFacts, describe};
use crate::source::Name;

fn resources_type(group: &Name) -> String {
    names::declared(&format!("{}Resources", names::raised(group)))
}

fn binder(group: &Name) -> String {
    format!("bind{}", names::raised(group))
}

pub(super) fn claim_names(
    selection: &Selection<'_>,
    layout: &Layout,
    names: &mut Namespace,
    diagnostics: &mut Diagnostics,
) {
    for description in describe(selection, layout) {
        names.claim(names::ty(&description.name), &description.name, diagnostics);
        description.check("TypeScript", diagnostics);
    }
    for name in selection.groups.iter().map(|group| group.name()) {
        names.claim(resources_type(name), name, diagnostics);
        names.claim(binder(name), name, diagnostics);
    }
}

pub(super) fn declare(module: &Module<'_>, description: &Description<'_>, layout: &Layout) {
    let constants = description
        .constants
        .iter()
        .map(|own| entry(&jsdoc("", own.note), &own.name, &cell(&own.value, quoted)));
    let tables = description.tables.iter().map(|table| {
        let keys: Vec<String> =
            table.row.columns.iter().map(|(name, ..)| name.to_lower_camel_case()).collect();
        let rows = table.rows.iter().map(|cells| {
            object(keys.iter().map(String::as_str).zip(cells.iter().map(|own| cell(own, quoted))))
        });
        entry(&jsdoc("", table.note), table.name, &lines(rows))
    });
    let is_described = |name: &Name| name.value == description.header.name.value;
    let group = layout.bindings.groups.iter().find(|group| is_described(group.name()));
    let mut descriptors = Vec::new();
    descriptors.extend(
        group
            .and_then(|group| group_layout(group, layout))
            .map(|own| ("For `createBindGroupLayout`.", "layout", own)),
    );
    let vertex = layout.vertices.iter().find(|own| is_described(own.vertex.name()));
    descriptors
        .extend(vertex.map(|own| ("Its `GPUVertexBufferLayout`.", "layout", vertex_layout(own))));
    if let Some(pipeline) = layout.bindings.pipelines.iter().find(|own| is_described(own.name())) {
        let groups = pipeline.groups_by_index().map(|group| match group {
            Some(group) => group_layout(group, layout),
            None => Some("{ entries: [] }".into()),
        });
        let groups = groups.collect::<Option<Vec<_>>>();
        descriptors.extend(groups.map(|own| {
            ("By index, each for `createBindGroupLayout`.", "groupLayouts", lines(own.into_iter()))
        }));
        let buffers = layout.vertices_of(pipeline).into_iter().map(vertex_layout);
        descriptors.push(("For `vertex.buffers`.", "vertexLayouts", mutable(lines(buffers))));
    }
    let descriptors =
        descriptors.iter().map(|(note, name, value)| entry(&jsdoc("", note), name, value));
    let note = match group.and_then(|group| group.entries.iter().find(|entry| !is_in_webgpu(entry)))
    {
        Some(entry) => format!(
            "{} It has no `layout`, since WebGPU cannot bind `{}`.",
            description.note, entry.name
        ),
        None => description.note.clone(),
    };
    declare_object(
        module,
        (&description.header.doc, &note),
        &names::ty(&description.name),
        constants.chain(tables).chain(descriptors),
    );
    if let Some(group) = group.filter(|group| group.entries.iter().all(is_in_webgpu)) {
        declare_binder(module, group, layout);
    }
}

/// An array with an entry on each line.
fn lines(entries: impl Iterator<Item = String>) -> String {
    let text: String =
        entries
            .map(|own| {
                if own.contains('\n') { indented(&(own + ",\n")) } else { wrapped(&(own + ","), 2) }
            })
            .collect();
    if text.is_empty() { array([""; 0]) } else { format!("[\n{text}]") }
}

/// WebGPU's types want arrays that can be changed, so these are kept out of the `as const`.
fn mutable(array: String) -> String {
    format!("/* @__PURE__ */ mutableCopy({array} as const)")
}

fn is_in_webgpu(entry: &Entry) -> bool {
    in_webgpu(entry).is_none()
        && entry.count.is_none()
        && !matches!(entry.resource, Resource::AccelerationStructure)
}

fn group_layout(group: &Group, layout: &Layout) -> Option<String> {
    let entries = group.entries.iter().map(|entry| {
        let facts = EntryFacts::of(entry, layout);
        let (usage, dimension) =
            (quoted(facts.usage), ("viewDimension", quoted(facts.view_dimension)));
        let keys = match entry.resource {
            Resource::Buffer { is_dynamic, .. } => {
                vec![
                    ("type", usage),
                    ("hasDynamicOffset", is_dynamic.to_string()),
                    ("minBindingSize", facts.min_binding_size.to_string()),
                ]
            }
            Resource::Texture(_) => vec![
                ("sampleType", usage),
                dimension,
                ("multisampled", facts.is_multisampled.to_string()),
            ],
            Resource::StorageTexture(_) => {
                vec![("access", usage), ("format", quoted(&facts.format)), dimension]
            }
            _ => vec![("type", usage)],
        };
        object([
            ("binding", entry.binding.to_string()),
            ("visibility", facts.visibility.to_string()),
            (facts.kind, object(keys)),
        ])
    });
    let keys = format!("label: {},\nentries: {},\n", quoted(group.name()), mutable(lines(entries)));
    group.entries.iter().all(is_in_webgpu).then(|| format!("{{\n{}}}", indented(&keys)))
}

fn vertex_layout(layout: &VertexLayout) -> String {
    let attributes = layout.vertex.attributes.iter().map(|own| {
        object([
            ("format", quoted(own.format.name())),
            ("offset", layout.offset_of(own).to_string()),
            ("shaderLocation", own.location.to_string()),
        ])
    });
    let (stride, step) = (layout.record.size, quoted(layout.vertex.step));
    format!(
        "{{\n{}}}",
        indented(&format!(
            "arrayStride: {stride},\nstepMode: {step},\nattributes: {},\n",
            mutable(lines(attributes))
        ))
    )
}

fn declare_binder(module: &Module<'_>, group: &Group, layout: &Layout) {
    let (name, ty) = (group.name(), resources_type(group.name()));
    let members = group.entries.iter().map(|entry| {
        let held = match entry.resource {
            Resource::Buffer { .. } => "WebGpuType<\"GPUBuffer\"> | WebGpuRange",
            Resource::Sampler(_) => "WebGpuType<\"GPUSampler\">",
            _ => "WebGpuType<\"GPUTextureView\">",
        };
        types::member(
            &jsdoc(&entry.doc, &format!("`{}`.", entry.resource.type_name())),
            &entry.name.value,
            held,
        )
    });
    module.export(types::interface(&jsdoc("", &format!("What one `{name}` binds.")), &ty, members));
    let entries = group.entries.iter().map(|entry| {
        let own = key(&entry.name.value);
        let given = if own == entry.name.value {
            format!("given.{own}")
        } else {
            format!("given[{}]", quoted(&entry.name))
        };
        let resource = match entry.buffer().and_then(|buffer| layout.of_buffer(buffer)) {
            // All the rest of the buffer would leave no room for an offset.
            Some(own) if entry.is_dynamic() && own.record.runtime_array().is_none() => {
                format!("{{ size: {}, ...asWebGpuRange({given}) }}", own.record.size)
            }
            Some(_) => format!("asWebGpuRange({given})"),
            None => given,
        };
        object([("binding", entry.binding.to_string()), ("resource", resource)])
    });
    let body = indented(&format!("return {};\n", lines(entries)));
    let doc = jsdoc("", "The `entries` of `createBindGroup`.");
    module.export(format!(
        "{doc}export function {}(given: {ty}): WebGpuEntry[] {{\n{body}}}\n",
        binder(name)
    ));
}
