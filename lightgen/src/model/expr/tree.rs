//! The typed tree, and its interpreter.

use std::rc::Rc;

use super::value::common_element;
use super::{BinaryOp, Builtin, Element, Folded, UnaryOp, Value, construct, operators};
use crate::keyword::Scalar;
use crate::model::{Constant, Field, Initial, Shape, Type};

/// Operands always have the type that their operation works in; only a scalar may meet a vector.
#[derive(Clone)]
pub(crate) struct Typed {
    /// A constant's value, or else a sample that shows the type.
    pub value: Value,
    pub node: Node,
}

#[derive(Clone)]
pub(crate) enum Node {
    /// With the schema's constant that it is, if it is just that.
    Constant(Option<Rc<Constant>>),
    Input(Input),
    /// A `let`, by its position among those in force.
    Local(usize),
    Apply(Op, Vec<Typed>),
}

/// A number, vector, matrix or enum somewhere in the fields of a light or a struct.
#[derive(Clone)]
pub(crate) struct Input {
    /// The first is always a field.
    pub steps: Vec<Step>,
    pub ty: Type,
}

#[derive(Clone)]
pub(crate) enum Step {
    Field(Rc<Field>),
    Entry(usize),
}

#[derive(Clone)]
pub(crate) enum Op {
    Unary(UnaryOp),
    Binary(BinaryOp),
    Builtin(Builtin),
    /// A constructor or a conversion. With no scalar, the arguments decide.
    Construct(Option<Scalar>, Shape),
    Swizzle(Vec<u8>),
    Index(usize),
}

impl Op {
    fn apply(&self, arguments: Vec<Value>) -> Folded {
        let is_runtime = arguments.iter().any(|argument| argument.is_runtime);
        let result = match (self, &arguments[..]) {
            (Self::Unary(op), [operand]) => operators::unary(*op, operand.clone()),
            (Self::Binary(op), [left, right]) => {
                operators::binary(*op, left.clone(), right.clone())
            }
            (Self::Builtin(builtin), _) => builtin.call(arguments),
            (Self::Construct(Some(scalar), shape), _) => {
                construct::typed(*scalar, *shape, arguments)
            }
            (Self::Construct(None, shape), _) => construct::infer(*shape, arguments),
            (Self::Swizzle(lanes), [base]) => Ok(construct::swizzle(base, lanes)),
            (Self::Index(index), [base]) => construct::index(base, *index),
            _ => Err("wrong number of operands".into()),
        };
        Ok(Value { is_runtime, ..result? })
    }
}

impl Typed {
    pub fn constant(value: Value) -> Self {
        Self { value, node: Node::Constant(None) }
    }

    pub fn is_constant(&self) -> bool {
        !self.value.is_runtime
    }

    pub fn scalar(&self) -> Scalar {
        self.value.scalar()
    }

    /// Folds the operation if it can, and otherwise makes its conversions explicit.
    pub(super) fn apply(op: Op, mut arguments: Vec<Self>) -> Folded<Self> {
        let values = |arguments: &[Self]| {
            arguments.iter().map(|argument| argument.value.clone()).collect::<Vec<_>>()
        };
        let first = op.apply(values(&arguments))?;
        if !first.is_runtime {
            return Ok(Self::constant(first));
        }
        // The operands that must share one type.
        let shared = match (&op, &arguments[..]) {
            (Op::Construct(..), [only]) if only.value.shape == first.shape => {
                if only.value.element == first.element {
                    return Ok(only.clone());
                }
                0
            }
            (Op::Binary(BinaryOp::ShiftLeft | BinaryOp::ShiftRight), _) => 1,
            (Op::Builtin(Builtin::Select), _) => 2,
            _ => arguments.len(),
        };
        let (operands, rest) = arguments.split_at_mut(shared);
        let element = match op {
            Op::Construct(..) => first.element,
            _ => common_element(&values(operands))?,
        };
        // As in WGSL, an untyped number that meets no type at run time becomes 32 bits wide.
        let scalar = Value {
            element,
            ..operands.first().map_or(first.clone(), |operand| operand.value.clone())
        }
        .scalar();
        for operand in operands {
            *operand = operand.clone().convert(scalar)?;
        }
        if let (Op::Binary(_), [bits]) = (&op, rest) {
            *bits = bits.clone().convert(Scalar::U32)?;
        }
        Ok(Self { value: op.apply(values(&arguments))?, node: Node::Apply(op, arguments) })
    }

    /// The same shape in another scalar type. A constant must fit it.
    pub fn convert(self, scalar: Scalar) -> Folded<Self> {
        let element = Element::Concrete(scalar);
        match self.node {
            _ if self.value.element == element => Ok(self),
            Node::Constant(named) => {
                let keeps_name =
                    self.value.element == Element::AbstractFloat && scalar == Scalar::F32;
                Ok(Self {
                    value: self.value.coerce(element)?,
                    node: Node::Constant(named.filter(|_| keeps_name)),
                })
            }
            _ => Self::apply(Op::Construct(Some(scalar), self.value.shape), vec![self]),
        }
    }

    /// The value for a light or a struct with these `fields`, given the values of the `let`s.
    pub fn evaluate(&self, fields: &Initial, locals: &[Value]) -> Folded {
        match &self.node {
            Node::Constant(_) => Ok(self.value.clone()),
            Node::Local(index) => {
                locals.get(*index).cloned().ok_or_else(|| "a `let` is out of scope".into())
            }
            Node::Input(input) => {
                let mut given = Some(fields);
                for step in &input.steps {
                    given = match step {
                        Step::Field(field) => Initial::field(given, field),
                        Step::Entry(index) => Initial::entry(given, *index),
                    };
                }
                Ok(Value { lanes: Initial::lanes(given, &input.ty), ..self.value.clone() })
            }
            Node::Apply(op, arguments) => {
                let values = arguments.iter().map(|argument| argument.evaluate(fields, locals));
                op.apply(values.collect::<Folded<_>>()?)
            }
        }
    }
}
