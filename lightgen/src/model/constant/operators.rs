//! Unary and binary operators, lane by lane.

use super::value::{float_result, unify};
use super::{Element, Folded, Lane, Value};
use crate::model::Shape;
use crate::syntax::{BinaryOp, UnaryOp};

pub(super) fn unary(op: UnaryOp, operand: Value) -> Folded {
    let element = operand.element;
    let lanes = operand.lanes.iter().map(|&lane| match (op, lane) {
        (UnaryOp::Negate, Lane::Int(value)) => element.hold(Lane::Int(-value)),
        (UnaryOp::Negate, Lane::Float(value)) => Ok(Lane::Float(-value)),
        (UnaryOp::Not, Lane::Bool(value)) => Ok(Lane::Bool(!value)),
        (UnaryOp::Complement, Lane::Int(value)) => match element.integers() {
            Some(unsigned) if *unsigned.start() == 0 => Ok(Lane::Int(unsigned.end() - value)),
            _ => element.hold(Lane::Int(!value)),
        },
        _ => Err(does_not_apply(&operand)),
    });
    Ok(Value { lanes: lanes.collect::<Folded<_>>()?, ..operand })
}

pub(super) fn binary(op: BinaryOp, left: Value, mut right: Value) -> Folded {
    let is_matrix = |value: &Value| matches!(value.shape, Shape::Matrix { .. });
    let is_scaling = op == BinaryOp::Multiply && [left.shape, right.shape].contains(&Shape::Scalar);
    let is_sum = matches!(op, BinaryOp::Add | BinaryOp::Subtract) && left.shape == right.shape;
    if (is_matrix(&left) || is_matrix(&right)) && !is_scaling && !is_sum {
        return Err("a constant matrix can only be added, subtracted or scaled".into());
    }
    // A shift keeps the type of its left side.
    if matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight)
        && right.element.integers().is_some()
    {
        right.element = Element::AbstractInt;
    }

    let [left, right] = unify([left, right])?;
    let pairs = || left.lanes.iter().copied().zip(right.lanes.iter().copied());
    if let Some(lanes) = pairs().map(|(a, b)| compare(op, a, b).map(Lane::Bool)).collect() {
        return Ok(Value::new(Element::BOOL, left.shape, lanes));
    }
    let lanes = pairs().map(|pair| {
        let result = match pair {
            (Lane::Bool(a), Lane::Bool(b)) => logical(op, a, b).map(Ok),
            (Lane::Int(a), Lane::Int(b)) => {
                integer(op, a, b).map(|result| left.element.hold(Lane::Int(result?)))
            }
            (Lane::Float(a), Lane::Float(b)) => {
                float(op, a, b).map(|result| float_result(left.element, result?, &[a, b]))
            }
            _ => None,
        };
        result.unwrap_or_else(|| Err(does_not_apply(&left)))
    });
    let lanes = lanes.collect::<Folded<_>>()?;
    let has_remainder =
        |pair| matches!(pair, (Lane::Int(a), Lane::Int(b)) if a.checked_rem(b) != Some(0));
    let is_truncated = left.is_truncated
        || right.is_truncated
        || (op == BinaryOp::Divide && pairs().any(has_remainder));
    Ok(Value { lanes, is_truncated, ..left })
}

fn does_not_apply(operand: &Value) -> String {
    format!("this operator does not apply to {}", operand.describe())
}

fn compare(op: BinaryOp, a: Lane, b: Lane) -> Option<bool> {
    Some(match op {
        BinaryOp::Equal => a == b,
        BinaryOp::NotEqual => a != b,
        BinaryOp::Less => a < b,
        BinaryOp::LessOrEqual => a <= b,
        BinaryOp::Greater => a > b,
        BinaryOp::GreaterOrEqual => a >= b,
        _ => return None,
    })
}

fn logical(op: BinaryOp, a: bool, b: bool) -> Option<Lane> {
    match op {
        BinaryOp::And | BinaryOp::BitAnd => Some(Lane::Bool(a && b)),
        BinaryOp::Or | BinaryOp::BitOr => Some(Lane::Bool(a || b)),
        _ => None,
    }
}

const DIVISION_BY_ZERO: &str = "division by zero";

fn integer(op: BinaryOp, a: i128, b: i128) -> Option<Folded<i128>> {
    const BAD_SHIFT: &str = "a shift must be by 0 to 63 bits";
    let shift = u32::try_from(b).ok().filter(|bits| *bits < 64);
    let result = match op {
        BinaryOp::Add => Ok(a + b),
        BinaryOp::Subtract => Ok(a - b),
        BinaryOp::Multiply => a.checked_mul(b).ok_or("the product overflows"),
        BinaryOp::Divide => a.checked_div(b).ok_or(DIVISION_BY_ZERO),
        BinaryOp::Remainder => a.checked_rem(b).ok_or(DIVISION_BY_ZERO),
        BinaryOp::BitAnd => Ok(a & b),
        BinaryOp::BitOr => Ok(a | b),
        BinaryOp::BitXor => Ok(a ^ b),
        BinaryOp::ShiftLeft => shift.map(|bits| a << bits).ok_or(BAD_SHIFT),
        BinaryOp::ShiftRight => shift.map(|bits| a >> bits).ok_or(BAD_SHIFT),
        _ => return None,
    };
    Some(result.map_err(String::from))
}

/// In `f64`, which rounds to the same `f32` as the `f32` operation would give.
fn float(op: BinaryOp, a: f64, b: f64) -> Option<Folded<f64>> {
    Some(Ok(match op {
        BinaryOp::Divide | BinaryOp::Remainder if b == 0.0 => {
            return Some(Err(DIVISION_BY_ZERO.into()));
        }
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::Divide => a / b,
        BinaryOp::Remainder => a % b,
        _ => return None,
    }))
}
