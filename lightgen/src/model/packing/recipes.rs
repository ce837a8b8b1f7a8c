//! Gives each slot one place and one type, whichever kind fills it.

use std::collections::HashMap;
use std::rc::Rc;

use super::kinds::KindEntry;
use super::sharing::{Draft, Write};
use super::stated_slots::{self, Wanted};
use super::values::{self, Checked, Declared};
use super::{argument_order, design, encoders, slot, stated_parts};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::model::definitions::{Function, Header, Recipe, Record, Slot, StoredKind, Type, Typed};
use crate::model::fault::{Fault, Resolved, fault, located, report, report_all};
use crate::model::scope::Scope;
use crate::syntax::{self, Expr};

pub(super) struct Slots {
    pub record: Rc<Record>,
    pub tag: Option<Rc<Slot>>,
    pub common: Vec<Rc<Slot>>,
    pub forms: Vec<Rc<StoredKind>>,
    pub recipes: Vec<Recipe>,
    pub common_encoder: Option<Rc<Function>>,
}

/// With no `record`, it designs one.
pub(super) fn build(
    header: &Header,
    record: Option<&Rc<Record>>,
    written: &syntax::Packing,
    entries: &[KindEntry<'_>],
    scope: Scope<'_>,
    diagnostics: &mut Diagnostics,
) -> Resolved<Slots> {
    let errors_before = diagnostics.error_count();
    let checked: Vec<_> =
        entries.iter().map(|entry| values::check(written, entry, scope, diagnostics)).collect();
    let checked = report_all(checked, diagnostics)?;
    values::check_wholes(&checked)?;
    warn_of_unused_lets(written, &checked, diagnostics);

    let (name, has_several) = (
        header.name.span.with("tag".to_owned()),
        entries.iter().filter(|entry| entry.alias.is_none()).count() > 1,
    );
    let own_tag =
        syntax::Slot { value: Expr::name(&name), name, doc: String::new(), at: None, format: None };
    let declared_tag = written.tag.as_ref().or(has_several.then_some(&own_tag));
    let wanted = wanted(declared_tag, entries, &checked);
    let (record, slots): (_, Vec<_>) = match record {
        Some(record) => {
            (Rc::clone(record), stated_parts::place_all(&wanted, record, scope, diagnostics))
        }
        None => design::design(
            header,
            scope.bytes(written.size.as_ref(), "`size`")?,
            &wanted,
            declared_tag,
            diagnostics,
        )
        .map(|(record, slots)| (record, slots.into_iter().map(Some).collect()))?,
    };
    let slots: HashMap<_, _> = wanted.iter().map(|slot| slot.key()).zip(slots).collect();
    let slot_of = |declared: &Declared<'_>| slots.get(&declared.key())?.clone();
    let codes = entries.iter().filter_map(|entry| entry.code.as_ref());
    let tag = declared_tag.and_then(|declared| {
        report(
            stated_slots::tag(declared, slot_of(&Declared::whole(declared))?, codes),
            diagnostics,
        )
    });
    let is_common = |slot: &&Wanted<'_>| {
        written.common.slots.iter().any(|own| std::ptr::eq(own, slot.declared))
    };
    let mut common: Vec<_> = wanted
        .iter()
        .filter(is_common)
        .filter_map(|slot| slots.get(&slot.key())?.clone())
        .collect();
    common.sort_by(|a, b| a.compare(b));

    let (mut filled, mut forms) = (Vec::new(), Vec::new());
    for (entry, kind) in entries.iter().zip(&checked) {
        let values = kind.slots.iter().filter_map(|(declared, value, span)| {
            let slot = slot_of(declared)?;
            Some((report(stated_slots::stored(value.clone(), span, &slot), diagnostics)?, slot))
        });
        let mut values: Vec<_> = values.collect();
        values.sort_by(|(_, a), (_, b)| a.compare(b));
        if entry.alias.is_none() {
            let form = form(entry, kind, values.iter().map(|(_, slot)| Rc::clone(slot)).collect());
            check_overlaps(tag.as_ref(), &common, &form, entry, diagnostics);
            if diagnostics.error_count() == errors_before {
                report(
                    check_unused_enums(
                        &record,
                        &tag.iter().chain(&form.slots).collect::<Vec<_>>(),
                        entry,
                    ),
                    diagnostics,
                );
            }
            forms.push(form);
        }
        filled.push(values);
    }
    if diagnostics.error_count() > errors_before {
        return Err(Fault::Reported);
    }
    forms.sort_by_key(|form| form.code);

    let drafts = entries.iter().zip(&checked).zip(&filled).map(|((entry, kind), values)| {
        let base = entry.base.map_or(entry.name, |table| &table.name);
        let form = Rc::clone(
            forms.iter().find(|form| form.name.value == base.value).ok_or(Fault::Reported)?,
        );
        let values = values.iter().map(|(value, slot)| (slot.as_ref(), value.clone()));
        let mut locals = kind.locals.clone();
        let writes = slot::writes(
            values.chain(tag.as_deref().zip(form.code.map(Typed::unsigned))),
            &mut locals,
        );
        let writes = located(writes, &entry.name.span)?.into_iter().map(Write::replacing).collect();
        Ok((Draft { name: entry.name.clone(), locals, writes }, form))
    });
    let (drafts, stored_as): (Vec<_>, Vec<_>) =
        report_all(drafts, diagnostics)?.into_iter().unzip();
    let (common_encoder, encoders) =
        located(encoders::lower(header, &record, drafts), &header.name.span)?;
    let recipes = entries.iter().zip(&checked).zip(stored_as).zip(encoders);
    let recipes = recipes.map(|(((entry, kind), form), encoder)| Recipe {
        kind: entry.kind.cloned(),
        form,
        encoder,
        locals: kind.locals.clone(),
        values: (kind.slots.iter())
            .filter_map(|(declared, value, _)| Some((slot_of(declared)?, value.clone())))
            .collect(),
    });
    Ok(Slots { recipes: recipes.collect(), common_encoder, record, tag, common, forms })
}

