//! The operations of an expression, applied to values.

use super::builtins::{Builtin, Maths};
use super::value::{Folded, Value};
use super::{construct, operators};
use crate::model::shape::Shape;
use crate::scalar::Scalar;
use crate::syntax::{BinaryOp, UnaryOp};

#[derive(Clone, Debug)]
pub(crate) enum Op {
    Unary(UnaryOp),
    Binary(BinaryOp),
    Builtin(Builtin),
    /// A constructor or a conversion. With no scalar, the arguments decide.
    Construct(Option<Scalar>, Shape),
    /// Reads an `f32`'s bits as a 32-bit integer, or the reverse.
    Bitcast(Scalar),
    Swizzle(Vec<u8>),
    Index(usize),
}

impl Op {
    pub(super) fn apply(&self, arguments: Vec<Value>, maths: Maths) -> Folded {
        let is_runtime = arguments.iter().any(|argument| argument.is_runtime);
        let result = match (self, &arguments[..]) {
            (Self::Unary(op), [operand]) => operators::unary(*op, operand.clone()),
            (Self::Binary(op), [left, right]) => {
                operators::binary(*op, left.clone(), right.clone())
            }
            (Self::Builtin(builtin), _) => builtin.call(arguments, maths),
            (Self::Construct(Some(scalar), shape), _) => {
                construct::typed(*scalar, *shape, arguments)
            }
            (Self::Construct(None, shape), _) => construct::infer(*shape, arguments),
            (Self::Bitcast(scalar), [operand]) => Ok(operand.bitcast(*scalar)),
            (Self::Swizzle(lanes), [base]) => Ok(construct::swizzle(base, lanes)),
            (Self::Index(index), [base]) => construct::index(base, *index),
            _ => Err("wrong number of operands".into()),
        };
        Ok(Value { is_runtime, ..result? })
    }

    /// What it gives when these values reach it at run time, where nothing is out of range.
    pub fn at_run_time(&self, arguments: impl Iterator<Item = Value>) -> Option<Value> {
        let arguments = arguments.map(|value| Value { is_runtime: true, ..value });
        self.apply(arguments.collect(), Maths::Portable).ok()
    }

    /// Whether it gives its one operand back, so that no target need have it.
    pub(super) fn is_identity(&self, operand: &Value, result: &Value) -> bool {
        let is_unsigned = matches!(operand.scalar(), Scalar::U32 | Scalar::U64);
        (operand.element, operand.shape) == (result.element, result.shape)
            && match self {
                Self::Construct(..) | Self::Builtin(Builtin::All | Builtin::Any) => true,
                Self::Builtin(Builtin::Abs) => is_unsigned,
                Self::Swizzle(lanes) => lanes.iter().copied().eq(0..lanes.len() as u8),
                _ => false,
            }
    }
}
