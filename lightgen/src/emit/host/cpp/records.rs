//! A struct or a buffer: its fields, its constants, and the types that go with it.

use super::body::{Class, Receiver};
use super::module::{Module, Part};
use super::names::{self, Companion};
use super::text::comment;
use super::values::initialised;
use super::{clashes, load, packers, packings, store, uniforms, updates};
use crate::emit::host::braces::facts::{self, Fact, Figure};
use crate::emit::text::buffer_summary;
use crate::layout::WORD;
use crate::model::{Field, Packing, Record};
use crate::plan::{RecordPlan, SizeFunction};

/// `packing` is the one that fills this struct.
pub(super) fn declare<'a>(
    module: &'a Module<'a>,
    plan: &RecordPlan<'a>,
    packing: Option<&'a Packing>,
) {
    // A list is a member only of the unpacked struct, so a parameter can have its name.
    let is_list = |name: &String| plan.arguments().any(|own| names::field(own.field) == *name);
    let members = clashes::members(plan, packing).into_iter().map(|(name, _)| name);
    let members = members.filter(|name| !is_list(name)).chain(names::own_members());
    let mut class = Class::new(module, names::item(plan.name()), members);
    if !plan.inputs.is_empty() {
        packers::declare_report(module, plan);
        module.add(Part::Types, &format!("struct {};\n", Companion::Unpacked.of(plan.name())));
    }
    plan.held().for_each(|own| class.field(own.field));
    class.gap();
    constants(&mut class, plan, packing);
    class.gap();
    packers::declare(&mut class, plan);
    load::declare_unpack(&mut class, plan);
    updates::declare(&mut class, plan);
    class.gap();
    packing.iter().for_each(|packing| packings::declare(&mut class, packing));
    class.gap();
    store::declare(&mut class, plan, packing.is_some());
    updates::declare_entry_writers(&mut class, plan);
    load::declare(&mut class, plan);
    let summary =
        plan.buffer.map_or(format!("A struct of {} bytes.", plan.layout.size), buffer_summary);
    class.finish(&comment(&plan.layout.record.header.doc, &summary), "");
    if !plan.inputs.is_empty() {
        declare_unpacked(module, plan);
    }
    plan.uploads().iter().for_each(|uploads| uniforms::declare_program(module, plan, uploads));
}

/// The struct that falloffs return. It is in no buffer, so it has no bytes.
pub(super) fn declare_sample(module: &Module<'_>, record: &Record) {
    let mut class = Class::new(
        module,
        names::item(record.name()),
        record.fields.iter().map(|own| names::field(own)),
    );
    record.fields.iter().for_each(|field| class.field(field));
    class.finish(&comment(&record.header.doc, ""), "");
}

fn declare_unpacked(module: &Module<'_>, plan: &RecordPlan<'_>) {
    let members = plan.fields.iter().map(|own| names::field(own.field));
    let mut class = Class::new(module, Companion::Unpacked.of(plan.name()), members);
    for own in plan.arguments() {
        let body = class.body();
        let ty = own.list().map_or_else(
            || body.field_type(own.field),
            |list| format!("{}<{}>", body.global("Entries"), body.ty(list.entry_type)),
        );
        class.line(&comment(&own.field.doc, ""), &format!("{ty} {}{{}};", names::field(own.field)));
    }
    let name = names::item(plan.name());
    class.finish(&comment("", &format!("What `{name}::unpack` gives.")), &format!(" : {name}"));
}

fn constants<'a>(class: &mut Class<'_>, plan: &RecordPlan<'a>, packing: Option<&'a Packing>) {
    for Fact { name, note, figure, .. } in facts::of_record(plan, packing) {
        let (ty, value) = match figure {
            Figure::Size(size) => ("std::size_t".into(), size.to_string()),
            Figure::Code(code) => ("std::uint32_t".into(), code.to_string()),
            Figure::Bytes(bytes) => (
                class.body().global("ByteRange"),
                format!("{{{}, {}}}", bytes.start, bytes.end - bytes.start),
            ),
        };
        class.line(
            &comment("", &note),
            &format!("static constexpr {ty} {}{};", names::escaped(&name), initialised(&value)),
        );
    }
    plan.uploads().iter().for_each(|uploads| uniforms::declare_table(class, uploads));
    let Some(function) = plan.size_function() else { return };
    let note = function.note();
    let mut body = class.body();
    let name = match function {
        SizeFunction::SizeFor(_, growth) => {
            let entries = body.parameter("entries", "std::size_t");
            let (offset, stride) = (growth.offset, growth.stride);
            body.guard(
                format!("{entries} > (SIZE_MAX - {}) / {stride}", offset + WORD),
                "return SIZE_MAX;".into(),
            );
            let mut end = format!("{offset} + {entries} * {stride}");
            if growth.needs_rounding {
                end = format!("({end} + {}) / {WORD} * {WORD}", WORD - 1);
            }
            let end = body.define("const std::size_t", "end", &end);
            body.effect(format!("return {end} < SIZE ? SIZE : {end};"));
            "size_for"
        }
        SizeFunction::DynamicStride => {
            let step = body.parameter("alignment", "std::size_t");
            body.effect(format!(
                "return {step} == 0 ? SIZE : (SIZE + {step} - 1) / {step} * {step};"
            ));
            "dynamic_stride"
        }
    };
    class.noted_method(body, &note, Receiver::None, "constexpr std::size_t", name);
}

impl Class<'_> {
    pub(super) fn field(&mut self, field: &Field) {
        let body = self.body();
        let note = field.format.map(|format| format!("Stored as `{format}`.")).unwrap_or_default();
        let default = initialised(&body.of_field(field.default.as_ref(), field));
        self.line(
            &comment(&field.doc, &note),
            &format!("{} {}{default};", body.field_type(field), names::field(field)),
        );
    }
}
