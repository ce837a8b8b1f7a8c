//! Whether a struct that a linked schema declared can go in a block that it was not made for.

use super::declarations::{Body, Form};
use super::demand::Demand;
use super::fitter::Fitter;
use crate::layout::placed::RecordLayout;
use crate::layout_rule::LayoutRule;
use crate::model::Shape;

impl Fitter<'_> {
    pub(super) fn suits(&self, body: &Body, layout: &RecordLayout, demand: &Demand) -> bool {
        demand
            .natives
            .iter()
            .all(|&native| body.reaches(layout, native) && self.allows(body, native, demand))
    }

    /// Whether the spaces that hold it allow all that it has.
    fn allows(&self, body: &Body, native: LayoutRule, demand: &Demand) -> bool {
        let (align, mut free_from) = (self.aggregate_align(demand).unwrap_or(1), 0);
        body.members.iter().all(|member| {
            let mut is_placed = member.offset >= free_from;
            if !matches!(member.form, Form::Numeric(..)) {
                is_placed &= member.offset.is_multiple_of(align);
                free_from =
                    (member.offset + member.form.extent(native).size).next_multiple_of(align);
            }
            is_placed && self.allows_form(&member.form, native, demand)
        })
    }

    fn allows_form(&self, form: &Form, native: LayoutRule, demand: &Demand) -> bool {
        match form {
            &Form::Numeric(scalar, Shape::Matrix { rows, .. }) => {
                self.allows_stride(native.matrix_stride(scalar, rows), demand)
            }
            Form::Numeric(..) | Form::RowMajor { .. } => true,
            Form::Atomic(_) => !demand.is_read_only,
            Form::Array(entry, _) => {
                self.spaces(demand).all(|space| space.has_arrays)
                    && self.allows_stride(native.stride(entry.extent(native)), demand)
                    && self.allows_form(entry, native, demand)
            }
            Form::Struct(_, body) | Form::Copy(body) | Form::Wrapper(body) => {
                self.allows(body, native, demand)
            }
        }
    }
}
