//! WGSL's common maths functions, with WGSL's meaning.

use std::f64::consts::PI;

use super::BinaryOp::{Add, Divide, Multiply, Subtract};
use super::construct::swizzle;
use super::operators::{binary, dot, reduce, unary};
use super::value::{Element, Folded, Lane, Value, float_result, unify};
use crate::keyword::keywords;
use crate::model::shape::Shape;
use crate::scalar::Scalar;
use crate::syntax::{BinaryOp, UnaryOp};

keywords! {
    pub(crate) enum Builtin: "function" {
        Abs = "abs", Acos = "acos", All = "all", Any = "any", Asin = "asin", Atan = "atan",
        Atan2 = "atan2", Ceil = "ceil", Clamp = "clamp", Cos = "cos", Cross = "cross",
        Degrees = "degrees", Distance = "distance", Dot = "dot", Exp = "exp", Exp2 = "exp2",
        Floor = "floor", Fract = "fract", InverseSqrt = "inverseSqrt", Length = "length",
        Log = "log", Log2 = "log2", Max = "max", Min = "min", Mix = "mix", Normalize = "normalize",
        NormalizeOrZero = "normalize_or_zero", Pow = "pow", Radians = "radians",
        Reflect = "reflect", Round = "round",
        Saturate = "saturate", Select = "select", Sign = "sign", Sin = "sin",
        Smoothstep = "smoothstep", Sqrt = "sqrt", Step = "step", Tan = "tan",
        Transpose = "transpose", Trunc = "trunc",
    }
}

/// Where the functions come from whose last bit differs by platform.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Maths {
    /// `libm`, so that constants are the same on every machine.
    Portable,
    /// `std`, as in the generated Rust.
    Platform,
}

macro_rules! transcendental {
    ($maths:ident, $portable:ident, $method:ident, $first:ident $(, $second:ident)?) => {{
        let [a, b, _] = unify([$first, [$($second,)? float(0.0)][0].clone(), float(0.0)])?;
        let is_single = a.element == Element::Concrete(Scalar::F32);
        lanewise2(a, b, |$first, _second| {
            $(let $second = _second;)?
            match ($maths, is_single) {
                (Maths::Portable, _) => libm::$portable($first $(, $second)?),
                (Maths::Platform, false) => $first.$method($($second)?),
                (Maths::Platform, true) => ($first as f32).$method($($second as f32)?).into(),
            }
        })
    }};
}

impl Builtin {
    fn arity(self) -> usize {
        use Builtin::*;
        match self {
            Atan2 | Cross | Distance | Dot | Max | Min | Pow | Reflect | Step => 2,
            Clamp | Mix | Select | Smoothstep => 3,
            _ => 1,
        }
    }

    pub(super) fn call(self, arguments: Vec<Value>, maths: Maths) -> Folded {
        let (arity, given) = (self.arity(), arguments.len());
        if given != arity {
            return Err(format!(
                "`{self}` takes {arity} argument{}, not {given}",
                if arity == 1 { "" } else { "s" }
            ));
        }
        if !matches!(self, Self::Select | Self::Transpose)
            && arguments.iter().any(|argument| matches!(argument.shape, Shape::Matrix { .. }))
        {
            return Err(format!("`{self}` does not take a matrix"));
        }
        let is_geometric = matches!(self, Self::Cross | Self::Distance | Self::Dot | Self::Reflect);
        if is_geometric && arguments.iter().any(|argument| argument.shape != arguments[0].shape) {
            return Err(format!("`{self}` takes two vectors of one size"));
        }
        let mut arguments = arguments.into_iter();
        let [x, y, z] = [(); 3].map(|()| arguments.next().unwrap_or(float(0.0)));
        self.compute(x, y, z, maths)
    }

