//! One packed light: from what an author sets, or from its slots, and back to its slots.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use super::json::{Json, List};
use super::leaves;
use super::located::LocatedJson;
use crate::diagnostic::Diagnostic;
use crate::model::{
    Assembly, Element, Field, Frame, HostValue, Kind, Packing, Role, StoredKind, Type, Value,
};
use crate::plan::AS_STORED;
use crate::source::Name;

type Result<T> = std::result::Result<T, Diagnostic>;

/// The fields of the packed struct; `None` if the packing skips the light's kind.
pub(super) fn read(node: &LocatedJson<'_>, packing: &Packing) -> Result<Option<HostValue>> {
    if let Some(fields) = node.get(AS_STORED) {
        node.check_keys([AS_STORED].into_iter(), "a struct that is given as stored has no key")?;
        return read_fields(&fields, packing.name(), &packing.record.fields, None).map(Some);
    }
    let kind = read_kind(node, packing)?;
    let recipe = packing.recipe(kind);
    let owner = kind.map_or(packing.source.name(), |kind| &kind.name);
    let fields = packing.source.fields(kind);
    let own_keys = kind.map(|_| "kind");
    // A struct may have a field of that name, which gives way only to slots that it could not be.
    let is_field = |slots: &LocatedJson<'_>| {
        let field = fields.iter().find(|field| field.name.value == "slots");
        field.is_some_and(|field| read_field(slots, field).is_ok())
            && recipe.is_none_or(|recipe| from_slots(slots, packing, &recipe.form).is_err())
    };
    if let Some(slots) = slots_of(node).filter(|slots| !is_field(slots)) {
        node.check_keys(
            own_keys.into_iter().chain(["slots"]),
            "a light that is given by its slots has no key",
        )?;
        return recipe.map(|recipe| from_slots(&slots, packing, &recipe.form)).transpose();
    }
    let fields = read_fields(node, owner, fields, own_keys)?;
    if let Some(condition) = kind.and_then(|kind| kind.unmet(&fields)) {
        return Err(node.error(format_args!("a `{owner}` needs `{condition}`")));
    }
    recipe
        .map(|recipe| packing.pack(recipe, &fields).map_err(|cause| node.error(cause)))
        .transpose()
}

pub(super) fn slots_of<'a>(node: &LocatedJson<'a>) -> Option<LocatedJson<'a>> {
    node.get("slots").filter(|slots| matches!(slots.json, Json::Object(_)))
}

/// The packed struct for what `write` gave.
pub(super) fn read_back(light: &Json<'_>, packing: &Packing) -> Option<HostValue> {
    read(&LocatedJson::root(light.clone(), Path::new("")), packing).ok()?
}

pub(super) fn as_stored(fields: Json<'_>) -> Json<'_> {
    Json::Object([(AS_STORED.into(), fields)].into())
}

fn from_slots(given: &LocatedJson<'_>, packing: &Packing, form: &StoredKind) -> Result<HostValue> {
    let wholes = form.whole_slots();
    given.check_keys(
        wholes.iter().map(|slot| slot.name.value.as_str()),
        format_args!("`{}` has no slot", form.name),
    )?;
    let mut slots = Vec::new();
    for slot in &wholes {
        let value = given
            .get(&slot.name.value)
            .map(|node| read_value(&node, &slot.named_type()))
            .transpose()?;
        // A slot that is left out stays zero, which may be no code of an enum.
        if value.is_some() || slot.part_of.is_some() || matches!(slot.host_type(), Type::Enum(_)) {
            slots.extend(slot.parts.iter().map(|part| {
                (
                    *part,
                    HostValue::lanes(
                        HostValue::follow(value.as_ref(), part.steps()),
                        &part.host_type(),
                    ),
                )
            }));
        }
    }
    packing.pack_slots(form, slots).map_err(|cause| given.error(cause))
}

/// The light whose struct has these fields, as `{ "kind": ..., "slots": ... }`.
pub(super) fn write<'a>(
    packing: &Packing,
    packed: &HostValue,
) -> std::result::Result<Json<'a>, String> {
    let form = packing.form_of(packed)?;
    let slots = form.whole_slots().into_iter().map(|slot| {
        let value =
            slot.assemble(|assembly: Assembly<'_, std::result::Result<Json<'a>, String>>| {
                match assembly {
                    Assembly::Part(part) => leaves::write(
                        &Frame::new(Some(packed)).number(&part.decoded)?.lanes,
                        &part.host_type(),
                    ),
                    Assembly::Entries(_, entries) => {
                        let entries: Vec<_> =
                            entries.into_iter().collect::<std::result::Result<_, _>>()?;
                        Ok(Json::List(List::Lazy(
                            entries.len(),
                            Rc::new(move |index| entries[index].clone()),
                        )))
                    }
                    Assembly::Fields(record, values) => {
                        let fields = record.fields.iter().zip(values).map(|(field, value)| {
                            value.map(|value| (field.name.value.clone(), value))
                        });
                        fields.collect::<std::result::Result<_, _>>().map(Json::Object)
                    }
                }
            });
        Ok((slot.name.value.clone(), value?))
    });
    let slots = ("slots".into(), Json::Object(slots.collect::<std::result::Result<_, String>>()?));
    let kind = packing.light().map(|_| ("kind".into(), Json::Text(form.name.value.clone())));
    Ok(Json::Object(kind.into_iter().chain([slots]).collect()))
}

