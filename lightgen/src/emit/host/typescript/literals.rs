//! The schema's values, as a caller would give them.

use super::code::Code;
use super::text::{array, object, quoted};
use crate::model::{Authored, Field, HostValue, Lane, Packing, Role, Shape, Type};

/// A longer array of one value is not written out.
const LONGEST_SPELT_REPEAT: u64 = 4;

/// `None` stands for the type's own default.
pub(super) fn literal(value: Option<&HostValue>, ty: &Type) -> String {
    match (ty, value) {
        (Type::Array(entry, _), Some(HostValue::Each(entries))) => {
            array(entries.iter().map(|value| literal(Some(value), entry)))
        }
        (Type::Array(entry, _), _) => {
            match (ty.length(), literal(HostValue::entry(value, 0), entry)) {
                (length @ ..=LONGEST_SPELT_REPEAT, one) if !matches!(**entry, Type::Array(..)) => {
                    array(vec![one; length as usize])
                }
                (length, one) => format!("/* @__PURE__ */ repeated({length}, {one})"),
            }
        }
        (Type::Struct(record), _) => object(stated(value, record.fields.iter().map(AsRef::as_ref))),
        _ => {
            let (lanes, (scalar, shape)) = (HostValue::lanes(value, ty), ty.lanes());
            let text = |lane: &Lane| Code::literal(*lane, scalar).text;
            let members = if let Type::Enum(item) = ty { &item.members[..] } else { &[] };
            match members.iter().find(|member| lanes == [Lane::Int(member.code.into())]) {
                Some(member) => quoted(&member.name),
                None if shape == Shape::Scalar => lanes.iter().map(text).collect(),
                None => array(lanes.iter().map(text)),
            }
        }
    }
}

/// The fields that `value` states. No default gives a list entries, or makes an option present.
fn stated<'a>(
    value: Option<&'a HostValue>,
    fields: impl Iterator<Item = &'a Field>,
) -> impl Iterator<Item = (&'a str, String)> {
    fields.filter(|field| field.role == Role::Value).filter_map(move |field| {
        let Some(HostValue::Fields(given)) = value else { return None };
        let name = field.name.value.as_str();
        Some((name, literal(Some(given.get(name)?), &field.ty)))
    })
}

/// A light, or the struct that a packing starts from.
pub(super) fn authored(packing: &Packing, Authored { kind, fields: value }: &Authored) -> String {
    let fields = packing.source.fields(kind.as_deref());
    let kind = kind.iter().map(|kind| ("kind", quoted(&kind.name)));
    object(kind.chain(stated(Some(value), fields.iter().map(AsRef::as_ref))))
}
