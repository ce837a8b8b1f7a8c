//! Holds small integers in `u32` words, for a target that has none.

use std::rc::Rc;

use super::declarations::{FittedMember, Form, Part, Words, array_of};
use super::demand::Demand;
use super::fitter::Fitter;
use super::misfit::Cause;
use crate::layout::placed::{FieldLayout, WORD};
use crate::layout_rule::LayoutRule;
use crate::model::{Shape, Type};
use crate::scalar::Scalar;

impl Fitter<'_> {
    pub(super) fn needs_words(&self, placed: &FieldLayout) -> bool {
        matches!(placed.field.ty.innermost(), Type::Numeric(scalar, _) if scalar.is_small())
            && !self.target.has_small_integers
    }

    /// Whether two neighbours must lie in the same members.
    pub(super) fn share_a_word(&self, first: &FieldLayout, second: &FieldLayout) -> bool {
        self.needs_words(first)
            && self.needs_words(second)
            && second.offset < (first.offset + first.ty.size()).next_multiple_of(WORD)
    }

    /// Single words, or one array of them if a getter must choose among them at run time.
    pub(super) fn words(
        &self,
        run: &[&FieldLayout],
        demand: &Demand,
    ) -> Result<Vec<FittedMember>, Cause> {
        let (Some(first), Some(last)) = (run.first(), run.last()) else { return Ok(Vec::new()) };
        let start = first.offset - first.offset % WORD;
        let count = (last.offset + last.ty.size() - start).div_ceil(WORD);
        let word = Form::Numeric(Scalar::U32, Shape::Scalar);
        let forms = if run.iter().all(|own| own.field.ty.array_depth() == 0) {
            vec![word; count as usize]
        } else if self.spaces(demand).any(|space| !space.has_arrays) {
            return Err(Cause::ArrayInPush);
        } else if last.field.ty.is_runtime_array() {
            vec![Form::Array(Box::new(word), None)]
        } else if self.allows_stride(WORD, demand) && !demand.natives.contains(&LayoutRule::Std140)
        {
            vec![array_of(word, count)]
        } else {
            vec![array_of(Form::Numeric(Scalar::U32, Shape::Vector(4)), count.div_ceil(4))]
        };
        let fields = run
            .iter()
            .map(|own| (Rc::clone(&own.field), own.offset - start, own.ty.strides().collect()));
        let words = Rc::new(Words { first: Rc::clone(&first.field), fields: fields.collect() });
        let members = (0..).zip(forms).map(|(index, form)| FittedMember {
            part: Part::Word(Rc::clone(&words), index),
            form,
            offset: start + index * WORD,
        });
        Ok(members.collect())
    }
}
