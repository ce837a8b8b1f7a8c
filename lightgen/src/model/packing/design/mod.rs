//! Designs the struct of a packing that has none. Users store its bytes, so what this module
//! decides is part of schema format 1 and must never change. docs/formats.md describes it.

mod fit;

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use fit::{Item, ROW, Spot};

use super::stated_slots::{Wanted, usual_width};
use super::wholes::path;
use crate::diagnostic::Diagnostics;
use crate::keyword::RuleName;
use crate::model::definitions::{
    Encoding, Field, Header, Nesting, Piece, Place, Record, Slot, Type,
};
use crate::model::fault::{Resolved, fault, report_all};
use crate::model::shape::Shape;
use crate::scalar::Scalar;
use crate::source::{Spanned, letters};
use crate::syntax::Format;
use crate::{limits, syntax};

/// The struct, and a slot in it for each that is `wanted`.
pub(super) fn design(
    header: &Header,
    size_pin: Option<Spanned<u64>>,
    wanted: &[Wanted<'_>],
    tag: Option<&syntax::Slot>,
    diagnostics: &mut Diagnostics,
) -> Resolved<(Rc<Record>, Vec<Rc<Slot>>)> {
    let is_tag = |slot: &Wanted<'_>| tag.is_some_and(|tag| std::ptr::eq(tag, slot.declared));
    let encodings =
        report_all(wanted.iter().map(|slot| encoding(slot, is_tag(slot))), diagnostics)?;
    let keys = wanted.iter().zip(&encodings).map(|(slot, encoding)| {
        let steps = slot.part_of.as_ref().map_or(&[][..], |part| &part.steps);
        let name =
            if is_tag(slot) { String::new() } else { path(&slot.declared.name.value, steps) };
        (
            name,
            Type::Numeric(encoding.ty().0, encoding.ty().1).to_string(),
            encoding.format().to_string(),
        )
    });
    let keys: Vec<_> = keys.collect();
    let mut items = BTreeMap::new();
    for ((slot, encoding), key) in wanted.iter().zip(&encodings).zip(&keys) {
        let item = Item {
            kinds: [].into(),
            bits: encoding.bits(),
            column: encoding.column_bits(),
            code: encoding.width(),
        };
        items.entry(key).or_insert(item).kinds.extend(&slot.kinds);
    }
    if items.len() > limits::DESIGNED_SLOTS {
        let message =
            format!("`{}` has over {} slots to place", header.name, limits::DESIGNED_SLOTS);
        return fault(message, &header.name.span, "declare its struct, and give each slot a place");
    }
    let (rows, spots) = fit::fit(&items.values().collect::<Vec<_>>());
    let spots: HashMap<_, _> = items.keys().copied().zip(spots).collect();
    let placed = || keys.iter().map(|key| &spots[key]).zip(encodings.iter().copied());

    // A float lane may change bits that are not a float's.
    let mut scalars = vec![Scalar::F32; rows];
    for (spots, encoding) in placed() {
        let is_float = |spot: &Spot| {
            spot.bits.start.is_multiple_of(u32::BITS) && spot.bits.end.is_multiple_of(u32::BITS)
        };
        if encoding.format() != Format::F32 || !spots.iter().all(is_float) {
            spots.iter().for_each(|spot| scalars[spot.row] = Scalar::U32);
        }
    }
    let record = Rc::new(Record { size_pin, ..record(header, &scalars) });
    let slots = wanted.iter().zip(placed()).map(|(slot, (spots, encoding))| {
        let pieces: Resolved<Vec<_>> =
            spots.iter().map(|spot| pieces(spot, &record, slot.declared)).collect();
        Slot::in_bits(slot.declared, slot.part_of.clone(), pieces?.concat(), encoding)
    });
    Ok((Rc::clone(&record), report_all(slots, diagnostics)?))
}

fn encoding(slot: &Wanted<'_>, is_tag: bool) -> Resolved<Encoding> {
    if let Some(format) =
        slot.declared.format.as_ref().filter(|format| format.value == Format::FloatBits)
    {
        return fault(
            "a designed struct keeps integers in `u32` lanes",
            &format.span,
            "remove `format`, or use one such as `bits8`",
        );
    }
    let greatest = slot.values.iter().filter_map(|code| code.value.as_integer()).max().unwrap_or(0);
    slot.encoding(|scalar, _| match scalar {
        _ if is_tag => i128::BITS - greatest.leading_zeros(),
        _ => usual_width(scalar),
    })
}

fn record(packing: &Header, rows: &[Scalar]) -> Record {
    let name = &packing.name;
    let fields = rows.iter().enumerate().map(|(index, scalar)| {
        let ty = Type::Numeric(*scalar, Shape::Vector((ROW / u32::BITS) as u8));
        Rc::new(Field::plain(&name.span.with(format!("lanes_{}", letters(index))), ty, &name.span))
    });
    Record {
        header: Header {
            name: name.clone(),
            doc: String::new(),
            is_imported: packing.is_imported,
            uses: [].into(),
        },
        fields: fields.collect(),
        rule: Some(RuleName::Std140),
        aliases: Vec::new(),
        is_vertex: false,
        size_pin: None,
        is_written: false,
        nesting: Nesting { depth: 1, field_count: rows.len(), ..Nesting::default() },
    }
}

fn pieces(
    Spot { row, bits }: &Spot,
    record: &Record,
    declared: &syntax::Slot,
) -> Resolved<Vec<Piece>> {
    let vector = Place::whole_field(&record.fields[*row].name.value, &declared.name.span, record)?;
    Ok(Piece::of_bits(&vector, &[], bits.start.into()..bits.end.into()))
}
