//! Helpers for what GLSL and HLSL leave undefined, or cannot do to a whole vector.

use super::code::{Expr, Function, Intrinsic, Parameter, Statement, Type};
use super::language::{Helpers, Operation};
use crate::keyword::Keyword;
use crate::model::{BinaryOp, Lane, Shape, UnaryOp};
use crate::scalar::Scalar;

pub(super) fn both(operation: &Operation<'_>, helpers: &mut dyn Helpers) -> Expr {
    let [a, b, _] = PARAMETERS.map(Expr::name);
    lanewise("both", "", Expr::binary(BinaryOp::And, a, b), operation, helpers)
}

pub(super) fn either(operation: &Operation<'_>, helpers: &mut dyn Helpers) -> Expr {
    let [a, b, _] = PARAMETERS.map(Expr::name);
    lanewise("either", "", Expr::binary(BinaryOp::Or, a, b), operation, helpers)
}

pub(super) fn select(operation: &Operation<'_>, helpers: &mut dyn Helpers) -> Expr {
    if operation.shape_of(2) == Shape::Scalar {
        return Expr::conditional(operation.operand(2), operation.spread(1), operation.spread(0));
    }
    let [a, b, c] = PARAMETERS.map(Expr::name);
    lanewise("select", "", Expr::conditional(c, b, a), operation, helpers)
}

pub(super) fn smoothstep(operation: &Operation<'_>, helpers: &mut dyn Helpers) -> Expr {
    if has_rising_edges(operation) {
        return Expr::Intrinsic(Intrinsic::Smoothstep, operation.all_spread());
    }
    let [zero, one] = [0, 1].map(|number| operation.number(Lane::Int(number)));
    let [a, b, c] = PARAMETERS.map(Expr::name);
    let [distance, width] = [c, b].map(|end| Expr::binary(BinaryOp::Subtract, end, a.clone()));
    let fraction = Expr::binary(BinaryOp::Divide, distance, width);
    let formula = Expr::intrinsic(Intrinsic::Smoothstep, [zero, one, fraction]);
    lanewise(
        "smoothstep",
        "Defined for falling edges too, as in WGSL.",
        formula,
        operation,
        helpers,
    )
}

fn has_rising_edges(operation: &Operation<'_>) -> bool {
    let [low, high, ..] = operation.arguments else { return false };
    low.is_constant()
        && high.is_constant()
        && low.value.lanes.iter().all(|low| high.value.lanes.iter().all(|high| low < high))
}

/// They leave `%` undefined for a negative operand, and both operators for 0 and for overflow.
fn is_safe_divisor(op: BinaryOp, operation: &Operation<'_>) -> bool {
    let divisor = operation.arguments.get(1).filter(|divisor| divisor.is_constant());
    divisor.is_some_and(|divisor| !divisor.value.lanes.contains(&Lane::Int(-1)))
        && (op == BinaryOp::Divide || operation.scalar() == Scalar::U32)
}

const ALWAYS_DEFINED: &str = "Defined for every operand, as in WGSL.";

/// The names of a helper's parameters.
pub(super) const PARAMETERS: [&str; 3] = ["a", "b", "c"];

fn divisor_is(number: i128, operation: &Operation<'_>) -> Expr {
    let [_, divisor, _] = PARAMETERS.map(Expr::name);
    Expr::binary(BinaryOp::Equal, divisor, operation.number(Lane::Int(number)))
}

pub(super) fn quotient(operation: &Operation<'_>, helpers: &mut dyn Helpers) -> Expr {
    if operation.scalar().is_float() || is_safe_divisor(BinaryOp::Divide, operation) {
        return Expr::binary(BinaryOp::Divide, operation.operand(0), operation.operand(1));
    }
    let [a, b, _] = PARAMETERS.map(Expr::name);
    let mut formula = Expr::binary(BinaryOp::Divide, a.clone(), b);
    if operation.scalar() != Scalar::U32 {
        let negated = Expr::unary(UnaryOp::Negate, a.clone());
        formula = Expr::conditional(divisor_is(-1, operation), negated, formula);
    }
    let formula = Expr::conditional(divisor_is(0, operation), a, formula);
    lanewise("quotient", ALWAYS_DEFINED, formula, operation, helpers)
}

pub(super) fn remainder(operation: &Operation<'_>, helpers: &mut dyn Helpers) -> Expr {
    let [a, b, _] = PARAMETERS.map(Expr::name);
    let (quotient, zero) =
        (Expr::binary(BinaryOp::Divide, a.clone(), b.clone()), operation.number(Lane::Int(0)));
    let left_by = |quotient| {
        let taken = Expr::binary(BinaryOp::Multiply, b.clone(), quotient);
        Expr::binary(BinaryOp::Subtract, a.clone(), taken)
    };
    let (doc, formula) = match operation.scalar() {
        scalar if scalar.is_float() => {
            let whole = Expr::intrinsic(Intrinsic::Trunc, [quotient]);
            ("Truncates, which mod does not.", left_by(whole))
        }
        _ if is_safe_divisor(BinaryOp::Remainder, operation) => {
            return Expr::binary(BinaryOp::Remainder, operation.operand(0), operation.operand(1));
        }
        Scalar::U32 => {
            let plain = Expr::binary(BinaryOp::Remainder, a.clone(), b.clone());
            (ALWAYS_DEFINED, Expr::conditional(divisor_is(0, operation), zero, plain))
        }
        _ => {
            let is_undefined =
                Expr::binary(BinaryOp::Or, divisor_is(0, operation), divisor_is(-1, operation));
            (ALWAYS_DEFINED, Expr::conditional(is_undefined, zero, left_by(quotient)))
        }
    };
    lanewise("remainder", doc, formula, operation, helpers)
}

/// Calls a helper that applies `formula`, in `a`, `b` and `c`, to each lane.
pub(super) fn lanewise(
    name: &str,
    doc: &str,
    formula: Expr,
    operation: &Operation<'_>,
    helpers: &mut dyn Helpers,
) -> Expr {
    let (scalar, shape) = operation.result;
    let parameters = || PARAMETERS.into_iter().zip(operation.arguments);
    let function = |shape: Shape, value| Function {
        name: format!(
            "{name}_{}",
            shape.spell(operation.scalar().word()).replace('<', "_").replace('>', "")
        ),
        doc: doc.lines().map(str::to_owned).collect(),
        parameters: parameters()
            .map(|(name, argument)| {
                Parameter::Value(name.into(), Type::Numeric(argument.scalar(), shape))
            })
            .collect(),
        returns: Type::Numeric(scalar, shape),
        body: vec![Statement::Return(value)],
    };
    let mut helper = helpers.helper(function(Shape::Scalar, formula));
    if let Shape::Vector(count) = shape {
        let lanes = (0..count).map(|lane| {
            let arguments = parameters().map(|(name, _)| Expr::name(name).lane(lane));
            Expr::Call(helper.clone(), arguments.collect())
        });
        helper = helpers.helper(function(
            shape,
            Expr::Construct(Type::Numeric(scalar, shape), lanes.collect()),
        ));
    }
    Expr::Call(helper, operation.all_spread())
}
