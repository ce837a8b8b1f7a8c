//! What one value becomes in its type or its format.

use half::f16;
use serde_json::{Value as Json, json};

use crate::formats::colors::SmallFloats;
use crate::seeded::model::{Format, Scalar, Type};

/// One component of a value. A `bool` is 0 or 1.
#[derive(Clone, Copy, Debug)]
pub enum Lane {
    Integer(i128),
    Float(f64),
}

#[derive(Clone, Copy, Debug)]
pub enum Expected {
    Exactly(Lane),
    /// A decoded float, and by how much it may be off.
    Near(f64, f64),
    /// GPUs promise nothing, though hosts must still agree with one another.
    Unspecified,
}

impl PartialEq for Lane {
    /// Any NaN is any other here. The comparison of bytes tells them apart.
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Integer(a), Self::Integer(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a == b || (a.is_nan() && b.is_nan()),
            _ => false,
        }
    }
}

impl Expected {
    /// Past 16 bits a shader may give the next code.
    pub fn encoded_again(self) -> Self {
        match self {
            Self::Near(value, slack) => Self::Near(value, slack + 1.0 / 65535.0),
            other => other,
        }
    }

    pub fn admits(self, found: Lane) -> bool {
        match (self, found) {
            (Self::Exactly(lane), _) => lane == found,
            (Self::Near(value, slack), Lane::Float(found)) => (found - value).abs() <= slack,
            (Self::Near(..), Lane::Integer(_)) => false,
            (Self::Unspecified, _) => true,
        }
    }
}

/// The bits of a float in JSON, as an `f64` or else as an `f32`.
pub fn float_bits(value: &Json, is_double: bool) -> u64 {
    let (width, mantissa_bits) = if is_double { (64, 52) } else { (32, 23) };
    let bits = |x: f64| if is_double { x.to_bits() } else { (x as f32).to_bits().into() };
    let Json::String(word) = value else { return bits(value.as_f64().unwrap()) };
    let mantissa = match word.trim_start_matches('-') {
        "inf" => 0,
        "nan" => 1 << (mantissa_bits - 1),
        other => u64::from_str_radix(other.strip_prefix("nan:0x").unwrap(), 16).unwrap(),
    };
    u64::from(word.starts_with('-')) << (width - 1) | bits(f64::INFINITY) | mantissa
}

/// The components of a value in JSON, as the host holds them.
pub fn lanes(value: &Json, ty: &Type) -> Vec<Lane> {
    match (value, ty) {
        (_, Type::Enum(item)) => {
            let code = |member: &Json| match item.members.iter().find(|(name, _)| member == name) {
                Some((_, code)) => i128::from(*code),
                None => member.as_u64().unwrap().into(),
            };
            vec![Lane::Integer(
                value.as_array().map_or_else(|| code(value), |flags| flags.iter().map(code).sum()),
            )]
        }
        (Json::Array(parts), _) => parts.iter().flat_map(|part| lanes(part, ty)).collect(),
        (&Json::Bool(truth), _) => vec![Lane::Integer(truth.into())],
        _ => vec![match ty.lanes().0 {
            Scalar::F64 => Lane::Float(f64::from_bits(float_bits(value, true))),
            Scalar::F32 | Scalar::F16 => {
                Lane::Float(f32::from_bits(float_bits(value, false) as u32).into())
            }
            _ => Lane::Integer(value.as_number().unwrap().as_i128().unwrap()),
        }],
    }
}

/// A value with its integers brought within a format, which a constant must be.
pub fn clamped(value: &Json, ty: &Type, format: Option<Format>) -> Json {
    match (value, format) {
        (Json::Array(parts), _) => parts.iter().map(|part| clamped(part, ty, format)).collect(),
        (Json::Number(number), Some(Format::Bits(width))) => {
            json!(within(number.as_i128().unwrap(), width, ty.innermost().lanes().0))
        }
        _ => value.clone(),
    }
}

fn within(number: i128, width: u32, scalar: Scalar) -> i128 {
    match scalar {
        Scalar::I32 => number.clamp(-1 << (width - 1), (1 << (width - 1)) - 1),
        _ => number.min((1 << width) - 1),
    }
}

/// What is read as a `scalar` after it was stored by value in a lane of the type `held`.
pub(super) fn through_lane(lane: Lane, scalar: Scalar, held: Scalar) -> Lane {
    let round = |x: f64| match held {
        Scalar::F16 => f16::from_f32(x as f32).to_f64(),
        Scalar::F32 => f64::from(x as f32),
        _ => x,
    };
    match (lane, scalar) {
        (Lane::Float(x), _) => Lane::Float(round(x)),
        _ if !held.is_float() => lane,
        (Lane::Integer(n), Scalar::I32) => Lane::Integer((round(n as f64) as i32).into()),
        (Lane::Integer(n), _) => Lane::Integer((round(n as f64) as u32).into()),
    }
}

/// What is decoded after `lanes` were stored in a format, by the table in docs/formats.md.
pub(super) fn through_format(lanes: &[Lane], scalar: Scalar, format: Format) -> Vec<Expected> {
    let floats = lanes.iter().map(|lane| if let Lane::Float(x) = lane { *x } else { 0.0 });
    if format == Format::Oct16 {
        let length = floats.clone().map(|x| x * x).sum::<f64>().sqrt();
        let unit: Vec<f64> = match length > 0.0 && length.is_finite() {
            true => floats.map(|x| x / length).collect(),
            false => vec![0.0, 0.0, 1.0],
        };
        return unit.into_iter().map(|x| Expected::Near(x, 0.004_f64.to_radians())).collect();
    }
    if let Format::Rgb9e5 | Format::Rg11b10 = format {
        let color = floats.collect::<Vec<_>>().try_into().unwrap();
        let small =
            if format == Format::Rgb9e5 { SmallFloats::Rgb9e5 } else { SmallFloats::Rg11b10 };
        return small.decode(small.encode(color)).map(|x| Expected::Exactly(Lane::Float(x))).into();
    }
    let normalised = |x: f64, least: f64, width: u32| {
        let greatest = ((1_u64 << width) - 1) as f64;
        let value = (0.5 + greatest * x.clamp(least, 1.0)).floor() / greatest;
        Expected::Near(value, 4.0 * f64::from(f32::EPSILON) * value.abs())
    };
    let each = lanes.iter().zip(floats).map(|(&lane, x)| {
        let x = if x.is_nan() { 0.0 } else { x };
        match (format, lane) {
            (Format::Unorm(width), _) => normalised(x, 0.0, width),
            (Format::Snorm(width), _) => normalised(x, -1.0, width - 1),
            (Format::F16, _) => {
                let half = f16::from_f32(x.clamp(-65504.0, 65504.0) as f32);
                Expected::Exactly(Lane::Float(half.to_f64()))
            }
            (Format::Bits(width), Lane::Integer(number)) => {
                Expected::Exactly(Lane::Integer(within(number, width, scalar)))
            }
            _ => Expected::Exactly(lane),
        }
    });
    each.collect()
}
