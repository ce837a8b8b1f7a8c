//! Keeps a member out of the bytes that only some rules leave free at the end of the one before.
//!
//! A `cbuffer` lets a `float` follow a `float3x3` in its last row, and `std140` does not. Padding
//! there would move with it, so the earlier member is declared in a form that all rules end alike.

use super::declarations::FittedMember;
use super::demand::Demand;
use super::fitter::{End, Fitter};
use super::forms::Setting;
use crate::layout::placed::{FieldLayout, Stored};

impl Fitter<'_> {
    /// The members of all the `fields`, in order. A new form may move its own start, so the last
    /// field is settled first.
    pub(super) fn with_tails_filled(
        &mut self,
        fields: Vec<(&FieldLayout, Vec<FittedMember>)>,
        (end, period): (End, u64),
        demand: &Demand,
    ) -> Vec<FittedMember> {
        let mut settled: Vec<FittedMember> = Vec::new();
        for (placed, mut members) in fields.into_iter().rev() {
            let is_matrix = matches!(placed.ty.stored, Stored::Matrix(_));
            let is_in_the_way = |own| is_in_the_way(own, is_matrix, (settled.last(), end), demand);
            if !self.needs_words(placed) && members.last().is_some_and(is_in_the_way) {
                let setting = Setting { period, fills: true };
                let filled = |own: &mut Self| own.field_members(placed, None, setting, demand).ok();
                members = self.attempt(filled).unwrap_or(members);
            }
            settled.extend(members.into_iter().rev());
        }
        settled.reverse();
        settled
    }
}

fn is_in_the_way(
    member: &FittedMember,
    is_matrix: bool,
    (next, end): (Option<&FittedMember>, End),
    demand: &Demand,
) -> bool {
    let reaches =
        || demand.natives.iter().map(|&own| (own, member.offset + member.form.extent(own).size));
    let furthest = reaches().map(|(_, reach)| reach).max().unwrap_or(0);
    let is_ragged = reaches().any(|(_, reach)| reach != furthest);
    match (next, end) {
        (Some(next), _) if next.offset < furthest => is_matrix,
        (Some(next), _) => {
            is_ragged
                && reaches()
                    .any(|(own, reach)| own.place(reach, next.form.extent(own)) != next.offset)
        }
        (None, End::Struct(size)) => is_ragged && furthest < size,
        (None, End::Filled(_)) => is_ragged,
        (None, End::Header(_) | End::Open | End::Stated) => false,
    }
}
