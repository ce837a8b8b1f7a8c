//! The value of an expression, and the conversions between types.

use std::ops::RangeInclusive;

use super::undefined::Undefined;
use crate::keyword::Keyword;
use crate::model::shape::Shape;
use crate::scalar::Scalar;

/// The type of a value's lanes. As in WGSL, a bare number takes the type of what it meets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Element {
    AbstractInt,
    AbstractFloat,
    Concrete(Scalar),
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Lane {
    Bool(bool),
    Int(i128),
    /// Already rounded to its element type.
    Float(f64),
}

impl Element {
    pub const BOOL: Self = Self::Concrete(Scalar::Bool);

    pub fn is_float(self) -> bool {
        matches!(self, Self::AbstractFloat) || matches!(self, Self::Concrete(s) if s.is_float())
    }

    pub(super) fn integers(self) -> Option<RangeInclusive<i128>> {
        Some(match self {
            Self::AbstractInt => i64::MIN.into()..=u64::MAX.into(),
            Self::Concrete(Scalar::I32) => i32::MIN.into()..=i32::MAX.into(),
            Self::Concrete(Scalar::U32) => 0..=u32::MAX.into(),
            Self::Concrete(Scalar::I64) => i64::MIN.into()..=i64::MAX.into(),
            Self::Concrete(Scalar::U64) => 0..=u64::MAX.into(),
            Self::Concrete(Scalar::I8) => i8::MIN.into()..=i8::MAX.into(),
            Self::Concrete(Scalar::U8) => 0..=u8::MAX.into(),
            Self::Concrete(Scalar::I16) => i16::MIN.into()..=i16::MAX.into(),
            Self::Concrete(Scalar::U16) => 0..=u16::MAX.into(),
            _ => return None,
        })
    }

    fn word(self) -> &'static str {
        match self {
            Self::AbstractInt => "integer",
            Self::AbstractFloat => "float",
            Self::Concrete(scalar) => scalar.word(),
        }
    }

    /// The type in which two operands meet.
    pub(super) fn common(self, other: Self) -> Option<Self> {
        let widens = |from: Self, to: Self| match from {
            Self::AbstractInt => to != Self::BOOL,
            Self::AbstractFloat => to.is_float(),
            Self::Concrete(Scalar::F32) => to == from || to == Self::Concrete(Scalar::F64),
            Self::Concrete(_) => to == from,
        };
        widens(self, other).then_some(other).or(widens(other, self).then_some(self))
    }

    /// Rounds a float to this type. The host holds an `f16` as an `f32`.
    pub(super) fn round(self, value: f64) -> f64 {
        match self {
            // A NaN keeps its bits, which a conversion might not.
            Self::Concrete(Scalar::F32 | Scalar::F16) if !value.is_nan() => f64::from(value as f32),
            _ => value,
        }
    }

    /// `lane` converted to this type as at run time: integers wrap, and floats clamp or overflow.
    pub fn wrap(self, lane: Lane) -> Lane {
        match (lane, self.integers()) {
            _ if self == Self::BOOL => Lane::Bool(lane.as_float() != 0.0),
            (Lane::Bool(value), _) => self.wrap(Lane::Int(value.into())),
            (Lane::Int(value), Some(range)) => {
                let count = range.end() - range.start() + 1;
                Lane::Int(value.wrapping_sub(*range.start()).rem_euclid(count) + range.start())
            }
            (Lane::Float(value), Some(range)) => {
                Lane::Int((value as i128).clamp(*range.start(), *range.end()))
            }
            (Lane::Int(value), None) if self == Self::Concrete(Scalar::F32) => {
                Lane::Float((value as f32).into())
            }
            (_, None) => Lane::Float(self.round(lane.as_float())),
        }
    }

    /// `lane` converted to this type, unless it is out of range.
    pub fn hold(self, lane: Lane) -> Folded<Lane> {
        let held = self.wrap(lane);
        let fits = match (lane, held) {
            (Lane::Int(_), Lane::Int(_)) => held == lane,
            (Lane::Float(value), Lane::Int(whole)) => whole as f64 == value.trunc(),
            (_, Lane::Float(value)) => {
                // From here on, rounding to an `f16` gives infinity.
                let limit =
                    if self == Self::Concrete(Scalar::F16) { 65_520.0 } else { f64::INFINITY };
                value.abs() < limit || !lane.as_float().is_finite()
            }
            _ => true,
        };
        match lane {
            _ if fits => Ok(held),
            Lane::Int(value) => Err(format!("{value} is out of range for `{}`", self.word())),
            _ => Err(format!("{:?} is out of range for `{}`", lane.as_float(), self.word())),
        }
    }
}

