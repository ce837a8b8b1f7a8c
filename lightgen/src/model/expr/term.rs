//! What an expression may be where a struct can go too: an argument, a `let` or a result.

use std::fmt;
use std::rc::Rc;

use super::{Call, Folded, Input, Node, Typed};
use crate::keyword::Scalar;
use crate::model::{Packing, Record, Shape, StoredKind, Type};

#[derive(Clone)]
pub(crate) enum Term {
    Number(Typed),
    Whole(Whole),
}

/// A value that can only be passed on, or taken apart.
#[derive(Clone)]
pub(crate) struct Whole {
    pub ty: Aggregate,
    pub node: WholeNode,
}

#[derive(Clone)]
pub(crate) enum WholeNode {
    Input(Input),
    Local(usize),
    Call(Call),
    /// A struct, from a value for each field.
    Construct(Vec<Typed>),
}

#[derive(Clone)]
pub(crate) enum Aggregate {
    Struct(Rc<Record>),
    /// A light of any kind.
    Packed(Rc<Packing>),
    /// One kind's decoded slots.
    Slots(Rc<Packing>, Rc<StoredKind>),
}

#[derive(Clone, PartialEq)]
pub(crate) enum ValueType {
    Number(Scalar, Shape),
    Whole(Aggregate),
}

impl Aggregate {
    pub fn record(&self) -> &Rc<Record> {
        match self {
            Self::Struct(record) => record,
            Self::Packed(packing) | Self::Slots(packing, _) => &packing.record,
        }
    }
}

impl PartialEq for Aggregate {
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
            Self::Whole(ty) => {
                Term::Whole(Whole { ty: ty.clone(), node: WholeNode::Local(number) })
            }
        }
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            &Self::Number(scalar, shape) => Type::Numeric(scalar, shape).fmt(f),
            Self::Whole(Aggregate::Slots(packing, form)) => {
                write!(f, "{}.{}", packing.name(), form.name)
            }
            Self::Whole(other) => other.record().name().fmt(f),
        }
    }
}

impl Term {
    pub fn ty(&self) -> ValueType {
        match self {
            Self::Number(typed) => ValueType::Number(typed.scalar(), typed.value.shape),
            Self::Whole(whole) => ValueType::Whole(whole.ty.clone()),
        }
    }

    pub(in crate::model) fn number(self) -> Folded<Typed> {
        match self {
            Self::Number(typed) => Ok(typed),
            Self::Whole(_) => Err(format!("this is a whole `{}`; name a part of it", self.ty())),
        }
    }

    /// As an argument or a result of type `ty`.
    pub(in crate::model) fn pass(self, ty: &ValueType) -> Folded<Self> {
        match (self, ty) {
            (Self::Number(typed), &ValueType::Number(scalar, shape)) => {
                typed.pass((scalar, shape)).map(Self::Number)
            }
            (term, _) if term.ty() == *ty => Ok(term),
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
            ValueType::Whole(ty) => Term::Whole(Whole { ty, node: WholeNode::Call(self) }),
        }
    }
}
