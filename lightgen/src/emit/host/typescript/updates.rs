//! Rewriting part of a buffer that is already packed.

use super::body::Body;
use super::inputs::Given;
use super::lists::{limit, size_for};
use super::memory::Site;
use super::module::{Module, Private};
use super::names::{self, Companion};
use super::text::{jsdoc, object, quoted};
use super::types;
use crate::emit::host::braces::sites::{Addressing, Padding};
use crate::emit::host::braces::text::plus;
use crate::plan::{List, RecordPlan};

pub(super) fn declare(module: &Module<'_>, plan: &RecordPlan<'_>) {
    update_fields(module, plan);
    for list in plan.lists().filter(|_| plan.buffer.is_some()) {
        update_entry(module, plan, list);
        entries_of(module, plan, list);
    }
}

fn update_fields(module: &Module<'_>, plan: &RecordPlan<'_>) {
    let Some(bytes) = &plan.held_bytes else { return };
    let (mut body, name) = (Body::new(module), plan.name());
    let (values, out) =
        (body.parameter("values", &names::ty(name)), body.parameter("out", "Bytes"));
    let address =
        body.address_of(&out, &plan.layout.data_size.to_string(), &format!("out of {name}"));
    let store = module.private(Private::StoreFields, name);
    body.effect(format!("{store}({values}, {});", address.arguments()));
    body.effect(format!(
        "return {{ offset: {}, size: {} }};",
        bytes.start,
        bytes.end - bytes.start
    ));
    let note = "Rewrites the fields in a packed buffer, and gives the bytes to upload.\n\
                Those that are left out take their defaults. The lists and their counts stay as they are.";
    body.export(&jsdoc("", note), &Companion::Update.of(name), "ByteRange");
}

fn update_entry(module: &Module<'_>, plan: &RecordPlan<'_>, list: &List<'_>) {
    let (mut body, name) = (Body::new(module), plan.name());
    let label = names::label(name, &list.field.name);
    let index = body.parameter("index", "number");
    let entry = body.parameter("entry", &types::given_entry(module, list.field, list.entry_type));
    let out = body.parameter("out", "Bytes");
    let capacity = limit(list).map_or("Infinity".into(), |capacity| capacity.to_string());
    body.effect(format!("checkIndex({index}, {capacity}, {});", quoted(&label)));
    let needed = list.growth.map_or(plan.layout.data_size.to_string(), |growth| {
        size_for(plan, growth, &format!("({index} + 1)"))
    });
    let address = body.address_of(&out, &needed, &format!("out of {name}"));
    let site = body.entry_site(&Site::Columns(address, &list.columns), &index, Padding::Kept);
    body.store_entry(list, &Given::new(entry, format!("an entry of {label}")), &site);
    if let Some([(start, start_step), (end, end_step)]) = list.entry_edges() {
        let offset = plus(&format!("{index} * {start_step}"), start);
        let size = match i128::from(end_step) - i128::from(start_step) {
            0 => (end - start).to_string(),
            step => plus(&format!("{index} * {step}"), end - start),
        };
        body.effect(format!("return {};", object([("offset", offset), ("size", size)])));
    }
    let note = format!(
        "Rewrites one entry of `{}` in a packed buffer, and gives the bytes to upload.\nThe count stays as it is.",
        list.field.name
    );
    body.export(&jsdoc("", &note), &names::update_entry(name, list.field), "ByteRange");
}

fn entries_of(module: &Module<'_>, plan: &RecordPlan<'_>, list: &List<'_>) {
    let Some(packing) = list.packing.filter(|packing| packing.light().is_some()) else { return };
    let mut body = Body::new(module);
    let lights = body.parameter("lights", &format!("ArrayLike<{}>", types::authored(packing)));
    let given = Given::new(lights.clone(), names::label(plan.name(), &list.field.name));
    body.guard(format!("!isList({lights})"), given.refusal("a list"));
    let (stored, light) = (body.declare("let", "stored", "", "0"), body.local("light"));
    let has_room =
        limit(list).map(|capacity| format!(" && {stored} < {capacity}")).unwrap_or_default();
    let is_stored = format!("{}({light}){has_room}", Companion::IsStoredAs.of(packing.name()));
    body.effect(format!(
        "return Array.from({lights}, ({light}) => ({is_stored} ? {stored}++ : undefined));"
    ));
    let note = format!(
        "For each light, the entry of `{}` that it goes to; `undefined` if it is skipped or dropped.",
        list.field.name
    );
    body.export(
        &jsdoc("", &note),
        &names::entries_of(plan.name(), list.field),
        "(number | undefined)[]",
    );
}
