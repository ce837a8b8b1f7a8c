//! Assignments, which may be to a place in a packed struct, however the shader holds that.

use super::statements::Lowering;
use crate::emit::shader::code::{Expr, Statement, Type};
use crate::emit::shader::fields::converted;
use crate::model::{self, Assignment, BinaryOp, Local, Record, Shape};
use crate::targets::Matrices;

impl Lowering<'_, '_> {
    pub(super) fn assignment(&mut self, assignment: &Assignment) -> Vec<Statement> {
        let variable = Expr::name(self.locals.name(assignment.local));
        let Some((record, place)) = &assignment.place else {
            let value = self.number(&assignment.value);
            return self.declarer.assign(variable, value);
        };
        let Some(access) = self.declarer.access(&self.declarer.type_of(record), &place.field)
        else {
            return vec![Statement::Return(
                self.declarer.unreachable("a place is in no declared struct"),
            )];
        };
        let arguments: Vec<Expr> = [variable]
            .into_iter()
            .chain(place.entries.iter().copied().map(Expr::Integer))
            .collect();
        let (stored, value) =
            (access.stored_at(&arguments), self.unrounded(&place.field, &assignment.value));
        let ty = Type::Numeric(place.holder.0.on_host(), place.holder.1);
        let is_plain = place.field.coding.is_none() && access.stored_type == ty;
        if is_plain && stored.clone().into_place().is_some() {
            return self.assign_lanes(stored, place, assignment.adds_bits, value);
        }
        let (mut statements, mut whole) = (Vec::new(), value);
        if assignment.adds_bits || place.within_holder().is_some() {
            // The entry is read as expressions see it, changed, and stored again.
            let (read, entry) = (access.read(arguments, &mut self.used), self.temporary("entry"));
            statements.push(Statement::Var(
                entry.clone(),
                ty.clone(),
                converted(read, &access.returns, &ty),
            ));
            statements.extend(self.assign_lanes(
                Expr::name(&entry),
                place,
                assignment.adds_bits,
                whole,
            ));
            whole = Expr::name(entry);
        }
        let encoded =
            self.declarer.encoded(&place.field, whole, &access.stored_type, &mut self.used);
        statements.extend(self.declarer.assign(stored, encoded));
        statements
    }

    fn temporary(&mut self, wish: &str) -> String {
        // The model numbers its locals from 0, so these are far from any of them.
        self.declare(&Local { name: wish.into(), number: usize::MAX - 1 - self.locals.count() })
    }

    /// WGSL assigns no swizzle of several lanes, so those go one by one.
    fn assign_lanes(
        &mut self,
        holder: Expr,
        place: &model::Place,
        adds_bits: bool,
        value: Expr,
    ) -> Vec<Statement> {
        let joined = |target: &Expr, value| {
            if adds_bits { Expr::binary(BinaryOp::BitOr, target.clone(), value) } else { value }
        };
        let Some((column, lanes)) = place.within_holder() else {
            let value = joined(&holder, value);
            return self.declarer.assign(holder, value);
        };
        let has_rows = self.declarer.language.capabilities.matrices == Matrices::Qualified;
        let lane_at = |lane: u8| match column.map(|column| Expr::Integer(column.into())) {
            Some(column) if has_rows => {
                holder.clone().index(Expr::Integer(lane.into())).index(column)
            }
            Some(column) => holder.clone().index(column).lane(lane),
            None => holder.clone().lane(lane),
        };
        if let [lane] = lanes[..] {
            let target = lane_at(lane);
            let value = joined(&target, value);
            return self.declarer.assign(target, value);
        }
        let (mut statements, mut value) = (Vec::new(), value);
        if value.clone().into_place().is_none() {
            let (name, ty) = (
                self.temporary("lanes"),
                Type::Numeric(place.holder.0.on_host(), Shape::of_lanes(lanes.len())),
            );
            statements.push(Statement::Let(name.clone(), ty, value));
            value = Expr::name(name);
        }
        for (from, to) in (0..).zip(lanes) {
            statements.extend(self.declarer.assign(lane_at(to), value.clone().lane(from)));
        }
        statements
    }

    pub(super) fn zeroed(&mut self, record: &Record) -> Expr {
        self.item(&record.name().value);
        self.declarer.zeroed(record)
    }
}
