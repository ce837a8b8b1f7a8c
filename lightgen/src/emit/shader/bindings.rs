//! Settles the names that groups, vertices and pipelines add to a shader.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::declarations::DeclaredRecord;
use super::declarer::{Declarer, Owner};
use super::language::Language;
use crate::diagnostic::Diagnostic;
use crate::emit::text::doc_lines;
use crate::layout::fit::{self, Body, Fitted, FittedMember, Form, Part};
use crate::layout::{Selection, VertexLayout};
use crate::model::{Shape, bound};
use crate::source::Name;

/// Those that are globals in this language.
pub(super) fn bound_names<'a>(selection: &Selection<'a>, language: &Language) -> Vec<&'a Name> {
    let entries =
        selection.groups.iter().flat_map(|&group| &group.entries).map(|entry| &entry.name);
    let vertices = selection.vertices.iter().filter(|_| !language.capabilities.has_input_structs);
    entries
        .chain(vertices.flat_map(|own| &own.vertex.record.fields).map(|field| &field.name))
        .collect()
}

/// The blocks that need a second name, by that name, but for those that a linked schema has.
pub(super) fn claim_repeats<'f, 'a>(
    selection: &Selection<'a>,
    fitted: &'f Fitted<'a>,
    declarer: &mut Declarer<'_>,
) -> BTreeMap<String, &'f fit::Block<'a>> {
    let units = selection.groups.iter().map(|&group| bound([group]));
    let mut repeats = BTreeMap::new();
    for own in
        units.chain(selection.pipelines.iter().map(|pipeline| bound(&pipeline.groups))).flatten()
    {
        let is_its_buffer = |block: &&fit::Block<'_>| {
            own.entry.buffer().is_some_and(|buffer| Rc::ptr_eq(buffer, &block.layout.buffer))
        };
        let (Some(name), Some(block)) = (own.block_name, fitted.blocks.iter().find(is_its_buffer))
        else {
            continue;
        };
        if declarer.known.repeats.insert((name.clone(), block.layout.buffer.name().value.clone())) {
            repeats.insert(name.clone(), block);
            declarer.globals.claim(
                declarer.vocabulary.global(&name),
                &own.entry.name,
                declarer.diagnostics,
            );
        }
    }
    repeats
}

/// A member for each attribute, in their order.
pub(super) fn inputs(layout: &VertexLayout, declarer: &mut Declarer<'_>) -> DeclaredRecord {
    let vertex = &layout.vertex;
    let members = vertex.attributes.iter().map(|own| {
        let (field, (scalar, shape)) = (Rc::clone(&own.arriving), own.arriving.stored_lanes());
        let (part, shape) = match own.column {
            Some(column) => (Part::Piece(field, column), shape.part().unwrap_or(Shape::Scalar)),
            None => (Part::Field(field), shape),
        };
        FittedMember { part, form: Form::Numeric(scalar, shape), offset: layout.offset_of(own) }
    });
    let owner = match declarer.language.capabilities.has_input_structs {
        true => Owner::Struct { has_atomic: false },
        false => Owner::Block { has_globals: true },
    };
    let mut doc = doc_lines(&vertex.record.header.doc);
    doc.push(format!("{} bytes for each {}.", layout.record.size, vertex.step));
    let name = declarer.vocabulary.global(&vertex.name().value);
    let declared = declarer.record(name, doc, &Body::outside_memory(members.collect()), owner);
    // The columns of a matrix are globals too, under names that no one has claimed.
    let columns = declared
        .main
        .members
        .iter()
        .zip(&vertex.attributes)
        .filter(|(_, own)| owner.is_block() && own.column.is_some());
    for (member, own) in columns.filter(|(member, _)| declarer.globals.has(&member.name)) {
        let message =
            format!("a column of `{}` needs the name `{}`", own.arriving.name, member.name);
        declarer.diagnostics.push(
            Diagnostic::error(message).at(&own.arriving.name.span).help("rename one of them"),
        );
    }
    declared
}
