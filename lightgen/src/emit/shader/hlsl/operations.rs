//! Operations in HLSL.

use crate::emit::shader::code::{Expr, Intrinsic, Type};
use crate::emit::shader::lanewise::{self, PARAMETERS, lanewise};
use crate::emit::shader::language::{Helpers, Irregular, Operation};
use crate::model::{BinaryOp, Lane, UnaryOp};
use crate::scalar::Scalar;

pub(super) fn intrinsic(intrinsic: Intrinsic) -> &'static str {
    match intrinsic {
        Intrinsic::Bitcast { to: Scalar::F32, .. } => "asfloat",
        Intrinsic::Bitcast { to: Scalar::I32, .. } => "asint",
        Intrinsic::Bitcast { .. } => "asuint",
        Intrinsic::Fract => "frac",
        Intrinsic::InverseSqrt => "rsqrt",
        Intrinsic::Mix => "lerp",
        other => other.usual_name(),
    }
}

pub(super) fn irregular(
    irregular: Irregular,
    operation: &Operation<'_>,
    helpers: &mut dyn Helpers,
) -> Expr {
    let (scalar, shape) = operation.result;
    match irregular {
        Irregular::NotEach => Expr::unary(UnaryOp::Not, operation.operand(0)),
        // HLSL 2021 refuses `&&`, `||` and `?:` on vectors, and earlier versions lack what replaces them.
        Irregular::AndEach => lanewise::both(operation, helpers),
        Irregular::OrEach => lanewise::either(operation, helpers),
        Irregular::Select => lanewise::select(operation, helpers),
        Irregular::CompareEach(comparison) => {
            Expr::binary(comparison.operator(), operation.spread(0), operation.spread(1))
        }
        Irregular::Divide => lanewise::quotient(operation, helpers),
        Irregular::Remainder => lanewise::remainder(operation, helpers),
        Irregular::MatrixProduct => {
            Expr::Intrinsic(Intrinsic::Own("mul"), operation.operands.clone())
        }
        Irregular::Round => round(operation, helpers),
        Irregular::Sign => Expr::Construct(
            Type::Numeric(scalar, shape),
            vec![Expr::Intrinsic(Intrinsic::Sign, operation.all_spread())],
        ),
        Irregular::Saturate => Expr::Intrinsic(Intrinsic::Own("saturate"), operation.all_spread()),
        Irregular::Smoothstep => lanewise::smoothstep(operation, helpers),
    }
}

fn round(operation: &Operation<'_>, helpers: &mut dyn Helpers) -> Expr {
    let [a, ..] = PARAMETERS.map(Expr::name);
    let [half, two] = [0.5, 2.0].map(|number| operation.number(Lane::Float(number)));
    let rounded = |value| Expr::intrinsic(Intrinsic::Round, [value]);
    let fraction = Expr::intrinsic(Intrinsic::Fract, [a.clone()]);
    let is_tie = Expr::binary(BinaryOp::Equal, fraction, half.clone());
    let halved = rounded(Expr::binary(BinaryOp::Multiply, a.clone(), half));
    let formula =
        Expr::conditional(is_tie, Expr::binary(BinaryOp::Multiply, two, halved), rounded(a));
    let doc = "A half goes to the even neighbour, which on Vulkan round does not promise.";
    lanewise("round", doc, formula, operation, helpers)
}
