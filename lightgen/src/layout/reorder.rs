//! Looks for an order of fields that wastes less.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use super::place::buffer_size;
use super::{Extent, FieldLayout, RecordLayout};
use crate::keyword::Space;

pub(crate) struct SmallerOrder<'a> {
    pub fields: Vec<&'a FieldLayout>,
    pub size: u64,
}

/// Takes, again and again, the field that needs least padding. `space` is `None` for a struct.
pub(crate) fn smaller_order(
    layout: &RecordLayout,
    space: Option<Space>,
) -> Option<SmallerOrder<'_>> {
    // Explicit offsets say that the order is not ours to change, and hoisted members move together.
    if layout.record.fields.iter().any(|field| field.offset.is_some() || !field.hoisted.is_empty())
    {
        return None;
    }
    let mut by_align: BTreeMap<Reverse<u64>, VecDeque<&FieldLayout>> = BTreeMap::new();
    for placed in layout.fields.iter().filter(|placed| !placed.field.ty.is_runtime_array()) {
        by_align.entry(Reverse(align(placed))).or_default().push_back(placed);
    }
    let (mut fields, mut end) = (Vec::new(), 0_u64);
    while let Some(placed) = by_align
        .iter_mut()
        .filter(|(_, waiting)| !waiting.is_empty())
        .min_by_key(|(Reverse(align), _)| end.next_multiple_of(*align))
        .and_then(|(_, waiting)| waiting.pop_front())
    {
        end = end.next_multiple_of(align(placed)) + placed.size;
        fields.push(placed);
    }
    if let Some(array) = layout.runtime_array() {
        end = end.next_multiple_of(align(array)) + array.ty.stride().unwrap_or(0);
        fields.push(array);
    }
    let content = Extent { size: end, align: layout.align };
    let size = space
        .map_or(layout.arithmetic.aggregate(content).size, |space| buffer_size(space, content));
    (size < layout.size).then_some(SmallerOrder { fields, size })
}

fn align(placed: &FieldLayout) -> u64 {
    placed.field.align.as_ref().map_or(1, |align| align.value).max(placed.ty.extent.align)
}
