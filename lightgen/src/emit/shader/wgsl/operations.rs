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
        Irregular::MatrixProduct => plain(BinaryOp::Multiply),
        Irregular::Round => Expr::Intrinsic(Intrinsic::Round, operation.all_spread()),
        Irregular::Sign => Expr::Intrinsic(Intrinsic::Sign, operation.all_spread()),
        Irregular::Saturate => Expr::intrinsic(Intrinsic::Own("saturate"), [operation.operand(0)]),
        Irregular::Select => Expr::intrinsic(
            Intrinsic::Own("select"),
            [operation.spread(0), operation.spread(1), operation.operand(2)],
        ),
        Irregular::Smoothstep => Expr::Intrinsic(Intrinsic::Smoothstep, operation.all_spread()),
    }
}
