//! One number as a C++ expression.

use crate::emit::precedence::Rank;
use crate::emit::text::float_digits;
use crate::model::{BinaryOp, Element, Lane};
use crate::scalar::Scalar;

/// It has exactly the type of its scalar, so that templates and overloads pick that.
#[derive(Clone)]
pub(crate) struct Code {
    pub text: String,
    pub(super) rank: Rank,
    pub scalar: Scalar,
    /// It is a product of floats, which a compiler may fuse with a sum that it reaches.
    pub is_product: bool,
    /// Its value, if it is a literal.
    pub known: Option<Lane>,
}

impl Default for Code {
    fn default() -> Self {
        Self::literal(Lane::Int(0), Scalar::U32)
    }
}

impl Code {
    pub(super) fn new(text: String, rank: Rank, scalar: Scalar) -> Self {
        Self { text, rank, scalar: scalar.on_host(), is_product: false, known: None }
    }

    /// A name, a call, or a part of one.
    pub fn atom(text: String, scalar: Scalar) -> Self {
        Self::new(text, Rank::Atom, scalar)
    }

    pub fn literal(lane: Lane, scalar: Scalar) -> Self {
        Self::spelt(lane, scalar, false)
    }

    /// With `is_hex`, an integer that is not negative is written as a pattern of bits.
    pub fn spelt(lane: Lane, scalar: Scalar, is_hex: bool) -> Self {
        let scalar = scalar.on_host();
        let (lane, ty) = (Element::Concrete(scalar).wrap(lane), scalar_type(scalar));
        let text = match lane {
            Lane::Bool(value) => value.to_string(),
            Lane::Float(value) if value.is_nan() => format!("detail::not_a_number<{ty}>"),
            Lane::Float(f64::INFINITY) => format!("detail::infinity<{ty}>"),
            Lane::Float(f64::NEG_INFINITY) => format!("-detail::infinity<{ty}>"),
            Lane::Float(value) => {
                float_digits(value, scalar) + if scalar == Scalar::F32 { "f" } else { "" }
            }
            Lane::Int(value) => integer(value, scalar, is_hex),
        };
        Self { known: Some(lane), ..Self::new(text.clone(), Rank::of_number(&text), scalar) }
    }

    /// Safe to use anywhere.
    pub fn finished(&self) -> Self {
        match self.is_product {
            true => Self::atom(format!("detail::rounded({})", self.text), self.scalar),
            false => self.clone(),
        }
    }

    /// Its text, in parentheses unless it can stand bare.
    pub fn beside(&self, can_be_bare: bool) -> String {
        if can_be_bare { self.text.clone() } else { format!("({})", self.text) }
    }

    pub fn binary(left: &Self, op: BinaryOp, right: &Self, ty: Scalar) -> Self {
        // Compilers warn of `!a == b`.
        let is_bare = left.rank.precedes(op)
            && (!left.text.starts_with('!') || matches!(op, BinaryOp::And | BinaryOp::Or));
        let (left, right) = (left.beside(is_bare), right.beside(right.rank.follows(op)));
        Self::new(format!("{left} {} {right}", op.symbol()), Rank::Binary(op), ty)
    }

    /// Whether using it again costs nothing.
    pub fn is_cheap(&self) -> bool {
        self.known.is_some() || !self.text.contains(['(', ' '])
    }
}

/// A minus is no part of a literal, so the least value has none.
fn integer(value: i128, scalar: Scalar, is_hex: bool) -> String {
    let digits = if is_hex && value > 9 { format!("{value:#x}") } else { value.to_string() };
    match scalar {
        Scalar::I32 if value == i32::MIN.into() => "INT32_MIN".into(),
        Scalar::I64 if value == i64::MIN.into() => "INT64_MIN".into(),
        Scalar::I64 => format!("std::int64_t{{{digits}}}"),
        Scalar::U64 => format!("std::uint64_t{{{digits}u}}"),
        _ if scalar.is_small() => format!("{}{{{digits}}}", scalar_type(scalar)),
        Scalar::U32 => digits + "u",
        _ => digits,
    }
}

/// The type in which the host holds a scalar.
pub(super) fn scalar_type(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "bool",
        Scalar::F16 | Scalar::F32 => "float",
        Scalar::F64 => "double",
        Scalar::I32 => "std::int32_t",
        Scalar::U32 => "std::uint32_t",
        Scalar::I64 => "std::int64_t",
        Scalar::U64 => "std::uint64_t",
        Scalar::I8 => "std::int8_t",
        Scalar::U8 => "std::uint8_t",
        Scalar::I16 => "std::int16_t",
        Scalar::U16 => "std::uint16_t",
    }
}

/// The type that a scalar is in a buffer.
pub(super) fn stored_type(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "std::uint32_t",
        Scalar::F16 => "std::uint16_t",
        _ => scalar_type(scalar),
    }
}
