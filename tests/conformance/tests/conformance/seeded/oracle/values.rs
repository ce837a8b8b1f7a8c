//! What is read back from a field or a slot.

use serde_json::{Value as Json, json};

use super::lanes::{through_format, through_lane};
use super::{Expected, Lane, lanes};
use crate::seeded::model::{Format, Formula, Packing, Scalar, Shape, Slot, Storage, Type};

/// The lanes of a value that may be left to its type's default.
pub(super) fn lanes_or_default(value: Option<&Json>, ty: &Type) -> Vec<Lane> {
    let (scalar, shape) = ty.lanes();
    match (value, ty) {
        (Some(value), _) => lanes(value, ty),
        (None, Type::Enum(item)) if !item.is_flags => vec![Lane::Integer(item.members[0].1.into())],
        _ => lanes(&json!(0), &Type::Numeric(scalar, Shape::Scalar)).repeat(shape.lanes()),
    }
}

pub(super) fn stored(
    lanes: &[Lane],
    ty: &Type,
    format: Option<Format>,
    held: Scalar,
) -> Vec<Expected> {
    let scalar = ty.lanes().0;
    match format {
        Some(format) => through_format(lanes, scalar, format),
        None => {
            lanes.iter().map(|lane| Expected::Exactly(through_lane(*lane, scalar, held))).collect()
        }
    }
}

pub(super) fn slot_value(packing: &Packing, slot: &Slot, light: &Json) -> Vec<Expected> {
    let kind = packing.light().and_then(|_| light["kind"].as_str());
    let overrides = kind.into_iter().flat_map(|kind| &packing.kind(kind).unwrap().overrides);
    let overridden =
        overrides.filter(|(name, _)| *name == slot.name).map(|(_, formula)| formula).next();
    let field = |name: &str| {
        let field =
            packing.source.fields(kind).into_iter().find(|field| field.name == name).unwrap();
        lanes_or_default(light.get(name).or(field.default.as_ref()), &field.ty)
    };
    let scalar = slot.ty.lanes().0;
    let lanes = match overridden.unwrap_or(&slot.formula) {
        Formula::Field(name) | Formula::Let(_, name) => field(name),
        Formula::Constant(value) => lanes(value, &slot.ty),
        Formula::Doubled(name) => {
            let doubled = field(name).into_iter().map(|lane| match lane {
                Lane::Float(x) => Lane::Float(2.0 * x),
                Lane::Integer(n) if scalar == Scalar::I32 => Lane::Integer(((2 * n) as i32).into()),
                Lane::Integer(n) => Lane::Integer(((2 * n) as u32).into()),
            });
            doubled.collect()
        }
    };
    // A light's `f64` is narrowed before anything else.
    let lanes: Vec<_> = lanes.into_iter().map(|lane| through_lane(lane, scalar, scalar)).collect();
    let held = if let Storage::Lanes(held) = slot.storage { held } else { scalar };
    stored(&lanes, &slot.ty, slot.storage.format(), held)
}

/// What a packing's dispatcher gives, for a kind that has this slot to give.
pub(super) fn dispatched_value(packing: &Packing, slot: &Slot, light: &Json) -> Vec<Expected> {
    let given = slot_value(packing, slot, light);
    match &packing.rewriter {
        None => given,
        Some(rewriter) if rewriter.replaces => {
            stored(&[Lane::Float(1.0)], &slot.ty, slot.storage.format(), Scalar::F32)
        }
        Some(_) => given.into_iter().map(Expected::encoded_again).collect(),
    }
}
