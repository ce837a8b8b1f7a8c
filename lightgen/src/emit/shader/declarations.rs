//! What a shader declares, with every name settled, ready for a language to print.

use std::collections::{HashMap, HashSet};

use super::code::{Expr, Function, Type};
use crate::layout::fit::Bodies;
use crate::layout::{BufferLayout, VertexLayout};
use crate::layout_rule::LayoutRule;
use crate::model::Value;
use crate::naming::Namespace;
use crate::scalar::Scalar;

pub(super) struct Shader<'a> {
    pub items: Vec<Item>,
    pub blocks: Vec<Block<'a>>,
    pub globals: Namespace,
    pub known: Known,
    /// Under other names, the blocks that a group or a pipeline binds more than once.
    pub repeats: Vec<Block<'a>>,
    pub inputs: Vec<(&'a VertexLayout, DeclaredRecord)>,
    /// The globals that entries and vertex inputs are.
    pub bound_names: Vec<String>,
}

/// What later declarations build on, in this schema and in those that link it.
#[derive(Default)]
pub(super) struct Known {
    /// The structs declared so far, by their names in the schema.
    pub bodies: Bodies,
    /// The same and their helper structs, by their names here.
    pub declared: HashMap<String, Struct>,
    /// How to reach each field of those structs and of their padded copies, by their names here.
    pub accesses: HashMap<String, HashMap<String, FieldAccess>>,
    /// The names of the functions that are declared only once something calls them.
    pub on_demand: HashMap<String, String>,
    /// The second name of each repeated block, with the name of its buffer.
    pub repeats: HashSet<(String, String)>,
}

impl Known {
    pub fn inherit(&mut self, linked: &Self) {
        self.bodies.extend(linked.bodies.clone());
        self.declared.extend(linked.declared.clone());
        self.accesses.extend(linked.accesses.clone());
        self.on_demand.extend(linked.on_demand.clone());
        self.repeats.extend(linked.repeats.clone());
    }
}

/// All that one constant, enum, struct or function of the schema becomes.
pub(super) struct Item {
    pub name: String,
    pub content: Content,
}

pub(super) enum Content {
    Constants { doc: Vec<String>, constants: Vec<Constant> },
    Struct(DeclaredRecord),
    Decoders(Decoders),
    Function(Function),
}

pub(super) struct Constant {
    pub name: String,
    pub doc: Vec<String>,
    pub value: Value,
    pub is_hex: bool,
}

/// A struct or a block, with the helper structs and the getters that its fields need.
pub(super) struct DeclaredRecord {
    pub helpers: Vec<Struct>,
    pub main: Struct,
    pub functions: Vec<Function>,
    /// How each field is reached, by its name.
    pub accesses: HashMap<String, FieldAccess>,
}

/// How to read one entry of a field.
#[derive(Clone)]
pub(super) struct FieldAccess {
    pub member: String,
    pub getter: Option<String>,
    /// The member of each entry that holds the value, if the getter does nothing but reach that.
    pub wrapped: Option<String>,
    pub returns: Type,
    /// At the getter's own indices, and before any `format` is decoded.
    pub stored: Expr,
    /// The names of the struct and of those indices in `stored`.
    pub parameters: Vec<String>,
    /// The type of `stored`.
    pub stored_type: Type,
}

/// What a packing adds to its struct.
pub(super) struct Decoders {
    pub doc: Vec<String>,
    pub constants: Vec<Constant>,
    pub getters: Vec<Function>,
    pub kinds: Vec<(Struct, Function)>,
}

pub(super) struct Block<'a> {
    pub layout: &'a BufferLayout,
    pub native: LayoutRule,
    /// The bytes that the language's own rule gives the block.
    pub native_size: u64,
    pub instance: String,
    /// Its members are globals, and its `instance` is empty.
    pub has_globals: bool,
    pub declared: DeclaredRecord,
    #[cfg(feature = "hlsl")]
    pub loading: Loading,
}

/// What a block has only in a language with loaders.
#[cfg(feature = "hlsl")]
pub(super) struct Loading {
    pub holding: crate::layout::fit::Holding,
    /// The name of the struct of its members, since the block itself is no type.
    pub data_struct: String,
    /// They are declared only where it can be written.
    pub setters: Vec<Function>,
    /// What gives the length of its runtime array.
    pub length: Option<Function>,
}

