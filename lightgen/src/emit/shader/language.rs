//! What lowering must know of a shader language.

use super::code::{Expr, Function, Intrinsic, Type};
use crate::model::{BinaryOp, Lane, Shape, Typed};
use crate::scalar::Scalar;
use crate::targets::Capabilities;

pub(super) struct Language {
    pub capabilities: &'static Capabilities,
    /// The functions of `std/formats.toml` that it has built in, each with its own name for it.
    pub unpackers: &'static [(&'static str, &'static str)],
    /// The name of an intrinsic, which no local may hide.
    pub intrinsic: fn(Intrinsic) -> &'static str,
    pub irregular: fn(Irregular, &Operation<'_>, &mut dyn Helpers) -> Expr,
}

/// The operations that languages write differently, or that some leave partly undefined.
#[derive(Clone, Copy)]
pub(super) enum Irregular {
    /// `!` on a vector.
    NotEach,
    /// `&` on vectors of `bool`s.
    AndEach,
    /// `|` on vectors of `bool`s.
    OrEach,
    /// A comparison that gives a vector.
    CompareEach(Comparison),
    /// For integers, `x / 0` is `x`, and the least divided by -1 is itself.
    Divide,
    /// It has the sign of its first operand. For integers, `x % 0` is 0.
    Remainder,
    /// `*` with a matrix, and no scalar.
    MatrixProduct,
    /// A half goes to the even neighbour.
    Round,
    /// It has the type of its operand.
    Sign,
    Saturate,
    /// Its operands are the value if false, the value if true, and the condition.
    Select,
    /// Its edges may fall as well as rise.
    Smoothstep,
}

#[derive(Clone, Copy)]
pub(super) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    pub fn operator(self) -> BinaryOp {
        match self {
            Self::Equal => BinaryOp::Equal,
            Self::NotEqual => BinaryOp::NotEqual,
            Self::Less => BinaryOp::Less,
            Self::LessOrEqual => BinaryOp::LessOrEqual,
            Self::Greater => BinaryOp::Greater,
            Self::GreaterOrEqual => BinaryOp::GreaterOrEqual,
        }
    }
}

/// Declares functions that stand in for what a language lacks.
pub(super) trait Helpers {
    /// Gives the name of the helper, which is declared once for each name that it wishes for.
    fn helper(&mut self, function: Function) -> String;

    /// The same under a name that neither a user's shader nor another schema is likely to have.
    fn unique_helper(&mut self, function: Function) -> String;
}

/// The operands and the result of one operation.
pub(super) struct Operation<'a> {
    /// As the model has them, with their types and any constant values.
    pub arguments: &'a [Typed],
    /// The `arguments`, lowered.
    pub operands: Vec<Expr>,
    pub result: (Scalar, Shape),
}

impl Operation<'_> {
    /// The scalar type that it works in.
    pub fn scalar(&self) -> Scalar {
        self.arguments.first().map_or(self.result.0, Typed::scalar)
    }

    /// The checker has counted the operands, so there is always one at `index`.
    pub fn operand(&self, index: usize) -> Expr {
        self.operands.get(index).cloned().unwrap_or(Expr::Integer(0))
    }

    pub fn shape_of(&self, index: usize) -> Shape {
        self.arguments.get(index).map_or(Shape::Scalar, |argument| argument.value.shape)
    }

    /// An operand, repeated in every lane if it is a scalar and the result is a vector.
    pub fn spread(&self, index: usize) -> Expr {
        match (self.arguments.get(index).map(Typed::ty), self.result.1) {
            (Some((scalar, Shape::Scalar)), shape @ Shape::Vector(_)) => {
                Expr::Construct(Type::Numeric(scalar, shape), vec![self.operand(index)])
            }
            _ => self.operand(index),
        }
    }

    pub fn all_spread(&self) -> Vec<Expr> {
        (0..self.operands.len()).map(|index| self.spread(index)).collect()
    }

    /// A number of the type that it works in.
    pub fn number(&self, lane: Lane) -> Expr {
        Expr::number(self.scalar(), lane)
    }
}
