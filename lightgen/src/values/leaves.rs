//! Numbers, vectors, matrices, enums and flags, to and from JSON.

use super::json::Json;
use super::located::LocatedJson;
use crate::diagnostic::Diagnostic;
use crate::model::{EXTRA_BITS, Element, Enum, Lane, Shape, Type, narrow};
use crate::scalar::Scalar;

type Result<T> = std::result::Result<T, Diagnostic>;

const MANTISSA: u64 = (1 << (f64::MANTISSA_DIGITS - 1)) - 1;
const QUIET_NAN: u64 = MANTISSA.div_ceil(2);

/// The lanes of a value whose type is neither a struct nor an array.
pub(super) fn read(node: &LocatedJson<'_>, ty: &Type) -> Result<Vec<Lane>> {
    let (scalar, shape) = match ty {
        Type::Enum(item) => return Ok(vec![Lane::Int(read_code(node, item)?.into())]),
        other => other.lanes(),
    };
    let Some(part) = shape.part() else { return Ok(vec![read_lane(node, scalar)?]) };
    // No matrix has as many columns as lanes, so its length tells a flat one from a list of columns.
    if part != Shape::Scalar && node.entries().is_ok_and(|entries| entries.len() == shape.lanes()) {
        return node.entries()?.map(|lane| read_lane(&lane, scalar)).collect();
    }
    let noun = if part == Shape::Scalar { "components" } else { "columns" };
    let parts = node.exactly((shape.lanes() / part.lanes()) as u64, noun)?;
    let lanes = parts.map(|node| read(&node, &Type::Numeric(scalar, part)));
    Ok(lanes.collect::<Result<Vec<_>>>()?.concat())
}

fn read_lane(node: &LocatedJson<'_>, scalar: Scalar) -> Result<Lane> {
    let wanted = match scalar {
        Scalar::Bool => "true or false",
        _ if scalar.is_float() => "a number",
        _ => "a whole number",
    };
    let lane = match (&node.json, scalar) {
        (&Json::Bool(value), Scalar::Bool) => Some(Lane::Bool(value)),
        (_, Scalar::Bool) => None,
        (&Json::Integer(value), _) => Some(Lane::Int(value)),
        (&Json::Float(value), Scalar::F32 | Scalar::F16) => Some(Lane::Float(rounded_once(value))),
        (&Json::Float(value), _) if scalar.is_float() || is_exact_integer(value) => {
            Some(Lane::Float(value))
        }
        (Json::Text(word), _) if scalar.is_float() => non_finite(word, scalar).map(Lane::Float),
        _ => None,
    };
    let lane = lane.ok_or_else(|| match node.json {
        Json::Text(_) => {
            node.expected(wanted).help("only \"inf\", \"-inf\" and \"nan\" go in quotes")
        }
        _ => node.expected(wanted),
    })?;
    Element::Concrete(scalar).hold(lane).map_err(|cause| node.error(cause))
}

/// The `f32` that Rust reads from the same digits. Going through an `f64` rounds twice, which
/// matters only where the `f64` lies halfway between two `f32`s.
fn rounded_once(value: f64) -> f64 {
    if narrow(value.next_down()) == narrow(value.next_up()) {
        return value;
    }
    let single = format!("{value:e}").parse::<f32>().ok();
    single.filter(|single| single.is_finite()).map_or(value, f64::from)
}

/// From 2^53 on, reading it as a float may have changed its last digits.
fn is_exact_integer(value: f64) -> bool {
    value.fract() == 0.0 && value.abs() < (1_u64 << f64::MANTISSA_DIGITS) as f64
}

/// The bits below a NaN's payload, once it is an `f64`.
fn payload_shift(scalar: Scalar) -> u32 {
    if scalar == Scalar::F64 { 0 } else { EXTRA_BITS }
}