    fn compute(self, x: Value, y: Value, z: Value, maths: Maths) -> Folded {
        match self {
            Self::Acos => transcendental!(maths, acos, acos, x),
            Self::Asin => transcendental!(maths, asin, asin, x),
            Self::Atan => transcendental!(maths, atan, atan, x),
            Self::Atan2 => transcendental!(maths, atan2, atan2, x, y),
            Self::Cos => transcendental!(maths, cos, cos, x),
            Self::Exp => transcendental!(maths, exp, exp, x),
            Self::Exp2 => transcendental!(maths, exp2, exp2, x),
            Self::Log => transcendental!(maths, log, ln, x),
            Self::Log2 => transcendental!(maths, log2, log2, x),
            Self::Pow => transcendental!(maths, pow, powf, x, y),
            Self::Sin => transcendental!(maths, sin, sin, x),
            Self::Tan => transcendental!(maths, tan, tan, x),
            Self::Ceil => lanewise(x, f64::ceil),
            Self::Floor => lanewise(x, f64::floor),
            Self::Fract => lanewise(x, |x| x - x.floor()),
            Self::Round => lanewise(x, f64::round_ties_even),
            Self::Sqrt => lanewise(x, f64::sqrt),
            Self::Trunc => lanewise(x, f64::trunc),
            Self::Step => lanewise2(x, y, |edge, x| f64::from(u8::from(edge <= x))),
            Self::Abs => abs(x),
            Self::All | Self::Any if x.element != Element::BOOL => {
                Err(format!("`{self}` takes `bool`s"))
            }
            Self::All => reduce(x, BinaryOp::And),
            Self::Any => reduce(x, BinaryOp::Or),
            Self::Clamp => clamp(x, y, z),
            Self::Cross => cross(floats(x)?, y),
            Self::Degrees => binary(Multiply, x, float(180.0 / PI)),
            Self::Distance => length(binary(Subtract, x, y)?),
            Self::Dot => dot(floats(x)?, y),
            Self::InverseSqrt => inverse_sqrt(x),
            Self::Length => length(x),
            Self::Max => extreme(BinaryOp::Greater, x, y),
            Self::Min => extreme(BinaryOp::Less, x, y),
            Self::Mix => mix(x, y, z),
            Self::Normalize => normalize(x),
            Self::NormalizeOrZero => normalize_or_zero(x),
            Self::Radians => binary(Multiply, x, float(PI / 180.0)),
            Self::Reflect => reflect(x, y),
            Self::Saturate => saturate(x),
            Self::Select => select(x, y, z),
            Self::Sign => sign(x),
            Self::Smoothstep => smoothstep(x, y, z),
            Self::Transpose => transpose(x),
        }
    }
}

fn float(value: f64) -> Value {
    Value::single(Element::AbstractFloat, Lane::Float(value))
}

/// Refuses integers, unless they are untyped.
fn floats(value: Value) -> Folded {
    if matches!(value.element, Element::Concrete(scalar) if !scalar.is_float()) {
        return Err(format!("this function takes floats, not {}", value.describe()));
    }
    let [value, _] = unify([value, float(0.0)])?;
    Ok(value)
}

fn lanewise(x: Value, function: fn(f64) -> f64) -> Folded {
    lanewise2(x, float(0.0), |x, _| function(x))
}

fn lanewise2(a: Value, b: Value, function: impl Fn(f64, f64) -> f64) -> Folded {
    let [a, b] = unify([floats(a)?, b])?;
    let lanes = a.lanes.iter().zip(&b.lanes).map(|(x, y)| {
        let (x, y) = (x.as_float(), y.as_float());
        float_result(&a, function(x, y), &[x, y])
    });
    Ok(Value { lanes: lanes.collect::<Folded<_>>()?, ..a })
}

fn select(otherwise: Value, then: Value, condition: Value) -> Folded {
    let [otherwise, then] = unify([otherwise, then])?;
    if condition.element != Element::BOOL || ![Shape::Scalar, then.shape].contains(&condition.shape)
    {
        return Err(format!("the condition of this `select` cannot be {}", condition.describe()));
    }
    let choices = otherwise.lanes.iter().zip(&then.lanes).zip(condition.lanes.iter().cycle());
    let lanes = choices.map(|((no, yes), test)| if *test == Lane::Bool(true) { *yes } else { *no });
    let is_truncated = otherwise.is_truncated || then.is_truncated;
    Ok(Value { lanes: lanes.collect(), is_truncated, ..then })
}

