//! WGSL's common maths functions, with WGSL's meaning.

use std::f64::consts::PI;

use super::construct::swizzle;
use super::operators::{binary, unary};
use super::value::{float_result, unify};
use super::{Element, Folded, Lane, Value};
use crate::model::Shape;
use crate::syntax::BinaryOp::{self, Add, Divide, Multiply, Subtract};
use crate::syntax::UnaryOp;

enum Builtin {
    /// Applied to each lane of a float.
    Lanewise(fn(f64) -> f64),
    Lanewise2(fn(f64, f64) -> f64),
    Unary(fn(Value) -> Folded),
    Binary(fn(Value, Value) -> Folded),
    Ternary(fn(Value, Value, Value) -> Folded),
}

use Builtin::{Binary, Lanewise, Lanewise2, Ternary, Unary};

const BUILTINS: [(&str, Builtin); 39] = [
    ("abs", Unary(abs)),
    ("acos", Lanewise(libm::acos)),
    ("all", Unary(|v| reduce(v, BinaryOp::And))),
    ("any", Unary(|v| reduce(v, BinaryOp::Or))),
    ("asin", Lanewise(libm::asin)),
    ("atan", Lanewise(libm::atan)),
    ("atan2", Lanewise2(libm::atan2)),
    ("ceil", Lanewise(libm::ceil)),
    ("clamp", Ternary(clamp)),
    ("cos", Lanewise(libm::cos)),
    ("cross", Binary(cross)),
    ("degrees", Unary(|x| binary(Multiply, x, float(180.0 / PI)))),
    ("distance", Binary(|a, b| length(binary(Subtract, a, b)?))),
    ("dot", Binary(dot)),
    ("exp", Lanewise(libm::exp)),
    ("exp2", Lanewise(libm::exp2)),
    ("floor", Lanewise(libm::floor)),
    ("fract", Lanewise(|x| x - libm::floor(x))),
    ("inverseSqrt", Unary(inverse_sqrt)),
    ("length", Unary(length)),
    ("log", Lanewise(libm::log)),
    ("log2", Lanewise(libm::log2)),
    ("max", Binary(max)),
    ("min", Binary(min)),
    ("mix", Ternary(mix)),
    ("normalize", Unary(normalize)),
    ("normalize_or_zero", Unary(normalize_or_zero)),
    ("pow", Lanewise2(libm::pow)),
    ("radians", Unary(|x| binary(Multiply, x, float(PI / 180.0)))),
    ("round", Lanewise(f64::round_ties_even)),
    ("saturate", Unary(saturate)),
    ("select", Ternary(select)),
    ("sign", Unary(sign)),
    ("sin", Lanewise(libm::sin)),
    ("smoothstep", Ternary(smoothstep)),
    ("sqrt", Lanewise(libm::sqrt)),
    ("step", Lanewise2(|edge, x| f64::from(u8::from(edge <= x)))),
    ("tan", Lanewise(libm::tan)),
    ("trunc", Lanewise(libm::trunc)),
];

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    BUILTINS.iter().map(|(name, _)| *name)
}

/// `None` if there is no such function.
pub(super) fn call(name: &str, arguments: Vec<Value>) -> Option<Folded> {
    fn with<const N: usize>(
        name: &str,
        arguments: Vec<Value>,
        apply: impl Fn([Value; N]) -> Folded,
    ) -> Folded {
        let given = arguments.len();
        let plural = if N == 1 { "" } else { "s" };
        let arguments = arguments.try_into();
        apply(arguments.map_err(|_| format!("`{name}` takes {N} argument{plural}, not {given}"))?)
    }
    let (_, builtin) = BUILTINS.iter().find(|(known, _)| *known == name)?;
    if arguments.iter().any(|argument| matches!(argument.shape, Shape::Matrix { .. })) {
        return Some(Err(format!("`{name}` does not take a matrix")));
    }
    Some(match builtin {
        Lanewise(function) => with(name, arguments, |[x]| lanewise(x, *function)),
        Lanewise2(function) => with(name, arguments, |[a, b]| lanewise2(a, b, function)),
        Unary(function) => with(name, arguments, |[x]| function(x)),
        Binary(function) => with(name, arguments, |[a, b]| function(a, b)),
        Ternary(function) => with(name, arguments, |[a, b, c]| function(a, b, c)),
    })
}

fn float(value: f64) -> Value {
    Value::single(Element::AbstractFloat, Lane::Float(value))
}

fn integer(value: i128) -> Value {
    Value::single(Element::AbstractInt, Lane::Int(value))
}

