//! What a buffer's packer takes, and which of its lists share a scene.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::records::{FieldPlan, Input, Inputs, Scene};
use crate::model::{Field, Packing};

/// In values that are given by name: the key of a packed struct that is given field by field where
/// a light is expected. No field can have this name.
pub(crate) const AS_STORED: &str = "as-stored";

type Fill<'a> = (Rc<FieldPlan<'a>>, &'a Packing);

/// In the order of the fields. A shared scene stands where the first field that it fills does.
pub(super) fn of_fields<'a>(fields: &[Rc<FieldPlan<'a>>], takes: Inputs) -> Vec<Input<'a>> {
    let arguments = || fields.iter().filter(|plan| plan.is_argument);
    let filled: Vec<Fill<'a>> = arguments()
        .filter_map(|plan| Some((Rc::clone(plan), plan.field.packing.as_deref()?)))
        .collect();
    let inputs = arguments().filter_map(|plan| {
        let Some(packing) = plan.field.packing.as_deref() else {
            return Some(Input::Entries(Rc::clone(plan)));
        };
        let is_authored = takes == Inputs::Authored;
        if is_authored && plan.is_optional() && packing.light().is_none() {
            return Some(Input::OptionalStruct(Rc::clone(plan), packing));
        }
        let sharers = sharers(packing, &filled).filter(|_| is_authored);
        let fills = sharers.unwrap_or_else(|| vec![(Rc::clone(plan), packing)]);
        let is_first = fills.first().is_some_and(|(first, _)| Rc::ptr_eq(first, plan));
        is_first.then_some(Input::Scene(Scene { source: &packing.source, fills }))
    });
    inputs.collect()
}

/// Fields that store one light in different ways share a scene. Two that store it in the same way
/// must be meant for different lights, so then each takes its own.
fn sharers<'a>(packing: &Packing, filled: &[Fill<'a>]) -> Option<Vec<Fill<'a>>> {
    let light = packing.light()?;
    let is_of_light = |other: &Packing| other.light().is_some_and(|own| Rc::ptr_eq(own, light));
    let group: Vec<_> = filled.iter().filter(|(_, other)| is_of_light(other)).cloned().collect();
    let packings: BTreeSet<&str> =
        group.iter().map(|(_, other)| other.name().value.as_str()).collect();
    (packings.len() == group.len()).then_some(group)
}

impl Input<'_> {
    pub fn fills(&self, field: &Field) -> bool {
        match self {
            Self::Entries(plan) | Self::OptionalStruct(plan, _) => std::ptr::eq(plan.field, field),
            Self::Scene(scene) => {
                scene.fills.iter().any(|(plan, _)| std::ptr::eq(plan.field, field))
            }
        }
    }
}
