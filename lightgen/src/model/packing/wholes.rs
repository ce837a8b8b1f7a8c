//! A slot that holds an array or a struct is stored as its parts, and decoded as one value.

use std::ops::Deref;
use std::rc::Rc;

use crate::limits;
use crate::model::definitions::{Membership, Record, Role, Slot, Step, StoredKind, Type};
use crate::model::expr::Folded;
use crate::model::scope::Scope;
use crate::source::Name;
use crate::syntax::packing_key;

/// A slot as the schema names it. Its name and its doc are those of its first part.
pub(crate) struct WholeSlot<'a> {
    first: &'a Slot,
    /// In the order of the whole's entries and fields. Most slots are their own only part.
    pub parts: Vec<&'a Slot>,
}

/// One step in putting a slot's value together, from the inside out.
pub(crate) enum Assembly<'a, T> {
    Part(&'a Slot),
    /// The entries of an array of this type.
    Entries(&'a Type, Vec<T>),
    Fields(&'a Rc<Record>, Vec<T>),
}

impl Deref for WholeSlot<'_> {
    type Target = Slot;

    fn deref(&self) -> &Slot {
        self.first
    }
}

impl<'a> WholeSlot<'a> {
    /// A slot with no other part so far.
    pub fn of(slot: &'a Slot) -> Self {
        Self { first: slot, parts: vec![slot] }
    }

    /// Unlike the field, this outlives the `WholeSlot`.
    pub fn name(&self) -> &'a Name {
        &self.first.name
    }

    /// Each stands where the first of its parts does.
    pub(in crate::model) fn among(slots: &'a [Rc<Slot>]) -> Vec<Self> {
        let mut wholes: Vec<Self> = Vec::new();
        for slot in slots {
            let is_its_whole = |whole: &&mut Self| whole.name.value == slot.name.value;
            match slot.part_of.as_ref().and_then(|_| wholes.iter_mut().find(is_its_whole)) {
                Some(whole) => whole.parts.push(slot),
                None => wholes.push(Self::of(slot)),
            }
        }
        for whole in &mut wholes {
            whole.parts.sort_by_key(|slot| slot.part_of.as_ref().map(|part| part.position));
        }
        wholes
    }

    /// The type that its getter or its decoder gives.
    pub fn decoded_type(&self) -> Type {
        let (scalar, shape) = self.first.ty();
        self.part_of.as_ref().map_or(Type::Numeric(scalar, shape), |part| part.whole.clone())
    }

    pub fn assemble<T>(&self, mut build: impl FnMut(Assembly<'a, T>) -> T) -> T {
        match &self.first.part_of {
            Some(part) => self.assemble_from(&part.whole, &mut 0, &mut build),
            None => build(Assembly::Part(self.first)),
        }
    }

    fn assemble_from<T>(
        &self,
        ty: &'a Type,
        next: &mut usize,
        build: &mut dyn FnMut(Assembly<'a, T>) -> T,
    ) -> T {
        let assembly = match ty {
            Type::Array(entry, _) => {
                let entries = (0..ty.length()).map(|_| self.assemble_from(entry, next, build));
                Assembly::Entries(ty, entries.collect())
            }
            Type::Struct(record) => {
                let fields =
                    record.fields.iter().map(|field| self.assemble_from(&field.ty, next, build));
                Assembly::Fields(record, fields.collect())
            }
            _ => {
                *next += 1;
                Assembly::Part(self.parts.get(*next - 1).unwrap_or(&self.first))
            }
        };
        build(assembly)
    }
}

impl StoredKind {
    /// Its slots as the schema names them, in order of place.
    pub fn whole_slots(&self) -> Vec<WholeSlot<'_>> {
        WholeSlot::among(&self.slots)
    }
}

impl Slot {
    /// The way to it from the value that has its name.
    pub fn steps(&self) -> &[Step] {
        self.part_of.as_ref().map_or(&[], |part| &part.steps)
    }

    /// The type in which a host gives the value that has its name. An enum's is a member.
    pub fn named_type(&self) -> Type {
        self.part_of.as_ref().map_or_else(|| self.host_type(), |part| part.whole.clone())
    }

    /// For example `shadow.cascades[2]`.
    pub fn path(&self) -> String {
        path(&self.name.value, self.steps())
    }
}

pub(super) fn path(name: &str, steps: &[Step]) -> String {
    steps.iter().fold(name.into(), |outer, step| match step {
        Step::Field(field) => format!("{outer}.{}", field.name),
        Step::Entry(index) => format!("{outer}[{index}]"),
    })
}

impl Membership {
    /// The same part, at this `position` in what its first `depth` steps lead to.
    pub(in crate::model) fn within(mut self, depth: usize, position: usize) -> Self {
        let taken = self.steps.drain(..depth.min(self.steps.len()));
        let whole = taken.fold(self.whole, |outer, step| match (step, outer) {
            (Step::Field(field), _) => field.ty.clone(),
            (Step::Entry(_), Type::Array(entry, _)) => *entry,
            (Step::Entry(_), other) => other,
        });
        Self { whole, position, ..self }
    }

    /// One for each scalar, vector and matrix in `whole`, if a slot can hold that.
    pub(in crate::model) fn all_of(whole: &Type, scope: Scope<'_>) -> Folded<Vec<Self>> {
        let (mut parts, mut waiting) = (Vec::new(), vec![(Vec::new(), whole)]);
        while let Some((steps, ty)) = waiting.pop() {
            if let Some(obstacle) = obstacle(ty, scope) {
                return Err(format!("a slot cannot hold `{whole}`, since it has {obstacle}"));
            }
            if ty.length().saturating_add((parts.len() + waiting.len()) as u64)
                > limits::DESIGNED_SLOTS as u64
            {
                return Err(format!("a slot cannot hold over {} values", limits::DESIGNED_SLOTS));
            }
            let inside = |step, ty| ([&steps[..], &[step]].concat(), ty);
            match ty {
                Type::Array(entry, _) => waiting.extend(
                    (0..ty.length() as usize)
                        .rev()
                        .map(|index| inside(Step::Entry(index), entry.as_ref())),
                ),
                Type::Struct(record) => waiting.extend(
                    record
                        .fields
                        .iter()
                        .rev()
                        .map(|field| inside(Step::Field(Rc::clone(field)), &field.ty)),
                ),
                _ => parts.push(Self {
                    whole: whole.clone(),
                    steps,
                    ty: ty.clone(),
                    position: parts.len(),
                }),
            }
        }
        Ok(parts)
    }
}

/// What keeps some language from giving this back from a decoder.
fn obstacle(ty: &Type, scope: Scope<'_>) -> Option<String> {
    Some(match ty {
        Type::Array(..) if ty.array_depth() > 1 => "an array of arrays".into(),
        Type::Struct(record) if record.fields.iter().any(|field| field.role != Role::Value) => {
            "a list or an option".into()
        }
        Type::Struct(record)
            if scope.declarations.contains_key(packing_key(&record.name().value).as_str()) =>
        {
            "a packing".into()
        }
        Type::Atomic(_) => "an atomic".into(),
        Type::Numeric(scalar, _) if scalar.size() != 4 => format!("an `{scalar}`"),
        _ => return None,
    })
}
