//! A schema with its offsets: buffers, structs, fields and their types.

use std::ops::Range;
use std::rc::Rc;

use crate::keyword::Space;
use crate::layout_rule::{Extent, LayoutRule};
use crate::model::{
    Attribute, Bindings, Buffer, Coding, Enum, Field, Length, Pipeline, Record, Schema, Shape,
    Vertex,
};
use crate::scalar::Scalar;
use crate::source::Span;
use crate::syntax::LinkPaths;
use std::cell::OnceCell;

/// Drivers bind, copy and push in whole words.
pub(crate) const WORD: u64 = 4;

pub(crate) struct Layout {
    pub schema: Schema,
    pub bindings: Bindings,
    /// In the order of the schema's.
    pub vertices: Vec<VertexLayout>,
    /// The structs and the buffers are in the same order as the schema's.
    pub structs: Vec<Rc<RecordLayout>>,
    pub buffers: Vec<BufferLayout>,
    /// The schemas that it links, at any depth. Each follows those that it links itself.
    pub links: Vec<Rc<Link>>,
    pub(super) fingerprint: OnceCell<u32>,
}

/// A schema whose output this one's uses.
pub(crate) struct Link {
    /// As it is laid out by itself.
    pub layout: Rc<Layout>,
    /// What its files are named after. No other link of this schema has the same.
    pub stem: String,
    /// The import that leads to it.
    pub span: Span,
    pub route: Route,
}

/// How an output reaches that of a linked schema.
pub(crate) enum Route {
    Direct(LinkPaths),
    /// By a direct link, and then by one of that schema's own.
    Through(Rc<Link>, Rc<Link>),
}

pub(crate) struct BufferLayout {
    pub buffer: Rc<Buffer>,
    pub record: RecordLayout,
}

impl BufferLayout {
    /// The bytes of a push block that shaders read.
    pub fn push_range(&self) -> Range<u64> {
        let start = self.record.fields.iter().map(|field| field.offset).min().unwrap_or(0);
        start - start % WORD..self.record.data_size.next_multiple_of(WORD)
    }

    /// What counts against a budget.
    pub(super) fn cost(&self) -> u64 {
        if self.buffer.space == Space::Push { self.push_range().end } else { self.record.size }
    }
}

pub(crate) struct VertexLayout {
    pub vertex: Rc<Vertex>,
    /// Its size is the stride.
    pub record: Rc<RecordLayout>,
    pub buffer: BufferLayout,
}

impl VertexLayout {
    pub fn offset_of(&self, attribute: &Attribute) -> u64 {
        let start = self.record.fields.get(attribute.position).map_or(0, |field| field.offset);
        start + u64::from(attribute.column.unwrap_or(0)) * attribute.format.size()
    }
}

impl Layout {
    pub fn of_buffer(&self, buffer: &Buffer) -> Option<&BufferLayout> {
        self.buffers.iter().find(|layout| std::ptr::eq(layout.buffer.as_ref(), buffer))
    }

    /// In order of slot.
    pub fn vertices_of(&self, pipeline: &Pipeline) -> Vec<&VertexLayout> {
        pipeline.vertices.iter().filter_map(|vertex| self.of_vertex(vertex)).collect()
    }

    fn of_vertex(&self, vertex: &Vertex) -> Option<&VertexLayout> {
        self.vertices.iter().find(|layout| std::ptr::eq(layout.vertex.as_ref(), vertex))
    }
}

pub(crate) struct RecordLayout {
    pub record: Rc<Record>,
    /// The rule that placed the fields.
    pub rule: LayoutRule,
    /// In the order of declaration, with each flattened field's members in its place.
    pub fields: Vec<FieldLayout>,
    /// Where the last member ends.
    pub data_size: u64,
    /// With tail padding and, in a buffer, one entry of a runtime array.
    pub size: u64,
    pub align: u64,
}

#[derive(Clone, Copy)]
pub(crate) struct Declared<'a> {
    pub field: &'a Field,
    /// The only member, unless the field is flattened.
    pub first: &'a FieldLayout,
    pub members: &'a [FieldLayout],
}

impl Declared<'_> {
    pub fn is_flattened(&self) -> bool {
        !self.field.hoisted.is_empty()
    }

    /// The bytes from the start of its first member to the end of its last.
    pub fn bytes(&self) -> Range<u64> {
        self.first.offset..self.members.last().unwrap_or(self.first).bytes().end
    }
}

