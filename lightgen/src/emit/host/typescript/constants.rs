//! The schema's constants, and the sizes, offsets and bindings of a struct or a buffer.

use std::ops::Range;

use super::code::{Code, exact_literal};
use super::lists::size_for;
use super::module::Module;
use super::names;
use super::text::{array, jsdoc, key, quoted};
use crate::emit::host::braces::facts::{self, Fact, Figure};
use crate::emit::host::braces::text::{indented, joined};
use crate::emit::host::braces::wrap::wrapped;
use crate::model::{Constant, Element, Lane};
use crate::plan::{RecordPlan, SizeFunction, Upload};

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
    (doc, note): (&str, &str),
    name: &str,
    entries: impl Iterator<Item = String>,
) {
    let (doc, entries) = (jsdoc(doc, note), indented(&entries.collect::<String>()));
    module.export(format!("{doc}export const {name} = {{\n{entries}}} as const;\n"));
}

fn noted(note: &str, name: &str, value: impl ToString) -> String {
    entry(&jsdoc("", note), name, &value.to_string())
}

pub(super) fn of_record(module: &Module<'_>, plan: &RecordPlan<'_>) {
    let facts = facts::of_record(plan, module.packing_of(&plan.layout.record));
    let facts = facts.into_iter().map(|Fact { name, note, figure, .. }| match figure {
        Figure::Size(size) => noted(&note, &name, size),
        Figure::Code(code) => noted(&note, &name, code),
        Figure::Bytes(Range { start, end }) => {
            noted(&note, &name, format!("{{ offset: {start}, size: {} }}", end - start))
        }
    });
    let mut entries: Vec<String> = facts.chain(size_function(plan)).collect();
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
        ("", &format!("The layout of `{name}`, in bytes.")),
        &name,
        entries.into_iter(),
    );
}

fn size_function(plan: &RecordPlan<'_>) -> Option<String> {
    let function = plan.size_function()?;
    let note = function.note();
    let (name, parameter, result) = match function {
        SizeFunction::SizeFor(_, growth) => {
            ("sizeFor", "entries", size_for(plan, growth, "entries"))
        }
        SizeFunction::DynamicStride => (
            "dynamicStride",
            "alignment",
            format!("Math.ceil({} / (alignment || 1)) * (alignment || 1)", plan.layout.size),
        ),
    };
    Some(noted(&note, name, format!("({parameter}: number): number => {result}")))
}

fn uniform(call @ Upload { name, entries, bytes, .. }: &Upload) -> String {
    let (name, ty, offset, size) =
        (quoted(name), call.gl_type(), bytes.start, bytes.end - bytes.start);
    format!(
        "{{ name: {name}, glType: {ty:#x}, entries: {entries}, offset: {offset}, size: {size} }},\n"
    )
}
