//! Makes the plan of each struct and buffer from its layout.

use std::collections::HashMap;
use std::rc::Rc;

use super::records::{
    Codec, CodecKind, Column, Content, Count, FieldPlan, Inputs, List, LiveEntries, Optional, Part,
    RecordPlan, Storage, Write,
};
use super::{inputs, lists};
use crate::layout::{
    BufferLayout, Declared, FieldLayout, RecordLayout, Selection, Stored, Stretch, TypeLayout,
};
use crate::model::{Role, Shape, Type};
use crate::scalar::Scalar;

pub(crate) struct Planner<'a> {
    takes: Inputs,
    /// By name, since a struct has the same offsets wherever it is.
    structs: HashMap<&'a str, Rc<RecordPlan<'a>>>,
}

impl<'a> Planner<'a> {
    pub fn new(takes: Inputs) -> Self {
        Self { takes, structs: HashMap::new() }
    }

    /// The structs, each after those that it holds, and then the buffers.
    pub fn selection(mut self, selection: &Selection<'a>) -> Vec<Rc<RecordPlan<'a>>> {
        let mut plans: Vec<_> =
            selection.structs.iter().map(|layout| self.structure(layout)).collect();
        plans.extend(selection.buffers.iter().map(|layout| Rc::new(self.buffer(layout))));
        plans
    }

    pub fn buffer(&mut self, layout: &'a BufferLayout) -> RecordPlan<'a> {
        self.record(&layout.record, Some(layout))
    }

    pub fn structure(&mut self, layout: &'a RecordLayout) -> Rc<RecordPlan<'a>> {
        let name = layout.record.name().value.as_str();
        if let Some(known) = self.structs.get(name) {
            return Rc::clone(known);
        }
        let plan = Rc::new(self.record(layout, None));
        self.structs.insert(name, Rc::clone(&plan));
        plan
    }

    fn record(
        &mut self,
        layout: &'a RecordLayout,
        buffer: Option<&'a BufferLayout>,
    ) -> RecordPlan<'a> {
        let fields = self.fields(layout, buffer);
        let inputs = inputs::of_fields(&fields, self.takes);
        let held = fields.iter().filter(|field| field.follows_held_fields() && !inputs.is_empty());
        let held_bytes = held
            .map(|field| field.bytes.clone())
            .reduce(|all, next| all.start.min(next.start)..all.end.max(next.end));
        let writes = writes(layout, &fields);
        RecordPlan { layout, buffer, fields, writes, takes: self.takes, inputs, held_bytes }
    }

    /// A count may come before what it counts, so counts are planned last.
    fn fields(
        &mut self,
        layout: &'a RecordLayout,
        buffer: Option<&'a BufferLayout>,
    ) -> Vec<Rc<FieldPlan<'a>>> {
        let mut counts = HashMap::new();
        let mut candidates: Vec<_> = layout.fields.iter().collect();
        // Shaders keep only an atomic count up to date.
        candidates.sort_by_key(|placed| !matches!(placed.field.ty, Type::Atomic(_)));
        for placed in candidates.into_iter().rev() {
            if let Role::Count { list } = &placed.field.role {
                counts.insert(list.as_str(), placed);
            }
        }
        let mut others = HashMap::new();
        for declared in layout.declared() {
            let name = declared.field.name.value.as_str();
            if !matches!(declared.field.role, Role::Count { .. }) {
                others
                    .insert(name, Rc::new(self.field(declared, counts.get(name).copied(), buffer)));
            }
        }
        let fields = layout.declared().filter_map(|declared| {
            let Role::Count { list } = &declared.field.role else {
                return others.get(declared.field.name.value.as_str()).cloned();
            };
            let counted = Rc::clone(others.get(list.as_str())?);
            let content = Content::Count { part: self.part(declared.first, false), counted };
            let (field, bytes) = (declared.field, declared.bytes());
            Some(Rc::new(FieldPlan { field, content, bytes, is_argument: false }))
        });
        fields.collect()
    }

    /// `count` is the field that the length is read from.
    fn field(
        &mut self,
        declared: Declared<'a>,
        count: Option<&'a FieldLayout>,
        buffer: Option<&'a BufferLayout>,
    ) -> FieldPlan<'a> {
        let field = declared.field;
        let count = count.map(|count| Count { ty: &count.field.ty, part: self.part(count, false) });
        let content = match (lists::overflow(declared, buffer.is_some()), &field.ty) {
            (Some(overflow), Type::Array(entry_type, _)) => Content::List(List {
                field,
                entry_type,
                columns: self.columns(declared),
                capacity: lists::capacity(declared, buffer),
                overflow,
                packing: field.packing.as_deref(),
                fallback: field.when_empty.as_ref(),
                live_entries: match count {
                    Some(count) => LiveEntries::Counted(count),
                    None if lists::takes_zeroed_entries(field) => LiveEntries::All,
                    None => LiveEntries::BeforeZeroedTail,
                },
                growth: lists::growth(declared.first),
                is_plain_array: field.role == Role::Value,
            }),
            _ if field.role == Role::Optional => {
                Content::Optional(Optional { storage: self.storage(declared), count })
            }
            _ => Content::Value(self.storage(declared)),
        };
        let is_argument =
            buffer.is_some() && (field.packing.is_some() || matches!(content, Content::List(_)));
        FieldPlan { field, content, bytes: declared.bytes(), is_argument }
    }

