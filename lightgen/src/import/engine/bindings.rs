//! The textures, samplers and vertex inputs on which all the shaders agree. Those of one pipeline
//! do, and a whole engine's seldom.

use std::collections::{BTreeMap, BTreeSet};

use super::explorer::Reading;
use super::items::Item;
use crate::foreign::{Handle, Input};
use crate::import::losses::Losses;

type Slot = (u64, u64);

/// The values of each key that has more than one.
fn conflicts<K: Ord, V: Ord>(
    pairs: impl Iterator<Item = (K, V)>,
) -> impl Iterator<Item = (K, BTreeSet<V>)> {
    let mut all = BTreeMap::<K, BTreeSet<V>>::new();
    pairs.for_each(|(key, value)| _ = all.entry(key).or_default().insert(value));
    all.into_iter().filter(|(_, values)| values.len() > 1)
}

fn plain(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

/// One for each binding of the sets that mean the same in every shader.
pub(super) fn handles(
    readings: &[Reading],
    items: &[Item<'_>],
    losses: &mut Losses,
) -> Vec<Handle> {
    let handles = || readings.iter().flat_map(|own| &own.shader.handles);
    // What is bound, its variable's name, and where.
    let of_handles = handles().map(|own| {
        (format!("{:?} {} {}", own.name, own.ty, spell_count(own)), own.name.as_deref(), own.slot)
    });
    let of_blocks = items.iter().enumerate().flat_map(|(index, item)| {
        item.0
            .iter()
            .map(move |own| (index.to_string(), own.block.instance.as_deref(), own.block.slot))
    });
    let all: Vec<(String, Option<&str>, Option<Slot>)> = of_handles.chain(of_blocks).collect();
    let crowded = conflicts(all.iter().filter_map(|(thing, _, slot)| Some(((*slot)?, thing))))
        .map(|(slot, _)| slot);
    let moving = conflicts(all.iter().filter_map(|(thing, _, slot)| Some((thing, (*slot)?))))
        .flat_map(|(_, slots)| slots);
    let named =
        all.iter().filter_map(|(thing, name, slot)| Some((plain((*name)?), (thing, *slot))));
    let ambiguous = conflicts(named).flat_map(|(_, things)| things).filter_map(|(_, slot)| slot);
    let disputed: BTreeSet<u64> =
        crowded.chain(moving).chain(ambiguous).map(|(set, _)| set).collect();

    let placed = handles().filter_map(|own| Some((own.slot?, own)));
    let (lost, kept): (BTreeMap<_, _>, BTreeMap<_, _>) =
        placed.partition(|((set, _), _)| disputed.contains(set));
    let lost = BTreeSet::from_iter(lost.keys().map(|(set, _)| set.to_string()));
    losses.note_each("sets in which the shaders bind different things have no group", lost.iter());
    if handles().any(|own| own.slot.is_none()) {
        losses.note("samplers with no binding are left out".into());
    }
    kept.into_values().cloned().collect()
}

fn spell_count(handle: &Handle) -> String {
    match handle.count {
        Some(crate::model::Count::Fixed(count)) => count.to_string(),
        Some(crate::model::Count::Unbounded) => "any".into(),
        None => String::new(),
    }
}

/// Each once, or none if two shaders disagree.
pub(super) fn inputs(readings: &[Reading], losses: &mut Losses) -> Vec<Input> {
    let all = readings.iter().flat_map(|own| &own.shader.inputs);
    let spelt = all.map(|own| {
        (
            (
                &own.owner,
                &own.name,
                own.location,
                own.ty.map(|(scalar, shape)| shape.spell(&scalar.to_string())),
            ),
            own,
        )
    });
    let distinct: BTreeMap<_, _> = spelt.collect();
    let by_name =
        distinct.keys().map(|own @ (owner, name, ..)| ((owner, name.as_deref().map(plain)), own));
    let by_location = distinct
        .keys()
        .filter_map(|own @ (owner, _, location, _)| Some(((owner, (*location)?), own)));
    if conflicts(by_name).count() + conflicts(by_location).count() > 0 {
        losses.note("vertex inputs are left out, since the shaders have different ones".into());
        return Vec::new();
    }
    distinct.into_values().cloned().collect()
}
