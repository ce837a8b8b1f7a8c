//! From bytes to a host's value.

use super::arithmetic::convert;
use super::body::{Body, Class, Receiver};
use super::code::Code;
use super::expressions::{Held, member};
use super::memory::{Address, Site};
use super::names::{self, Companion};
use super::text::quoted;
use crate::emit::host::braces::sites::{Address as _, Addressing, Padding};
use crate::emit::host::braces::text::joined;
use crate::model::Type;
use crate::plan::{Codec, CodecKind, Content, FieldPlan, List, LiveEntries, Part, RecordPlan};
use crate::scalar::Scalar;

/// What a function reads from, and the `PackError` in which it notes bytes that are no value.
struct Source {
    bytes: Address,
    error: String,
    /// The variable that holds the number of bytes, which only a runtime array needs.
    size: String,
}

impl Source {
    fn parameters(body: &mut Body<'_>, has_index: bool) -> (Self, String) {
        let bytes = Address::of(body.parameter("bytes", "const unsigned char*"));
        let index = if has_index { body.parameter("index", "std::size_t") } else { String::new() };
        let error = body.parameter("error", &format!("{}&", body.global("PackError")));
        (Self { bytes, error, size: String::new() }, index)
    }
}

pub(super) fn declare_unpack(class: &mut Class<'_>, plan: &RecordPlan<'_>) {
    let (mut body, name) = (class.body(), plan.name());
    let ty = body.global(&if plan.inputs.is_empty() {
        names::item(name)
    } else {
        Companion::Unpacked.of(name)
    });
    let (packed, size) =
        (body.parameter("packed", "const void*"), body.parameter("size", "std::size_t"));
    body.require_bytes(plan, &size, if plan.buffer.is_some() { "DATA_SIZE" } else { "SIZE" });
    let bytes = body.define(
        "const auto*",
        "bytes",
        &format!("static_cast<const unsigned char*>({packed})"),
    );
    let returns = body.result(&ty);
    let result = body.define(&returns, "result", "{}");
    let (value, error) = (member(&result, "value"), member(&result, "error"));
    let whole = if plan.inputs.is_empty() {
        value.clone()
    } else {
        format!("static_cast<{}&>({value})", body.item(name))
    };
    body.effect(format!("{whole} = load({bytes}, {error});"));
    let source = Source { bytes: Address::of(bytes), error, size };
    plan.arguments().for_each(|own| body.load_field(plan, own, &value, &source));
    body.effect(format!("return {result};"));
    let note = match plan.lists().any(|_| plan.buffer.is_some()) {
        true => "Reads packed bytes. Its lists are read later, so the bytes must outlive them.",
        false => "Reads packed bytes.",
    };
    class.noted_method(body, note, Receiver::None, &returns, "unpack");
}

/// The member functions that read the held fields, and one entry of each of a buffer's lists.
pub(super) fn declare(class: &mut Class<'_>, plan: &RecordPlan<'_>) {
    let mut body = class.body();
    let ((source, _), ty) = (Source::parameters(&mut body, false), body.item(plan.name()));
    let value = body.define(&ty, "value", "{}");
    plan.held().for_each(|own| body.load_field(plan, own, &value, &source));
    body.effect(format!("return {value};"));
    let note =
        "Reads this struct's fields, and trusts that they are there. A fault is noted in `error`.";
    class.noted_method(body, note, Receiver::None, &ty, "load");
    for list in plan.arguments().filter_map(FieldPlan::list) {
        let mut body = class.body();
        let (source, index) = Source::parameters(&mut body, true);
        let entry = body.load_entry(list, &index, &source);
        body.effect(format!("return {entry};"));
        let (ty, name) =
            (body.ty(list.entry_type), names::method("load", &list.field.name, "_entry"));
        class.method(body, "", Receiver::None, &ty, &name);
    }
}

fn least(a: String, b: String) -> String {
    format!("detail::least<std::size_t>({a}, {b})")
}

/// The entries that a list has room for, in a buffer of `size` bytes.
fn room(list: &List<'_>, size: &str) -> String {
    let room =
        list.growth.map(|growth| format!("({size} - {}) / {}", growth.offset, growth.stride));
    room.into_iter()
        .chain(list.capacity.map(|capacity| format!("{capacity}u")))
        .reduce(least)
        .unwrap_or_default()
}

