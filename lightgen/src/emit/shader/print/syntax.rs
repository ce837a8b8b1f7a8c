//! What printing must know of a shader language, and the numbers that all spell alike.

use crate::emit::shader::code::{Function, Intrinsic, Type};
use crate::emit::shader::declarations::{ArrayLength, Constant, Member};
use crate::emit::text::float_digits;
use crate::model::{Element, Lane, Shape, Value};
use crate::scalar::Scalar;

/// How a language spells each kind of declaration. No method has a default.
pub(in crate::emit::shader) trait Syntax {
    /// What follows the brace that closes a struct.
    const STRUCT_END: &'static str;
    /// Whether the condition of an `if` is in parentheses.
    const ENCLOSES_CONDITIONS: bool;
    /// Whether an integer with no suffix takes the type of what it meets.
    const HAS_UNTYPED_INTEGERS: bool;
    /// The function that stands for `condition ? yes : no`, if it lacks that operator. It takes
    /// `no`, `yes` and the condition.
    const CONDITIONAL_FUNCTION: Option<&'static str>;

    /// Whether `(T)x` makes a vector of one value, and `(T)0` a struct of zeros.
    const HAS_CASTS: bool;
    /// What keeps a number with a point from being wider than an `f32`.
    const FLOAT_SUFFIX: &'static str;

    fn numeric(&self, scalar: Scalar, shape: Shape) -> String;
    fn ty(&self, ty: &Type) -> String;
    fn constant(&self, constant: &Constant, value: &str) -> String;
    fn member(&self, member: &Member) -> String;
    fn signature(&self, function: &Function) -> String;
    /// What comes before the `=` of a local.
    fn local(&self, name: &str, ty: &Type) -> String;
    /// The same for one that is assigned again.
    fn variable(&self, name: &str, ty: &Type) -> String;
    /// What comes before the block of a loop.
    fn repetition(&self, index: &str, count: u64) -> String;

    /// What comes before the entries of an array with these lengths, outermost first.
    fn array_constructor(&self, ty: &Type, lengths: &[u64]) -> String;
    /// What comes before the arguments of a call.
    fn intrinsic(&self, intrinsic: Intrinsic) -> String;
}

/// Prints in the language of one syntax.
pub(in crate::emit::shader) struct Printer<'a, S>(pub &'a S);

impl<S: Syntax> Printer<'_, S> {
    pub(super) fn value(&self, value: &Value, is_hex: bool) -> String {
        let scalar = value.scalar();
        let is_unsigned = scalar == Scalar::U32
            && (value.element != Element::AbstractInt || !S::HAS_UNTYPED_INTEGERS);
        let suffix = if is_unsigned { "u" } else { "" };
        let lanes = value.lanes.iter().map(|lane| match *lane {
            Lane::Bool(value) => value.to_string(),
            Lane::Int(value) if is_hex && value >= 0 => format!("{value:#X}{suffix}"),
            Lane::Int(value) => format!("{value}{suffix}"),
            Lane::Float(value) => float_digits(value, scalar) + S::FLOAT_SUFFIX,
        });
        let mut lanes: Vec<String> = lanes.collect();
        if matches!(value.shape, Shape::Vector(_))
            && lanes.iter().all(|lane| Some(lane) == lanes.first())
        {
            lanes.truncate(1);
        }
        let (is_single, lanes) = (lanes.len() == 1, lanes.join(", "));
        match value.shape {
            Shape::Scalar => lanes,
            shape if is_single && S::HAS_CASTS => {
                format!("({}){lanes}", self.0.numeric(scalar, shape))
            }
            shape => format!("{}({lanes})", self.0.numeric(scalar, shape)),
        }
    }
}

impl Member {
    /// What follows its name in C's syntax, such as `[4][2]`.
    pub fn subscripts(&self) -> String {
        let lengths = self.lengths.iter().map(|length| length.text().unwrap_or_default());
        lengths.map(|length| format!("[{length}]")).collect()
    }
}

impl ArrayLength {
    /// `None` for a runtime array.
    pub fn text(&self) -> Option<String> {
        match self {
            Self::Runtime => None,
            Self::Number(length) => Some(length.to_string()),
            Self::Constant(name, _) => Some(name.clone()),
            Self::Product(lengths) => {
                Some(lengths.iter().map(u64::to_string).collect::<Vec<_>>().join(" * "))
            }
        }
    }
}
