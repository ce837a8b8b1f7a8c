//! What an expression may be where a struct can go too: an argument, a `let` or a result.

use std::fmt;
use std::rc::Rc;

use super::value::Folded;
use crate::model::definitions::{
    Call, Node, Record, StructExpr, StructNode, StructType, Term, Type, Typed, ValueType,
};

impl StructType {
    pub fn record(&self) -> &Rc<Record> {
        match self {
            Self::Struct(record) => record,
            Self::Packed(packing) | Self::Slots(packing, _) => &packing.record,
        }
    }
}

impl PartialEq for StructType {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Struct(a), Self::Struct(b)) => Rc::ptr_eq(a, b),
            (Self::Packed(a), Self::Packed(b)) => Rc::ptr_eq(a, b),
            (Self::Slots(_, a), Self::Slots(_, b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl ValueType {
    pub(in crate::model) fn local(&self, number: usize) -> Term {
        match self {
            &Self::Number(scalar, shape) => {
                Term::Number(Typed::runtime((scalar, shape), Node::Local(number)))
            }
            Self::Struct(ty) => {
                Term::Struct(StructExpr { ty: ty.clone(), node: StructNode::Local(number) })
            }
        }
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            &Self::Number(scalar, shape) => Type::Numeric(scalar, shape).fmt(f),
            Self::Struct(StructType::Slots(packing, form)) => {
                write!(f, "{}.{}", packing.name(), form.name)
            }
            Self::Struct(other) => other.record().name().fmt(f),
        }
    }
}

impl Term {
    pub fn ty(&self) -> ValueType {
        match self {
            Self::Number(typed) => ValueType::Number(typed.scalar(), typed.value.shape),
            Self::Struct(structure) => ValueType::Struct(structure.ty.clone()),
        }
    }

    pub(in crate::model) fn number(self) -> Folded<Typed> {
        match self {
            Self::Number(typed) => Ok(typed),
            Self::Struct(_) => Err(format!("this is a whole `{}`; name a part of it", self.ty())),
        }
    }

    /// Converts the term for use as an argument or a result of type `ty`.
    pub(in crate::model) fn pass(self, ty: &ValueType) -> Folded<Self> {
        match (self, ty) {
            (Self::Number(typed), &ValueType::Number(scalar, shape)) => {
                typed.pass((scalar, shape)).map(Self::Number)
            }
            (term, _) if term.ty() == *ty => Ok(term),
            (
                Self::Struct(StructExpr { ty: StructType::Slots(_, form), .. }),
                ValueType::Struct(StructType::Packed(_)),
            ) => Err(format!(
                "expected `{ty}`, found a kind's slots; `{ty}_from_{}(...)` packs them",
                form.name
            )),
            (term, _) => Err(format!("expected `{ty}`, found `{}`", term.ty())),
        }
    }
}

impl Call {
    pub(in crate::model) fn into_term(self) -> Term {
        match self.function.returns.clone() {
            ValueType::Number(scalar, shape) => {
                Term::Number(Typed::runtime((scalar, shape), Node::Call(self)))
            }
            ValueType::Struct(ty) => Term::Struct(StructExpr { ty, node: StructNode::Call(self) }),
        }
    }
}
