//! The structs that an engine's schema has without a block around them.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use super::explorer::Reading;
use super::items::Item;
use super::limit::Filter;
use crate::import::draft::LoneStruct;
use crate::import::losses::Losses;
use crate::import::records::signature;

/// Those that the `filter` names, those that blocks of several shaders hold, and all of them where
/// there is no block at all. None is in one of the `items`.
pub(super) fn lone<'a>(
    readings: &'a [Reading],
    items: &[Item<'a>],
    filter: &Filter,
    losses: &mut Losses,
) -> Vec<LoneStruct<'a>> {
    // Each struct, whether a block holds it, and the shaders that have it so.
    let mut all = BTreeMap::<String, (LoneStruct<'a>, BTreeSet<&Path>, bool)>::new();
    let mut add = |own: LoneStruct<'a>, reading: &'a Reading, is_held| {
        let (_, shaders, was_held) =
            all.entry(signature(own.body)).or_insert((own, BTreeSet::new(), is_held));
        shaders.extend((is_held == *was_held).then_some(reading.file.as_path()));
    };
    let blocks =
        readings.iter().flat_map(|own| own.shader.blocks.iter().map(move |block| (own, block)));
    for (reading, block) in blocks.clone() {
        for body in block.body.nested_members().into_iter().filter_map(|own| own.ty.held_struct()) {
            let rule = block.rule.map_or_else(
                || crate::import::records::best_rule(body, crate::keyword::RuleName::Std430),
                Ok,
            );
            add(LoneStruct { body, rule, states_rule: true }, reading, true);
        }
    }
    for reading in readings {
        LoneStruct::all_of(&reading.shader).for_each(|own| add(own, reading, false));
    }
    let wholes = items.iter().map(|item| &item.0[0].block.body);
    let inner = wholes
        .flat_map(|body| body.nested_members().into_iter().filter_map(|own| own.ty.held_struct()));
    let bodies = items.iter().flat_map(|item| &item.0).map(|own| &own.block.body);
    let imported: HashSet<String> = inner.chain(bodies).map(|own| signature(own)).collect();
    let (has_blocks, mut kept, mut unheld) = (blocks.count() > 0, Vec::new(), BTreeSet::new());
    for (signature, (own, shaders, is_held)) in all {
        let is_usual = !has_blocks || is_held && !filter.keeps_all();
        let is_wanted =
            filter.keeps(&Vec::from_iter(own.body.name.as_deref()), shaders.len(), is_usual);
        match imported.contains(&signature) {
            false if is_wanted => kept.push(own),
            false => unheld.extend(own.body.name.as_ref().filter(|_| !is_held)),
            true => {}
        }
    }
    if filter.keeps_all() {
        losses.note_each(
            "structs that no block holds are left out, unless `--only` names them",
            unheld.iter(),
        );
    }
    kept
}
