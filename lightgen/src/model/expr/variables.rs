//! The fields and `let`s that an expression over a light can name.

use std::rc::Rc;

use super::{Element, Input, Node, Step, Typed, Value};
use crate::diagnostic::Diagnostic;
use crate::keyword::Scalar;
use crate::model::{Field, Role, Shape, Type};
use crate::source::{Name, Span};

pub(in crate::model) struct Variables<'a> {
    /// What messages call the owner of the fields, such as "kind `Spot`".
    pub owner: String,
    pub fields: &'a [Rc<Field>],
    /// The `let`s that are computed at run time, in order.
    pub locals: Vec<(Name, Typed)>,
    /// Every `let` in force. A later one hides an earlier one, and a field.
    bound: Vec<(String, Typed)>,
}

impl<'a> Variables<'a> {
    pub fn new(owner: String, fields: &'a [Rc<Field>]) -> Self {
        Self { owner, fields, locals: Vec::new(), bound: Vec::new() }
    }

    pub fn bind(&mut self, name: &Name, value: Typed) {
        if value.is_constant() {
            self.bound.push((name.value.clone(), value));
            return;
        }
        let reference = Typed { value: value.value.clone(), node: Node::Local(self.locals.len()) };
        self.bound.push((name.value.clone(), reference));
        self.locals.push((name.clone(), value));
    }

    pub(super) fn local(&self, name: &str) -> Option<&Typed> {
        self.bound.iter().rev().find(|(bound, _)| bound == name).map(|(_, value)| value)
    }

    pub(super) fn input(&self, name: &str) -> Option<Input> {
        Input::field(Vec::new(), self.fields, name).filter(|_| self.local(name).is_none())
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let fields = self.fields.iter().map(|field| field.name.value.as_str());
        fields.chain(self.bound.iter().map(|(name, _)| name.as_str()))
    }
}

impl Input {
    /// `steps`, and then one into `fields`. Lists, counts and options have no single value to read.
    pub(super) fn field(mut steps: Vec<Step>, fields: &[Rc<Field>], name: &str) -> Option<Self> {
        let field =
            fields.iter().find(|field| field.name.value == name && field.role == Role::Value)?;
        steps.push(Step::Field(Rc::clone(field)));
        Some(Self { steps, ty: field.ty.clone() })
    }

    pub(super) fn read(self, span: &Span) -> Result<Typed, Diagnostic> {
        let (scalar, shape) = match self.ty {
            Type::Numeric(Scalar::F16, shape) => (Scalar::F32, shape),
            Type::Numeric(scalar, shape) => (scalar, shape),
            Type::Atomic(scalar) => (scalar, Shape::Scalar),
            Type::Enum(_) => (Scalar::U32, Shape::Scalar),
            Type::Struct(_) | Type::Array(..) => {
                let error =
                    Diagnostic::error(format!("an expression cannot use a whole `{}`", self.ty));
                return Err(error.at(span).help("name one of its fields or entries"));
            }
        };
        Ok(Typed {
            value: Value::sample(Element::Concrete(scalar), shape),
            node: Node::Input(self),
        })
    }
}