/// A stretch of a record's bytes.
pub(crate) enum Stretch<'a> {
    Field(&'a FieldLayout),
    Padding(Range<u64>),
}

impl RecordLayout {
    /// The distance between the entries of an array of it.
    pub fn stride(&self) -> u64 {
        self.rule.stride(Extent { size: self.size, align: self.align })
    }

    pub fn runtime_array(&self) -> Option<&FieldLayout> {
        self.fields.last().filter(|last| last.field.ty.is_runtime_array())
    }

    /// Each of the schema's fields, with the members that hold it.
    pub fn declared(&self) -> impl Iterator<Item = Declared<'_>> {
        let mut rest = self.fields.as_slice();
        self.record.fields.iter().filter_map(move |field| {
            let (members, later) = rest.split_at_checked(field.members().len())?;
            rest = later;
            Some(Declared { field, first: members.first()?, members })
        })
    }

    pub fn fields_by_offset(&self) -> Vec<&FieldLayout> {
        let mut fields: Vec<_> = self.fields.iter().collect();
        fields.sort_by_key(|field| field.offset);
        fields
    }

    /// All of the bytes, in order. A runtime array takes everything after its start.
    pub fn stretches(&self) -> Vec<Stretch<'_>> {
        let padding = |range: Range<u64>| (!range.is_empty()).then_some(Stretch::Padding(range));
        let (mut stretches, mut end) = (Vec::new(), 0);
        for field in self.fields_by_offset() {
            stretches.extend(padding(end..field.offset));
            stretches.push(Stretch::Field(field));
            end = field.bytes().end;
        }
        stretches.extend(padding(end..self.size).filter(|_| self.runtime_array().is_none()));
        stretches
    }
}

pub(crate) struct FieldLayout {
    pub field: Rc<Field>,
    pub ty: TypeLayout,
    pub offset: u64,
    /// The room that it takes, which its rule or its `size` key may make more than its type's.
    pub size: u64,
}

impl FieldLayout {
    /// Where its value lies.
    pub fn bytes(&self) -> Range<u64> {
        self.offset..self.offset + self.ty.size()
    }
}

pub(crate) struct TypeLayout {
    pub stored: Stored,
    /// What turns the value into the words that are stored.
    pub coding: Option<Rc<Coding>>,
    /// The room and the alignment that the enclosing rule gives it.
    pub(super) extent: Extent,
}

pub(crate) enum Stored {
    /// A scalar or a vector.
    Lanes(Scalar, Shape),
    Atomic(Scalar),
    Enum(Rc<Enum>),
    Matrix(Matrix),
    Struct(Rc<RecordLayout>),
    Array {
        element: Box<TypeLayout>,
        length: Option<Length>,
        stride: u64,
    },
}

/// A matrix as it lies in memory: column after column, or row after row.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Matrix {
    pub scalar: Scalar,
    pub vectors: u8,
    pub lanes: u8,
    pub stride: u64,
    pub row_major: bool,
}

impl Matrix {
    pub fn vector_size(self) -> u64 {
        self.scalar.size() * u64::from(self.lanes)
    }
}

impl TypeLayout {
    /// The bytes that a value covers; none for a runtime array.
    pub fn size(&self) -> u64 {
        match &self.stored {
            Stored::Struct(record) => record.size,
            // A dense array's last vector may have spare lanes.
            Stored::Array { length: Some(length), stride, .. } => {
                self.extent.size.min(length.value * stride)
            }
            _ => self.extent.size,
        }
    }

    /// What is left inside all levels of array.
    pub fn innermost(&self) -> &Self {
        match &self.stored {
            Stored::Array { element, .. } => element.innermost(),
            _ => self,
        }
    }

    /// The struct that this is, or is an array of.
    pub fn record(&self) -> Option<&Rc<RecordLayout>> {
        match &self.innermost().stored {
            Stored::Struct(record) => Some(record),
            _ => None,
        }
    }

    /// That of each level of array, outermost first.
    pub fn strides(&self) -> impl Iterator<Item = u64> {
        let levels = std::iter::successors(Some(self), |ty| match &ty.stored {
            Stored::Array { element, .. } => Some(element),
            _ => None,
        });
        levels.filter_map(Self::stride)
    }

    /// The distance between an array's entries.
    pub fn stride(&self) -> Option<u64> {
        match self.stored {
            Stored::Array { stride, .. } => Some(stride),
            _ => None,
        }
    }
}