#[derive(Clone)]
pub(super) struct Struct {
    pub name: String,
    pub doc: Vec<String>,
    pub members: Vec<Member>,
}

#[derive(Clone)]
pub(super) struct Member {
    pub name: String,
    pub doc: Vec<String>,
    pub ty: Type,
    /// One for each level of array, outermost first.
    pub lengths: Vec<ArrayLength>,
    pub is_padding: bool,
    pub row_major: bool,
    /// `None` in a struct that is never in memory.
    pub offset: Option<u64>,
    pub notes: Vec<String>,
}

#[derive(Clone)]
pub(super) enum ArrayLength {
    /// The array takes the rest of its buffer.
    Runtime,
    Number(u64),
    /// The constant that has this value.
    Constant(String, u64),
    /// That of one long array which stands for nested ones of these lengths.
    Product(Vec<u64>),
}

impl Member {
    /// A member of a struct that is never in memory, and so has no offset.
    pub fn plain(name: String, doc: Vec<String>, ty: Type) -> Self {
        Self {
            name,
            doc,
            ty,
            lengths: Vec::new(),
            is_padding: false,
            row_major: false,
            offset: None,
            notes: Vec::new(),
        }
    }
}

impl DeclaredRecord {
    pub fn new(main: Struct) -> Self {
        Self { helpers: Vec::new(), main, functions: Vec::new(), accesses: HashMap::new() }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        let structs = self.helpers.iter().chain([&self.main]).map(|own| own.name.as_str());
        structs.chain(self.functions.iter().map(|own| own.name.as_str()))
    }

    pub fn uses(&self, scalar: Scalar) -> bool {
        let mut members =
            self.helpers.iter().chain([&self.main]).flat_map(|declared| &declared.members);
        members.any(|member| matches!(member.ty, Type::Numeric(used, _) if used == scalar))
    }
}

impl Shader<'_> {
    /// The globals of its common file.
    pub fn common_names(&self) -> impl Iterator<Item = &str> {
        self.items.iter().flat_map(Item::names)
    }

    /// The same, and those of its blocks.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let blocks = self.blocks.iter().chain(&self.repeats).map(|block| &block.declared);
        self.common_names().chain(
            blocks.chain(self.inputs.iter().map(|(_, own)| own)).flat_map(DeclaredRecord::names),
        )
    }

    /// The globals that blocks may share, since no shader need declare two of those.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.blocks
            .iter()
            .flat_map(|block| {
                let uniforms = block.declared.main.members.iter().filter(|_| block.has_globals);
                uniforms
                    .map(|member| &member.name)
                    .chain([&block.instance])
                    .map(String::as_str)
                    .filter(|name| !name.is_empty())
            })
            .chain(self.bound_names.iter().map(String::as_str))
    }

    pub fn uses(&self, scalar: Scalar) -> bool {
        self.items.iter().any(|item| item.uses(scalar))
            || self.blocks.iter().any(|block| block.declared.uses(scalar))
    }
}

impl Item {
    fn names(&self) -> Vec<&str> {
        match &self.content {
            Content::Constants { constants, .. } => {
                constants.iter().map(|own| own.name.as_str()).collect()
            }
            Content::Struct(declared) => declared.names().collect(),
            Content::Function(function) => vec![&function.name],
            Content::Decoders(Decoders { constants, getters, kinds, .. }) => {
                let kinds = kinds.iter().flat_map(|(slots, decoder)| [&slots.name, &decoder.name]);
                let names = constants
                    .iter()
                    .map(|own| &own.name)
                    .chain(getters.iter().map(|own| &own.name));
                names.chain(kinds).map(String::as_str).collect()
            }
        }
    }

    pub fn uses(&self, scalar: Scalar) -> bool {
        matches!(&self.content, Content::Struct(declared) if declared.uses(scalar))
    }
}

impl Block<'_> {
    /// Whether some function reads its variable.
    pub fn has_getters(&self) -> bool {
        let accesses = self
            .layout
            .buffer
            .record
            .fields
            .iter()
            .flat_map(|field| field.hoisted.iter().chain([field]));
        let mut accesses =
            accesses.filter_map(|field| self.declared.accesses.get(&field.name.value));
        accesses.any(|access| access.getter.is_some())
    }
}
