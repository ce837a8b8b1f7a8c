//! From a host's value to its bytes.

use super::arithmetic::convert;
use super::body::{Body, Class, Receiver};
use super::code::{Code, scalar_type};
use super::expressions::{Held, member};
use super::memory::{Address, Site};
use super::names;
use crate::emit::host::braces::sites::{Address as _, Addressing, Padding};
use crate::emit::host::braces::text::plus;
use crate::model::{Field, Type, ValueType};
use crate::plan::{Codec, CodecKind, Column, Content, FieldPlan, RecordPlan, Write};
use crate::scalar::Scalar;

/// The member function that writes the fields which the struct holds.
pub(super) fn declare(class: &mut Class<'_>, plan: &RecordPlan<'_>, is_packed: bool) {
    let mut body = class.body();
    body.notes.is_always_in_line = is_packed;
    let out = Address::of(body.parameter("out", "unsigned char*"));
    for own in plan.fields.iter().filter(|own| own.follows_held_fields()) {
        body.store_field(own, &out);
    }
    let note = if plan.inputs.is_empty() {
        body.store_padding(plan, &out);
        "Writes `SIZE` bytes, and trusts that there is room."
    } else {
        "Writes this struct's fields, and trusts that there is room."
    };
    class.noted_method(body, note, Receiver::Const, "void", "store");
}