/// The tag, and then each declaration of a slot.
fn wanted<'a>(
    tag: Option<&'a syntax::Slot>,
    entries: &[KindEntry<'_>],
    checked: &[Checked<'a>],
) -> Vec<Wanted<'a>> {
    let (mut wanted, mut positions) = (Vec::<Wanted<'a>>::new(), HashMap::new());
    for (index, (entry, kind)) in entries.iter().zip(checked).enumerate() {
        let code = Typed::unsigned(entry.code.as_ref().map_or(0, |code| code.value));
        let slots = kind.slots.iter().map(|(declared, value, _)| (declared.clone(), value));
        for (declared, value) in
            tag.map(|tag| (Declared::whole(tag), &code)).into_iter().chain(slots)
        {
            let position = *positions.entry(declared.key()).or_insert_with(|| {
                wanted.push(Wanted {
                    declared: declared.slot,
                    part_of: declared.part_of,
                    values: Vec::new(),
                    kinds: Vec::new(),
                });
                wanted.len() - 1
            });
            wanted[position].values.push(value.clone());
            wanted[position].kinds.extend(entry.alias.is_none().then_some(index));
        }
    }
    wanted
}

fn form(entry: &KindEntry<'_>, kind: &Checked<'_>, slots: Vec<Rc<Slot>>) -> Rc<StoredKind> {
    Rc::new(StoredKind {
        name: entry.name.clone(),
        doc: entry.base.map(|table| table.doc.clone()).unwrap_or_default(),
        code: entry.code.as_ref().map(|code| code.value),
        shape: entry.base.and_then(|table| Some(table.shape.as_ref()?.value)),
        argument_order: argument_order::of_slots(kind, entry.fields.iter().map(Rc::as_ref)),
        slots,
    })
}

fn check_overlaps(
    tag: Option<&Rc<Slot>>,
    common: &[Rc<Slot>],
    form: &StoredKind,
    entry: &KindEntry<'_>,
    diagnostics: &mut Diagnostics,
) {
    let is_tag = |slot: &Rc<Slot>| tag.is_some_and(|tag| Rc::ptr_eq(tag, slot));
    let is_common = |slot| is_tag(slot) || common.iter().any(|other| Rc::ptr_eq(other, slot));
    let describe = |slot: &Rc<Slot>| {
        if is_tag(slot) { "the tag".into() } else { format!("slot `{}`", slot.path()) }
    };
    let mut by_lane = HashMap::<_, Vec<_>>::new();
    for slot in tag.into_iter().chain(&form.slots) {
        let overlap = slot.pieces.iter().find_map(|piece| {
            let earlier = by_lane.get(&piece.lane.key())?;
            earlier
                .iter()
                .find(|(_, other)| piece.overlaps(other))
                .map(|(other, _)| (*other, piece.is_whole()))
        });
        if let Some((other, is_whole)) = overlap {
            let owner = if is_common(slot) && is_common(other) {
                String::new()
            } else {
                format!(" in {}", entry.owner())
            };
            let unit = if is_whole { "lane" } else { "bit" };
            diagnostics.push(
                Diagnostic::error(format!(
                    "{} overlaps {}{owner}",
                    describe(slot),
                    describe(other)
                ))
                .at(&slot.span)
                .label(&other.span, format!("shares a {unit} with this"))
                .help(format!("move one of them; only different kinds may share a {unit}")),
            );
        }
        slot.pieces.iter().for_each(|piece| {
            by_lane.entry(piece.lane.key()).or_default().push((slot, piece.clone()))
        });
    }
}

/// Unused lanes are zero, which not every enum can be.
fn check_unused_enums(record: &Record, slots: &[&Rc<Slot>], entry: &KindEntry<'_>) -> Resolved<()> {
    for (position, field) in record.fields.iter().enumerate() {
        let filled = slots
            .iter()
            .flat_map(|slot| &slot.pieces)
            .filter(|piece| piece.lane.position == position)
            .count() as u64;
        if let Type::Enum(item) = field.ty.innermost()
            && !item.is_flags
            && item.members.iter().all(|member| member.code != 0)
            && filled < field.ty.lengths().fold(1, u64::saturating_mul)
        {
            let message = format!(
                "{} leaves `{}` zero, which is no value of `{}`",
                entry.owner(),
                field.name,
                item.header.name
            );
            return fault(message, &entry.name.span, "give it a slot there");
        }
    }
    Ok(())
}

fn warn_of_unused_lets(
    written: &syntax::Packing,
    checked: &[Checked<'_>],
    diagnostics: &mut Diagnostics,
) {
    let layers = [&written.common].into_iter().chain(written.kinds.iter().map(|kind| &kind.values));
    for (name, _) in layers.flat_map(|values| &values.lets) {
        if !checked.iter().any(|kind| kind.used_lets.contains(&name.span.range.start)) {
            diagnostics.push(Diagnostic::warning(format!("no slot uses `{name}`")).at(&name.span));
        }
    }
}
