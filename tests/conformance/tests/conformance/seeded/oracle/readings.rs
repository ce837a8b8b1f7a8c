//! Everything that can be read from a packed buffer, and the way to it.

use std::rc::Rc;

use serde_json::{Value as Json, json};

use super::values::{dispatched_value, lanes_or_default, slot_value, stored};
use super::{Expected, lanes};
use crate::seeded::model::{
    Field, Form, Format, Packing, Record, Role, Scalar, Shape, Slot, Space, Type,
};

/// One number, vector, matrix or code.
pub struct Reading {
    pub path: Vec<Step>,
    pub ty: Type,
    pub expected: Vec<Expected>,
    pub audience: Audience,
}

#[derive(Clone)]
pub enum Step {
    Field(Field),
    Entry(usize),
    /// The live entries of a list that has a count.
    Length,
    /// Whether an option that has a count is there.
    IsPresent,
    Tag(Rc<Packing>),
    /// Through the decoder of a kind, or else through a common slot's getter.
    Slot {
        packing: Rc<Packing>,
        kind: Option<String>,
        name: String,
    },
    /// The result of the schema's function of this name, which takes the value so far.
    Call(String),
    /// The attenuation that the falloff of this name gives at the origin.
    Attenuation(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    Everyone,
    Hosts,
    Shaders,
}

/// A list got more entries than it may drop.
pub struct Overflow;

pub fn readings(record: &Record, values: &Json) -> Result<Vec<Reading>, Overflow> {
    let mut walk = Walk { readings: Vec::new(), path: Vec::new(), audience: Audience::Everyone };
    walk.record(record, Some(values))?;
    Ok(walk.readings)
}

struct Walk {
    readings: Vec<Reading>,
    path: Vec<Step>,
    audience: Audience,
}

impl Walk {
    fn add(&mut self, last: Option<Step>, ty: Type, expected: Vec<Expected>, audience: Audience) {
        let audience = match (self.audience, audience) {
            (Audience::Everyone, other) | (other, Audience::Everyone) => other,
            (own, other) if own == other => own,
            _ => return,
        };
        let path = self.path.iter().cloned().chain(last).collect();
        self.readings.push(Reading { path, ty, expected, audience });
    }

    fn add_number(&mut self, last: Step, scalar: Scalar, number: usize, audience: Audience) {
        let ty = Type::Numeric(scalar, Shape::Scalar);
        let expected = vec![Expected::Exactly(lanes(&json!(number), &ty)[0])];
        self.add(Some(last), ty, expected, audience);
    }

    fn inside<T>(&mut self, step: Step, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(step);
        let result = walk(self);
        self.path.pop();
        result
    }

    fn record(&mut self, record: &Record, values: Option<&Json>) -> Result<(), Overflow> {
        for field in &record.fields {
            let given = values.and_then(|values| values.get(&field.name));
            let count = self.inside(Step::Field(field.clone()), |walk| match field.role {
                Role::CountOf(_) => Ok(0),
                Role::Value => walk
                    .value(&field.ty, field.format, given.or(field.default.as_ref()))
                    .map(|()| 0),
                Role::Optional => {
                    walk.option(record, field, given.filter(|value| !value.is_null()))
                }
                Role::List { .. } => walk.list(record, field, given),
            })?;
            for counter in &record.fields {
                if matches!(&counter.role, Role::CountOf(of) if *of == field.name) {
                    let (step, ty) = (Step::Field(counter.clone()), counter.ty.clone());
                    let expected = vec![Expected::Exactly(lanes(&json!(count), &ty)[0])];
                    self.add(Some(step), ty, expected, Audience::Shaders);
                }
            }
            if let Some((function, _)) = record.accessor.as_ref().filter(|own| own.1 == field.name)
            {
                let (scalar, shape) = field.ty.lanes();
                let lanes = lanes_or_default(given.or(field.default.as_ref()), &field.ty);
                let expected = stored(&lanes, &field.ty, field.format, scalar);
                let (step, ty) = (Step::Call(function.clone()), Type::Numeric(scalar, shape));
                self.add(Some(step), ty, expected, Audience::Everyone);
            }
        }
        Ok(())
    }

    fn value(
        &mut self,
        ty: &Type,
        format: Option<Format>,
        value: Option<&Json>,
    ) -> Result<(), Overflow> {
        match ty {
            Type::Struct(record) => return self.record(record, value),
            Type::Packed(packing) => {
                value.into_iter().for_each(|light| self.packed(packing, light))
            }
            Type::Array(element, length) => {
                for index in 0..length.fixed().unwrap() {
                    let entry = value.map(|entries| &entries[index]);
                    self.inside(Step::Entry(index), |walk| walk.value(element, format, entry))?;
                }
            }
            _ => {
                let expected = stored(&lanes_or_default(value, ty), ty, format, ty.lanes().0);
                self.add(None, ty.clone(), expected, Audience::Everyone);
            }
        }
        Ok(())
    }