impl Body<'_> {
    pub(super) fn store_padding(&mut self, plan: &RecordPlan<'_>, out: &Address) {
        for write in &plan.writes {
            if let Write::Zeros(bytes) = write {
                self.zeros(out, bytes.clone());
            }
        }
    }

    fn store_field(&mut self, FieldPlan { field, content, .. }: &FieldPlan<'_>, out: &Address) {
        let value = names::field(field);
        match content {
            Content::Value(storage) => {
                self.store(&value, &field.ty, &Site::of_storage(out, storage))
            }
            Content::Optional(option) => {
                self.store_option(&value, field, &Site::of_storage(out, &option.storage))
            }
            Content::Count { counted, .. } => {
                let method = if counted.is_optional() { "has_value" } else { "size" };
                self.store_count(
                    field,
                    content,
                    &format!("{}.{method}()", names::field(counted.field)),
                    out,
                );
            }
            Content::List(list) => {
                let (array, length) =
                    (Site::Columns(out.clone(), &list.columns), format!("{value}.size()"));
                self.store_entries(&value, &length, list.entry_type, &array);
                self.zero_spare_entries(&list.columns, &length, out, "");
            }
        }
    }

    /// An absent option stores its field's default.
    pub(super) fn store_option(&mut self, option: &str, field: &Field, site: &Site<'_>) {
        let absent = self.typed(self.initialiser(field.default.as_ref(), &field.ty), &field.ty);
        let stored = self.define(
            "const auto",
            &format!("stored_{}", field.name),
            &format!("{option}.value_or({absent})"),
        );
        self.store(&stored, &field.ty, site);
    }

    /// `length` is a `std::size_t` or a `bool`.
    pub(super) fn store_count(
        &mut self,
        count: &Field,
        content: &Content<'_>,
        length: &str,
        out: &Address,
    ) {
        let Content::Count { part, .. } = content else { return };
        let scalar = match count.ty.lanes().0 {
            Scalar::Bool if part.codec.contiguous_scalar().is_some() => Scalar::U32,
            scalar => scalar,
        };
        let value = Code::atom(format!("static_cast<{}>({length})", scalar_type(scalar)), scalar);
        self.store_lanes(Held::lanes(vec![value]), &out.plus(part.bytes.start), &part.codec);
    }

    /// A runtime array ends where its buffer does, after `size` bytes.
    pub(super) fn zero_spare_entries(
        &mut self,
        columns: &[Column<'_>],
        length: &str,
        out: &Address,
        size: &str,
    ) {
        for Column { offset, end, stride, .. } in columns {
            let (start, used) = (
                self.indexed(&out.plus(*offset), length, *stride).text(),
                format!("{length} * {stride}"),
            );
            match end.map(|end| end - offset) {
                // Its last entry has no padding, and all of it was zeroed first.
                Some(room) if !room.is_multiple_of(*stride) => {}
                Some(room) => self.effect(format!("std::memset({start}, 0, {room} - {used});")),
                None => {
                    let end = plus(&used, *offset);
                    self.guard(
                        format!("{end} < {size}"),
                        format!("std::memset({start}, 0, {size} - ({end}));"),
                    );
                }
            }
        }
    }

    fn store_entries(&mut self, entries: &str, length: &str, ty: &Type, array: &Site<'_>) {
        self.prepare_array(array);
        self.repeat(length, |body, index| {
            let site = body.entry_site(array, index, Padding::Zeroed);
            body.store(&format!("{entries}[{index}]"), ty, &site);
        });
    }

    /// Whether the host's value already is its packed bytes.
    fn is_copied(&self, ty: &Type, codec: &Codec<'_>) -> bool {
        let (scalar, shape) = ty.innermost().lanes();
        // An engine's vector may end with padding.
        let may_have_gaps =
            ty.array_depth() > 0 && self.module.engine_type(scalar, shape).is_some();
        let lanes: u64 = ty.lengths().product::<u64>() * shape.lanes() as u64;
        let is_tight =
            codec.contiguous_scalar() == Some(scalar) && codec.size == lanes * scalar.size();
        // A copy of 12 bytes keeps a temporary in memory, where its lanes would stay in registers.
        let is_whole = codec.size.is_multiple_of(16) || !self.notes.is_always_in_line;
        is_whole
            && is_tight
            && lanes > 1
            && !may_have_gaps
            && !matches!(scalar, Scalar::Bool | Scalar::F16)
    }

    pub(super) fn store(&mut self, value: &str, ty: &Type, site: &Site<'_>) {
        match (ty, site) {
            (Type::Struct(record), Site::Spread(sites)) => {
                for (field, site) in record.fields.iter().zip(sites) {
                    self.store(&member(value, &names::field(field)), &field.ty, site);
                }
            }
            (Type::Struct(_), Site::Whole(address, _)) => {
                self.effect(format!("{value}.store({});", address.text()))
            }
            (_, Site::Whole(address, codec)) if self.is_copied(ty, codec) => {
                self.effect(format!("std::memcpy({}, &{value}, {});", address.text(), codec.size));
            }
            (Type::Array(entry, _), _) => {
                self.store_entries(value, &ty.length().to_string(), entry, site)
            }
            (Type::Enum(_), Site::Whole(address, codec)) => {
                self.store_lanes(Held::lanes(self.lanes_of(value, ty)), address, codec);
            }
            (_, Site::Whole(address, codec)) => {
                let held = self.hold(value.into(), &ValueType::Number(ty.lanes().0, ty.lanes().1));
                self.store_lanes(held, address, codec);
            }
            _ => self.module.impossible("a number is flattened"),
        }
    }

    fn store_lanes(&mut self, mut held: Held, address: &Address, codec: &Codec<'_>) {
        if let CodecKind::Formatted(coding) = codec.kind {
            held = self.call_with(&coding.encoder, vec![held]);
        }
        let Held::Number { lanes, .. } = held else {
            return self.module.impossible("a struct has a format");
        };
        if let (Some(bits), [code]) = (codec.narrow_bits(), &lanes[..]) {
            return self.effect(address.store_narrow(bits, code));
        }
        let mut cells: Vec<_> = codec.lanes().into_iter().zip(lanes).collect();
        cells.sort_by_key(|((_, offset), _)| *offset);
        let mut end = 0;
        for ((scalar, offset), value) in cells {
            self.zeros(address, end..offset);
            let value =
                if value.scalar == Scalar::Bool { convert(&value, Scalar::U32) } else { value };
            self.effect(address.plus(offset).store(scalar, &value));
            end = offset + scalar.size();
        }
        self.zeros(address, end..codec.size);
    }
}
