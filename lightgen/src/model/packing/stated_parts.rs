//! Puts slots where their `at` says, and shares that out among the parts of an array or a struct.

use super::stated_slots::{Wanted, most_spare, usual_width};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::model::definitions::{Piece, Record, Slot};
use crate::model::fault::{Resolved, report};
use crate::model::scope::Scope;
use crate::source::Spanned;
use crate::syntax::Expr;
use std::collections::VecDeque;
use std::rc::Rc;

/// Each slot where its `at` puts it; `None` where that was reported as a fault.
pub(super) fn place_all(
    wanted: &[Wanted<'_>],
    record: &Record,
    scope: Scope<'_>,
    diagnostics: &mut Diagnostics,
) -> Vec<Option<Rc<Slot>>> {
    let wholes = wanted.chunk_by(|a, b| std::ptr::eq(a.declared, b.declared));
    let placed = wholes.flat_map(|parts| {
        let slots = match (&parts[0].part_of, &parts[0].declared.at) {
            (Some(_), Some(at)) => place_parts(parts, at, record, scope),
            _ => parts[0].place(record, scope).map(|slot| vec![slot]),
        };
        report(slots, diagnostics)
            .map_or(vec![None; parts.len()], |slots| slots.into_iter().map(Some).collect())
    });
    placed.collect()
}

/// With a place for each, the parts take one each. Otherwise they fill the places in turn.
fn place_parts(
    parts: &[Wanted<'_>],
    at: &Spanned<Vec<Expr>>,
    record: &Record,
    scope: Scope<'_>,
) -> Resolved<Vec<Rc<Slot>>> {
    if at.value.len() == parts.len() {
        let own = |(part, at): (&Wanted<'_>, &Expr)| {
            part.in_bits(&at.span.with(std::slice::from_ref(at)), record, scope)
        };
        return parts.iter().zip(&at.value).map(own).collect();
    }
    let pieces: Resolved<Vec<_>> =
        at.value.iter().map(|at| Piece::resolve(at, record, scope)).collect();
    let mut pieces = VecDeque::from(pieces?.concat());
    let encodings = parts
        .iter()
        .map(|part| part.encoding(|scalar, _| usual_width(scalar)))
        .collect::<Resolved<Vec<_>>>()?;
    let needed: usize = encodings.iter().map(|encoding| encoding.bits() as usize).sum();
    let given: usize = pieces.iter().map(|piece| piece.bits.len()).sum();
    if !(needed..=needed + most_spare(&at.value) as usize).contains(&given) {
        let error =
            Diagnostic::error(format!("slot `{}` takes {needed} bits", parts[0].declared.name));
        return Err(error
            .label(&at.span, format!("this has {given}"))
            .help(format!(
                "give it just those, or list a place for each of its {} values",
                parts.len()
            ))
            .into());
    }
    let slots = parts.iter().zip(encodings).map(|(part, encoding)| {
        Slot::in_bits(
            part.declared,
            part.part_of.clone(),
            Piece::take(&mut pieces, encoding.bits()),
            encoding,
        )
    });
    slots.collect()
}