    /// Returns how many it holds.
    fn option(
        &mut self,
        record: &Record,
        field: &Field,
        given: Option<&Json>,
    ) -> Result<usize, Overflow> {
        let given = match (record.filler(field), given) {
            (Some(packing), Some(Json::Array(scene))) => {
                scene.iter().find(|light| is_stored(packing, light))
            }
            _ => given,
        };
        let (count, outer) = (usize::from(given.is_some()), self.audience);
        if record.is_counted(field) {
            self.add_number(Step::IsPresent, Scalar::Bool, count, Audience::Hosts);
            if given.is_none() && record.space == Some(Space::Loose) {
                // Nothing is uploaded for it.
                return Ok(0);
            }
            self.audience = if given.is_none() { Audience::Shaders } else { outer };
        }
        self.value(&field.ty, field.format, given.or(field.default.as_ref()))?;
        self.audience = outer;
        Ok(count)
    }

    /// Returns how many entries it holds.
    fn list(
        &mut self,
        record: &Record,
        field: &Field,
        given: Option<&Json>,
    ) -> Result<usize, Overflow> {
        let (Type::Array(element, length), Role::List { truncates, when_empty }) =
            (&field.ty, &field.role)
        else {
            unreachable!("a list is an array");
        };
        let mut entries: Vec<&Json> =
            given.and_then(Json::as_array).into_iter().flatten().collect();
        if let Some(packing) = record.filler(field) {
            entries.retain(|light| is_stored(packing, light));
        }
        let capacity = length.fixed().unwrap_or(usize::MAX);
        if entries.len() > capacity && !truncates {
            return Err(Overflow);
        }
        entries.truncate(capacity);
        entries.extend(when_empty.as_ref().filter(|_| entries.is_empty()));
        if record.is_counted(field) {
            self.add_number(Step::Length, Scalar::U32, entries.len(), Audience::Hosts);
        }
        for (index, entry) in entries.iter().enumerate() {
            self.inside(Step::Entry(index), |walk| walk.value(element, field.format, Some(entry)))?;
        }
        Ok(entries.len())
    }

    fn slot(&mut self, packing: &Rc<Packing>, kind: Option<&str>, slot: &Slot, light: &Json) {
        let (kind, name) = (kind.map(String::from), slot.name.clone());
        let step = Step::Slot { packing: Rc::clone(packing), kind, name };
        if slot.ty.is_leaf() {
            let expected = slot_value(packing, slot, light);
            return self.add(Some(step), slot.ty.clone(), expected, Audience::Everyone);
        }
        let fields = packing.source.fields(light["kind"].as_str());
        let field = fields.into_iter().find(|field| field.name == slot.name).unwrap();
        let value = light.get(&field.name).or(field.default.as_ref());
        let outcome = self.inside(step, |walk| walk.value(&slot.ty, slot.storage.format(), value));
        assert!(outcome.is_ok(), "a slot holds no list");
    }

    fn packed(&mut self, packing: &Rc<Packing>, light: &Json) {
        for slot in &packing.common {
            self.slot(packing, None, slot, light);
        }
        let Some(kind) = packing.light().and_then(|_| packing.kind(light["kind"].as_str()?)) else {
            return;
        };
        let base = if let Form::As(base) = &kind.form { base } else { &kind.name };
        let (position, (_, code, own)) =
            packing.forms().enumerate().find(|(_, form)| form.0 == base).unwrap();
        for slot in own.iter().chain(packing.common.first()) {
            self.slot(packing, Some(base), slot, light);
        }
        if let Some(code) = code {
            self.add_number(
                Step::Tag(Rc::clone(packing)),
                Scalar::U32,
                code as usize,
                Audience::Everyone,
            );
        }
        if let Some(falloff) = &packing.falloff {
            self.add_number(
                Step::Attenuation(falloff.clone()),
                Scalar::F32,
                packing.falloff_inputs(position).1,
                Audience::Everyone,
            );
        }
        if let Some(call) = packing.dispatcher.clone().map(Step::Call) {
            match packing.dispatched(own) {
                Some(slot) => {
                    let expected = dispatched_value(packing, slot, light);
                    self.add(Some(call), slot.ty.clone(), expected, Audience::Everyone);
                }
                None => self.add_number(call, Scalar::F32, position, Audience::Everyone),
            }
        }
    }
}

fn is_stored(packing: &Packing, light: &Json) -> bool {
    packing.light().is_none() || packing.kind(light["kind"].as_str().unwrap()).is_some()
}
