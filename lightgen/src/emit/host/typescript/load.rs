//! From bytes to the values that `lightgen unpack` prints.

use super::body::Body;
use super::calls::whole;
use super::code::Code;
use super::held::Held;
use super::lists::within_capacity;
use super::memory::{Address, Site};
use super::module::{Module, Private};
use super::names::{self, Companion};
use super::text::{jsdoc, object, quoted};
use super::{defaults, types};
use crate::emit::host::braces::sites::{Address as _, Addressing, Padding};
use crate::emit::host::braces::text::joined;
use crate::model::{Field, Packing, Record, Type};
use crate::plan::{
    AS_STORED, Codec, CodecKind, Content, Count, List, LiveEntries, Optional, RecordPlan, Shown,
};
use crate::scalar::Scalar;

/// The exported `unpackX`, and for a struct the private function that it and others call.
pub(super) fn declare(module: &Module<'_>, plan: &RecordPlan<'_>) {
    let (mut body, name) = (Body::new(module), plan.name());
    let (bytes, returns) = (body.parameter("bytes", "Bytes"), Companion::Unpacked.of(name));
    let needed = if plan.buffer.is_some() { plan.layout.data_size } else { plan.layout.size };
    let (address, source) = body.address_to_read(&bytes, needed, &name.value);
    let value = match plan.buffer {
        Some(_) => body.load_fields(plan, &address, &source),
        None => format!("{}({})", module.private(Private::Load, name), address.arguments()),
    };
    body.effect(format!("return {value};"));
    let note = "Reads packed bytes, or throws a `PackError` where they are no value.";
    body.export(&jsdoc("", note), &Companion::Unpack.of(name), &returns);
    if plan.buffer.is_none() {
        let mut body = Body::new(module);
        let address = body.address_parameters(plan);
        let value = body.load_fields(plan, &address, "");
        body.effect(format!("return {value};"));
        body.keep("", &module.private(Private::Load, name), &returns);
    }
}

/// What unpacking gives for the `lanes` of a value that is neither a struct nor an array.
pub(super) fn leaf(lanes: &[Code], ty: &Type, label: &str) -> String {
    let Type::Enum(item) = ty else { return whole(lanes) };
    let (members, code) = (names::ty(&item.header.name), whole(lanes));
    match item.is_flags {
        true => format!("flagNames({members}, {code})"),
        false => format!("memberName({members}, {code}, {})", quoted(label)),
    }
}

