//! How the generated code has a value that an expression gives.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::body::Body;
use super::code::Code;
use super::inputs::Given;
use super::memory::{Address, Cell};
use super::names::Companion;
use super::text::quoted;
use crate::emit::host::braces::sites::Address as _;
use crate::model::{Field, Place, Record, Step, Type};
use crate::plan::{Codec, CodecKind, RecordPlan};

#[derive(Clone)]
pub(super) enum Held {
    /// A scalar, a vector or a matrix.
    Lanes(Vec<Code>),
    /// A struct, or some decoded slots, that a caller gave.
    Given(Given),
    /// A struct that a function made: the lanes of each field, by name.
    Fields(BTreeMap<String, Vec<Code>>),
    /// A packed struct that is being filled. Its other fields are zero.
    Filling(BTreeMap<Holder, Vec<Code>>),
    /// A packed struct in memory. `bytes` is the variable that holds just it, if there is one.
    Stored { address: Address, record: Rc<Record>, bytes: Option<String> },
}

/// A field's position, and the index into each level of its array.
pub(super) type Holder = (usize, Vec<u64>);

impl Default for Held {
    fn default() -> Self {
        Self::Lanes(Vec::new())
    }
}

/// The offset and the codec of a packed struct's field, or of one entry of it.
pub(super) fn locate<'p>(
    plan: &'p RecordPlan<'p>,
    position: usize,
    entries: &[u64],
) -> Option<(u64, &'p Codec<'p>)> {
    let part = plan.fields.get(position)?.places().0.first()?;
    entries.iter().try_fold((part.bytes.start, &part.codec), |(offset, codec), index| {
        let CodecKind::Repeated { entry, stride, .. } = &codec.kind else { return None };
        Some((offset + index * stride, entry.as_ref()))
    })
}

impl Body<'_> {
    /// Checks what a caller gave for a value of this type.
    pub(super) fn hold(&mut self, given: Given, ty: &Type) -> Held {
        match ty {
            Type::Struct(record) if self.module.packing_of(record).is_some() => {
                self.in_memory(&given, record)
            }
            Type::Struct(_) => {
                self.require_record(&given);
                Held::Given(given)
            }
            Type::Array(..) => {
                self.require_length(&given, ty.length());
                Held::Given(given)
            }
            _ => Held::Lanes(self.lanes_of(&given, ty)),
        }
    }

    /// A packed struct is read from its bytes, whatever form it was given in.
    fn in_memory(&mut self, Given { variable, label, .. }: &Given, record: &Rc<Record>) -> Held {
        let pack = Companion::Pack.of(record.name());
        let size = self.module.size_of(record);
        let own = format!("aligned(sized({variable}, {size}, {}))", quoted(label));
        let value = format!("isBytes({variable}) ? {own} : {pack}({variable})");
        let bytes = self.name_once(value.clone(), |body| body.define("packed", &value));
        let address = self.address_of(&bytes, &size.to_string(), label);
        Held::Stored { address, record: Rc::clone(record), bytes: Some(bytes) }
    }

    /// A packed struct in new bytes of its own, which a generated function gives.
    pub(super) fn own_bytes(&mut self, bytes: String, record: &Rc<Record>) -> Held {
        let size = self.module.size_of(record).to_string();
        let address = self.address_of(&bytes, &size, &record.name().value);
        Held::Stored { address, record: Rc::clone(record), bytes: Some(bytes) }
    }

    /// An expression for new bytes with a copy of a packed struct, which is stored or else all zero.
    pub(super) fn copy_of(&self, packed: &Held, record: &Record) -> String {
        let size = self.module.size_of(record);
        match packed {
            Held::Stored { address, .. } => format!(
                "{}.slice({}, {})",
                address.views.bytes,
                address.byte(),
                address.plus(size).byte()
            ),
            _ => format!("new Uint8Array({size})"),
        }
    }

    /// Writes a place of the packed struct at `start`. One in a field with a format is all of that field.
    pub(super) fn store_place(
        &mut self,
        start: &Address,
        record: &Record,
        place: &Place,
        values: Vec<Code>,
    ) {
        let module = self.module;
        let Some((offset, codec)) =
            module.plan_of(record).and_then(|plan| locate(plan, place.position, &place.entries))
        else {
            return module.impossible("a slot lies outside its struct");
        };
        if place.within_holder().is_none() {
            return self.store_lanes(values, &start.plus(offset), codec);
        }
        let cells = codec.lanes();
        for (&(scalar, own), value) in
            place.lanes.iter().filter_map(|lane| cells.get(usize::from(*lane))).zip(values)
        {
            self.store_cells(
                &start.plus(offset + own),
                vec![Cell { scalar, offset: 0, value }],
                scalar.size(),
            );
        }
    }

    /// What the `steps` lead to from a struct.
    pub(super) fn follow(&mut self, held: Held, steps: &[Step]) -> Held {
        self.follow_from(held, None, steps)
    }

    /// The same from an array of type `ty`.
    pub(super) fn follow_from<'t>(
        &mut self,
        mut held: Held,
        mut ty: Option<&'t Type>,
        mut steps: &'t [Step],
    ) -> Held {
        while let [step, rest @ ..] = steps {
            held = match (&held, step, ty) {
                (Held::Stored { address, record, .. }, Step::Field(field), _) => {
                    return self.stored_lanes(address, record, field, rest);
                }
                (Held::Fields(fields), Step::Field(field), _) => {
                    Held::Lanes(fields.get(&field.name.value).cloned().unwrap_or_default())
                }
                (Held::Given(owner), Step::Field(field), _) => {
                    ty = Some(&field.ty);
                    let given = self.field_of(owner, field);
                    self.hold(given, &field.ty)
                }
                (Held::Given(array), Step::Entry(index), Some(Type::Array(entry, _))) => {
                    ty = Some(entry);
                    let given = self.entry_of(array, &index.to_string());
                    self.hold(given, entry)
                }
                _ => self.module.impossible("an expression takes apart what has no parts"),
            };
            steps = rest;
        }
        held
    }

    fn stored_lanes(
        &mut self,
        start: &Address,
        record: &Record,
        field: &Field,
        steps: &[Step],
    ) -> Held {
        let entries = steps.iter().map(|step| match step {
            Step::Entry(index) => Some(*index as u64),
            Step::Field(_) => None,
        });
        let position = record.fields.iter().position(|own| own.name.value == field.name.value);
        let module = self.module;
        let found =
            || locate(module.plan_of(record)?, position?, &entries.collect::<Option<Vec<_>>>()?);
        match found() {
            Some((offset, codec)) => Held::Lanes(self.load_lanes(&start.plus(offset), codec)),
            None => module.impossible("a packed struct holds more than numbers"),
        }
    }
}
