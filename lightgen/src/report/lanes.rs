//! A packing's map: what each kind keeps in each lane.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::ops::Range;

use super::grid::grid;
use crate::layout::{FieldLayout, RecordLayout, Stored};
use crate::model::{Format, Packing, Piece, Shape, Slot, Storage, StoredKind};
use crate::plan::{Inputs, Planner};

pub(super) const LETTERS: [char; 4] = ['x', 'y', 'z', 'w'];

pub(super) fn map(packing: &Packing, layout: &RecordLayout) -> String {
    let titles = packing.forms.iter().map(|form| match form.code {
        Some(code) => format!("{} = {code}", form.name),
        None => form.name.value.clone(),
    });
    let header = ["offset".into(), "lanes".into()].into_iter().chain(titles).collect();
    let mut rows = BTreeMap::new();
    for (position, placed) in layout.fields.iter().enumerate() {
        // Of an array, only the entries that some slot uses.
        let lanes = packing
            .forms
            .iter()
            .flat_map(|form| pieces(packing, form))
            .map(|(_, piece)| &piece.lane);
        let mut holders: BTreeSet<&[u64]> =
            lanes.filter(|lane| lane.position == position).map(|lane| &lane.entries[..]).collect();
        holders.extend((placed.field.ty.array_depth() == 0).then_some(&[][..]));
        for entries in holders {
            for (offset, row) in holder_rows(packing, placed, position, entries) {
                rows.insert((offset, rows.len()), row);
            }
        }
    }
    let unused = packing
        .forms
        .iter()
        .map(|form| (8 * layout.size).saturating_sub(used_bits(packing, form)).to_string());
    let footer = [String::new(), "unused bits".into()].into_iter().chain(unused).collect();
    let rows: Vec<Vec<String>> =
        [header].into_iter().chain(rows.into_values()).chain([footer]).collect();
    let origin = if packing.is_designed { ", designed by lightgen" } else { "" };
    let mut text = format!(
        "packing {}: from {}{origin}\n{}",
        packing.name(),
        packing.source.name(),
        grid(&rows, 1)
    );
    for kind in packing.light().iter().flat_map(|light| &light.kinds) {
        _ = match packing.recipe(Some(kind)).map(|recipe| &recipe.form.name) {
            Some(form) if form.value == kind.name.value => continue,
            Some(form) => writeln!(text, "  {} is stored as {form}", kind.name),
            None => writeln!(text, "  {} is skipped", kind.name),
        };
    }
    text
}

fn pieces<'a>(
    packing: &'a Packing,
    form: &'a StoredKind,
) -> impl Iterator<Item = (&'a Slot, &'a Piece)> {
    form.slots
        .iter()
        .chain(&packing.tag)
        .flat_map(|slot| slot.pieces.iter().map(|piece| (slot.as_ref(), piece)))
}

fn used_bits(packing: &Packing, form: &StoredKind) -> u64 {
    let bits = pieces(packing, form).map(|(_, Piece { lane, bits })| match &lane.field.coding {
        Some(format) => f64::from(format.encoding.bits()) / lane.holder.1.lanes() as f64,
        None => bits.len() as f64,
    });
    bits.sum::<f64>().round() as u64
}

/// A lane, or some bits of one, that every kind treats as a unit.
struct Part {
    lane: u8,
    offset: u64,
    bits: Option<Range<u32>>,
    cells: Vec<String>,
}

/// One row, with its offset, for each run of parts that every kind treats alike.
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
    let ((scalar, shape), offsets) =
        (placed.field.ty.innermost().lanes(), Planner::new(Inputs::Authored).codec(ty).lanes());
    let parts = (0..shape.lanes() as u8).flat_map(|lane| {
        let offset = offsets
            .get(usize::from(lane))
            .filter(|_| ty.coding.is_none())
            .map_or(0, |(_, offset)| *offset);
        parts(packing, (position, entries, Some(lane)), 8 * scalar.size() as u32)
            .into_iter()
            .map(move |(bits, cells)| Part { lane, offset: base + offset, bits, cells })
    });
    let parts: Vec<Part> = parts.collect();
    let are_alike = |a: &Part, b: &Part| a.cells == b.cells && a.bits.is_none() && b.bits.is_none();
    let is_whole = shape == Shape::Scalar || parts.iter().all(|part| are_alike(part, &parts[0]));
    let rows = match shape {
        Shape::Matrix { rows, .. } if !is_whole => rows,
        _ => u8::MAX,
    };
    let runs =
        parts.chunk_by(|a, b| are_alike(a, b) && a.lane / rows == b.lane / rows).map(|run| {
            let Part { lane, offset, bits, cells } = &run[0];
            let letters: String =
                run.iter().filter_map(|part| LETTERS.get(usize::from(part.lane % rows))).collect();
            let lanes = match shape {
                _ if is_whole => name.clone(),
                Shape::Matrix { .. } => format!("{name}[{}].{letters}", lane / rows),
                _ => format!("{name}.{letters}"),
            };
            let range = bits.as_ref().map(|bits| format!("[{bits:?}]")).unwrap_or_default();
            (*offset, [&[offset.to_string(), lanes + &range], &cells[..]].concat())
        });
    runs.collect()
}

/// The lane with this `key`, cut wherever a slot starts or ends, and what each kind has in each part.
fn parts(
    packing: &Packing,
    key: (usize, &[u64], Option<u8>),
    width: u32,
) -> Vec<(Option<Range<u32>>, Vec<String>)> {
    let by_kind: Vec<Vec<_>> = packing
        .forms
        .iter()
        .map(|form| pieces(packing, form).filter(|(_, piece)| piece.lane.key() == key).collect())
        .collect();
    let cuts = by_kind.iter().flatten().flat_map(|(_, piece)| [piece.bits.start, piece.bits.end]);
    let cuts: BTreeSet<u32> = cuts.chain([0, width]).collect();
    let parts = cuts.iter().zip(cuts.iter().skip(1)).map(|(&start, &end)| {
        let cells = by_kind.iter().map(|pieces| {
            match pieces.iter().find(|(_, piece)| piece.bits.contains(&start)) {
                Some((slot, _))
                    if packing.tag.as_deref().is_some_and(|tag| std::ptr::eq(tag, *slot)) =>
                {
                    "(tag)".into()
                }
                Some((slot, _)) => label(slot),
                None => "-".into(),
            }
        });
        ((end - start < width).then_some(start..end), cells.collect())
    });
    parts.collect()
}

fn label(slot: &Slot) -> String {
    match &slot.storage {
        Storage::Bits(encoding) if encoding.format() != Format::F32 => {
            format!("{} ({})", slot.path(), encoding.format())
        }
        Storage::Value(place, scalar) if *scalar != place.holder.0 => {
            format!("{} ({scalar})", slot.name)
        }
        _ => slot.path(),
    }
}
