//! What a schema means: names resolved, constants folded and types checked. No offset is known yet.

mod buffers;
mod constant;
mod defaults;
mod fields;
mod items;
mod order;
mod resolve;
mod scope;
mod types;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub(crate) use constant::{Element, Lane, Value};
pub(crate) use resolve::{Defines, resolve};
pub(crate) use types::{Length, Shape, Type, numeric_type};

use crate::keyword::{Access, Overflow, Rule, Space, Target};
use crate::source::{Name, Span, Spanned};
pub(crate) use crate::syntax::Twins;

/// Each list is in name order, except that a struct follows the structs that it holds.
#[derive(Default)]
pub(crate) struct Schema {
    pub targets: Vec<Target>,
    pub twins: Option<Twins>,
    pub constants: Vec<Rc<Constant>>,
    pub enums: Vec<Rc<Enum>>,
    pub structs: Vec<Rc<Record>>,
    pub buffers: Vec<Rc<Buffer>>,
}

/// What every item has.
pub(crate) struct Header {
    pub name: Name,
    pub doc: String,
    pub is_imported: bool,
    /// The items that its declaration names.
    pub uses: BTreeSet<String>,
}

pub(crate) struct Constant {
    pub header: Header,
    pub value: Value,
    /// It was written in hexadecimal, and reads best that way.
    pub is_hex: bool,
}

/// An enum or a set of flags. Both are stored as a `u32`.
pub(crate) struct Enum {
    pub header: Header,
    pub is_flags: bool,
    /// In order of code; never empty.
    pub members: Vec<Member>,
}

pub(crate) struct Member {
    pub name: Name,
    pub doc: String,
    /// A flag's code is its mask.
    pub code: u32,
}

/// A struct, or the content of a buffer.
pub(crate) struct Record {
    pub header: Header,
    /// Never empty.
    pub fields: Vec<Rc<Field>>,
    pub rule: Option<Rule>,
    pub size_pin: Option<Spanned<u64>>,
    pub nesting: Nesting,
}

impl Record {
    pub fn name(&self) -> &Name {
        &self.header.name
    }
}

/// Facts about everything inside a record, kept so that no one has to walk it again.
#[derive(Clone, Copy, Default)]
pub(crate) struct Nesting {
    pub depth: usize,
    pub field_count: usize,
    pub has_atomic: bool,
}

pub(crate) struct Buffer {
    pub record: Rc<Record>,
    pub space: Space,
    pub rule: Rule,
    pub group: u32,
    pub binding: u32,
    pub instance: Option<Name>,
    pub access: Access,
    pub max_size: Option<Spanned<u64>>,
    targets: Option<Vec<Target>>,
}

impl Buffer {
    pub fn name(&self) -> &Name {
        self.record.name()
    }

    pub fn is_for(&self, target: Target) -> bool {
        self.targets.as_ref().is_none_or(|targets| targets.contains(&target))
    }
}

pub(crate) struct Field {
    pub name: Name,
    pub doc: String,
    pub ty: Type,
    pub ty_span: Span,
    pub role: Role,
    pub default: Option<Initial>,
    pub offset: Option<Spanned<u64>>,
    /// A power of two.
    pub align: Option<Spanned<u64>>,
    pub size: Option<Spanned<u64>>,
    pub row_major: bool,
    pub float_bits: bool,
}

impl Field {
    pub fn counts(&self, list: &Self) -> bool {
        matches!(&self.role, Role::Count { list: name } if *name == list.name.value)
    }
}

/// Who decides a field's bytes.
#[derive(PartialEq)]
pub(crate) enum Role {
    /// The host gives its whole value.
    Value,
    /// An array that takes any number of entries, up to its capacity.
    List(Overflow),
    /// The packer writes the length of a sibling list.
    Count { list: String },
}

/// A default value, checked against its field's type.
pub(crate) enum Initial {
    Numeric(Value),
    /// A constant of exactly the field's type.
    Constant(Rc<Constant>),
    /// A valid code of the field's enum or flags.
    Code(Rc<Enum>, u32),
    /// One value for each entry of an array.
    Each(Vec<Initial>),
    /// One value for all entries of an array.
    Repeat(Box<Initial>),
    /// The fields of a struct that differ from its own defaults.
    Fields(BTreeMap<String, Initial>),
}
