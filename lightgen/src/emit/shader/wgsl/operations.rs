//! Operations in WGSL. Schemas follow its rules, so it needs no helper for any.

use crate::emit::shader::code::{Expr, Intrinsic};
use crate::emit::shader::language::{Helpers, Irregular, Operation};
use crate::model::{BinaryOp, UnaryOp};

pub(super) const UNPACKERS: [(&str, &str); 5] = [
    ("unpack2x16float", "unpack2x16float"),
    ("unpack2x16snorm", "unpack2x16snorm"),
    ("unpack2x16unorm", "unpack2x16unorm"),
    ("unpack4x8snorm", "unpack4x8snorm"),
    ("unpack4x8unorm", "unpack4x8unorm"),
];

pub(super) fn intrinsic(intrinsic: Intrinsic) -> &'static str {
    match intrinsic {
        Intrinsic::Abs => "abs",
        Intrinsic::Acos => "acos",
        Intrinsic::All => "all",
        Intrinsic::Any => "any",
        Intrinsic::Asin => "asin",
        Intrinsic::Atan => "atan",
        Intrinsic::Atan2 => "atan2",
        Intrinsic::Bitcast { .. } => "bitcast",
        Intrinsic::Ceil => "ceil",
        Intrinsic::Clamp => "clamp",
        Intrinsic::Cos => "cos",
        Intrinsic::Cross => "cross",
        Intrinsic::Degrees => "degrees",
        Intrinsic::Distance => "distance",
        Intrinsic::Dot => "dot",
        Intrinsic::Exp => "exp",
        Intrinsic::Exp2 => "exp2",
        Intrinsic::Floor => "floor",
        Intrinsic::Fract => "fract",
        Intrinsic::InverseSqrt => "inverseSqrt",
        Intrinsic::Length => "length",
        Intrinsic::Log => "log",
        Intrinsic::Log2 => "log2",
        Intrinsic::Max => "max",
        Intrinsic::Min => "min",
        Intrinsic::Mix => "mix",
        Intrinsic::Normalize => "normalize",
        Intrinsic::Pow => "pow",
        Intrinsic::Radians => "radians",
        Intrinsic::Reflect => "reflect",
        Intrinsic::Round => "round",
        Intrinsic::Sign => "sign",
        Intrinsic::Sin => "sin",
        Intrinsic::Smoothstep => "smoothstep",
        Intrinsic::Sqrt => "sqrt",
        Intrinsic::Step => "step",
        Intrinsic::Tan => "tan",
        Intrinsic::Transpose => "transpose",
        Intrinsic::Trunc => "trunc",
        Intrinsic::Own(name) => name,
    }
}

pub(super) fn irregular(
    irregular: Irregular,
    operation: &Operation<'_>,
    _: &mut dyn Helpers,
) -> Expr {
    let plain = |op| Expr::binary(op, operation.operand(0), operation.operand(1));
    let spread = |op| Expr::binary(op, operation.spread(0), operation.spread(1));
    match irregular {
        Irregular::NotEach => Expr::unary(UnaryOp::Not, operation.operand(0)),
        Irregular::AndEach => spread(BinaryOp::BitAnd),
        Irregular::OrEach => spread(BinaryOp::BitOr),
        Irregular::CompareEach(comparison) => spread(comparison.operator()),
        Irregular::Divide => plain(BinaryOp::Divide),
        Irregular::Remainder => plain(BinaryOp::Remainder),
        Irregular::Saturate => Expr::intrinsic(Intrinsic::Own("saturate"), [operation.operand(0)]),
        Irregular::Select => Expr::intrinsic(
            Intrinsic::Own("select"),
            [operation.spread(0), operation.spread(1), operation.operand(2)],
        ),
        Irregular::Smoothstep => Expr::Intrinsic(Intrinsic::Smoothstep, operation.all_spread()),
    }
}
