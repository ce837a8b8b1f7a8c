//! Shader declarations with every name settled, ready for WGSL or GLSL to print.

mod declare;
mod getters;
mod members;
pub(super) mod print;

pub(super) use declare::declare;

use crate::keyword::Scalar;
use crate::layout::{Arithmetic, BufferLayout};
use crate::model::{Shape, Value};

/// What a shader language forbids in names and declarations.
pub(super) struct Vocabulary {
    pub language: &'static str,
    /// Not allowed anywhere.
    pub is_keyword: fn(&str) -> bool,
    /// Allowed for a member, but a global of this name would hide a built-in.
    pub is_predeclared: fn(&str) -> bool,
    /// Without them, an array of arrays becomes one long array and a getter.
    pub has_nested_arrays: bool,
}

impl Vocabulary {
    fn member(&self, name: &str) -> String {
        // GLSL reserves every name with two underscores in a row, and WGSL those that start so.
        let mut name = name.to_owned();
        while name.contains("__") {
            name = name.replace("__", "_");
        }
        // The mark goes in front because naga renames names that end in an underscore.
        let escapes = [format!("_{name}"), format!("x_{}", name.trim_start_matches('_'))];
        let mut spellings =
            std::iter::once(name).chain(escapes.into_iter().filter(|name| !name.contains("__")));
        spellings.find(|name| !(self.is_keyword)(name)).unwrap_or_default()
    }

    fn global(&self, name: &str) -> String {
        if (self.is_predeclared)(name) { format!("_{name}") } else { self.member(name) }
    }
}

pub(super) struct Shader<'a> {
    pub items: Vec<Item>,
    pub blocks: Vec<Block<'a>>,
}

/// All that one constant, enum or struct of the schema becomes.
pub(super) struct Item {
    pub name: String,
    pub content: Content,
}

pub(super) enum Content {
    Constants { doc: Vec<String>, constants: Vec<Constant> },
    Struct(Family),
}

pub(super) struct Constant {
    pub name: String,
    pub doc: Vec<String>,
    pub value: Value,
    pub is_hex: bool,
}

/// A struct or a block, with the helper structs and the getters that its fields need.
pub(super) struct Family {
    pub helpers: Vec<Struct>,
    pub main: Struct,
    pub getters: Vec<Getter>,
}

pub(super) struct Block<'a> {
    pub layout: &'a BufferLayout,
    pub native: Arithmetic,
    /// The bytes that the language's own rule gives the block.
    pub native_size: u64,
    pub instance: String,
    pub family: Family,
}

pub(super) struct Struct {
    pub name: String,
    pub doc: Vec<String>,
    pub members: Vec<Member>,
}

pub(super) struct Member {
    pub name: String,
    pub doc: Vec<String>,
    pub ty: Type,
    /// Outermost first; empty text for a runtime array.
    pub lengths: Vec<String>,
    pub row_major: bool,
    pub offset: u64,
    pub notes: Vec<String>,
}

#[derive(Clone)]
pub(super) enum Type {
    Numeric(Scalar, Shape),
    Atomic(Scalar),
    Named(String),
}

/// Reads a field that is not stored as its own type.
pub(super) struct Getter {
    pub name: String,
    /// The name and the type of the struct to read from; a block's getters read the block.
    pub subject: Option<(String, String)>,
    pub indices: Vec<String>,
    pub returns: Type,
    /// What to read, from the subject on, such as `weights[i].value`. Several make a matrix.
    pub paths: Vec<String>,
    pub decode: Decode,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Decode {
    None,
    FloatBits,
    Transpose,
}

impl Family {
    pub fn uses(&self, scalar: Scalar) -> bool {
        let mut members =
            self.helpers.iter().chain([&self.main]).flat_map(|declared| &declared.members);
        members.any(|member| matches!(member.ty, Type::Numeric(used, _) if used == scalar))
    }
}

impl Item {
    pub fn uses(&self, scalar: Scalar) -> bool {
        matches!(&self.content, Content::Struct(family) if family.uses(scalar))
    }
}
