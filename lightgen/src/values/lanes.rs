//! One scalar, to and from its bytes.

use std::ops::Range;

use half::f16;

use crate::model::{Element, Lane, narrow, widen};
use crate::scalar::Scalar;

/// The bits of `lane`, converted to `scalar`.
fn to_bits(lane: Lane, scalar: Scalar) -> u64 {
    match (scalar, Element::Concrete(scalar).wrap(lane)) {
        (_, Lane::Bool(value)) => value.into(),
        (_, Lane::Int(value)) => value as u64,
        (Scalar::F16, Lane::Float(value)) => to_half(narrow(value)).to_bits().into(),
        (Scalar::F32, Lane::Float(value)) => narrow(value).to_bits().into(),
        (_, Lane::Float(value)) => value.to_bits(),
    }
}

fn from_bits(bits: u64, scalar: Scalar) -> Lane {
    match scalar {
        Scalar::F16 => Lane::Float(widen(from_half(f16::from_bits(bits as u16)))),
        Scalar::F32 => Lane::Float(widen(f32::from_bits(bits as u32))),
        Scalar::F64 => Lane::Float(f64::from_bits(bits)),
        _ => Element::Concrete(scalar).wrap(Lane::Int(bits.into())),
    }
}

/// As in the generated Rust, a NaN keeps its sign and loses its payload.
fn to_half(single: f32) -> f16 {
    f16::from_f32(if single.is_nan() { f32::NAN.copysign(single) } else { single })
}

/// As in the generated Rust, a NaN keeps every bit, where `half` would make it a quiet one.
fn from_half(half: f16) -> f32 {
    if !half.is_nan() {
        return half.to_f32();
    }
    let (sign, mantissa) = (u32::from(half.to_bits() >> 15), u32::from(half.to_bits() & 0x3FF));
    f32::from_bits(sign << 31 | f32::INFINITY.to_bits() | mantissa << 13)
}

/// One scalar's place.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub scalar: Scalar,
    pub offset: u64,
    /// Less than the scalar's only for a format's narrow code.
    pub size: u64,
}

impl Cell {
    fn bytes(self) -> Range<usize> {
        self.offset as usize..(self.offset + self.size) as usize
    }

    fn bits(self, bytes: &[u8]) -> u64 {
        bytes
            .get(self.bytes())
            .unwrap_or_default()
            .iter()
            .rfold(0, |bits, byte| bits << 8 | u64::from(*byte))
    }

    pub fn load(self, bytes: &[u8]) -> Lane {
        from_bits(self.bits(bytes), self.scalar)
    }

    pub fn holds(self, lane: Lane, bytes: &[u8]) -> bool {
        let range = self.bytes();
        bytes.get(range.clone()) == Some(&to_bits(lane, self.scalar).to_le_bytes()[..range.len()])
    }

    /// `out` grows if it must, as it does for a runtime array.
    pub fn store(self, lane: Lane, out: &mut Vec<u8>) {
        let range = self.bytes();
        out.resize(out.len().max(range.end), 0);
        out[range.clone()]
            .copy_from_slice(&to_bits(lane, self.scalar).to_le_bytes()[..range.len()]);
    }
}
