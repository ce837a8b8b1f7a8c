//! From what a caller gave for one value to its bytes.

use super::body::Body;
use super::code::Code;
use super::held::{Held, locate};
use super::inputs::Given;
use super::memory::{Address, Cell, Site};
use super::module::Private;
use crate::emit::host::braces::sites::{Addressing, Padding};
use crate::model::{Record, Type};
use crate::plan::{Codec, CodecKind, RecordPlan};

impl Body<'_> {
    pub(super) fn store(&mut self, given: &Given, ty: &Type, site: &Site<'_>) {
        match (ty, site) {
            (Type::Struct(record), Site::Spread(fields))
                if self.module.packing_of(record).is_none() =>
            {
                self.require_record(given);
                let values: Vec<_> =
                    record.fields.iter().map(|own| self.field_of(given, own)).collect();
                for ((field, value), site) in record.fields.iter().zip(values).zip(fields) {
                    self.store(&value, &field.ty, site);
                }
            }
            (Type::Struct(record), _) => {
                // A plain object passes, so this costs little, and the message names the outer field.
                if self.module.packing_of(record).is_none() {
                    self.require_record(given);
                }
                self.store_through(Private::Store, &given.variable, record, site);
            }
            (Type::Array(entry_type, _), _) => {
                self.require_length(given, ty.length());
                self.prepare_array(site);
                self.repeat(&ty.length().to_string(), |body, index| {
                    let entry = body.entry_of(given, index);
                    let site = body.entry_site(site, index, Padding::Zeroed);
                    body.store(&entry, entry_type, &site);
                });
            }
            (_, Site::Whole(address, codec)) => {
                let lanes = self.lanes_of(given, ty);
                self.store_lanes(lanes, address, codec);
            }
            _ => self.module.impossible("a number is flattened"),
        }
    }

    /// Calls one of a struct's private functions, which write it whole.
    pub(super) fn store_through(
        &mut self,
        role: Private,
        value: &str,
        record: &Record,
        site: &Site<'_>,
    ) {
        let (module, function) = (self.module, self.module.private(role, record.name()));
        match (site, module.plan_of(record)) {
            (Site::Whole(address, _), _) => {
                self.effect(format!("{function}({value}, {});", address.arguments()));
            }
            (Site::Spread(fields), Some(plan)) => {
                let whole = self.scratch(record);
                self.effect(format!("{function}({value}, {});", whole.arguments()));
                self.move_fields(plan, &whole, fields, false);
            }
            _ => module.impossible("a struct lies in columns"),
        }
    }

    pub(super) fn store_lanes(&mut self, lanes: Vec<Code>, address: &Address, codec: &Codec<'_>) {
        let cells = self.cells(lanes, 0, codec);
        match (codec.narrow_bits(), &cells[..]) {
            (Some(bits), [Cell { value, .. }]) => self.effect(address.store_narrow(bits, value)),
            _ => self.store_cells(address, cells, codec.size),
        }
    }

    /// What is stored for the `lanes` of a value at `start`.
    fn cells(&mut self, mut lanes: Vec<Code>, start: u64, codec: &Codec<'_>) -> Vec<Cell> {
        if let CodecKind::Formatted(coding) = codec.kind {
            let words = self.inline(&coding.encoder, vec![Held::Lanes(lanes)]);
            lanes = self.lanes(words);
        }
        let cells = codec.lanes().into_iter().zip(lanes);
        cells
            .map(|((scalar, offset), value)| Cell { scalar, offset: start + offset, value })
            .collect()
    }

    /// Writes what an encoder gave. Zero bits are a zero in every format, so the rest is zeroed.
    pub(super) fn store_filled(&mut self, packed: Held, plan: &RecordPlan<'_>, address: &Address) {
        let Held::Filling(holders) = packed else {
            return self.module.impossible("an encoder gives no packed struct");
        };
        let mut cells = Vec::new();
        for ((position, entries), lanes) in holders {
            match locate(plan, position, &entries) {
                Some((start, codec)) => cells.extend(self.cells(lanes, start, codec)),
                None => self.module.impossible("a slot lies outside its struct"),
            }
        }
        self.store_cells(address, cells, plan.layout.size);
    }
}
