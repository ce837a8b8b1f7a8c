//! One number as a TypeScript expression.

use crate::emit::precedence::Rank;
use crate::emit::text::float_digits;
use crate::model::{BinaryOp, Element, Lane};
use crate::scalar::Scalar;

/// A 64-bit integer is a `bigint`, and a `bool` a `boolean`. The others are a `number`.
#[derive(Clone)]
pub(crate) struct Code {
    pub text: String,
    pub(super) rank: Rank,
    pub scalar: Scalar,
    /// It has yet to be rounded to an `f32`, or wrapped. A store into a typed array does that too.
    pub is_raw: bool,
    /// Its value, if it is a literal.
    pub known: Option<Lane>,
    /// The same bits as another type. A NaN keeps its bits only if it never is a `number`.
    pub same_bits: Option<Box<Code>>,
    /// `tsc` may give it a literal type, and then refuses to compare it with another.
    pub is_narrow: bool,
    /// What to call a variable that holds it.
    pub wish: Option<String>,
}

impl Default for Code {
    fn default() -> Self {
        Self::literal(Lane::Int(0), Scalar::U32)
    }
}

impl Code {
    pub(super) fn new(text: String, rank: Rank, scalar: Scalar) -> Self {
        Self {
            text,
            rank,
            scalar: scalar.on_host(),
            is_raw: false,
            known: None,
            same_bits: None,
            is_narrow: false,
            wish: None,
        }
    }

    /// A name, a call, or a part of one.
    pub fn atom(text: String, scalar: Scalar) -> Self {
        Self::new(text, Rank::Atom, scalar)
    }

    pub fn literal(lane: Lane, scalar: Scalar) -> Self {
        let scalar = scalar.on_host();
        let lane = Element::Concrete(scalar).wrap(lane);
        let text = match lane {
            Lane::Float(value) => short_float(value, scalar),
            _ => exact_literal(lane, scalar),
        };
        let (is_raw, rank) = (text != exact_literal(lane, scalar), Rank::of_number(&text));
        Self { is_raw, known: Some(lane), is_narrow: true, ..Self::new(text, rank, scalar) }
    }

    /// The same, but an integer that is a pattern of bits reads as one.
    pub fn in_hexadecimal(self) -> Self {
        match self.known {
            Some(Lane::Int(bits @ 10..)) => {
                Self { text: format!("{bits:#x}{}", suffix(self.scalar)), ..self }
            }
            _ => self,
        }
    }

    pub fn raw(self) -> Self {
        Self { is_raw: !matches!(self.scalar, Scalar::F64 | Scalar::Bool), ..self }
    }

    pub fn is_wide(&self) -> bool {
        matches!(self.scalar, Scalar::I64 | Scalar::U64)
    }

    /// Exactly a value of its type.
    pub fn finished(&self) -> Self {
        let wrapped = |op, symbol| {
            (format!("{} {symbol} 0", self.beside(self.rank.precedes(op))), Rank::Binary(op))
        };
        let (text, rank) = match self.scalar {
            _ if !self.is_raw => return self.clone(),
            Scalar::I32 => wrapped(BinaryOp::BitOr, "|"),
            Scalar::U32 => wrapped(BinaryOp::ShiftRight, ">>>"),
            Scalar::I64 => (format!("BigInt.asIntN(64, {})", self.text), Rank::Atom),
            Scalar::U64 => (format!("BigInt.asUintN(64, {})", self.text), Rank::Atom),
            Scalar::F32 | Scalar::F16 => (format!("f32({})", self.text), Rank::Atom),
            _ => (self.text.clone(), self.rank),
        };
        Self { text, rank, is_raw: false, is_narrow: false, ..self.clone() }
    }

    /// Its text, in parentheses unless it can stand bare.
    pub fn beside(&self, can_be_bare: bool) -> String {
        if can_be_bare { self.text.clone() } else { format!("({})", self.text) }
    }

    /// `left symbol right`, where `symbol` ranks as `op` does.
    pub fn binary(left: &Self, (op, symbol): (BinaryOp, &str), right: &Self, ty: Scalar) -> Self {
        let (left, right) =
            (left.beside(left.rank.precedes(op)), right.beside(right.rank.follows(op)));
        Self::new(format!("{left} {symbol} {right}"), Rank::Binary(op), ty)
    }

    /// Whether using it again costs nothing.
    pub fn is_cheap(&self) -> bool {
        self.known.is_some() || (!self.is_raw && !self.text.contains(['(', ' ']))
    }
}

/// The type of a number that lightgen hands out.
pub(super) fn scalar_type(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "boolean",
        Scalar::I64 | Scalar::U64 => "bigint",
        _ => "number",
    }
}

fn suffix(scalar: Scalar) -> &'static str {
    if matches!(scalar, Scalar::I64 | Scalar::U64) { "n" } else { "" }
}

/// A literal that needs no rounding.
pub(super) fn exact_literal(lane: Lane, scalar: Scalar) -> String {
    match lane {
        Lane::Bool(value) => value.to_string(),
        Lane::Int(value) => format!("{value}{}", suffix(scalar)),
        Lane::Float(value) => short_float(value, Scalar::F64),
    }
}

/// The shortest digits that become `value` when they are read as an `f64` and then rounded.
fn short_float(value: f64, scalar: Scalar) -> String {
    if !value.is_finite() {
        return value.to_string().replace("inf", "Infinity");
    }
    let digits = float_digits(value, scalar);
    let survives =
        |read: f64| Element::Concrete(scalar).wrap(Lane::Float(read)) == Lane::Float(value);
    let digits = if digits.parse().is_ok_and(survives) { digits } else { format!("{value:?}") };
    digits.strip_suffix(".0").unwrap_or(&digits).into()
}
