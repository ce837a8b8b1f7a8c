//! Operations on run-time values that the host could do, but that a WGSL compiler refuses.

use super::builtins::Builtin;
use super::op::Op;
use super::value::{Folded, Lane};
use crate::model::definitions::Typed;
use crate::model::shape::Shape;
use crate::scalar::Scalar;
use crate::syntax::BinaryOp;

/// `arguments` already have their final types.
pub(super) fn check(op: &Op, arguments: &[Typed]) -> Folded<()> {
    use BinaryOp::*;
    let any_lane = |constant: &Typed, is_wrong: &dyn Fn(Lane) -> bool| {
        constant.is_constant() && constant.value.lanes.iter().copied().any(is_wrong)
    };
    let any_pair = |a: &Typed, b: &Typed, is_wrong: fn(&Lane, &Lane) -> bool| {
        let pairs = a.value.lanes.iter().cycle().zip(b.value.lanes.iter().cycle());
        a.is_constant() && b.is_constant() && pairs.take(4).any(|(a, b)| is_wrong(a, b))
    };
    let problem = match (op, arguments) {
        (Op::Binary(Divide | Remainder), [_, right])
            if any_lane(right, &|lane| lane == Lane::Int(0)) =>
        {
            "division by zero"
        }
        (Op::Binary(ShiftLeft | ShiftRight), [left, bits])
            if any_lane(bits, &|lane| lane >= Lane::Int((8 * left.scalar().size()).into())) =>
        {
            "this shifts by more bits than the value has"
        }
        (Op::Binary(Less | LessOrEqual | Greater | GreaterOrEqual), [first, _])
        | (
            Op::Builtin(Builtin::Min | Builtin::Max | Builtin::Clamp | Builtin::Sign),
            [first, ..],
        ) if first.scalar() == Scalar::Bool => "`bool`s have no order",
        (Op::Builtin(Builtin::Clamp), [_, low, high]) if any_pair(low, high, Lane::gt) => {
            "this `clamp` has its low bound above its high one"
        }
        (Op::Builtin(Builtin::Smoothstep), [low, high, _]) if any_pair(low, high, Lane::eq) => {
            "this `smoothstep` has equal edges; use `step`"
        }
        (
            Op::Builtin(
                Builtin::Dot | Builtin::Normalize | Builtin::NormalizeOrZero | Builtin::Reflect,
            ),
            [first, ..],
        ) if first.value.shape == Shape::Scalar => "this function takes a vector",
        (Op::Unary(_) | Op::Builtin(Builtin::Select), _) if arguments.iter().any(is_matrix) => {
            "a matrix can only be added, subtracted or multiplied"
        }
        (Op::Construct(_, shape @ Shape::Matrix { .. }), [_, _, ..])
            if ![Some(Shape::Scalar), shape.part()].into_iter().any(|part| {
                arguments.iter().all(|argument| Some(argument.value.shape) == part)
            }) =>
        {
            "a matrix is made of whole columns, or of scalars alone"
        }
        _ => return Ok(()),
    };
    Err(problem.into())
}

fn is_matrix(typed: &Typed) -> bool {
    matches!(typed.value.shape, Shape::Matrix { .. })
}
