//! The order in which encoders take a kind's slots. Callers pass them by position, so it must
//! not depend on a slot's name, on its place, or on the order of a TOML table.

use std::collections::{BTreeSet, HashMap};

use super::values::Checked;
use crate::model::definitions::{Field, Usage};

/// The names of the slots, by the `fields` that their values read, and then by those values' text.
pub(super) fn of_slots<'a>(
    kind: &Checked<'_>,
    fields: impl Iterator<Item = &'a Field>,
) -> Vec<String> {
    let positions: HashMap<&str, usize> =
        fields.map(|field| field.name.value.as_str()).zip(0..).collect();
    let read = |usage: Usage, by_local: &HashMap<usize, BTreeSet<usize>>| -> BTreeSet<usize> {
        let own = usage.source_fields.iter().filter_map(|name| positions.get(name.as_str()));
        own.chain(usage.locals.iter().filter_map(|local| by_local.get(local)).flatten())
            .copied()
            .collect()
    };
    let mut by_local = HashMap::new();
    for (local, value) in &kind.locals {
        by_local.insert(local.number, read(Usage::of([value], []), &by_local));
    }
    let keys = kind.slots.iter().map(|(declared, value, span)| {
        let fields = read(Usage::of([], [value]), &by_local);
        (fields.is_empty(), fields, span.text(), &declared.slot.name.value)
    });
    keys.collect::<BTreeSet<_>>().into_iter().map(|(.., name)| name.clone()).collect()
}
