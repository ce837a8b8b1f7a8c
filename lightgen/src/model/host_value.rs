//! A value on the host, which leaves out whatever has its default.

use std::collections::BTreeMap;

use super::definitions::{Field, HostValue, Step, Type};
use super::expr::{Element, Lane, Value};

impl Default for HostValue {
    /// A struct with all of its defaults.
    fn default() -> Self {
        Self::Fields(BTreeMap::new())
    }
}

impl HostValue {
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

    pub fn follow<'a>(value: Option<&'a Self>, steps: &'a [Step]) -> Option<&'a Self> {
        steps.iter().fold(value, |outer, step| match step {
            Step::Field(field) => Self::field(outer, field),
            Step::Entry(index) => Self::entry(outer, *index),
        })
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
