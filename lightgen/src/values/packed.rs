//! One packed light: from what an author sets, or from its slots, and back to its slots.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::json::Json;
use super::lanes::{from_bits, to_bits};
use super::leaves;
use super::node::Node;
use super::site::Site;
use crate::diagnostic::Diagnostic;
use crate::model::{
    Element, Field, Initial, Kind, Lane, Packing, Recipe, Role, Slot, Source, Type, Value,
};
use crate::source::Name;

type Result<T> = std::result::Result<T, Diagnostic>;

/// The lanes of each slot that a light fills, the tag included.
pub(super) struct Entry<'a>(Vec<(&'a Slot, Vec<Lane>)>);

impl<'a> Entry<'a> {
    /// `None` if the packing skips the light's kind.
    pub fn read(node: &Node<'_>, packing: &'a Packing) -> Result<Option<Self>> {
        let kind = read_kind(node, packing)?;
        let recipe = packing.recipe(kind);
        let (owner, fields): (&Name, &[Rc<Field>]) = match (kind, &packing.source) {
            (Some(kind), _) => (&kind.name, &kind.fields),
            (None, Source::Struct(record)) => (record.name(), &record.fields),
            (None, source) => (source.name(), &[]),
        };
        let own_keys = kind.map(|_| "kind");
        if let Some(slots) = node.get("slots").filter(|slots| matches!(slots.json, Json::Object(_)))
        {
            node.check_keys(
                own_keys.into_iter().chain(["slots"]),
                "a light that is given by its slots has no key",
            )?;
            return recipe.map(|recipe| Self::from_slots(&slots, packing, recipe)).transpose();
        }
        let fields = read_fields(node, owner, fields, own_keys)?;
        if let Some(condition) = kind.and_then(|kind| kind.unmet(&fields)) {
            return Err(node.error(format_args!("a `{owner}` needs `{condition}`")));
        }
        recipe
            .map(|recipe| Self::evaluate(recipe, &fields).map_err(|cause| node.error(cause)))
            .transpose()
    }

    pub fn evaluate(recipe: &'a Recipe, fields: &Initial) -> std::result::Result<Self, String> {
        let mut locals = Vec::new();
        for (_, value) in &recipe.locals {
            locals.push(value.evaluate(fields, &locals)?);
        }
        let writes = recipe
            .writes
            .iter()
            .map(|(slot, value)| Ok((slot.as_ref(), value.evaluate(fields, &locals)?.lanes)));
        writes.collect::<std::result::Result<_, _>>().map(Self)
    }

    fn from_slots(
        given: &Node<'_>,
        packing: &'a Packing,
        Recipe { form, .. }: &'a Recipe,
    ) -> Result<Self> {
        let names = form.slots.iter().map(|slot| slot.name.value.as_str());
        given.check_keys(names, format_args!("`{}` has no slot", form.name))?;
        let tag = packing.tag.as_deref().zip(form.code.map(|code| vec![Lane::Int(code.into())]));
        let slots = form.slots.iter().filter_map(|slot| {
            let lanes = leaves::read(&given.get(&slot.name.value)?, &slot_type(slot));
            Some(lanes.map(|lanes| (slot.as_ref(), lanes)))
        });
        tag.map(Ok).into_iter().chain(slots).collect::<Result<_>>().map(Self)
    }

    /// The bytes at `site` are zero until now.
    pub fn store(&self, site: Site<'_>, out: &mut Vec<u8>) {
        let fields = site.fields();
        for (slot, lanes) in &self.0 {
            for (cell, &lane) in Site::cells_at(&fields, &slot.place).into_iter().zip(lanes) {
                cell.set_bits(
                    to_bits(lane, if slot.float_bits { slot.scalar } else { cell.scalar }),
                    out,
                );
            }
        }
    }
}

/// The light at `site`, as `{ "kind": ..., "slots": ... }`.
pub(super) fn write(
    packing: &Packing,
    site: Site<'_>,
    bytes: &[u8],
) -> std::result::Result<Json, String> {
    let fields = site.fields();
    let cells = |slot: &Slot| Site::cells_at(&fields, &slot.place).into_iter();
    let stored = |slot: &Slot| -> Vec<Lane> {
        cells(slot)
            .map(|cell| {
                from_bits(cell.bits(bytes), if slot.float_bits { slot.scalar } else { cell.scalar })
            })
            .collect()
    };
    let code = packing.tag.as_ref().and_then(|tag| stored(tag).first().map(|lane| lane.as_float()));
    let form = packing.forms.iter().find(|form| code.is_none() || form.code.map(f64::from) == code);
    let form = form.ok_or_else(|| {
        format!(
            "its tag is {}, and `{}` has no kind with that code",
            code.unwrap_or_default(),
            packing.name()
        )
    })?;
    let slots = form.slots.iter().map(|slot| {
        let lanes: Vec<Lane> = stored(slot)
            .into_iter()
            .map(|lane| Element::Concrete(slot.scalar).wrap(lane))
            .collect();
        Ok((slot.name.value.clone(), leaves::write(&lanes, &slot_type(slot))?))
    });
    let slots = ("slots".into(), Json::Object(slots.collect::<std::result::Result<_, String>>()?));
    let kind = packing.light().map(|_| ("kind".into(), Json::Text(form.name.value.clone())));
    Ok(Json::Object(kind.into_iter().chain([slots]).collect()))
}

fn slot_type(slot: &Slot) -> Type {
    match slot.place.field.ty.innermost() {
        ty @ Type::Enum(_) => ty.clone(),
        _ => Type::Numeric(slot.scalar, slot.place.shape),
    }
}

fn read_kind<'a>(node: &Node<'_>, packing: &'a Packing) -> Result<Option<&'a Kind>> {
    let Some(light) = packing.light() else { return Ok(None) };
    let (name, error) = match (node.json, node.get("kind")) {
        (_, Some(Node { json: Json::Text(name), .. })) => (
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
    node: &Node<'_>,
    owner: &Name,
    fields: &[Rc<Field>],
    other_key: Option<&str>,
) -> Result<Initial> {
    let settable = fields.iter().filter(|field| field.role == Role::Value);
    let keys = settable.clone().map(|field| field.name.value.as_str()).chain(other_key);
    node.check_keys(keys, format_args!("`{owner}` has no field"))?;
    let given = settable.filter_map(|field| {
        Some(
            read_value(&node.get(&field.name.value)?, &field.ty)
                .map(|value| (field.name.value.clone(), value)),
        )
    });
    given.collect::<Result<BTreeMap<_, _>>>().map(Initial::Fields)
}

fn read_value(node: &Node<'_>, ty: &Type) -> Result<Initial> {
    match ty {
        Type::Struct(record) => read_fields(node, record.name(), &record.fields, None),
        Type::Array(element, length) => {
            let entries =
                node.exactly(length.as_ref().map_or(0, |length| length.value), "entries")?;
            entries
                .iter()
                .map(|entry| read_value(entry, element))
                .collect::<Result<_>>()
                .map(Initial::Each)
        }
        _ => {
            let (scalar, shape) = ty.lanes();
            Ok(Initial::Numeric(Value::new(
                Element::Concrete(scalar),
                shape,
                leaves::read(node, ty)?,
            )))
        }
    }
}
