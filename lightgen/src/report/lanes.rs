//! A packing's map: what each kind keeps in each lane.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::grid::grid;
use crate::layout::{FieldLayout, RecordLayout, Stored};
use crate::model::{Packing, Place, Shape, Slot, StoredKind};

const LETTERS: [char; 4] = ['x', 'y', 'z', 'w'];

pub(super) fn map(packing: &Packing, layout: &RecordLayout) -> String {
    let titles = packing.forms.iter().map(|form| match form.code {
        Some(code) => format!("{} = {code}", form.name),
        None => form.name.value.clone(),
    });
    let header = ["offset".into(), "lanes".into()].into_iter().chain(titles).collect();
    let mut rows = BTreeMap::new();
    for (position, placed) in layout.fields.iter().enumerate() {
        // Of an array, only the entries that some slot uses.
        let places = packing
            .forms
            .iter()
            .flat_map(|form| &form.slots)
            .chain(&packing.tag)
            .map(|slot| &slot.place);
        let mut holders: BTreeSet<&[u64]> = places
            .filter(|place| place.position == position)
            .map(|place| &place.entries[..])
            .collect();
        holders.extend((placed.field.ty.array_depth() == 0).then_some(&[][..]));
        rows.extend(
            holders.into_iter().flat_map(|entries| holder_rows(packing, placed, position, entries)),
        );
    }
    let rows: Vec<Vec<String>> = [header].into_iter().chain(rows.into_values()).collect();
    let mut text =
        format!("packing {}: from {}\n{}", packing.name(), packing.source.name(), grid(&rows, 1));
    for kind in packing.light().iter().flat_map(|light| &light.kinds) {
        _ = match packing.recipe(Some(kind)).map(|recipe| &recipe.form.name) {
            Some(form) if form.value == kind.name.value => continue,
            Some(form) => writeln!(text, "  {} is stored as {form}", kind.name),
            None => writeln!(text, "  {} is skipped", kind.name),
        };
    }
    text
}

/// One row, with its offset, for each run of lanes that every kind treats alike.
fn holder_rows(
    packing: &Packing,
    placed: &FieldLayout,
    position: usize,
    entries: &[u64],
) -> Vec<(u64, Vec<String>)> {
    let (mut ty, mut base, mut name) = (&placed.ty, placed.offset, placed.field.name.value.clone());
    for index in entries {
        if let Stored::Array { element, stride, .. } = &ty.stored {
            (ty, base, name) = (element, base + index * stride, format!("{name}[{index}]"));
        }
    }
    let covers = |place: &Place, lane: u8| {
        place.position == position && place.entries == entries && place.lanes.contains(&lane)
    };
    let cell = |form: &StoredKind, lane: u8| match form
        .slots
        .iter()
        .find(|slot| covers(&slot.place, lane))
    {
        Some(slot) => label(slot),
        None if packing.tag.as_ref().is_some_and(|tag| covers(&tag.place, lane)) => "(tag)".into(),
        None => "-".into(),
    };
    let lanes = (0..).zip(ty.lane_offsets()).map(|(lane, (_, offset))| {
        (lane, base + offset, packing.forms.iter().map(|form| cell(form, lane)).collect::<Vec<_>>())
    });
    let lanes: Vec<(u8, u64, Vec<String>)> = lanes.collect();
    let (_, shape) = placed.field.ty.innermost().lanes();
    let is_whole =
        lanes.iter().all(|(.., cells)| lanes.first().is_some_and(|(.., first)| first == cells));
    let rows = match shape {
        Shape::Matrix { rows, .. } if !is_whole => rows,
        _ => u8::MAX,
    };
    let runs = lanes.chunk_by(|(a, _, left), (b, _, right)| left == right && a / rows == b / rows);
    let runs = runs.filter_map(|run| {
        let (first, offset, cells) = run.first()?;
        let letters: String =
            run.iter().filter_map(|(lane, ..)| LETTERS.get(usize::from(lane % rows))).collect();
        let lanes = match shape {
            _ if is_whole => name.clone(),
            Shape::Matrix { .. } => format!("{name}[{}].{letters}", first / rows),
            _ => format!("{name}.{letters}"),
        };
        Some((*offset, [&[offset.to_string(), lanes], &cells[..]].concat()))
    });
    runs.collect()
}

fn label(slot: &Slot) -> String {
    match slot.float_bits {
        true => format!("{} (float_bits)", slot.name),
        false if slot.scalar != slot.place.holder.0 => format!("{} ({})", slot.name, slot.scalar),
        false => slot.name.value.clone(),
    }
}
