//! A packing, interpreted: from what an author sets to the fields of its struct, and back to slots.

use super::sharing::Write;
use super::{encoders, slot};
use crate::model::definitions::{
    HostValue, Local, Node, Packing, Recipe, Slot, Statement, Storage, StoredKind, Typed,
};
use crate::model::expr::{Datum, Element, Folded, Frame, Lane, Op, Value};

impl Packing {
    /// The packed struct for a light with these `fields`.
    pub fn pack(&self, recipe: &Recipe, fields: &HostValue) -> Folded<HostValue> {
        Frame::new(Some(fields)).invoke(&recipe.encoder)?.into_struct()
    }

    /// The packed struct of this kind, with these values in its slots.
    pub fn pack_slots(
        &self,
        form: &StoredKind,
        slots: Vec<(&Slot, Vec<Lane>)>,
    ) -> Folded<HostValue> {
        let body = self.slot_encoder(form, slots.iter().map(|(slot, _)| *slot))?;
        let mut frame = Frame::new(None);
        for (number, (slot, lanes)) in slots.into_iter().enumerate() {
            let (scalar, shape) = slot.ty();
            frame.set(number, Datum::Number(Value::new(Element::Concrete(scalar), shape, lanes)));
        }
        frame.result_of(&body)?.into_struct()
    }

    /// The body of a function that takes the values of these slots, and returns the packed struct.
    pub fn slot_encoder<'a>(
        &'a self,
        form: &StoredKind,
        slots: impl Iterator<Item = &'a Slot>,
    ) -> Folded<Vec<Statement>> {
        let parameter = |(number, slot): (usize, &'a Slot)| {
            (slot, Typed::runtime(slot.ty(), Node::Local(number)))
        };
        let mut values: Vec<(&Slot, Typed)> = slots.enumerate().map(parameter).collect();
        let packed = Local { name: "packed".into(), number: values.len() };
        values.extend(self.tag.as_deref().zip(form.code.map(Typed::unsigned)));
        let writes = slot::writes(values, &mut Vec::new())?.into_iter().map(Write::replacing);
        Ok(encoders::fill(encoders::zeroed(&self.record), packed, writes.collect()))
    }

    /// The tag before it is converted to an integer, so that 1.5 is no code.
    pub fn stored_tag(&self) -> Option<&Typed> {
        self.tag.as_ref().map(|tag| match &tag.decoded.node {
            Node::Apply(Op::Construct(..), operands)
                if matches!(tag.storage, Storage::Value(..)) =>
            {
                operands.first().unwrap_or(&tag.decoded)
            }
            _ => &tag.decoded,
        })
    }

    pub fn form_of(&self, packed: &HostValue) -> Folded<&StoredKind> {
        let stored =
            self.stored_tag().map(|tag| Frame::new(Some(packed)).number(tag)).transpose()?;
        let code = stored.and_then(|value| Some(value.lanes.first()?.as_float()));
        let form =
            self.forms.iter().find(|form| code.is_none() || form.code.map(f64::from) == code);
        form.map(AsRef::as_ref).ok_or_else(|| {
            format!(
                "its tag is {}, and `{}` has no kind with that code",
                code.unwrap_or_default(),
                self.name()
            )
        })
    }
}