impl Lane {
    pub fn as_float(self) -> f64 {
        match self {
            Self::Bool(value) => f64::from(u8::from(value)),
            Self::Int(value) => value as f64,
            Self::Float(value) => value,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Value {
    pub element: Element,
    pub shape: Shape,
    /// As many as the shape has, column by column.
    pub lanes: Vec<Lane>,
    /// An integer division dropped a remainder on the way here, so it must not become a float.
    pub(super) is_truncated: bool,
    /// It depends on a field or a parameter, so nothing that is done to it can be an error of range.
    pub(super) is_runtime: bool,
    /// While a call is folded: why a GPU might have reached another value.
    pub(super) undefined: Option<Undefined>,
}

impl Value {
    pub fn new(element: Element, shape: Shape, lanes: Vec<Lane>) -> Self {
        Self { element, shape, lanes, is_truncated: false, is_runtime: false, undefined: None }
    }

    /// Stands for any run-time value of a type.
    pub(super) fn sample(element: Element, shape: Shape) -> Self {
        Self {
            is_runtime: true,
            ..Self::new(element, shape, vec![element.wrap(Lane::Int(1)); shape.lanes()])
        }
    }

    /// A result of this value's type: wrapped at run time, and checked before.
    pub(super) fn result(&self, lane: Lane) -> Folded<Lane> {
        if self.is_runtime { Ok(self.element.wrap(lane)) } else { self.element.hold(lane) }
    }

    pub fn zero(scalar: Scalar, shape: Shape) -> Self {
        let element = Element::Concrete(scalar);
        Self::new(element, shape, vec![element.wrap(Lane::Int(0)); shape.lanes()])
    }

    pub fn single(element: Element, lane: Lane) -> Self {
        Self::new(element, Shape::Scalar, vec![lane])
    }

    /// This value as a constant's: a whole number in its own right, however it was reached.
    pub fn named(self) -> Self {
        Self { is_truncated: false, ..self }
    }

    pub fn is_true(&self) -> bool {
        self.lanes == [Lane::Bool(true)]
    }

    pub fn as_integer(&self) -> Option<i128> {
        match self.lanes[..] {
            [Lane::Int(value)] => Some(value),
            _ => None,
        }
    }

    /// The type of its lanes where a target has no untyped numbers.
    pub fn scalar(&self) -> Scalar {
        match self.element {
            Element::Concrete(scalar) => scalar,
            Element::AbstractFloat => Scalar::F32,
            Element::AbstractInt
                if self.lanes.iter().any(|lane| *lane > Lane::Int(i32::MAX.into())) =>
            {
                Scalar::U32
            }
            Element::AbstractInt => Scalar::I32,
        }
    }

    /// No shader language can spell it without asking more of the device.
    pub fn is_host_only(&self) -> bool {
        self.scalar().size() == 8 || self.lanes.iter().any(|lane| !lane.as_float().is_finite())
    }

    pub fn describe(&self) -> String {
        describe(self.element, self.shape)
    }

    /// Converts every lane, as a constructor does.
    pub(super) fn cast(self, element: Element) -> Folded {
        let is_narrowed = self.element == Element::Concrete(Scalar::F64) && element.is_float();
        let convert = |&lane| {
            if is_narrowed || self.is_runtime { Ok(element.wrap(lane)) } else { element.hold(lane) }
        };
        let lanes = self.lanes.iter().map(convert).collect::<Folded<_>>()?;
        Ok(Self { element, lanes, is_truncated: false, ..self })
    }

    /// A conversion that the user did not ask for.
    pub(super) fn coerce(self, element: Element) -> Folded {
        let is_truncated = self.is_truncated;
        if is_truncated && element.is_float() {
            return Err("an integer division drops its remainder before this becomes a float; \
                divide by a float, such as `4.0`"
                .into());
        }
        Ok(Self { is_truncated, ..self.cast(element)? })
    }

    /// This value as the content of a field or a constant of the given type.
    pub fn store(self, element: Element, shape: Shape) -> Folded {
        let is_same_family = (self.element.is_float() && element.is_float())
            || (self.element.integers().is_some() && element.integers().is_some());
        let converts = is_same_family || self.element.common(element) == Some(element);
        if converts && self.shape == shape {
            return self.coerce(element);
        }
        let mismatch = format!("expected {}, found {}", describe(element, shape), self.describe());
        Err(match (self.shape, shape) {
            (Shape::Scalar, Shape::Vector(_)) => {
                format!(
                    "{mismatch}; list every component in `[ ]`, or repeat one with \"{}(1)\"",
                    shape.spell(element.word())
                )
            }
            _ => mismatch,
        })
    }
}

fn describe(element: Element, shape: Shape) -> String {
    match (element, shape) {
        (Element::AbstractInt, Shape::Scalar) => "an integer".into(),
        (Element::AbstractFloat, Shape::Scalar) => "a float".into(),
        _ => format!("`{}`", shape.spell(element.word())),
    }
}

/// The type in which all of `values` meet.
pub(super) fn common_element(values: &[Value]) -> Folded<Element> {
    let mut elements = values.iter().map(|value| value.element);
    let first = elements.next().unwrap_or(Element::AbstractInt);
    elements.try_fold(first, |a, b| {
        a.common(b).ok_or_else(|| {
            let (a, b) = (describe(a, Shape::Scalar), describe(b, Shape::Scalar));
            format!("cannot mix {a} and {b}; convert one, for example with `f32(...)`")
        })
    })
}

/// Brings operands to one type and one shape, repeating a scalar in every lane.
pub(super) fn unify<const N: usize>(values: [Value; N]) -> Folded<[Value; N]> {
    let element = common_element(&values)?;
    let mut shapes = values.iter().map(|value| value.shape).filter(|shape| *shape != Shape::Scalar);
    let shape = shapes.next().unwrap_or(Shape::Scalar);
    if let Some(other) = shapes.find(|other| *other != shape) {
        return Err(format!(
            "cannot mix {} and {}",
            describe(element, shape),
            describe(element, other)
        ));
    }
    let is_runtime = values.iter().any(|value| value.is_runtime);
    let mut values = values;
    for value in &mut values {
        if value.element != element {
            *value = value.clone().coerce(element)?;
        }
        if let [lane] = value.lanes[..] {
            value.lanes.resize(shape.lanes(), lane);
        }
        (value.shape, value.is_runtime) = (shape, is_runtime);
    }
    Ok(values)
}

/// Rounds a result to the type of `like`. A constant must be finite if its operands were.
pub(super) fn float_result(like: &Value, result: f64, operands: &[f64]) -> Folded<Lane> {
    let rounded = like.element.round(result);
    if like.is_runtime || rounded.is_finite() || operands.iter().any(|operand| !operand.is_finite())
    {
        return Ok(Lane::Float(rounded));
    }
    Err("this has no finite value; write `inf` or `nan` if that is what you mean".into())
}

/// An operation's result, or the reason why it has none.
pub(in crate::model) type Folded<T = Value> = Result<T, String>;