fn lanewise(x: Value, function: fn(f64) -> f64) -> Folded {
    lanewise2(x, float(0.0), |x, _| function(x))
}

fn lanewise2(a: Value, b: Value, function: impl Fn(f64, f64) -> f64) -> Folded {
    let [a, b, _] = unify([a, b, float(0.0)])?;
    let lanes = a.lanes.iter().zip(&b.lanes).map(|(x, y)| {
        let (x, y) = (x.as_float(), y.as_float());
        float_result(a.element, function(x, y), &[x, y])
    });
    Ok(Value::new(a.element, a.shape, lanes.collect::<Folded<_>>()?))
}

/// Joins the lanes from left to right.
fn reduce(vector: Value, op: BinaryOp) -> Folded {
    let mut lanes = vector.lanes.iter().map(|&lane| Value::single(vector.element, lane));
    let first = lanes.next().unwrap_or(integer(0));
    lanes.try_fold(first, |total, lane| binary(op, total, lane))
}

fn select(otherwise: Value, then: Value, condition: Value) -> Folded {
    let [otherwise, then] = unify([otherwise, then])?;
    if condition.element != Element::BOOL || ![Shape::Scalar, then.shape].contains(&condition.shape)
    {
        return Err(format!("the condition of `select` cannot be {}", condition.describe()));
    }
    let choices = otherwise.lanes.iter().zip(&then.lanes).zip(condition.lanes.iter().cycle());
    let lanes = choices.map(|((no, yes), test)| if *test == Lane::Bool(true) { *yes } else { *no });
    let is_truncated = otherwise.is_truncated || then.is_truncated;
    Ok(Value { lanes: lanes.collect(), is_truncated, ..then })
}

fn min(a: Value, b: Value) -> Folded {
    let [a, b] = unify([a, b])?;
    select(a.clone(), b.clone(), binary(BinaryOp::Less, b, a)?)
}

fn max(a: Value, b: Value) -> Folded {
    let [a, b] = unify([a, b])?;
    select(a.clone(), b.clone(), binary(BinaryOp::Greater, b, a)?)
}

fn clamp(x: Value, low: Value, high: Value) -> Folded {
    min(max(x, low)?, high)
}

fn saturate(x: Value) -> Folded {
    clamp(x, float(0.0), float(1.0))
}

fn abs(x: Value) -> Folded {
    match x.element.integers() {
        Some(unsigned) if *unsigned.start() == 0 => Ok(x),
        Some(_) => max(x.clone(), unary(UnaryOp::Negate, x)?),
        None => lanewise(x, f64::abs),
    }
}

fn sign(x: Value) -> Folded {
    let is = |op| binary(op, x.clone(), integer(0))?.cast(x.element);
    binary(Subtract, is(BinaryOp::Greater)?, is(BinaryOp::Less)?)
}

fn mix(a: Value, b: Value, weight: Value) -> Folded {
    let rest = binary(Subtract, float(1.0), weight.clone())?;
    binary(Add, binary(Multiply, a, rest)?, binary(Multiply, b, weight)?)
}

fn smoothstep(low: Value, high: Value, x: Value) -> Folded {
    let [low, high, x, _] = unify([low, high, x, float(0.0)])?;
    let t =
        saturate(binary(Divide, binary(Subtract, x, low.clone())?, binary(Subtract, high, low)?)?)?;
    let ease = binary(Subtract, float(3.0), binary(Multiply, float(2.0), t.clone())?)?;
    binary(Multiply, binary(Multiply, t.clone(), t)?, ease)
}

fn inverse_sqrt(x: Value) -> Folded {
    binary(Divide, float(1.0), lanewise(x, libm::sqrt)?)
}

fn dot(a: Value, b: Value) -> Folded {
    reduce(binary(Multiply, a, b)?, Add)
}

fn length(v: Value) -> Folded {
    lanewise(dot(v.clone(), v)?, libm::sqrt)
}

fn normalize(v: Value) -> Folded {
    binary(Multiply, v.clone(), inverse_sqrt(dot(v.clone(), v)?)?)
}

fn normalize_or_zero(v: Value) -> Folded {
    match length(v.clone())?.lanes[..] {
        [Lane::Float(0.0)] => lanewise(v, |_| 0.0),
        _ => normalize(v),
    }
}

fn cross(a: Value, b: Value) -> Folded {
    if [a.shape, b.shape] != [Shape::Vector(3); 2] {
        return Err("`cross` takes two vectors of three components".into());
    }
    let product = |left, right| binary(Multiply, swizzle(&a, left)?, swizzle(&b, right)?);
    binary(Subtract, product("yzx", "zxy")?, product("zxy", "yzx")?)
}
