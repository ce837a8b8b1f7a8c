//! What can be asked of a codec.

use std::rc::Rc;

use super::records::{Codec, CodecKind};
use crate::layout::WORD;
use crate::scalar::Scalar;

impl Codec<'_> {
    pub(super) fn scalar(scalar: Scalar) -> Self {
        Self { size: scalar.size(), is_fallible: false, kind: CodecKind::Scalar(scalar) }
    }

    pub(super) fn vector(scalar: Scalar, lanes: u64) -> Self {
        Self::scalar(scalar).repeated(lanes, scalar.size(), lanes * scalar.size())
    }

    pub(super) fn repeated(self, count: u64, stride: u64, size: u64) -> Self {
        let is_fallible = self.is_fallible;
        Self {
            size,
            is_fallible,
            kind: CodecKind::Repeated { entry: Rc::new(self), count, stride },
        }
    }

    /// Set for a format's code that takes less than a word. `lanes` then gives it as one `u32`.
    pub fn narrow_bits(&self) -> Option<u64> {
        (matches!(self.kind, CodecKind::Formatted(_)) && self.size < WORD).then_some(self.size * 8)
    }

    /// The scalar that it is made of, if those lie end to end and so can be copied at once.
    pub fn contiguous_scalar(&self) -> Option<Scalar> {
        match &self.kind {
            CodecKind::Scalar(scalar) => Some(*scalar),
            CodecKind::Repeated { entry, stride, .. } if entry.size == *stride => {
                entry.contiguous_scalar()
            }
            _ => None,
        }
    }

    /// The type and offset of each stored number, in the order of the value's lanes. A struct has
    /// none of its own.
    pub fn lanes(&self) -> Vec<(Scalar, u64)> {
        match &self.kind {
            CodecKind::Scalar(scalar) => vec![(*scalar, 0)],
            CodecKind::Enum(_) => vec![(Scalar::U32, 0)],
            CodecKind::Formatted(coding) => {
                Self::vector(Scalar::U32, coding.words.lanes() as u64).lanes()
            }
            CodecKind::Struct(_) => Vec::new(),
            CodecKind::Repeated { entry, count, stride } => {
                let lanes = entry.lanes();
                let shifted = |start: u64| lanes.iter().map(move |&(ty, own)| (ty, start + own));
                (0..*count).flat_map(|index| shifted(index * stride)).collect()
            }
            CodecKind::Transposed(rows) => {
                let by_rows = rows.lanes();
                let columns = match &rows.kind {
                    CodecKind::Repeated { entry, .. } => entry.lanes().len(),
                    _ => 1,
                };
                let column = |first| by_rows.iter().skip(first).step_by(columns).copied();
                (0..columns).flat_map(column).collect()
            }
        }
    }
}