impl Body<'_> {
    /// The start of a caller's `bytes`, and the variable that holds them once they are aligned.
    pub(super) fn address_to_read(
        &mut self,
        bytes: &str,
        needed: u64,
        name: &str,
    ) -> (Address, String) {
        let source = self.define("source", &format!("aligned({bytes})"));
        (self.address_of(&source, &needed.to_string(), &format!("bytes of {name}")), source)
    }

    pub(super) fn load_lanes(&mut self, address: &Address, codec: &Codec<'_>) -> Vec<Code> {
        let cells = codec.lanes().into_iter();
        let stored = match codec.narrow_bits() {
            Some(bits) => vec![address.load_narrow(bits)],
            None => cells.map(|(scalar, offset)| address.plus(offset).load(scalar)).collect(),
        };
        let CodecKind::Formatted(coding) = codec.kind else { return stored };
        let value = self.inline(&coding.decoder, vec![Held::Lanes(stored)]);
        self.lanes(value)
    }

    /// `source` holds all of the bytes, which only a runtime array needs.
    fn load_fields(&mut self, plan: &RecordPlan<'_>, address: &Address, source: &str) -> String {
        let mut dropped = Vec::new();
        let fields = plan.fields.iter().map(|own| {
            let (field, label) = (own.field, names::label(plan.name(), &own.field.name));
            let value = match &own.content {
                Content::Value(storage) => {
                    self.load(&field.ty, &Site::of_storage(address, storage), &label)
                }
                Content::Count { part, .. } => {
                    self.load(&field.ty, &Site::of_part(address, part), &label)
                }
                Content::Optional(option) => self.load_option(field, option, address, &label),
                Content::List(list) => {
                    let entries = self.load_list(list, address, source, &label);
                    if let (true, LiveEntries::Counted(count)) =
                        (list.is_appended(), &list.live_entries)
                    {
                        dropped.push((
                            names::dropped(field),
                            format!("{} - {entries}.length", self.load_count(count, address).text),
                        ));
                    }
                    entries
                }
            };
            (field.name.value.as_str(), value)
        });
        let fields: Vec<_> = fields.collect();
        object(
            fields
                .into_iter()
                .chain(dropped.iter().map(|(key, value)| (key.as_str(), value.clone()))),
        )
    }

    fn load(&mut self, ty: &Type, site: &Site<'_>, label: &str) -> String {
        match (ty, site) {
            (Type::Struct(record), Site::Spread(sites))
                if self.module.packing_of(record).is_none() =>
            {
                let fields = record.fields.iter().zip(sites).map(|(field, site)| {
                    let name = field.name.value.as_str();
                    (name, self.load(&field.ty, site, &format!("{label}.{name}")))
                });
                object(fields.collect::<Vec<_>>())
            }
            (Type::Struct(record), _) => self.load_through(record, site, |body, address| {
                let fields = body.private_call(Private::Load, record, address);
                match body.module.packing_of(record).filter(|packing| packing.light().is_some()) {
                    Some(packing) => format!("{} ?? {fields}", body.exact_light(packing, address)),
                    None => fields,
                }
            }),
            (Type::Array(entry, _), _) => {
                let (length, entry_type) =
                    (ty.length().to_string(), types::exact(self.module, entry));
                self.collect("entries", &length, &entry_type, |body, index| {
                    let site = body.entry_site(site, index, Padding::Kept);
                    body.load(entry, &site, label)
                })
            }
            (_, Site::Whole(address, codec)) => leaf(&self.load_lanes(address, codec), ty, label),
            _ => self.module.impossible("a number is flattened"),
        }
    }

    fn private_call(&self, role: Private, record: &Record, address: &Address) -> String {
        format!("{}({})", self.module.private(role, record.name()), address.arguments())
    }

    /// What `read` gives for the address of a whole struct.
    fn load_through(
        &mut self,
        record: &Record,
        site: &Site<'_>,
        read: impl FnOnce(&mut Self, &Address) -> String,
    ) -> String {
        let module = self.module;
        match (site, module.plan_of(record)) {
            (Site::Whole(address, _), _) => read(self, address),
            (Site::Spread(fields), Some(plan)) => {
                let whole = self.scratch(record);
                self.store_padding(plan, &whole);
                self.move_fields(plan, &whole, fields, true);
                // The next flattened struct takes the same room, so this one is read at once.
                let value = read(self, &whole);
                self.define("value", &value)
            }
            _ => module.impossible("a struct lies in columns"),
        }
    }

    /// A packed struct's slots, unless it is no light, or holds something outside of them.
    fn exact_light(&self, packing: &Packing, address: &Address) -> String {
        let [read, write] = [Private::ReadSlots, Private::WriteSlots]
            .map(|role| self.module.private(role, packing.name()));
        format!(
            "exactly({}, {}, {read}, {write})",
            address.arguments(),
            self.module.size_of(&packing.record)
        )
    }

    /// One entry of a list, or the value of an option.
    fn load_entry(&mut self, field: &Field, ty: &Type, site: &Site<'_>, label: &str) -> String {
        let Some(packing) = &field.packing else { return self.load(ty, site, label) };
        self.load_through(&packing.record, site, |body, address| {
            body.private_call(Private::ReadSlots, &packing.record, address)
        })
    }

    fn load_count(&mut self, Count { part, .. }: &Count<'_>, record: &Address) -> Code {
        self.load_lanes(&record.plus(part.bytes.start), &part.codec)
            .pop()
            .unwrap_or_default()
            .finished()
    }

    /// Only a count can say that an option is absent. Without one its defaults are a value too.
    fn load_option(
        &mut self,
        field: &Field,
        option: &Optional<'_>,
        record: &Address,
        label: &str,
    ) -> String {
        let site = Site::of_storage(record, &option.storage);
        match (&option.count, &field.packing) {
            (Some(count), _) => {
                let (count, ty) = (
                    self.load_count(count, record),
                    types::exact_entry(self.module, field, &field.ty),
                );
                let name =
                    self.declare("let", &field.name.value, &format!(": {ty} | null"), "null");
                let is_present = match count.scalar {
                    Scalar::Bool => count.text,
                    _ => format!("{} !== 0", as_number(&count)),
                };
                self.nested(format!("if ({is_present}) {{"), |body| {
                    let value = body.load_entry(field, &field.ty, &site, label);
                    body.effect(format!("{name} = {value};"));
                });
                name
            }
            (None, Some(packing)) => self.load_through(&packing.record, &site, |body, address| {
                let (record, default) = (&packing.record, defaults::of_field(body.module, field));
                let (store, size) = (
                    body.module.private(Private::Store, record.name()),
                    body.module.size_of(record),
                );
                let holds_defaults =
                    format!("exactly({}, {size}, () => {default}, {store})", address.arguments());
                let [fields, slots] = [Private::Load, Private::ReadSlots]
                    .map(|role| body.private_call(role, record, address));
                let (light, as_stored) =
                    (body.exact_light(packing, address), object([(AS_STORED, fields)]));
                format!("{holds_defaults} ? ({light} ?? {as_stored}) : {slots}")
            }),
            (None, None) => self.load(&field.ty, &site, label),
        }
    }

    fn load_list(
        &mut self,
        list: &List<'_>,
        record: &Address,
        source: &str,
        label: &str,
    ) -> String {
        let room = list.growth.map(|growth| {
            format!("Math.floor(({source}.byteLength - {}) / {})", growth.offset, growth.stride)
        });
        let most = match room {
            Some(room) => self.define("room", &within_capacity(list, room)),
            None => list.capacity.unwrap_or(0).to_string(),
        };
        let used = list.columns.iter().map(|column| {
            let end =
                column.end.map_or(format!("{} + {source}.byteLength", record.byte()), |end| {
                    record.plus(end).byte()
                });
            format!(
                "usedEntries({}, {end}, {})",
                record.plus(column.offset).arguments(),
                column.stride
            )
        });
        let used: Vec<_> = used.chain(list.shows_one_at_least().then(|| "1".into())).collect();
        let used = if used.len() == 1 {
            used.concat()
        } else {
            format!("Math.max({})", joined(used, ", "))
        };
        let used = format!("Math.min({used}, {most})");
        let live = match &list.live_entries {
            LiveEntries::Counted(count) => {
                let count = as_number(&self.load_count(count, record));
                let count =
                    if list.is_appended() { format!("Math.min({count}, {most})") } else { count };
                format!("checkedCount({count}, {most}, {})", quoted(label))
            }
            LiveEntries::All | LiveEntries::BeforeZeroedTail => match list.shown() {
                Shown::All => most,
                Shown::AllUnlessSingle => format!("{most} > 1 ? {most} : {used}"),
                Shown::Used => used,
            },
        };
        let (live, ty) = (
            self.define("length", &live),
            types::exact_entry(self.module, list.field, list.entry_type),
        );
        let array = Site::Columns(record.clone(), &list.columns);
        self.collect(&list.field.name.value, &live, &ty, |body, index| {
            let site = body.entry_site(&array, index, Padding::Kept);
            body.load_entry(list.field, list.entry_type, &site, label)
        })
    }
}

fn as_number(count: &Code) -> String {
    match count.is_wide() || count.scalar == Scalar::Bool {
        true => format!("Number({})", count.text),
        false => count.text.clone(),
    }
}
