//! `lightgen layout --json`.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::diagnostic::Diagnostic;
use crate::keyword::Keyword;
use crate::layout::{RecordLayout, Selection};

#[derive(Serialize)]
struct Report<'a> {
    format: u32,
    buffers: BTreeMap<&'a str, Buffer<'a>>,
    #[serde(flatten)]
    bindings: serde_json::Map<String, serde_json::Value>,
}

#[derive(Serialize)]
struct Buffer<'a> {
    space: &'static str,
    layout: &'static str,
    size: u64,
    data_size: u64,
    fields: Vec<Field<'a>>,
}

#[derive(Serialize)]
struct Field<'a> {
    name: &'a str,
    offset: u64,
    size: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    stride: Option<u64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    dense: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    fields: Option<Vec<Field<'a>>>,
}

pub(crate) fn json(items: &Selection<'_>) -> Result<String, Diagnostic> {
    let buffers = items.buffers.iter().map(|layout| {
        let buffer = Buffer {
            space: layout.buffer.space.word(),
            layout: layout.buffer.rule.word(),
            size: layout.record.size,
            data_size: layout.record.data_size,
            fields: fields(&layout.record),
        };
        (layout.buffer.name().value.as_str(), buffer)
    });
    let text = serde_json::to_string_pretty(&Report {
        format: 1,
        buffers: buffers.collect(),
        bindings: super::bindings::json(items),
    });
    Ok(text.map_err(|cause| Diagnostic::error(format!("cannot write JSON: {cause}")))? + "\n")
}

fn fields(layout: &RecordLayout) -> Vec<Field<'_>> {
    let fields = layout.fields.iter().map(|placed| Field {
        name: &placed.field.name.value,
        offset: placed.offset,
        size: placed.size,
        stride: placed.ty.stride(),
        dense: placed.field.dense,
        fields: placed.ty.record().map(|inner| fields(inner)),
    });
    fields.collect()
}
