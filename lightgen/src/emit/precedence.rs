//! Where an operand needs parentheses.
//!
//! One rule serves every language. It is WGSL's, the strictest: arithmetic, comparisons and logic
//! nest as usual, and any other mix of operators is spelt out.

use crate::model::BinaryOp;

/// What is outermost in a printed expression.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rank {
    /// A name, a number, a call, or a part of one.
    Atom,
    Prefix,
    Binary(BinaryOp),
    /// A cast, a conditional or a block.
    Loose,
}

impl Rank {
    pub fn of_number(text: &str) -> Self {
        if text.starts_with(['-', '(']) { Self::Prefix } else { Self::Atom }
    }

    /// Whether it can stand bare on the left of `outer`.
    pub fn precedes(self, outer: BinaryOp) -> bool {
        use BinaryOp::*;
        self.follows(outer)
            || match (self, outer) {
                (Self::Binary(inner), And | Or | BitAnd | BitOr | BitXor) => inner == outer,
                (Self::Binary(inner), _) => {
                    level(inner) >= Some(SUM) && level(inner) == level(outer)
                }
                _ => false,
            }
    }

    /// Whether it can stand bare on the right of `outer`.
    pub fn follows(self, outer: BinaryOp) -> bool {
        match self {
            Self::Atom | Self::Prefix => true,
            Self::Binary(inner) => level(inner).zip(level(outer)).is_some_and(|(a, b)| a > b),
            Self::Loose => false,
        }
    }
}

const SUM: u8 = 2;

/// `None` for the operators on bits, which every language ranks in its own way.
fn level(op: BinaryOp) -> Option<u8> {
    use BinaryOp::*;
    match op {
        And | Or => Some(0),
        Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual => Some(1),
        Add | Subtract => Some(SUM),
        Multiply | Divide | Remainder => Some(SUM + 1),
        BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight => None,
    }
}
