//! `lightgen layout --placed`: the schema, with each struct that lightgen designed written out.

use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike, Value, value};

use super::lanes::LETTERS;
use crate::diagnostic::Diagnostic;
use crate::layout::Layout;
use crate::model::{Packing, Piece, Slot, Storage, WholeSlot};

/// `text` is the schema's own file. All the rest of it stays as it is written.
pub(crate) fn placed(layout: &Layout, text: &str) -> Result<String, Diagnostic> {
    let mut document: DocumentMut =
        text.parse().map_err(|cause| Diagnostic::error(format!("invalid TOML: {cause}")))?;
    for packing in layout
        .schema
        .packings
        .iter()
        .filter(|packing| packing.is_designed && !packing.header.is_imported)
    {
        let name = &packing.name().value;
        let Some(written) =
            document.get_mut("packing").and_then(|all| child(all.as_table_like_mut()?, name))
        else {
            continue;
        };
        place_all(packing, written);
        written.remove("size");
        let size = layout
            .structs
            .iter()
            .find(|layout| layout.record.name().value == *name)
            .map_or(0, |layout| layout.size);
        let mut declaration = declaration(packing, size);
        declaration.set_position(document["packing"][name].as_table().and_then(Table::position));
        let mut structs = Table::new();
        structs.set_implicit(true);
        if let Some(structs) =
            document.entry("struct").or_insert(structs.into()).as_table_like_mut()
        {
            structs.insert(name, declaration.into());
        }
    }
    Ok(document.to_string())
}

fn child<'a>(table: &'a mut dyn TableLike, key: &str) -> Option<&'a mut dyn TableLike> {
    table.get_mut(key)?.as_table_like_mut()
}

fn declaration(packing: &Packing, size: u64) -> Table {
    let fields: Array =
        packing.record.fields.iter().map(|field| format!("{}: {}", field.name, field.ty)).collect();
    [("layout", Value::from("std140")), ("size", (size as i64).into()), ("fields", fields.into())]
        .into_iter()
        .collect()
}

fn place_all(packing: &Packing, written: &mut dyn TableLike) {
    if let Some(tag) = &packing.tag {
        written.insert("tag", value(places(&[tag])));
    }
    for slot in &packing.whole_common() {
        child(written, "slots").and_then(|slots| place(slot, slots));
    }
    for form in &packing.forms {
        for slot in form.whole_slots().iter().filter(|slot| !packing.is_common(slot)) {
            child(written, "kinds")
                .and_then(|kinds| place(slot, child(child(kinds, &form.name.value)?, "slots")?));
        }
    }
}

fn place(slot: &WholeSlot<'_>, slots: &mut dyn TableLike) -> Option<()> {
    let written = slots.get_mut(&slot.name.value)?;
    if let Some(bare) = written.as_value_mut().filter(|written| !written.is_inline_table()) {
        let mut table = Value::from(InlineTable::from_iter([("value", bare.clone())]));
        *table.decor_mut() = bare.decor().clone();
        *bare = table;
    }
    let keys = written.as_table_like_mut()?;
    keys.insert("at", value(places(&slot.parts)));
    // Without a format, whole lanes would convert the value to their own type.
    let is_converted =
        slot.pieces.iter().any(|piece| piece.is_whole() && piece.lane.holder.0 != slot.ty().0);
    if let Storage::Bits(encoding) = slot.storage
        && slot.part_of.is_none()
        && (is_converted || matches!(slot.ty().1, crate::model::Shape::Matrix { .. }))
    {
        keys.entry("format").or_insert(value(encoding.format().to_string()));
    }
    if let Item::Value(Value::InlineTable(table)) = written {
        table.fmt();
    }
    Some(())
}

fn places(parts: &[&Slot]) -> Value {
    let places = parts.iter().flat_map(|part| part.pieces.chunk_by(Piece::joins)).map(|pieces| {
        let lanes = pieces.iter().flat_map(|piece| &piece.lane.lanes);
        let letters: String = lanes.filter_map(|lane| LETTERS.get(usize::from(*lane))).collect();
        let range =
            if pieces[0].is_whole() { String::new() } else { format!("[{:?}]", pieces[0].bits) };
        format!("{}.{letters}{range}", pieces[0].lane.field.name)
    });
    match &places.collect::<Vec<_>>()[..] {
        [only] => only.into(),
        several => several.iter().collect(),
    }
}
