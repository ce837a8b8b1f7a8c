//! A value on the host, which leaves out whatever has its default.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Constant, Element, Enum, Field, Kind, Lane, Type, Value};

/// It has been checked against its type. `None` in its place stands for the type's own default.
#[derive(Clone)]
pub(crate) enum Initial {
    Numeric(Value),
    /// A constant of exactly the field's type.
    Constant(Rc<Constant>),
    /// A valid code of the field's enum or flags.
    Code(Rc<Enum>, u32),
    /// One value for each entry of an array.
    Each(Vec<Initial>),
    /// One value for all entries of an array.
    Repeat(Box<Initial>),
    /// The fields of a struct that differ from its own defaults.
    Fields(BTreeMap<String, Initial>),
}

/// What a packing starts from: a light of some kind, or a struct.
pub(crate) struct Authored {
    pub kind: Option<Rc<Kind>>,
    pub fields: Initial,
}

impl Default for Initial {
    /// A struct with all of its defaults.
    fn default() -> Self {
        Self::Fields(BTreeMap::new())
    }
}

impl Initial {
    pub fn field<'a>(value: Option<&'a Self>, field: &'a Field) -> Option<&'a Self> {
        match value {
            Some(Self::Fields(given)) => given.get(&field.name.value).or(field.default.as_ref()),
            _ => field.default.as_ref(),
        }
    }

    pub fn entry(value: Option<&Self>, index: usize) -> Option<&Self> {
        match value? {
            Self::Each(entries) => entries.get(index),
            Self::Repeat(entry) => Some(entry),
            _ => None,
        }
    }

    /// The lanes of a value whose type is neither a struct nor an array.
    pub fn lanes(value: Option<&Self>, ty: &Type) -> Vec<Lane> {
        match (value, ty) {
            (Some(Self::Numeric(value)), _) => value.lanes.clone(),
            (Some(Self::Constant(constant)), _) => {
                let element = Element::Concrete(constant.value.scalar());
                constant.value.lanes.iter().map(|lane| element.wrap(*lane)).collect()
            }
            (Some(Self::Code(_, code)), _) => vec![Lane::Int((*code).into())],
            (_, Type::Enum(item)) if !item.is_flags => {
                item.members.iter().take(1).map(|member| Lane::Int(member.code.into())).collect()
            }
            (_, &Type::Numeric(scalar, shape)) => Value::zero(scalar, shape).lanes,
            _ => vec![Lane::Int(0)],
        }
    }
}
