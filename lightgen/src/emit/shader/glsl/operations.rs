//! Operations in GLSL.

use crate::emit::shader::code::{Expr, Intrinsic};
use crate::emit::shader::lanewise;
use crate::emit::shader::language::{Comparison, Helpers, Irregular, Operation};
use crate::model::{BinaryOp, Lane, Shape};
use crate::scalar::Scalar;

/// GLSL ES has only the first three, which are those of 16 bits.
pub(super) const UNPACKERS: [(&str, &str); 5] = [
    ("unpack2x16float", "unpackHalf2x16"),
    ("unpack2x16snorm", "unpackSnorm2x16"),
    ("unpack2x16unorm", "unpackUnorm2x16"),
    ("unpack4x8snorm", "unpackSnorm4x8"),
    ("unpack4x8unorm", "unpackUnorm4x8"),
];

pub(super) fn intrinsic(intrinsic: Intrinsic) -> &'static str {
    match intrinsic {
        Intrinsic::Atan2 => "atan",
        Intrinsic::Bitcast { from: Scalar::I32, .. } => "intBitsToFloat",
        Intrinsic::Bitcast { from: Scalar::U32, .. } => "uintBitsToFloat",
        Intrinsic::Bitcast { to: Scalar::I32, .. } => "floatBitsToInt",
        Intrinsic::Bitcast { .. } => "floatBitsToUint",
        Intrinsic::InverseSqrt => "inversesqrt",
        Intrinsic::Round => "roundEven",
        other => other.usual_name(),
    }
}

pub(super) fn irregular(
    irregular: Irregular,
    operation: &Operation<'_>,
    helpers: &mut dyn Helpers,
) -> Expr {
    let own = |name| Expr::Intrinsic(Intrinsic::Own(name), operation.all_spread());
    let [zero, one] = [0, 1].map(|number| operation.number(Lane::Int(number)));
    match irregular {
        Irregular::NotEach => own("not"),
        Irregular::AndEach => lanewise::both(operation, helpers),
        Irregular::OrEach => lanewise::either(operation, helpers),
        Irregular::CompareEach(comparison) => own(match comparison {
            Comparison::Equal => "equal",
            Comparison::NotEqual => "notEqual",
            Comparison::Less => "lessThan",
            Comparison::LessOrEqual => "lessThanEqual",
            Comparison::Greater => "greaterThan",
            Comparison::GreaterOrEqual => "greaterThanEqual",
        }),
        Irregular::Divide => lanewise::quotient(operation, helpers),
        Irregular::Remainder => lanewise::remainder(operation, helpers),
        Irregular::MatrixProduct => {
            Expr::binary(BinaryOp::Multiply, operation.operand(0), operation.operand(1))
        }
        Irregular::Round => Expr::Intrinsic(Intrinsic::Round, operation.all_spread()),
        Irregular::Sign => Expr::Intrinsic(Intrinsic::Sign, operation.all_spread()),
        Irregular::Saturate => Expr::intrinsic(Intrinsic::Clamp, [operation.operand(0), zero, one]),
        Irregular::Select
            if operation.shape_of(2) != Shape::Scalar && operation.scalar().is_float() =>
        {
            own("mix")
        }
        Irregular::Select => lanewise::select(operation, helpers),
        Irregular::Smoothstep => lanewise::smoothstep(operation, helpers),
    }
}