fn non_finite(word: &str, scalar: Scalar) -> Option<f64> {
    let (sign, word) = word.strip_prefix('-').map_or((0, word), |rest| (1 << 63, rest));
    let mantissa = match word {
        "inf" => 0,
        "nan" => QUIET_NAN,
        _ => {
            let payload = u64::from_str_radix(word.strip_prefix("nan:0x")?, 16).ok()?;
            (1..=MANTISSA >> payload_shift(scalar))
                .contains(&payload)
                .then(|| payload << payload_shift(scalar))?
        }
    };
    Some(f64::from_bits(sign | f64::INFINITY.to_bits() | mantissa))
}

fn read_code(node: &LocatedJson<'_>, item: &Enum) -> Result<u32> {
    let (owner, names) =
        (&item.header.name, item.members.iter().map(|member| member.name.value.as_str()));
    match &node.json {
        Json::Text(name) => match item.members.iter().find(|member| member.name.value == *name) {
            Some(member) => Ok(member.code),
            None => Err(node
                .error(format_args!("`{owner}` has no member `{}`", name.escape_debug()))
                .suggest(name, names)),
        },
        Json::List(_) if item.is_flags => {
            node.entries()?.try_fold(0, |bits, flag| Ok(bits | read_code(&flag, item)?))
        }
        json => {
            let code =
                if let &Json::Integer(code) = json { u32::try_from(code).ok() } else { None };
            code.filter(|code| {
                item.is_flags || item.members.iter().any(|member| member.code == *code)
            })
            .ok_or_else(|| node.expected(format_args!("a member of `{owner}`")).suggest("", names))
        }
    }
}

/// The inverse of `read`. It fails on a code that its enum lacks.
pub(super) fn write<'a>(lanes: &[Lane], ty: &Type) -> std::result::Result<Json<'a>, String> {
    let (scalar, shape) = ty.lanes();
    Ok(match (ty, lanes) {
        (Type::Enum(item), &[Lane::Int(code)]) => write_code(code, item)?,
        (_, &[Lane::Bool(value)]) => Json::Bool(value),
        (_, &[Lane::Int(value)]) => Json::Integer(value),
        (_, &[Lane::Float(value)]) => write_float(value, scalar),
        _ => {
            let part = shape.part().unwrap_or(Shape::Scalar);
            let parts =
                lanes.chunks(part.lanes()).map(|lanes| write(lanes, &Type::Numeric(scalar, part)));
            Json::list(parts.collect::<std::result::Result<_, _>>()?)
        }
    })
}

fn write_float<'a>(value: f64, scalar: Scalar) -> Json<'a> {
    if value.is_finite() {
        // An `f32` reads best with its own shortest digits.
        let short = narrow(value).to_string().parse().ok();
        return Json::Float(
            short
                .filter(|short| scalar != Scalar::F64 && narrow(*short) == narrow(value))
                .unwrap_or(value),
        );
    }
    let sign = if value.is_sign_negative() { "-" } else { "" };
    Json::Text(match value.to_bits() & MANTISSA {
        0 => format!("{sign}inf"),
        QUIET_NAN => format!("{sign}nan"),
        payload => format!("{sign}nan:{:#x}", payload >> payload_shift(scalar)),
    })
}

fn write_code<'a>(code: i128, item: &Enum) -> std::result::Result<Json<'a>, String> {
    let mut members = item
        .members
        .iter()
        .map(|member| (i128::from(member.code), Json::Text(member.name.value.clone())));
    if !item.is_flags {
        let name = members.find(|(own, _)| *own == code).map(|(_, name)| name);
        return name.ok_or_else(|| format!("`{}` has no code {code}", item.header.name));
    }
    let (bits, mut flags): (Vec<_>, Vec<_>) = members.filter(|(bit, _)| code & bit != 0).unzip();
    let unnamed = code - bits.iter().sum::<i128>();
    flags.extend((unnamed != 0).then_some(Json::Integer(unnamed)));
    Ok(Json::list(flags))
}
