//! The functions that fill a struct from a block's words, and that store one there.

use std::collections::BTreeSet;

use super::address::Address;
use super::lanes::held_lanes;
use super::loader::{Loader, UINT};
use crate::emit::shader::code::{Expr, Statement, Type};
use crate::emit::shader::declarations::FieldAccess;
use crate::emit::shader::words::with;
use crate::layout::{FieldLayout, RecordLayout, WORD};
use crate::model::{BinaryOp, Shape};

fn is_small(placed: &FieldLayout) -> bool {
    placed.ty.record().is_none() && placed.field.ty.has_small_integer()
}

impl Loader<'_, '_> {
    /// `ty` is the struct of `layout`, or a padded copy of it.
    pub(super) fn load_struct(&mut self, ty: &Type, layout: &RecordLayout, at: &Address) -> Expr {
        let Type::Named(name) = ty else { return self.declarer.unreachable("this is no struct") };
        let signature = ([("at", UINT)], ty.clone());
        let function = self.helper(&format!("load_{name}"), signature, |loader, [at]| {
            let mut taken = vec![at.clone()];
            let (result, at) = (loader.declarer.variable("result", &mut taken), Address::named(at));
            let zeros = Expr::Construct(ty.clone(), Vec::new());
            let mut body = vec![Statement::Var(result.clone(), ty.clone(), zeros)];
            for placed in layout.fields.iter().filter(|placed| !is_small(placed)) {
                body.extend(loader.each_entry((ty, placed), &taken, |loader, access, indices| {
                    let at = at.plus(placed.offset).entry(&placed.ty, indices);
                    let value = match placed.ty.record() {
                        Some(inner) => loader.load_struct(&access.stored_type, inner, &at),
                        None => loader.load_entry(placed, &at, held_lanes(placed)),
                    };
                    let place = access.stored_at(&[&[Expr::name(&result)], indices].concat());
                    loader.declarer.assign(place, value)
                }));
            }
            body.extend(loader.load_small_integers((name, layout), (&result, &at), &taken));
            body.push(Statement::Return(Expr::name(result)));
            body
        });
        Expr::Call(function, vec![at.expr()])
    }

    pub(super) fn store_struct(
        &mut self,
        (value, ty): (Expr, &Type),
        layout: &RecordLayout,
        at: &Address,
    ) -> Statement {
        let Type::Named(name) = ty else {
            return Statement::Do(self.declarer.unreachable("this is no struct"));
        };
        let signature = ([("at", UINT), ("value", ty.clone())], Type::Nothing);
        let function = self.helper(&format!("store_{name}"), signature, |loader, taken| {
            let [at, value] = taken;
            let fields = layout.fields.iter().flat_map(|placed| {
                loader.each_entry((ty, placed), taken, |loader, access, indices| {
                    let at = Address::named(at).plus(placed.offset).entry(&placed.ty, indices);
                    let arguments = [&[Expr::name(value)], indices].concat();
                    let stored = match is_small(placed) {
                        true => access.read(arguments, &mut BTreeSet::new()),
                        false => access.stored_at(&arguments),
                    };
                    match placed.ty.record() {
                        Some(inner) => {
                            vec![loader.store_struct((stored, &access.stored_type), inner, &at)]
                        }
                        None => loader.store_entry(placed, &at, stored),
                    }
                })
            });
            fields.collect()
        });
        Statement::Do(Expr::Call(function, vec![at.expr(), value]))
    }

    /// A loop for each level of the field's array, around what `visit` gives for their indices.
    fn each_entry(
        &mut self,
        (owner, placed): (&Type, &FieldLayout),
        taken: &[String],
        visit: impl FnOnce(&mut Self, &FieldAccess, &[Expr]) -> Vec<Statement>,
    ) -> Vec<Statement> {
        let Some(access) = self.declarer.access(owner, &placed.field) else {
            return vec![Statement::Do(
                self.declarer.unreachable("a field is in no declared struct"),
            )];
        };
        let names = self.declarer.loop_indices(&placed.field, taken);
        let inner = visit(self, &access, &names.iter().map(Expr::name).collect::<Vec<_>>());
        Statement::in_loops(names, placed.field.ty.lengths(), inner)
    }

    /// Copies the words in which the struct called `name` holds them.
    fn load_small_integers(
        &mut self,
        (name, layout): (&str, &RecordLayout),
        (result, at): (&str, &Address),
        taken: &[String],
    ) -> Vec<Statement> {
        let ty = Type::Named(name.into());
        let small = layout.fields_by_offset().into_iter().filter(|placed| is_small(placed));
        let small: Vec<_> = small
            .filter_map(|own| Some((self.declarer.access(&ty, &own.field)?.member, own)))
            .collect();
        let members = self
            .declarer
            .known
            .declared
            .get(name)
            .map(|own| own.members.clone())
            .unwrap_or_default();
        let mut statements = Vec::new();
        for run in small.chunk_by(|a, b| a.0 == b.0) {
            let (Some((holder, first)), Some((_, last))) = (run.first(), run.last()) else {
                continue;
            };
            let start = first.offset - first.offset % WORD;
            let (at, count) = (at.plus(start), (last.bytes().end - start).div_ceil(WORD));
            for (word, member) in
                (0..count).zip(members.iter().skip_while(|own| own.name != *holder))
            {
                let place = Expr::name(result).member(&member.name);
                if member.lengths.is_empty() {
                    let value = self.words(&at.plus(word * WORD), 1);
                    statements.extend(self.declarer.assign(place, value));
                    continue;
                }
                let counter = self.declarer.variable("i", &mut taken.to_vec());
                let index = || Expr::name(&counter);
                let place = match member.ty {
                    Type::Numeric(_, Shape::Scalar) => place.index(index()),
                    _ => place.index(with(index(), BinaryOp::Divide, 4)).index(with(
                        index(),
                        BinaryOp::Remainder,
                        4,
                    )),
                };
                let value = self.words(&at.clone().stepped(index(), WORD), 1);
                statements.push(Statement::Repeat(
                    counter.clone(),
                    count,
                    self.declarer.assign(place, value),
                ));
                break;
            }
        }
        statements
    }
}

/// Whether each struct in this field that holds small integers in words starts at a word, given
/// that what holds the field may start at any multiple of `period`.
pub(super) fn keeps_words_whole(placed: &FieldLayout, period: u64) -> bool {
    let Some(inner) = placed.ty.record() else { return true };
    let period = placed.ty.strides().fold(period | placed.offset, |period, stride| period | stride);
    inner.fields.iter().all(|own| match is_small(own) {
        true => period.is_multiple_of(WORD),
        false => keeps_words_whole(own, period),
    })
}