    fn storage(&mut self, declared: Declared<'a>) -> Storage<'a> {
        match &declared.field.ty {
            _ if !declared.is_flattened() => Storage::Single(self.part(declared.first, false)),
            Type::Array(..) => Storage::FlattenedArray(self.columns(declared)),
            _ => Storage::Flattened(
                declared.members.iter().map(|member| self.part(member, true)).collect(),
            ),
        }
    }

    fn part(&mut self, placed: &'a FieldLayout, is_flattened: bool) -> Part<'a> {
        let member = is_flattened.then_some(placed.field.as_ref());
        Part {
            member,
            bytes: placed.bytes(),
            array_stride: placed.ty.stride(),
            codec: self.codec(&placed.ty),
        }
    }

    fn columns(&mut self, declared: Declared<'a>) -> Vec<Column<'a>> {
        let columns = declared.members.iter().filter_map(|placed| {
            let Stored::Array { element, length, stride } = &placed.ty.stored else { return None };
            Some(Column {
                member: declared.is_flattened().then_some(placed.field.as_ref()),
                offset: placed.offset,
                end: length.as_ref().map(|_| placed.bytes().end),
                stride: *stride,
                codec: self.codec(element),
            })
        });
        columns.collect()
    }

    pub fn codec(&mut self, ty: &'a TypeLayout) -> Codec<'a> {
        let size = ty.size();
        if let Some(coding) = &ty.coding {
            return Codec { size, is_fallible: false, kind: CodecKind::Formatted(coding) };
        }
        match &ty.stored {
            &Stored::Lanes(scalar, Shape::Scalar) | &Stored::Atomic(scalar) => {
                Codec::scalar(scalar)
            }
            &Stored::Lanes(scalar, shape) => Codec::vector(scalar, shape.lanes() as u64),
            Stored::Enum(item) if item.is_flags => Codec::scalar(Scalar::U32),
            Stored::Enum(item) => Codec { size, is_fallible: true, kind: CodecKind::Enum(item) },
            Stored::Struct(layout) => {
                let plan = self.structure(layout);
                Codec { size, is_fallible: plan.is_fallible(), kind: CodecKind::Struct(plan) }
            }
            Stored::Array { element, length, stride } => {
                let count = length.as_ref().map_or(0, |length| length.value);
                self.codec(element).repeated(count, *stride, size)
            }
            Stored::Matrix(matrix) => {
                let vector = Codec::vector(matrix.scalar, matrix.lanes.into());
                let stored = vector.repeated(matrix.vectors.into(), matrix.stride, size);
                match matrix.row_major {
                    true => Codec {
                        size,
                        is_fallible: false,
                        kind: CodecKind::Transposed(Rc::new(stored)),
                    },
                    false => stored,
                }
            }
        }
    }
}

fn writes<'a>(layout: &RecordLayout, fields: &[Rc<FieldPlan<'a>>]) -> Vec<Write<'a>> {
    let gaps = layout.stretches().into_iter().filter_map(|stretch| match stretch {
        Stretch::Padding(bytes) => Some(Write::Zeros(bytes)),
        Stretch::Field(_) => None,
    });
    let mut writes: Vec<Write<'a>> = gaps.collect();
    for field in fields {
        let (parts, columns) = field.places();
        writes.extend(parts.iter().map(|part| Write::Part(Rc::clone(field), part.clone())));
        writes.extend(columns.iter().map(|column| Write::Column(Rc::clone(field), column.clone())));
    }
    writes.sort_by_key(|write| match write {
        Write::Zeros(bytes) | Write::Part(_, Part { bytes, .. }) => bytes.start,
        Write::Column(_, column) => column.offset,
    });
    writes
}
