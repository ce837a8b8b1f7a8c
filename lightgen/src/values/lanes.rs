//! One scalar, to and from its bytes.

use half::f16;

use crate::keyword::Scalar;
use crate::model::{Element, Lane, narrow, widen};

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
