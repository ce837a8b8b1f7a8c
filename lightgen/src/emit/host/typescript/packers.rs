//! The exported `packX` and `packXInto`, and the report that the second gives.

use super::body::Body;
use super::inputs::Given;
use super::lists::{size_for, within_capacity};
use super::module::{Module, Private};
use super::names::{self, Companion, DROPPED_IN_STRUCTS};
use super::text::{jsdoc, object};
use super::types;
use crate::emit::host::braces::facts::overflow_note;
use crate::emit::host::braces::text::joined;
use crate::model::{Packing, Type};
use crate::plan::{FieldPlan, RecordPlan};

pub(super) fn declare(module: &Module<'_>, plan: &RecordPlan<'_>) {
    if plan.buffer.is_some() {
        report(module, plan);
    }
    pack(module, plan);
    pack_into(module, plan);
}

fn report(module: &Module<'_>, plan: &RecordPlan<'_>) {
    let size = types::member(&jsdoc("", "The bytes to upload and bind."), "size", "number");
    let lists =
        plan.arguments().map(|own| types::member("", &names::in_report(own.field), "ListReport"));
    let nested = plan.drops_in_structs().then(|| {
        let doc = jsdoc("", "The entries that the lists inside structs had no room for.");
        types::member(&doc, DROPPED_IN_STRUCTS, "number")
    });
    let doc = jsdoc("", &format!("What `{}` wrote.", Companion::PackInto.of(plan.name())));
    let members = [size].into_iter().chain(lists).chain(nested);
    module.export(types::interface(&doc, &Companion::Report.of(plan.name()), members));
}

fn values_parameter(body: &mut Body<'_>, plan: &RecordPlan<'_>) -> Given {
    let ty = match plan.buffer {
        Some(_) => names::ty(plan.name()),
        None => types::given(body.module, &Type::Struct(plan.layout.record.clone())),
    };
    Given::new(body.parameter("values", &ty), plan.name())
}

fn pack(module: &Module<'_>, plan: &RecordPlan<'_>) {
    let (mut body, into) = (Body::new(module), Companion::PackInto.of(plan.name()));
    let values = values_parameter(&mut body, plan);
    let size = plan.growing_list().map_or(plan.layout.size.to_string(), |(list, growth)| {
        body.require_record(&values);
        let entries = body.field_of(&values, list.field);
        body.guard(format!("!isList({})", entries.variable), entries.refusal("a list"));
        size_for(plan, growth, &within_capacity(list, format!("{}.length", entries.variable)))
    });
    let out = body.define("out", &format!("new Uint8Array({size})"));
    let call = format!("{into}({}, {out})", values.variable);
    if plan.growing_list().is_some_and(|(list, _)| list.packing.is_some_and(Packing::skips_kinds)) {
        body.effect(format!("return {out}.slice(0, {call}.size);"));
    } else {
        body.effect(format!("{call};"));
        body.effect(format!("return {out};"));
    }
    let doc = jsdoc(
        "",
        &format!("The bytes that a shader reads. `{into}` reuses a buffer, and gives a report."),
    );
    body.export(&doc, &Companion::Pack.of(plan.name()), "Uint8Array<ArrayBuffer>");
}

fn pack_into(module: &Module<'_>, plan: &RecordPlan<'_>) {
    let (mut body, name) = (Body::new(module), plan.name());
    let values = values_parameter(&mut body, plan);
    let out = body.parameter("out", "Bytes");
    let address = body.address_of(&out, &plan.layout.size.to_string(), &format!("out of {name}"));
    let dropped = plan.drops_in_structs().then(|| format!("{}.dropped", address.views.memory));
    dropped.iter().for_each(|dropped| body.effect(format!("{dropped} = 0;")));
    let call = |role| {
        format!("{}({}, {});", module.private(role, name), values.variable, address.arguments())
    };
    let mut reports = Vec::new();
    if plan.buffer.is_none() {
        body.effect(call(Private::Store));
    } else {
        body.require_record(&values);
        body.store_padding(plan, &address);
        plan.held_bytes.iter().for_each(|_| body.effect(call(Private::StoreFields)));
        let is_left = |own: &FieldPlan<'_>| plan.held_bytes.is_none() || !own.follows_held_fields();
        reports = body.store_fields(plan, &values, &address, is_left);
        body.refuse_overflow(plan, &reports);
    }
    let growing = reports.iter().find_map(|(own, report)| Some((own.list()?.growth?, report)));
    let size = growing.map_or(plan.layout.size.to_string(), |(growth, report)| {
        size_for(plan, growth, &format!("{report}.stored"))
    });
    let lists: Vec<_> =
        reports.iter().map(|(own, report)| (names::in_report(own.field), report)).collect();
    let lists = lists.iter().map(|(key, report)| (key.as_str(), (*report).clone()));
    let entries = [("size", size)]
        .into_iter()
        .chain(lists)
        .chain(dropped.map(|own| (DROPPED_IN_STRUCTS, own)));
    body.effect(format!("return {};", object(entries)));
    let summary = "Writes the first `size` bytes of `out`, or throws a `PackError`.".into();
    let doc = joined([summary].into_iter().chain(plan.lists().map(overflow_note)), "\n");
    let returns = match plan.buffer {
        Some(_) => Companion::Report.of(name),
        None if plan.drops_in_structs() => {
            format!("{{ size: number; {DROPPED_IN_STRUCTS}: number }}")
        }
        None => "{ size: number }".into(),
    };
    body.export(&jsdoc("", &doc), &Companion::PackInto.of(name), &returns);
}
