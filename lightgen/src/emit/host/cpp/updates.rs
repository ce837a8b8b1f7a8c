//! Rewriting part of a buffer that is already packed.

use super::body::{Class, Receiver};
use super::memory::{Address, Site};
use super::names;
use super::text::quoted;
use crate::emit::host::braces::sites::{Addressing, Padding};
use crate::emit::host::braces::text::plus;
use crate::plan::{FieldPlan, List, RecordPlan};

pub(super) fn declare(class: &mut Class<'_>, plan: &RecordPlan<'_>) {
    if let Some(bytes) = &plan.held_bytes {
        let mut body = class.body();
        let (out, _) = body.destination(plan, "DATA_SIZE");
        body.effect(format!("store({});", out.text()));
        body.effect(format!("return {{{{{}, {}}}, {{}}}};", bytes.start, bytes.end - bytes.start));
        let note = "Rewrites this struct's fields in a packed buffer, and gives the bytes to upload.\n\
                    The lists and their counts stay as they are.";
        let returns = body.result(&body.global("ByteRange"));
        class.noted_method(body, note, Receiver::Const, &returns, "update_fields");
    }
    for list in plan.arguments().filter_map(FieldPlan::list) {
        update_entry(class, plan, list);
        entries_of(class, list);
    }
}

pub(super) fn declare_entry_writers(class: &mut Class<'_>, plan: &RecordPlan<'_>) {
    for list in plan.arguments().filter_map(FieldPlan::list) {
        let mut body = class.body();
        body.notes.is_always_in_line = list.packing.is_some();
        let entry = body.parameter("entry", &format!("const {}&", body.ty(list.entry_type)));
        let (index, out) =
            (body.parameter("index", "std::size_t"), body.parameter("out", "unsigned char*"));
        let site = body.entry_site(
            &Site::Columns(Address::of(out), &list.columns),
            &index,
            Padding::Zeroed,
        );
        body.store(&entry, list.entry_type, &site);
        class.method(
            body,
            "",
            Receiver::None,
            "void",
            &names::method("store", &list.field.name, "_entry"),
        );
    }
}

fn update_entry(class: &mut Class<'_>, plan: &RecordPlan<'_>, list: &List<'_>) {
    let (mut body, name) = (class.body(), &list.field.name);
    let (index, label) =
        (body.parameter("index", "std::size_t"), quoted(names::label(plan.name(), name)));
    let ty = list
        .packing
        .map_or_else(|| body.ty(list.entry_type), |packing| body.item(packing.source.name()));
    let mut entry = body.parameter("given", &format!("const {ty}&"));
    // `size_for` saturates, so with this limit no index overflows.
    let capacity = list.capacity.map_or("SIZE_MAX / 2".into(), |_| names::capacity(list.field));
    body.fail_if(
        format!("{index} >= {capacity}"),
        "no_such_entry",
        &format!("{label}, {index}, {capacity}"),
    );
    let (out, _) = body.destination(
        plan,
        &list.growth.map_or("DATA_SIZE".into(), |_| format!("size_for({index} + 1)")),
    );
    if let Some(packing) = list.packing {
        let ty = body.item(packing.name());
        entry = match packing.light() {
            Some(_) => {
                let packed =
                    body.define("const auto", "entry", &format!("{ty}::from_light({entry})"));
                body.fail_if(format!("!{packed}"), "skipped_kind", &label);
                format!("*{packed}")
            }
            None => format!("{ty}::from_source({entry})"),
        };
    }
    body.effect(format!(
        "{}({entry}, {index}, {});",
        names::method("store", name, "_entry"),
        out.text()
    ));
    if let Some([(start, start_step), (end, end_step)]) = list.entry_edges() {
        let [start, end] = [(start, start_step), (end, end_step)]
            .map(|(offset, step)| plus(&format!("{index} * {step}"), offset));
        let start = body.define("const std::size_t", "start", &start);
        body.effect(format!("return {{{{{start}, {end} - {start}}}, {{}}}};"));
    }
    let note = format!(
        "Rewrites one entry of `{name}` in a packed buffer, and gives the bytes to upload.\nThe count stays as it is."
    );
    let returns = body.result(&body.global("ByteRange"));
    class.noted_method(body, &note, Receiver::None, &returns, &names::method("update", name, ""));
}

fn entries_of(class: &mut Class<'_>, list: &List<'_>) {
    let Some(packing) = list.packing.filter(|packing| packing.light().is_some()) else { return };
    let (mut body, name) = (class.body(), &list.field.name);
    let lights = body.range_parameter("lights", &body.item(packing.source.name()));
    let visit = body.generic_parameter("visit", "Visit", None);
    let tally = body.define(&body.global("ListReport"), "report", "{}");
    let room = list.capacity.map_or("SIZE_MAX".into(), |_| names::capacity(list.field));
    body.for_each("light", &lights, |body, light| {
        let entry = body.define("std::optional<std::size_t>", "entry", "{}");
        let is_stored = format!(
            "{}::stores({light}) && detail::admit({tally}, {room})",
            body.item(packing.name())
        );
        body.guard(is_stored, format!("{entry} = {tally}.stored - 1;"));
        body.effect(format!("{visit}({entry});"));
    });
    let note = format!(
        "Calls `{visit}` with the entry of `{name}` that each light goes to, as a\n`std::optional<std::size_t>` that is empty if the light is skipped or dropped."
    );
    class.noted_method(body, &note, Receiver::None, "void", &names::method("entries_of", name, ""));
}
