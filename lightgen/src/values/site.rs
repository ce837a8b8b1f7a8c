//! Follows the plan to the bytes of one value.

use super::lanes::Cell;
use crate::model::{Datum, Element, Frame, Function, HostValue, Lane, Type, Value, ValueType};
use crate::plan::{Codec, CodecKind, Column, Content, Filled, Optional, Part, RecordPlan, Storage};

/// Where a value lies.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    /// The start of the value, or of the struct whose offsets `place` has.
    base: u64,
    place: Place<'a>,
}

#[derive(Clone, Copy)]
enum Place<'a> {
    Single(&'a Codec<'a>),
    Record(&'a RecordPlan<'a>),
    Flattened(&'a [Part<'a>]),
    Columns(&'a [Column<'a>]),
    /// One entry of a flattened array.
    Entry(&'a [Column<'a>], u64),
}

/// One field of a struct.
#[derive(Clone, Copy)]
pub(super) struct FieldSite<'a> {
    /// `None` in a flattened struct, which has only plain values.
    pub content: Option<&'a Content<'a>>,
    pub site: Site<'a>,
}

impl<'a> Site<'a> {
    pub fn of_buffer(plan: &'a RecordPlan<'a>) -> Self {
        Self { base: 0, place: Place::Record(plan) }
    }

    fn single(codec: &'a Codec<'a>, base: u64) -> Self {
        let place = match &codec.kind {
            CodecKind::Struct(plan) => Place::Record(plan),
            _ => Place::Single(codec),
        };
        Self { base, place }
    }

    /// A part of this struct.
    pub fn part(self, part: &'a Part<'a>) -> Self {
        Self::single(&part.codec, self.base + part.bytes.start)
    }

    fn in_column(self, column: &'a Column<'a>, index: u64) -> Self {
        Self::single(&column.codec, self.base + column.offset + index * column.stride)
    }

    fn of_content(self, content: &'a Content<'a>) -> Self {
        let place = match content {
            Content::Count { part, .. } => return self.part(part),
            Content::List(list) => Place::Columns(&list.columns),
            Content::Value(storage) | Content::Optional(Optional { storage, .. }) => {
                match storage {
                    Storage::Single(part) => return self.part(part),
                    Storage::Flattened(parts) => Place::Flattened(parts),
                    Storage::FlattenedArray(columns) => Place::Columns(columns),
                }
            }
        };
        Self { place, ..self }
    }

