//! The values of one kind's slots, checked against that kind's own fields.

use std::collections::{BTreeSet, HashMap};

use super::kinds::KindEntry;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::model::definitions::{Local, Membership, Term, Typed};
use crate::model::expr::{Checker, Variables};
use crate::model::fault::{Fault, Resolved, fault, report, report_all};
use crate::model::order::Mentions;
use crate::model::scope::Scope;
use crate::source::{Name, Span};
use crate::syntax::{self, Expr, Slot};

pub(super) struct Checked<'a> {
    pub locals: Vec<(Local, Term)>,
    /// Each slot, with this kind's value for it and where that is written.
    pub slots: Vec<(Declared<'a>, Typed, &'a Span)>,
    /// Where the `let`s that it uses start.
    pub used_lets: Vec<usize>,
}

/// A slot's declaration, or one part of the array or the struct that it holds.
#[derive(Clone)]
pub(super) struct Declared<'a> {
    pub slot: &'a Slot,
    pub part_of: Option<Membership>,
}

impl<'a> Declared<'a> {
    pub fn whole(slot: &'a Slot) -> Self {
        Self { slot, part_of: None }
    }

    pub fn key(&self) -> (*const Slot, usize) {
        key_of(self.slot, self.part_of.as_ref())
    }
}

/// It is the same for every kind that fills this part of the slot.
pub(super) fn key_of(slot: &Slot, part: Option<&Membership>) -> (*const Slot, usize) {
    (std::ptr::from_ref(slot), part.map_or(0, |part| part.position))
}

fn parts<'a>(
    slot: &'a Slot,
    expr: &'a Expr,
    checker: &Checker<'_>,
) -> Resolved<Vec<(Declared<'a>, Typed, &'a Span)>> {
    let parts = checker.parts(expr)?;
    if let Some(format) = &slot.format
        && parts.iter().all(|(part, value)| {
            part.is_some() && format.value.takes_floats() != value.scalar().is_float()
        })
    {
        return fault(
            format!("`{}` takes nothing in slot `{}`", format.value, slot.name),
            &format.span,
            "remove `format`",
        );
    }
    Ok(parts
        .into_iter()
        .map(|(part_of, value)| (Declared { slot, part_of }, value, &expr.span))
        .collect())
}

/// A kind may override a slot's value, but an array or a struct must keep its type.
pub(super) fn check_wholes(checked: &[Checked<'_>]) -> Resolved<()> {
    let mut first_values = HashMap::new();
    for (Declared { slot, part_of }, _, span) in checked.iter().flat_map(|kind| &kind.slots) {
        let whole = part_of.as_ref().map(|part| part.whole.to_string());
        let (first, first_span) =
            first_values.entry(std::ptr::from_ref(*slot)).or_insert((whole.clone(), span));
        if *first != whole {
            let error =
                Diagnostic::error(format!("two kinds give slot `{}` different types", slot.name));
            return Err(error.at(span).label(first_span, "the other one").into());
        }
    }
    Ok(())
}

pub(super) fn check<'a>(
    written: &'a syntax::Packing,
    entry: &KindEntry<'a>,
    scope: Scope<'_>,
    diagnostics: &mut Diagnostics,
) -> Resolved<Checked<'a>> {
    let slots = slot_values(written, entry, diagnostics)?;
    let layers = [&written.common]
        .into_iter()
        .chain([entry.base, entry.alias].into_iter().flatten().map(|kind| &kind.values));
    let lets =
        needed(layers.flat_map(|values| &values.lets), slots.iter().map(|(_, value)| *value));

    let blame = |fault| match (fault, entry.alias.and_then(|own| own.stored_as.as_ref())) {
        (Fault::New(error), Some(base)) => Fault::New(error.label(
            &base.span,
            format!("`{}` takes the values of `{base}` that it does not override", entry.name),
        )),
        (fault, _) => fault,
    };
    let (mut variables, mut locals) =
        (Variables::of_fields(&entry.owner(), entry.fields), Vec::new());
    for (name, expr) in &lets {
        let value = Checker::with_variables(scope, &variables).term(expr).map_err(blame);
        locals.extend(
            variables.bind(&name.value, report(value, diagnostics).ok_or(Fault::Reported)?),
        );
    }
    let checker = Checker::with_variables(scope, &variables);
    let checked = slots.iter().map(|&(slot, expr)| parts(slot, expr, &checker).map_err(blame));
    let slots = report_all(checked, diagnostics)?.concat();
    let used_lets = lets.iter().map(|(name, _)| name.span.range.start).collect();
    Ok(Checked { locals, slots, used_lets })
}

/// The common slots and the kind's own, each with the last value given for it.
fn slot_values<'a>(
    written: &'a syntax::Packing,
    entry: &KindEntry<'a>,
    diagnostics: &mut Diagnostics,
) -> Resolved<Vec<(&'a Slot, &'a Expr)>> {
    let errors_before = diagnostics.error_count();
    let mut slots: Vec<(&Slot, &Expr)> =
        written.common.slots.iter().map(|slot| (slot, &slot.value)).collect();
    for (table, may_add) in [(entry.base, true), (entry.alias, false)] {
        for slot in table.iter().flat_map(|table| &table.values.slots) {
            let name = &slot.name;
            let placement = slot
                .at
                .as_ref()
                .map(|at| &at.span)
                .or(slot.format.as_ref().map(|format| &format.span));
            match (slots.iter().position(|(known, _)| known.name.value == name.value), placement) {
                (Some(index), None) => slots[index].1 = &slot.value,
                (Some(index), Some(span)) => diagnostics.push(
                    Diagnostic::error(format!("slot `{name}` already has its place and format"))
                        .at(span)
                        .label(&slots[index].0.name.span, "from here")
                        .help("a kind may override only the value"),
                ),
                (None, _) if may_add => slots.push((slot, &slot.value)),
                (None, _) => diagnostics.push(
                    Diagnostic::error(format!(
                        "kind `{}` is stored as another, so it cannot add slot `{name}`",
                        entry.name
                    ))
                    .at(&name.span)
                    .suggest(&name.value, slots.iter().map(|(known, _)| known.name.value.as_str())),
                ),
            }
        }
    }
    if diagnostics.error_count() > errors_before { Err(Fault::Reported) } else { Ok(slots) }
}

/// The `let`s that `values` use. The others may name fields that this kind lacks.
fn needed<'a>(
    lets: impl DoubleEndedIterator<Item = &'a (Name, Expr)>,
    values: impl Iterator<Item = &'a Expr>,
) -> Vec<&'a (Name, Expr)> {
    let names_in = |exprs: Vec<&'a Expr>| {
        let mut mentions = Mentions::default();
        mentions.exprs(exprs);
        mentions.values.into_keys()
    };
    let mut wanted: BTreeSet<&str> = names_in(values.collect()).collect();
    let mut needed = Vec::new();
    for entry @ (name, expr) in lets.rev() {
        if wanted.remove(name.value.as_str()) {
            wanted.extend(names_in(vec![expr]));
            needed.push(entry);
        }
    }
    needed.reverse();
    needed
}
