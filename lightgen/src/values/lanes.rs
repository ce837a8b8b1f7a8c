//! One scalar, to and from its bytes. A NaN keeps its bits, since layouts carry integers in floats.

use half::f16;

use crate::keyword::Scalar;
use crate::model::{Element, Lane};

/// The bits by which an `f64`'s mantissa is longer than an `f32`'s.
pub(super) const EXTRA_BITS: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;

pub(super) fn widen(single: f32) -> f64 {
    let bits = u64::from(single.to_bits());
    match single.is_nan() {
        true => f64::from_bits(
            bits >> 31 << 63 | f64::INFINITY.to_bits() | (bits & 0x7F_FFFF) << EXTRA_BITS,
        ),
        false => single.into(),
    }
}

pub(super) fn narrow(double: f64) -> f32 {
    let bits = double.to_bits();
    match (bits >> EXTRA_BITS) as u32 & 0x7F_FFFF {
        payload @ 1.. if double.is_nan() => {
            f32::from_bits(((bits >> 63) as u32) << 31 | f32::INFINITY.to_bits() | payload)
        }
        _ => double as f32,
    }
}

/// The bits of `lane`, converted to `scalar`.
pub(super) fn to_bits(lane: Lane, scalar: Scalar) -> u64 {
    match (scalar, Element::Concrete(scalar).wrap(lane)) {
        (_, Lane::Bool(value)) => value.into(),
        (_, Lane::Int(value)) => value as u64,
        (Scalar::F16, Lane::Float(value)) => f16::from_f32(narrow(value)).to_bits().into(),
        (Scalar::F32, Lane::Float(value)) => narrow(value).to_bits().into(),
        (_, Lane::Float(value)) => value.to_bits(),
    }
}

pub(super) fn from_bits(bits: u64, scalar: Scalar) -> Lane {
    match scalar {
        Scalar::F16 => Lane::Float(widen(f16::from_bits(bits as u16).to_f32())),
        Scalar::F32 => Lane::Float(widen(f32::from_bits(bits as u32))),
        Scalar::F64 => Lane::Float(f64::from_bits(bits)),
        _ => Element::Concrete(scalar).wrap(Lane::Int(bits.into())),
    }
}
