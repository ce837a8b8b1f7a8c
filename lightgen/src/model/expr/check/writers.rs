//! Calls of a packing's encoders.

use std::collections::HashMap;
use std::rc::Rc;

use super::Checker;
use super::calls::NO_CONSTANT_STRUCT;
use super::parts::Part;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::model::definitions::{
    Call, Function, Membership, Packing, Slot, StructType, Term, Usage, ValueType,
};
use crate::model::fault::{Resolved, fault, located};
use crate::model::packing::{WholeSlot, Writer};
use crate::source::Name;
use crate::syntax::{Expr, ExprKind};

impl Checker<'_> {
    /// A call such as `GpuLamp_with_color(light, color)`.
    pub(super) fn writer(
        &self,
        packing: &Rc<Packing>,
        name: &Name,
        arguments: &[Expr],
        expr: &Expr,
    ) -> Resolved<Term> {
        if self.variables.is_none() {
            return located(Err(NO_CONSTANT_STRUCT.into()), &expr.span);
        }
        let Some(writer) = packing.writers().find(|writer| writer.name == name.value) else {
            let choices: Vec<String> = packing.writers().map(|writer| writer.name).collect();
            let error = Diagnostic::error(format!("unknown function `{name}`")).at(&name.span);
            return Err(error.suggest(&name.value, choices.iter().map(String::as_str)).into());
        };
        let ty = StructType::Packed(Rc::clone(packing));
        let function = located(writer.function(ty.clone()), &expr.span)?;
        if function.parameters.len() > limits::PARAMETER_COUNT
            || packing.record.nesting.value_count > limits::WRITTEN_VALUES
        {
            return located(
                Err(format!(
                    "a function can encode at most {} values, in a struct of at most {}",
                    limits::PARAMETER_COUNT,
                    limits::WRITTEN_VALUES
                )),
                &expr.span,
            );
        }
        let usage = Usage {
            is_host_only: function.usage.is_host_only || packing.record.nesting.has_wide_scalar,
            ..function.usage
        };
        let function = Rc::new(Function { usage, ..function });
        let arguments = self.writers_arguments(&writer, ty, arguments, expr)?;
        Ok(Call { function, arguments }.into_term())
    }

    /// They are a kind's decoded slots and any changes to them, or else the struct to change, if any, and a value for each slot.
    fn writers_arguments(
        &self,
        writer: &Writer<'_>,
        ty: StructType,
        given: &[Expr],
        expr: &Expr,
    ) -> Resolved<Vec<Term>> {
        if let (Some(form), [only, changes @ ..]) = (writer.form, given)
            && changes.iter().all(|own| matches!(own.kind, ExprKind::Named(..)))
            && let Part::Term(Term::Struct(slots)) = self.part(only)?
            && matches!(&slots.ty, StructType::Slots(_, own) if Rc::ptr_eq(own, form))
        {
            let own = |part: &Slot| form.slots.iter().find(|own| std::ptr::eq(own.as_ref(), part));
            let mut changed = self.changed_slots(writer, changes)?;
            let mut arguments = Vec::new();
            for slot in &writer.slots {
                let kept = slot
                    .parts
                    .iter()
                    .filter_map(|part| own(part))
                    .map(|part| Term::Number(slots.slot(part)));
                arguments.extend(
                    changed.remove(&slot.name.to_string()).unwrap_or_else(|| kept.collect()),
                );
            }
            return Ok(arguments);
        }
        let (light, values) = given.split_at(given.len().min(writer.form.is_none().into()));
        let ty = ValueType::Struct(ty);
        if values.len() != writer.slots.len() {
            let light = writer.form.is_none().then(|| format!("light: {ty}"));
            let listed: Vec<_> = light
                .into_iter()
                .chain(
                    writer
                        .slots
                        .iter()
                        .map(|slot| format!("{}: {}", slot.name, slot.decoded_type())),
                )
                .collect();
            return fault(
                format!("`{}` has the wrong number of arguments", writer.name),
                &expr.span,
                format!("it is `{}({})`", writer.name, listed.join(", ")),
            );
        }
        let mut arguments =
            light.iter().map(|light| self.pass(light, &ty)).collect::<Resolved<Vec<_>>>()?;
        for (slot, value) in writer.slots.iter().zip(values) {
            arguments.extend(self.slot_value(slot, value)?);
        }
        Ok(arguments)
    }

    /// The new value of each slot that is named.
    fn changed_slots(
        &self,
        writer: &Writer<'_>,
        changes: &[Expr],
    ) -> Resolved<HashMap<String, Vec<Term>>> {
        let names: Vec<String> = writer.slots.iter().map(|slot| slot.name.to_string()).collect();
        let mut changed = HashMap::new();
        for change in changes {
            let ExprKind::Named(name, value) = &change.kind else { continue };
            let Some(index) = names.iter().position(|own| *own == name.value) else {
                let error = Diagnostic::error(format!("`{}` has no slot `{name}`", writer.name))
                    .at(&name.span);
                return Err(error.suggest(&name.value, names.iter().map(String::as_str)).into());
            };
            if changed
                .insert(name.value.clone(), self.slot_value(&writer.slots[index], value)?)
                .is_some()
            {
                return located(Err(format!("`{name}` is given twice")), &name.span);
            }
        }
        Ok(changed)
    }

    /// One term for each of the slot's parts.
    fn slot_value(&self, slot: &WholeSlot<'_>, value: &Expr) -> Resolved<Vec<Term>> {
        let Some(Membership { whole, .. }) = &slot.part_of else {
            return Ok(vec![self.pass(value, &ValueType::Number(slot.ty().0, slot.ty().1))?]);
        };
        let parts = self.parts(value)?.into_iter().map(|(part, number)| {
            match part.is_some_and(|part| part.whole.to_string() == whole.to_string()) {
                true => Ok(Term::Number(number)),
                false => located(Err(format!("expected `{whole}`")), &value.span),
            }
        });
        parts.collect()
    }
}