/// `b` where it beats `a`, or where `a` is NaN.
fn extreme(beats: BinaryOp, a: Value, b: Value) -> Folded {
    let [a, b] = unify([a, b])?;
    let is_nan = binary(BinaryOp::NotEqual, a.clone(), a.clone())?;
    select(a.clone(), b.clone(), binary(BinaryOp::Or, binary(beats, b, a)?, is_nan)?)
}

fn clamp(x: Value, low: Value, high: Value) -> Folded {
    extreme(BinaryOp::Less, extreme(BinaryOp::Greater, x, low)?, high)
}

fn saturate(x: Value) -> Folded {
    clamp(x, float(0.0), float(1.0))
}

fn abs(x: Value) -> Folded {
    match x.element.integers() {
        Some(unsigned) if *unsigned.start() == 0 => Ok(x),
        Some(_) => extreme(BinaryOp::Greater, x.clone(), unary(UnaryOp::Negate, x)?),
        None => lanewise(x, f64::abs),
    }
}

fn sign(x: Value) -> Folded {
    let is = |op| {
        binary(op, x.clone(), Value::single(Element::AbstractInt, Lane::Int(0)))?.cast(x.element)
    };
    binary(Subtract, is(BinaryOp::Greater)?, is(BinaryOp::Less)?)
}

fn mix(a: Value, b: Value, weight: Value) -> Folded {
    let rest = binary(Subtract, float(1.0), weight.clone())?;
    binary(Add, binary(Multiply, a, rest)?, binary(Multiply, b, weight)?)
}

fn smoothstep(low: Value, high: Value, x: Value) -> Folded {
    let [low, high, x] = unify([low, high, floats(x)?])?;
    let t =
        saturate(binary(Divide, binary(Subtract, x, low.clone())?, binary(Subtract, high, low)?)?)?;
    let ease = binary(Subtract, float(3.0), binary(Multiply, float(2.0), t.clone())?)?;
    binary(Multiply, binary(Multiply, t.clone(), t)?, ease)
}

fn inverse_sqrt(x: Value) -> Folded {
    binary(Divide, float(1.0), lanewise(x, f64::sqrt)?)
}

fn length(v: Value) -> Folded {
    lanewise(dot(floats(v.clone())?, v)?, f64::sqrt)
}

fn normalize(v: Value) -> Folded {
    binary(Multiply, v.clone(), inverse_sqrt(dot(v.clone(), v)?)?)
}

/// Zero wherever the squared length is not a finite, positive number.
fn normalize_or_zero(v: Value) -> Folded {
    match dot(floats(v.clone())?, v.clone())?.lanes[..] {
        [Lane::Float(squared)] if squared > 0.0 && squared.is_finite() => normalize(v),
        _ => lanewise(v, |_| 0.0),
    }
}

fn reflect(incident: Value, normal: Value) -> Folded {
    let twice = binary(Multiply, float(2.0), dot(floats(normal.clone())?, incident.clone())?)?;
    binary(Subtract, incident, binary(Multiply, twice, normal)?)
}

fn transpose(matrix: Value) -> Folded {
    let Shape::Matrix { columns, rows } = matrix.shape else {
        return Err(format!("`transpose` takes a matrix, not {}", matrix.describe()));
    };
    let row = |first| matrix.lanes.iter().skip(first).step_by(rows.into()).copied();
    let lanes = (0..rows.into()).flat_map(row).collect();
    Ok(Value { shape: Shape::Matrix { columns: rows, rows: columns }, lanes, ..matrix })
}

fn cross(a: Value, b: Value) -> Folded {
    if a.shape != Shape::Vector(3) {
        return Err("`cross` takes two vectors of three components".into());
    }
    let product =
        |left: &[u8], right: &[u8]| binary(Multiply, swizzle(&a, left), swizzle(&b, right));
    binary(Subtract, product(&[1, 2, 0], &[2, 0, 1])?, product(&[2, 0, 1], &[1, 2, 0])?)
}
