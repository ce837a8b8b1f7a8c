//! Structs and blocks as one target declares them.

use std::rc::Rc;

use crate::layout::placed::{BufferLayout, RecordLayout};
use crate::layout_rule::{Extent, LayoutRule, PerRule};
use crate::model::{Field, Length, Shape};
use crate::scalar::Scalar;
use std::collections::HashMap;

/// A type as a target declares it.
#[derive(Clone)]
pub(crate) enum Form {
    Numeric(Scalar, Shape),
    /// A matrix that is declared row-major, with the matrix's own columns and rows.
    RowMajor {
        scalar: Scalar,
        columns: u8,
        rows: u8,
    },
    Atomic(Scalar),
    Array(Box<Form>, Option<Length>),
    /// One of the schema's structs, by name.
    Struct(String, Rc<Body>),
    /// A struct of one field's own: a copy of a schema struct, with more padding.
    Copy(Rc<Body>),
    /// A struct of one field's own, around each entry of an array.
    Wrapper(Rc<Body>),
}

/// The members of a struct or a block, in order of offset.
pub(crate) struct Body {
    pub members: Vec<FittedMember>,
    /// False if the target never reads it from memory, so that its offsets mean nothing there.
    pub is_in_memory: bool,
    pub(super) extents: PerRule<Extent>,
}

/// Those of structs, by their names in the schema.
pub(crate) type Bodies = HashMap<String, Rc<Body>>;

pub(crate) struct FittedMember {
    pub part: Part,
    pub form: Form,
    pub offset: u64,
}

pub(crate) enum Part {
    Field(Rc<Field>),
    /// One lane of a vector, one column of a matrix, or one row of a row-major one.
    Piece(Rc<Field>, u8),
    /// One of the members that hold some small integers.
    Word(Rc<Words>, u64),
    Padding,
}

/// Small integers that share words, which start at the `first`'s.
pub(crate) struct Words {
    pub first: Rc<Field>,
    /// Each with its offset from the first word, and the stride of each level of its array.
    pub fields: Vec<(Rc<Field>, u64, Vec<u64>)>,
}

pub(crate) struct Block<'a> {
    pub layout: &'a BufferLayout,
    /// The rule that the target applies to this block.
    pub native: LayoutRule,
    pub holding: Holding,
    pub body: Body,
}

/// What a block's variable is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holding {
    Members,
    /// The array that is its only member.
    Entries,
    /// Bare words, which loaders read. Its body is empty.
    Words,
}

/// A selection as one target declares it.
#[derive(Default)]
pub(crate) struct Fitted<'a> {
    pub structs: Vec<(&'a RecordLayout, Rc<Body>)>,
    pub blocks: Vec<Block<'a>>,
    /// The structs in no block for which no declaration reaches the schema's offsets.
    pub unplaced: Vec<&'a RecordLayout>,
    /// Those in no block that reach them only under a tighter rule than their own.
    pub under_tighter_rule: Vec<&'a RecordLayout>,
}

impl Body {
    /// For what a shader is given member by member, as a vertex is.
    pub fn outside_memory(members: Vec<FittedMember>) -> Self {
        Self {
            members,
            is_in_memory: false,
            extents: PerRule::from_fn(|_| Extent { size: 0, align: 1 }),
        }
    }

    pub fn size(&self, native: LayoutRule) -> u64 {
        self.extents.get(native).size
    }
}

impl FittedMember {
    /// Whether padding alone did not do, so that it is declared as another type than its field's.
    pub(super) fn is_reshaped(&self) -> bool {
        matches!(self.part, Part::Piece(..))
            || matches!(self.form.innermost(), Form::Copy(_) | Form::Wrapper(_))
    }
}

impl Form {
    /// What is left inside all levels of array.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::Array(element, _) => element.innermost(),
            other => other,
        }
    }

    pub(super) fn extent(&self, native: LayoutRule) -> Extent {
        let matrix = |scalar, vectors, lanes| native.matrix(scalar, vectors, lanes);
        match *self {
            Self::Numeric(scalar, Shape::Matrix { columns, rows }) => matrix(scalar, columns, rows),
            Self::RowMajor { scalar, columns, rows } => matrix(scalar, rows, columns),
            Self::Numeric(scalar, shape) => native.vector(scalar, shape.lanes() as u64),
            Self::Atomic(scalar) => native.vector(scalar, 1),
            // A target counts one entry of a runtime array, as the layout's `size` does.
            Self::Array(ref element, ref length) => native
                .array(element.extent(native), length.as_ref().map_or(1, |length| length.value)),
            Self::Struct(_, ref body) | Self::Copy(ref body) | Self::Wrapper(ref body) => {
                body.extents.get(native)
            }
        }
    }
}

pub(super) fn array_of(element: Form, length: u64) -> Form {
    Form::Array(Box::new(element), Some(Length { value: length, constant: None }))
}
