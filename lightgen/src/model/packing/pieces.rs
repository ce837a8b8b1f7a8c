//! The bits that a slot takes, lane by lane.

use std::collections::VecDeque;
use std::ops::Range;

use crate::limits;
use crate::model::definitions::{Piece, Place, Record, Type};
use crate::model::fault::{Resolved, fault};
use crate::model::scope::Scope;
use crate::model::shape::Shape;
use crate::scalar::Scalar;
use crate::syntax::{Expr, ExprKind};

/// The bits of the largest slot, an array of `mat4x4f`s.
const MOST_BITS: u64 = 512 * limits::DESIGNED_SLOTS as u64;
const WORD: u64 = u32::BITS as u64;

impl Piece {
    pub(super) fn of_lanes(place: &Place) -> Vec<Self> {
        let bits = 0..8 * place.holder.0.size() as u32;
        place
            .lanes
            .iter()
            .map(|lane| Self { lane: place.with_lanes(vec![*lane]), bits: bits.clone() })
            .collect()
    }

    /// `at` is a range of bits or a place, in lanes that can hold any bits.
    pub(super) fn resolve(at: &Expr, record: &Record, scope: Scope<'_>) -> Resolved<Vec<Self>> {
        let (base, range) = match &at.kind {
            ExprKind::Bits(parts) => (&parts[0], Some((&parts[1], &parts[2]))),
            _ => (at, None),
        };
        let place = Place { span: at.span.clone(), ..Place::walk(base, record, scope)? };
        let is_word = match place.field.ty.innermost() {
            Type::Enum(item) => item.is_flags,
            _ => matches!(place.holder.0, Scalar::U32 | Scalar::I32 | Scalar::F32),
        };
        if !is_word || place.field.coding.is_some() {
            let help =
                "bits go in `u32`, `i32` and `f32` lanes of a field that has no format of its own";
            return fault(format!("`{}` cannot hold bits", place.field.name), &at.span, help);
        }
        let lengths: Vec<u64> = place.field.ty.lengths().skip(place.entries.len()).collect();
        let total =
            lengths.iter().copied().fold(WORD * place.lanes.len() as u64, u64::saturating_mul);
        let (start, end) = match range {
            Some((start, end)) => {
                let start = scope.integer(start, "the first bit", 0..=total - 1)?.value;
                (
                    start,
                    scope
                        .integer(
                            end,
                            "the end of the range, which is not part of it,",
                            start + 1..=total,
                        )?
                        .value,
                )
            }
            None => (0, total),
        };
        if end - start > MOST_BITS {
            return fault(
                format!("no slot takes {} bits", end - start),
                &at.span,
                "name a part of it",
            );
        }
        Ok(Self::of_bits(&place, &lengths, start..end))
    }

    /// `bits` count through the lanes of `place`, and then through arrays of it with these `lengths`.
    pub(super) fn of_bits(place: &Place, lengths: &[u64], bits: Range<u64>) -> Vec<Self> {
        let pieces = (bits.start / WORD..bits.end.div_ceil(WORD)).map(|word| {
            let bit = |bit: u64| bit.saturating_sub(word * WORD).min(WORD) as u32;
            Self { lane: nth_lane(place, lengths, word), bits: bit(bits.start)..bit(bits.end) }
        });
        pieces.collect()
    }

    /// Removes the first `count` bits of `pieces`, and gives them.
    pub(super) fn take(pieces: &mut VecDeque<Self>, mut count: u32) -> Vec<Self> {
        let mut taken = Vec::new();
        while count > 0
            && let Some(Self { lane, bits }) = pieces.pop_front()
        {
            let end = bits.end.min(bits.start + count);
            if end < bits.end {
                pieces.push_front(Self { lane: lane.clone(), bits: end..bits.end });
            }
            count -= end - bits.start;
            taken.push(Self { lane, bits: bits.start..end });
        }
        taken
    }

    pub fn is_whole(&self) -> bool {
        self.bits.len() as u64 == 8 * self.lane.holder.0.size()
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.lane.key() == other.lane.key()
            && self.bits.start < other.bits.end
            && other.bits.start < self.bits.end
    }

    /// Whether both are whole lanes of one vector.
    pub fn joins(&self, other: &Self) -> bool {
        let vector = |Self { lane, .. }: &Self| match lane.holder.1 {
            Shape::Matrix { rows, .. } => lane.lanes.first().map(|lane| lane / rows),
            _ => None,
        };
        self.is_whole()
            && other.is_whole()
            && (self.lane.position, &self.lane.entries, vector(self))
                == (other.lane.position, &other.lane.entries, vector(other))
    }

    /// The matrix whose lanes are `pieces`, in order, if there is one.
    pub(super) fn whole_matrix(pieces: &[Self]) -> Option<Place> {
        let first = &pieces.first()?.lane;
        let lanes = (0..first.holder.1.lanes() as u8).collect();
        let matrix = Place { lanes, shape: first.holder.1, ..first.clone() };
        let own = Self::of_lanes(&matrix);
        own.iter()
            .map(|piece| (piece.lane.key(), &piece.bits))
            .eq(pieces.iter().map(|piece| (piece.lane.key(), &piece.bits)))
            .then_some(matrix)
    }

    /// The one place that `pieces` make up, if there is one.
    pub(super) fn joined(pieces: &[Self]) -> Option<Place> {
        let first = pieces.first().filter(|first| pieces.iter().all(|piece| first.joins(piece)))?;
        Some(
            first
                .lane
                .with_lanes(pieces.iter().flat_map(|piece| piece.lane.lanes.clone()).collect()),
        )
    }
}

/// Counts through the lanes of each entry of arrays with these `lengths`.
fn nth_lane(place: &Place, lengths: &[u64], index: u64) -> Place {
    let count = place.lanes.len() as u64;
    let (mut lane, mut rest) =
        (place.with_lanes(vec![place.lanes[(index % count) as usize]]), index / count);
    for length in lengths.iter().rev() {
        lane.entries.insert(place.entries.len(), rest % length);
        rest /= length;
    }
    lane
}