    /// The fields of a struct, in order.
    pub fn fields(self) -> Vec<FieldSite<'a>> {
        let plain = |site| FieldSite { content: None, site };
        match self.place {
            Place::Record(plan) => {
                let fields = plan.fields.iter().map(|own| FieldSite {
                    content: Some(&own.content),
                    site: self.of_content(&own.content),
                });
                fields.collect()
            }
            Place::Flattened(parts) => parts.iter().map(|part| plain(self.part(part))).collect(),
            Place::Entry(columns, index) => {
                columns.iter().map(|column| plain(self.in_column(column, index))).collect()
            }
            Place::Single(_) | Place::Columns(_) => Vec::new(),
        }
    }

    /// One entry of an array.
    pub fn entry(self, index: u64) -> Self {
        match self.place {
            Place::Single(Codec { kind: CodecKind::Repeated { entry, stride, .. }, .. }) => {
                Self::single(entry, self.base + index * stride)
            }
            Place::Columns([column]) if column.member.is_none() => self.in_column(column, index),
            Place::Columns(columns) => Self { place: Place::Entry(columns, index), ..self },
            _ => self,
        }
    }

    /// The stored numbers of a value that is neither a struct nor an array.
    fn cells(self) -> Vec<Cell> {
        let Place::Single(codec) = self.place else { return Vec::new() };
        let lanes = codec.lanes().into_iter();
        lanes
            .map(|(scalar, offset)| Cell {
                scalar,
                offset: self.base + offset,
                size: scalar.size().min(codec.size),
            })
            .collect()
    }

    /// Reads a value that has no list or option in it.
    pub fn load(self, ty: &Type, bytes: &[u8]) -> HostValue {
        match ty {
            Type::Struct(record) => {
                let fields = record.fields.iter().zip(self.fields());
                let values = fields.map(|(field, own)| {
                    (field.name.value.clone(), own.site.load(&field.ty, bytes))
                });
                HostValue::Fields(values.collect())
            }
            Type::Array(element, _) => HostValue::Each(
                (0..ty.length()).map(|index| self.entry(index).load(element, bytes)).collect(),
            ),
            _ => {
                let (scalar, shape) = ty.lanes();
                HostValue::Numeric(Value::new(
                    Element::Concrete(scalar),
                    shape,
                    self.load_lanes(bytes),
                ))
            }
        }
    }

    pub fn load_lanes(self, bytes: &[u8]) -> Vec<Lane> {
        let stored = self.cells().iter().map(|cell| cell.load(bytes)).collect();
        match self.place {
            Place::Single(Codec { kind: CodecKind::Formatted(coding), .. }) => {
                run(&coding.decoder, stored)
            }
            _ => stored,
        }
    }

    /// The inverse of `load`.
    pub fn store(self, value: &Filled, out: &mut Vec<u8>) {
        self.visit(value, &mut |cell, lane| cell.store(lane, out));
    }

    pub fn store_lanes(self, lanes: Vec<Lane>, out: &mut Vec<u8>) {
        self.encoded(lanes).for_each(|(cell, lane)| cell.store(lane, out));
    }

    /// Whether `store` would leave these bytes as they are.
    pub fn holds(self, value: &Filled, bytes: &[u8]) -> bool {
        let mut holds = true;
        self.visit(value, &mut |cell, lane| holds &= cell.holds(lane, bytes));
        holds
    }

    /// Calls `visit` for each number that stores `value`.
    fn visit(self, value: &Filled, visit: &mut dyn FnMut(Cell, Lane)) {
        match value {
            Filled::Lanes(value) | Filled::Code(value) => {
                self.encoded(value.lanes.clone()).for_each(|(cell, lane)| visit(cell, lane));
            }
            Filled::Each(entries) => {
                (0..).zip(entries).for_each(|(index, entry)| self.entry(index).visit(entry, visit));
            }
            Filled::Repeat(entry, length) => {
                (0..*length).for_each(|index| self.entry(index).visit(entry, visit))
            }
            Filled::Fields(values) => {
                let fields = self
                    .fields()
                    .into_iter()
                    .filter(|own| !matches!(own.content, Some(Content::Count { .. })));
                fields.zip(values).for_each(|(own, value)| own.site.visit(value, visit));
            }
            // Only a packed struct is stored this way, and it has neither.
            Filled::EmptyList | Filled::Absent => {}
        }
    }

    fn encoded(self, lanes: Vec<Lane>) -> impl Iterator<Item = (Cell, Lane)> {
        let stored = match self.place {
            Place::Single(Codec { kind: CodecKind::Formatted(coding), .. }) => {
                run(&coding.encoder, lanes)
            }
            _ => lanes,
        };
        self.cells().into_iter().zip(stored)
    }

    /// How many entries of a list there are up to its last byte that is not zero.
    pub fn used_entries(self, bytes: &[u8]) -> u64 {
        let Place::Columns(columns) = self.place else { return 0 };
        let used = columns.iter().filter_map(|column| {
            let end = column.end.map_or(bytes.len(), |end| (self.base + end) as usize);
            let own = bytes.get((self.base + column.offset) as usize..end)?;
            Some(own.iter().rposition(|byte| *byte != 0)? as u64 / column.stride + 1)
        });
        used.max().unwrap_or(0)
    }
}

/// Applies a format's encoder or decoder, which cannot fail.
fn run(function: &Function, lanes: Vec<Lane>) -> Vec<Lane> {
    let [(_, ValueType::Number(scalar, shape))] = function.parameters[..] else { return lanes };
    let argument = Datum::Number(Value::new(Element::Concrete(scalar), shape, lanes));
    let result = Frame::new(None).call(function, vec![argument]).and_then(Datum::into_number);
    result.map(|value| value.lanes).unwrap_or_default()
}
