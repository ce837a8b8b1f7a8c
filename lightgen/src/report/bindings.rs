//! Groups, vertices and pipelines in `lightgen layout`, as tables and as JSON.

use serde_json::{Map, Value, json};

use super::grid::grid;
use crate::layout::{Selection, VertexLayout};
use crate::model::{Attribute, Entry, Pipeline, Resource};

fn attribute_name(attribute: &Attribute) -> String {
    let name = &attribute.arriving.name;
    attribute.column.map_or(name.to_string(), |column| format!("{name}[{column}]"))
}

fn stages(entry: &Entry) -> Vec<String> {
    entry.stages.iter().map(ToString::to_string).collect()
}

fn parts(pipeline: &Pipeline) -> [(&'static str, Vec<&str>); 3] {
    [
        ("groups", pipeline.groups.iter().map(|own| own.name().value.as_str()).collect()),
        ("vertex", pipeline.vertices.iter().map(|own| own.name().value.as_str()).collect()),
        ("push", pipeline.push.iter().map(|own| own.name().value.as_str()).collect()),
    ]
}

fn table(
    title: String,
    header: &[&str],
    numbers: usize,
    rows: impl Iterator<Item = Vec<String>>,
) -> String {
    let header = header.iter().map(|word| (*word).to_owned()).collect();
    format!("{title}\n{}", grid(&[header].into_iter().chain(rows).collect::<Vec<_>>(), numbers))
}

pub(super) fn sections(items: &Selection<'_>) -> Vec<String> {
    let groups = items.groups.iter().map(|group| {
        let rows = group.entries.iter().map(|entry| {
            let mut notes = Vec::new();
            if let Resource::Buffer { buffer, access, .. } = &entry.resource {
                notes.push(format!("{}, {access}", buffer.space));
            }
            notes.extend(entry.is_dynamic().then(|| "dynamic".into()));
            notes.extend(entry.count.map(|count| format!("{count} of them")));
            vec![
                entry.binding.to_string(),
                entry.name.to_string(),
                entry.resource.type_name(),
                stages(entry).join(" "),
                notes.join(", "),
            ]
        });
        table(
            format!("group {}: index {}", group.name(), group.index),
            &["binding", "entry", "type", "stages", ""],
            1,
            rows,
        )
    });
    let vertices = items.vertices.iter().map(|layout @ VertexLayout { vertex, record, .. }| {
        let rows = vertex.attributes.iter().map(|own| {
            vec![
                own.location.to_string(),
                layout.offset_of(own).to_string(),
                attribute_name(own),
                own.format.name(),
            ]
        });
        let title =
            format!("vertex {}: {} bytes for each {}", vertex.name(), record.size, vertex.step);
        table(title, &["location", "offset", "field", "format"], 2, rows)
    });
    let pipelines = items.pipelines.iter().map(|pipeline| {
        let parts = parts(pipeline).into_iter().filter(|(_, names)| !names.is_empty());
        let lines: String =
            parts.map(|(key, names)| format!("  {key}: {}\n", names.join(", "))).collect();
        format!("pipeline {}\n{lines}", pipeline.name())
    });
    groups.chain(vertices).chain(pipelines).collect()
}

/// It has no key for a sort of item that the schema lacks.
pub(super) fn json(items: &Selection<'_>) -> Map<String, Value> {
    let groups = items.groups.iter().map(|group| {
        let entries = group.entries.iter().map(|own| {
            json!({
                "name": own.name.value,
                "binding": own.binding,
                "type": own.resource.type_name(),
                "visibility": stages(own),
                "writable": own.resource.is_written(),
                "dynamic": own.is_dynamic(),
                "count": own.count.unwrap_or(1),
            })
        });
        (
            group.name().to_string(),
            json!({ "index": group.index, "entries": entries.collect::<Value>() }),
        )
    });
    let vertices = items.vertices.iter().map(|layout| {
        let attributes = layout.vertex.attributes.iter().map(|own| {
            json!({ "name": attribute_name(own), "location": own.location, "offset": layout.offset_of(own), "format": own.format.name() })
        });
        let step = layout.vertex.step.to_string();
        (layout.vertex.name().to_string(), json!({ "stride": layout.record.size, "step": step, "attributes": attributes.collect::<Value>() }))
    });
    let pipelines = items
        .pipelines
        .iter()
        .map(|own| (own.name().to_string(), parts(own).into_iter().collect::<Value>()));
    let sorts: [(&str, Map<_, _>); 3] = [
        ("groups", groups.collect()),
        ("vertices", vertices.collect()),
        ("pipelines", pipelines.collect()),
    ];
    sorts
        .into_iter()
        .filter(|(_, own)| !own.is_empty())
        .map(|(key, own)| (key.into(), own.into()))
        .collect()
}