fn read_kind<'a>(node: &LocatedJson<'_>, packing: &'a Packing) -> Result<Option<&'a Kind>> {
    let Some(light) = packing.light() else { return Ok(None) };
    let given = node.get("kind");
    let (name, error) = match (&node.json, &given) {
        (_, Some(LocatedJson { json: Json::Text(name), .. })) => (
            name.as_str(),
            node.error(format_args!(
                "light `{}` has no kind `{}`",
                light.header.name,
                name.escape_debug()
            )),
        ),
        (_, Some(other)) => ("", other.expected("the name of a kind")),
        (Json::Object(_), None) => ("", node.error("a light needs a \"kind\"")),
        _ => return Err(node.expected("a light, which is an object with a \"kind\"")),
    };
    light
        .kind(name)
        .map(|kind| Some(kind.as_ref()))
        .ok_or_else(|| error.suggest(name, light.kind_names()))
}

fn read_fields(
    node: &LocatedJson<'_>,
    owner: &Name,
    fields: &[Rc<Field>],
    other_key: Option<&str>,
) -> Result<HostValue> {
    let keys = fields.iter().map(|field| field.name.value.as_str()).chain(other_key);
    node.check_keys(keys, format_args!("`{owner}` has no field"))?;
    let given = fields.iter().filter_map(|field| {
        let value = read_field(&node.get(&field.name.value)?, field);
        Some(value.map(|value| (field.name.value.clone(), value)))
    });
    given.collect::<Result<BTreeMap<_, _>>>().map(HostValue::Fields)
}

/// No expression can read a list, an option or a count, so those are only checked.
fn read_field(node: &LocatedJson<'_>, field: &Field) -> Result<HostValue> {
    match (&field.role, &field.ty) {
        (Role::Optional, _) if matches!(node.json, Json::Null) => Ok(HostValue::default()),
        (Role::List(_), Type::Array(element, _)) => {
            let entries = node.entries()?.map(|entry| read_value(&entry, element));
            entries.collect::<Result<_>>().map(HostValue::Each)
        }
        (_, ty) => read_value(node, ty),
    }
}

pub(super) fn read_value(node: &LocatedJson<'_>, ty: &Type) -> Result<HostValue> {
    match ty {
        Type::Struct(record) => read_fields(node, record.name(), &record.fields, None),
        Type::Array(element, _) => {
            let entries = node.exactly(ty.length(), "entries")?;
            entries
                .map(|entry| read_value(&entry, element))
                .collect::<Result<_>>()
                .map(HostValue::Each)
        }
        _ => {
            let (scalar, shape) = ty.lanes();
            Ok(HostValue::Numeric(Value::new(
                Element::Concrete(scalar),
                shape,
                leaves::read(node, ty)?,
            )))
        }
    }
}
