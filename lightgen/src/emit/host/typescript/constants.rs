//! The schema's constants, and the sizes, offsets and bindings of a struct or a buffer.

use super::code::{Code, exact_literal};
use super::lists::size_for;
use super::module::Module;
use super::names;
use super::text::{array, indented, joined, jsdoc, key, quoted};
use super::wrap::wrapped;
use crate::keyword::Space;
use crate::layout::BufferLayout;
use crate::model::{Constant, Element, Field, Lane};
use crate::plan::{FieldPlan, RecordPlan, Upload};

/// A float has all of its digits, so that arithmetic on it starts from the shader's value.
pub(super) fn of_schema(module: &Module<'_>, Constant { header, value, is_hex }: &Constant) {
    let scalar = value.scalar();
    let lane = |lane: &Lane| match Element::Concrete(scalar.on_host()).wrap(*lane) {
        lane @ Lane::Int(_) if *is_hex => Code::literal(lane, scalar).in_hexadecimal().text,
        lane => exact_literal(lane, scalar),
    };
    let text = match &value.lanes[..] {
        [only] => lane(only),
        lanes => format!("{} as const", array(lanes.iter().map(lane))),
    };
    let line = format!("export const {} = {text};", names::value(&header.name));
    module.export(jsdoc(&header.doc, "") + &wrapped(&line, 0));
}

/// One line of an object, under its doc.
pub(super) fn entry(doc: &str, name: &str, value: &str) -> String {
    format!("{doc}{}: {value},\n", key(name))
}

pub(super) fn declare_object(
    module: &Module<'_>,
    note: &str,
    name: &str,
    entries: impl Iterator<Item = String>,
) {
    let (doc, entries) = (jsdoc("", note), indented(&entries.collect::<String>()));
    module.export(format!("{doc}export const {name} = {{\n{entries}}} as const;\n"));
}

fn noted(note: &str, name: &str, value: impl ToString) -> String {
    entry(&jsdoc("", note), name, &value.to_string())
}

pub(super) fn of_record(module: &Module<'_>, plan: &RecordPlan<'_>) {
    let size = match (plan.buffer, plan.growing_list()) {
        (None, _) => "The bytes that one takes, padding included.",
        (_, None) => "The bytes to allocate and bind.",
        (_, Some(_)) => "The least that can be bound, which has room for one entry. See `sizeFor`.",
    };
    let mut entries = vec![noted(size, "SIZE", plan.layout.size)];
    entries.extend(plan.buffer.into_iter().flat_map(of_buffer));
    entries.extend(plan.fields.iter().flat_map(|own| of_field(own)));
    let forms =
        module.packing_of(&plan.layout.record).into_iter().flat_map(|packing| &packing.forms);
    entries.extend(forms.filter_map(|form| {
        let note = format!("The code of `{}` in this struct, and in no other.", form.name);
        Some(noted(&note, &names::constant(&form.name, "CODE"), form.code?))
    }));
    entries.extend(plan.buffer.and_then(|layout| size_function(plan, layout)));
    entries.extend(plan.uploads().map(|uploads| {
        let calls = indented(&joined(uploads.calls.iter().map(uniform), ""));
        noted(
            "Every uniform, with its place in the packed bytes.",
            "UNIFORMS",
            format!("[\n{calls}]"),
        )
    }));
    let name = names::ty(plan.name());
    declare_object(
        module,
        &format!("The layout of `{name}`, in bytes."),
        &name,
        entries.into_iter(),
    );
}

fn of_buffer(layout: &BufferLayout) -> Vec<String> {
    let mut entries =
        vec![noted("Where the fields of fixed size end.", "DATA_SIZE", layout.record.data_size)];
    match layout.buffer.space {
        Space::Loose => {}
        Space::Push => {
            let bytes = layout.push_range();
            let range = format!("{{ offset: {}, size: {} }}", bytes.start, bytes.end - bytes.start);
            entries.push(noted("The bytes that shaders read.", "PUSH_RANGE", range));
        }
        Space::Uniform | Space::Storage => entries.extend([
            noted("The bind group, or descriptor set.", "GROUP", layout.buffer.group),
            noted("The binding within the group.", "BINDING", layout.buffer.binding),
        ]),
    }
    entries
}

fn of_field(own: &FieldPlan<'_>) -> Vec<String> {
    let constant =
        |field: &Field, suffix, value: u64| noted("", &names::constant(&field.name, suffix), value);
    let (parts, columns) = own.places();
    let parts = parts.iter().map(|part| (part.member, part.bytes.start, part.array_stride));
    let columns = columns.iter().map(|column| (column.member, column.offset, Some(column.stride)));
    let members = parts.chain(columns).flat_map(|(member, offset, stride)| {
        let field = member.unwrap_or(own.field);
        [constant(field, "OFFSET", offset)]
            .into_iter()
            .chain(stride.map(|own| constant(field, "STRIDE", own)))
    });
    let capacity = own.list().and_then(|list| list.capacity);
    members.chain(capacity.map(|capacity| constant(own.field, "CAPACITY", capacity))).collect()
}

fn size_function(plan: &RecordPlan<'_>, layout: &BufferLayout) -> Option<String> {
    if let Some((list, growth)) = plan.growing_list() {
        let note = format!(
            "The bytes to allocate and bind for this many entries of `{}`.",
            list.field.name
        );
        return Some(noted(
            &note,
            "sizeFor",
            format!("(entries: number): number => {}", size_for(plan, growth, "entries")),
        ));
    }
    matches!(layout.buffer.space, Space::Uniform | Space::Storage).then(|| {
        let note =
            "From one copy to the next at dynamic offsets, given the device's least alignment.";
        let stride =
            format!("Math.ceil({} / (alignment || 1)) * (alignment || 1)", plan.layout.size);
        noted(note, "dynamicStride", format!("(alignment: number): number => {stride}"))
    })
}

fn uniform(call @ Upload { name, entries, bytes, .. }: &Upload) -> String {
    let (name, ty, offset, size) =
        (quoted(name), call.gl_type(), bytes.start, bytes.end - bytes.start);
    format!(
        "{{ name: {name}, glType: {ty:#x}, entries: {entries}, offset: {offset}, size: {size} }},\n"
    )
}
