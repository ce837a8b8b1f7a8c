//! `lightgen layout`: a table for each buffer and each struct.

use std::fmt::Write;

use super::grid::grid;
use super::{bindings, lanes};
use crate::keyword::Space;
use crate::layout::reorder::smaller_order;
use crate::layout::{
    BufferLayout, FieldLayout, RecordLayout, Selection, Stored, Stretch, TypeLayout,
};
use crate::model::Role;

pub(crate) fn table(items: &Selection<'_>) -> String {
    let buffers = items
        .buffers
        .iter()
        .map(|layout| section(&buffer_title(layout), &layout.record, Some(layout.buffer.space)));
    let structs = items.structs.iter().map(|layout| {
        let title = format!(
            "struct {}: {}, {} bytes",
            layout.record.name(),
            layout.rule.name(),
            layout.size
        );
        let map =
            items.packing_of(layout).map(|packing| format!("\n{}", lanes::map(packing, layout)));
        section(&title, layout, None) + &map.unwrap_or_default()
    });
    let sections: Vec<String> = buffers.chain(structs).chain(bindings::sections(items)).collect();
    if sections.is_empty() {
        "This schema has no buffers or structs.\n".into()
    } else {
        sections.join("\n")
    }
}

fn buffer_title(layout: &BufferLayout) -> String {
    let (buffer, record) = (&layout.buffer, &layout.record);
    let place = match buffer.space {
        Space::Push => format!("push range {:?}", layout.push_range()),
        Space::Loose => "loose uniforms".into(),
        space => format!("{space} at group {}, binding {}", buffer.group, buffer.binding),
    };
    let size = match record.runtime_array().and_then(|array| array.ty.stride()) {
        Some(stride) => format!("{} + {stride}n bytes, at least {}", record.data_size, record.size),
        None => format!("{} bytes", record.size),
    };
    format!("buffer {}: {place}, {}, {size}", buffer.name(), buffer.rule)
}

fn section(title: &str, layout: &RecordLayout, space: Option<Space>) -> String {
    let header = ["offset", "size", "field", "type", ""].map(String::from);
    let rows = layout.stretches().into_iter().map(|stretch| match stretch {
        Stretch::Field(placed) => field_row(placed),
        Stretch::Padding(bytes) => [
            bytes.start.to_string(),
            (bytes.end - bytes.start).to_string(),
            "(padding)".into(),
            String::new(),
            String::new(),
        ],
    });
    let rows: Vec<Vec<String>> = [header].into_iter().chain(rows).map(Vec::from).collect();
    let mut text = format!("{title}\n{}", grid(&rows, 2));
    if let Some(smaller) = smaller_order(layout, space) {
        let names: Vec<&str> =
            smaller.fields.iter().map(|placed| placed.field.name.value.as_str()).collect();
        _ = writeln!(
            text,
            "  note: this order is smaller, {} bytes instead of {}: {}",
            smaller.size,
            layout.size,
            names.join(", ")
        );
    }
    text
}

fn field_row(placed: &FieldLayout) -> [String; 5] {
    let field = &placed.field;
    let size =
        if field.ty.is_runtime_array() { "rest".into() } else { placed.ty.size().to_string() };
    let mut notes = strides(&placed.ty);
    notes.extend(field.format.map(|format| format.to_string()));
    notes.extend(field.dense.then(|| "dense".into()));
    notes.extend((field.role == Role::Optional).then(|| "optional".into()));
    if let Role::Count { list } = &field.role {
        notes.push(format!("count of {list}"));
    }
    [
        placed.offset.to_string(),
        size,
        field.name.value.clone(),
        field.ty.to_string(),
        notes.join(", "),
    ]
}

/// The strides inside a type, and the padding that they hide.
fn strides(ty: &TypeLayout) -> Vec<String> {
    let with_padding = |label: &str, stride: u64, size: u64| match stride - size {
        0 => format!("{label} {stride}"),
        padding => format!("{label} {stride} ({padding} padding)"),
    };
    match &ty.stored {
        Stored::Array { element, stride, .. } => {
            [vec![with_padding("stride", *stride, element.size())], strides(element)].concat()
        }
        Stored::Matrix(matrix) if matrix.row_major => {
            vec![with_padding("row stride", matrix.stride, matrix.vector_size())]
        }
        Stored::Matrix(matrix) if matrix.stride > matrix.vector_size() => {
            vec![with_padding("column stride", matrix.stride, matrix.vector_size())]
        }
        _ => Vec::new(),
    }
}