impl Body<'_> {
    /// Leaves unless there are as many bytes as are `needed`.
    pub(super) fn require_bytes(&mut self, plan: &RecordPlan<'_>, size: &str, needed: &str) {
        self.fail_if(
            format!("{size} < {needed}"),
            "too_few_bytes",
            &format!("{}, {size}, {needed}", quoted(plan.name())),
        );
    }

    fn load_field(
        &mut self,
        plan: &RecordPlan<'_>,
        own: &FieldPlan<'_>,
        owner: &str,
        source: &Source,
    ) {
        let (place, ty) = (member(owner, &names::field(own.field)), &own.field.ty);
        match &own.content {
            Content::Count { .. } => {}
            Content::Value(storage) => {
                self.load(&place, ty, &Site::of_storage(&source.bytes, storage), source)
            }
            Content::Optional(option) => {
                let load = |body: &mut Self| {
                    let (site, entry) = (
                        Site::of_storage(&source.bytes, &option.storage),
                        body.blank("present", ty),
                    );
                    body.load(&entry, ty, &site, source);
                    body.effect(format!("{place} = {entry};"));
                };
                match &option.count {
                    Some(count) => {
                        let is_present =
                            convert(&self.load_count(&count.part, source), Scalar::Bool);
                        self.nested(format!("if ({}) {{", is_present.text), load);
                    }
                    None => load(self),
                }
            }
            Content::List(list) => {
                let mut length =
                    self.live_entries(list, &names::label(plan.name(), &own.field.name), source);
                let mut dropped = None;
                if list.is_appended() {
                    let count = self.define("const std::size_t", "count", &length);
                    length = least(count.clone(), room(list, &source.size));
                    dropped = Some(format!("{count} - {length}"));
                }
                let length = self.define("const std::size_t", "length", &length);
                let function = names::method("load", &own.field.name, "_entry");
                let (bytes, error) = (source.bytes.text(), &source.error);
                if !own.is_argument {
                    dropped
                        .iter()
                        .for_each(|dropped| self.effect(format!("{place}.dropped = {dropped};")));
                    return self.repeat(&length, |body, index| {
                        let entry = body.load_entry(list, index, source);
                        body.effect(format!("static_cast<void>({place}.push_back({entry}));"));
                    });
                }
                let dropped = dropped.map(|dropped| format!(", {dropped}")).unwrap_or_default();
                self.effect(format!("{place} = {{{bytes}, {length}, {function}{dropped}}};"));
                if own.has_fallible_codec() {
                    self.repeat(&length, |body, index| {
                        body.effect(format!("{function}({bytes}, {index}, {error});"))
                    });
                }
            }
        }
    }

    /// A variable that is about to be filled.
    fn blank(&mut self, wish: &str, ty: &Type) -> String {
        self.define(&self.ty(ty), wish, "{}")
    }

    fn load_entry(&mut self, list: &List<'_>, index: &str, source: &Source) -> String {
        let site = self.entry_site(
            &Site::Columns(source.bytes.clone(), &list.columns),
            index,
            Padding::Kept,
        );
        let entry = self.blank("entry", list.entry_type);
        self.load(&entry, list.entry_type, &site, source);
        entry
    }

    fn load_count(&mut self, part: &Part<'_>, source: &Source) -> Code {
        self.load_lanes(&source.bytes.plus(part.bytes.start), &part.codec).pop().unwrap_or_default()
    }

    fn live_entries(
        &mut self,
        list: &List<'_>,
        label: &str,
        source @ Source { bytes, error, size }: &Source,
    ) -> String {
        let most = if list.is_appended() { "UINT32_MAX".into() } else { room(list, size) };
        match &list.live_entries {
            LiveEntries::All => most,
            LiveEntries::Counted(count) => {
                let count = self.load_count(&count.part, source);
                format!("detail::checked_count({}, {most}, {}, {error})", count.text, quoted(label))
            }
            LiveEntries::BeforeZeroedTail => {
                let used = list.columns.iter().map(|column| {
                    let room = column.end.map_or(format!("{size} - {}", column.offset), |end| {
                        (end - column.offset).to_string()
                    });
                    format!(
                        "detail::used_entries({}, {room}, {})",
                        bytes.plus(column.offset).text(),
                        column.stride
                    )
                });
                least(
                    used.reduce(|a, b| format!("detail::greatest({a}, {b})")).unwrap_or_default(),
                    most,
                )
            }
        }
    }

    fn load(&mut self, place: &str, ty: &Type, site: &Site<'_>, source: &Source) {
        match (ty, site) {
            (Type::Struct(record), Site::Spread(sites)) => {
                for (field, site) in record.fields.iter().zip(sites) {
                    self.load(&member(place, &names::field(field)), &field.ty, site, source);
                }
            }
            (Type::Struct(_), Site::Whole(address, _)) => {
                self.effect(format!(
                    "{place} = {}::load({}, {});",
                    self.ty(ty),
                    address.text(),
                    source.error
                ));
            }
            (Type::Array(entry, _), _) => self.repeat(&ty.length().to_string(), |body, index| {
                let site = body.entry_site(site, index, Padding::Kept);
                body.load(&format!("{place}[{index}]"), entry, &site, source);
            }),
            (_, Site::Whole(address, codec)) => {
                let mut lanes = self.load_lanes(address, codec);
                if let (Type::Enum(item), [code]) = (ty, &mut lanes[..])
                    && !item.is_flags
                {
                    *code = self.bind("const ", "code", code);
                    let others = item
                        .members
                        .iter()
                        .map(|member| format!("{} != {}u", code.text, member.code));
                    let error = format!(
                        "{{{}::unknown_code, {}, {}, 0}}",
                        self.global("Fault"),
                        quoted(&item.header.name),
                        code.text
                    );
                    self.guard(joined(others, " && "), format!("{} = {error};", source.error));
                }
                self.effect(format!("{place} = {};", self.assembled(&lanes, ty)));
            }
            _ => self.module.impossible("a number is flattened"),
        }
    }

    fn load_lanes(&mut self, address: &Address, codec: &Codec<'_>) -> Vec<Code> {
        let cells = codec.lanes().into_iter();
        let stored = match codec.narrow_bits() {
            Some(bits) => vec![address.load_narrow(bits)],
            None => cells.map(|(scalar, offset)| address.plus(offset).load(scalar)).collect(),
        };
        let CodecKind::Formatted(coding) = codec.kind else { return stored };
        match self.call_with(&coding.decoder, vec![Held::lanes(stored)]) {
            Held::Number { lanes, .. } => lanes,
            Held::Struct { .. } => self.module.impossible("a format gives a struct"),
        }
    }
}
