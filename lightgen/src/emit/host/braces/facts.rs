//! The sizes, offsets, bindings and codes that a struct or a buffer has as constants.

use std::ops::Range;

use super::spelling::{constant, shader_text};
use crate::diagnostic::Diagnostics;
use crate::emit::job::ShaderText;
use crate::keyword::{Overflow, Space};
use crate::layout::{BufferLayout, Selection};
use crate::model::Packing;
use crate::naming::Namespace;
use crate::plan::{FieldPlan, List, Placed, RecordPlan};
use crate::source::Name;

pub(crate) struct Fact<'a> {
    pub name: String,
    /// It is empty where the name says all.
    pub note: String,
    pub figure: Figure,
    /// The field or the kind that it is named after.
    pub owner: Option<&'a Name>,
}

pub(crate) enum Figure {
    /// Bytes, or entries.
    Size(u64),
    Code(u32),
    Bytes(Range<u64>),
}

fn fixed<'a>(name: &str, note: &str, figure: Figure) -> Fact<'a> {
    Fact { name: name.into(), note: note.into(), figure, owner: None }
}

/// `packing` is the one that fills this struct.
pub(crate) fn of_record<'a>(plan: &RecordPlan<'a>, packing: Option<&'a Packing>) -> Vec<Fact<'a>> {
    let size = match (plan.buffer, plan.growing_list()) {
        (None, _) => "The bytes that one takes, padding included.",
        (_, None) => "The bytes to allocate and bind.",
        (_, Some(_)) => "The least that can be bound, which has room for one entry.",
    };
    let mut facts = vec![fixed("SIZE", size, Figure::Size(plan.layout.size))];
    facts.extend(plan.buffer.into_iter().flat_map(of_buffer));
    facts.extend(plan.fields.iter().flat_map(|own| of_field(own)));
    facts.extend(packing.iter().flat_map(|packing| &packing.forms).filter_map(|form| {
        Some(Fact {
            name: constant(&form.name, "CODE"),
            note: format!("The code of `{}` in this struct, and in no other.", form.name),
            figure: Figure::Code(form.code?),
            owner: Some(&form.name),
        })
    }));
    facts
}

fn of_buffer<'a>(layout: &BufferLayout) -> Vec<Fact<'a>> {
    let data_size = Figure::Size(layout.record.data_size);
    let mut facts = vec![fixed("DATA_SIZE", "Where the fields of fixed size end.", data_size)];
    match layout.buffer.space {
        Space::Loose | Space::Vertex => {}
        Space::Push => facts.push(fixed(
            "PUSH_RANGE",
            "The bytes that shaders read.",
            Figure::Bytes(layout.push_range()),
        )),
        Space::Uniform | Space::Storage => facts.extend([
            fixed("GROUP", "The bind group, or descriptor set.", Figure::Code(layout.buffer.group)),
            fixed("BINDING", "The binding within the group.", Figure::Code(layout.buffer.binding)),
        ]),
    }
    facts
}

fn of_field<'a>(own: &FieldPlan<'a>) -> Vec<Fact<'a>> {
    let fact = |name: &'a Name, suffix, value| Fact {
        name: constant(name, suffix),
        note: String::new(),
        figure: Figure::Size(value),
        owner: Some(name),
    };
    let members = own.placed().flat_map(|Placed { field, offset, stride }| {
        let name = &field.name;
        [fact(name, "OFFSET", offset)]
            .into_iter()
            .chain(stride.map(|own| fact(name, "STRIDE", own)))
    });
    let capacity = own.list().and_then(|list| list.capacity);
    members.chain(capacity.map(|capacity| fact(&own.field.name, "CAPACITY", capacity))).collect()
}

/// What a packer does with the entries that a list has no room for.
pub(crate) fn overflow_note(list: &List<'_>) -> String {
    let (name, capacity) = (&list.field.name, list.capacity.unwrap_or(0));
    match (list.overflow, list.growth.is_some()) {
        (Overflow::Truncate, true) => {
            format!("Entries of `{name}` that `out` has no room for are dropped.")
        }
        (Overflow::Truncate, false) => {
            format!("Entries of `{name}` past the first {capacity} are dropped.")
        }
        (Overflow::Error, true) => {
            format!("Entries of `{name}` that `out` has no room for are an error.")
        }
        (Overflow::Error, false) => {
            format!("More than {capacity} entries of `{name}` are an error.")
        }
    }
}

/// Each shader's common text and then its blocks, with a name and a note.
pub(crate) fn shader_texts<'a>(
    selection: &Selection<'_>,
    shaders: &'a [ShaderText],
) -> Vec<(String, String, &'a str)> {
    let mut texts = Vec::new();
    for shader in shaders {
        let (language, common) =
            (shader.target.capabilities().language, shader_text(None, shader.target));
        let note = format!("The constants, structs and functions in {language}.");
        texts.push((common.clone(), note, shader.common.as_str()));
        texts.extend(selection.file_owners().filter_map(|name| {
            let (_, block) = shader.blocks.iter().find(|(buffer, _)| *buffer == name.value)?;
            let note = match selection.pipelines.iter().any(|own| own.name().value == name.value) {
                true => format!("All that `{name}` binds and needs, in {language}."),
                false => format!("The block `{name}` in {language}, to follow `{common}`."),
            };
            Some((shader_text(Some(name), shader.target), note, block.as_str()))
        }));
    }
    texts
}

/// Takes the names of the shader texts of the groups, the vertices and the pipelines.
pub(crate) fn claim_texts(
    selection: &Selection<'_>,
    shaders: &[ShaderText],
    names: &mut Namespace,
    diagnostics: &mut Diagnostics,
) {
    for (name, shader) in selection
        .binding_headers()
        .flat_map(|own| shaders.iter().map(move |shader| (&own.name, shader)))
    {
        names.claim(shader_text(Some(name), shader.target), name, diagnostics);
    }
}
