//! What a schema file declares, as it is written.

use std::collections::BTreeMap;
use std::fmt;

use super::expression::{Expr, Statement, TypeExpr, ValueTypeExpr};
use crate::keyword::Memory;
use crate::keyword::{
    Access, FalloffKey, LightShape, Overflow, RuleName, Space, Stage, StepMode, keywords,
};
use crate::source::{Name, Span, Spanned};
use crate::targets::Target;

/// One schema file.
#[derive(Default)]
pub(crate) struct Document {
    pub targets: Option<Vec<Target>>,
    pub imports: Vec<Import>,
    pub rust: RustOptions,
    pub cpp: CppOptions,
    pub limits: StatedLimits,
    pub check: Option<CheckTable>,
    pub items: Vec<Item>,
}

/// Values for the files that each glob matches; with none, for all files.
pub(crate) type ByGlob<T> = Vec<(Option<Name>, T)>;

/// `[check]`, as it is written.
#[derive(Clone)]
#[cfg_attr(not(feature = "check"), expect(dead_code, reason = "only a check uses it"))]
pub(crate) struct CheckTable {
    pub span: Span,
    pub root: Option<Name>,
    pub paths: Vec<Name>,
    pub exclude: Vec<Name>,
    pub include_dirs: ByGlob<Vec<Name>>,
    pub macros: ByGlob<Vec<Name>>,
    pub variants: ByGlob<Vec<Vec<Name>>>,
    pub matches: ByGlob<Vec<Name>>,
    pub any_binding: Vec<Name>,
    pub hlsl_api: ByGlob<crate::keyword::HlslApi>,
    pub is_row_major: bool,
}

pub(crate) struct Import {
    pub path: Spanned<String>,
    /// Set if the importer uses that schema's output.
    pub link: Option<LinkPaths>,
    /// Those to generate even if nothing calls them.
    pub functions: Vec<Name>,
}

/// Where an importer finds the output of a linked schema. `None` stands for beside its own.
#[derive(Clone, Default)]
pub(crate) struct LinkPaths {
    pub rust: Option<Name>,
    pub typescript: Option<String>,
    /// With its quotes or angle brackets.
    pub cpp: Option<String>,
    pub wesl: Option<Name>,
}

/// The table `[rust]`.
#[derive(Clone, Default)]
pub(crate) struct RustOptions {
    /// The derive macros of every type but the twins.
    pub plain_derives: Vec<DerivePath>,
    /// Groups, vertices and pipelines get wgpu's own types.
    pub uses_wgpu: bool,
    pub twins: Option<Twins>,
    /// The Rust does not quote the shaders.
    pub omits_shader_text: bool,
}

/// The table `[cpp]`.
#[derive(Clone, Default)]
pub(crate) struct CppOptions {
    pub namespace: Option<Name>,
    /// Each with its quotes or angle brackets.
    pub includes: Vec<String>,
    /// The name of a vector or a matrix, and the engine's type for it.
    pub types: Vec<(Spanned<String>, String)>,
    /// `None` leaves it to `[rust]`.
    pub has_twins: Option<bool>,
    pub omits_shader_text: bool,
}

/// The request for `#[repr(C)]` twins.
#[derive(Clone)]
pub(crate) struct Twins {
    pub derives: Vec<DerivePath>,
}

/// The identifiers in the path of a derive macro.
pub(crate) type DerivePath = Spanned<Vec<String>>;

/// A packing has its struct's name, so it is filed under one that no item can have.
pub(crate) fn packing_key(name: &str) -> String {
    format!("packing.{name}")
}

/// So is a built-in library's function, so that a new one never clashes with a schema's item.
pub(crate) fn library_key(name: &str) -> String {
    format!("std:{name}")
}

pub(crate) struct Item {
    /// Unique among a schema's items: the name, a `packing_key` or a `library_key`.
    pub key: String,
    pub name: Name,
    pub doc: String,
    pub kind: ItemKind,
}

pub(crate) enum ItemKind {
    Constant { ty: Option<TypeExpr>, value: Init },
    Enum(Vec<EnumEntry>),
    Flags(Vec<EnumEntry>),
    Struct(Record),
    Buffer(Record, Box<Binding>),
    Light(Light),
    Packing(Box<Packing>),
    Function(Box<Function>),
    Falloff(Box<Falloff>),
    Group(Group),
    Vertex(Box<Vertex>),
    Pipeline(Pipeline),
}

/// An enum's value or a flag's bit.
pub(crate) struct EnumEntry {
    pub name: Name,
    pub doc: String,
    pub value: Expr,
}

/// What structs and buffers share.
pub(crate) struct Record {
    pub fields: Vec<Field>,
    pub rule: Option<Spanned<RuleName>>,
    pub aliases: Vec<Name>,
    /// Where `write` is set to true.
    pub write: Option<Span>,
    pub size: Option<Expr>,
}

/// What only a buffer has.
pub(crate) struct Binding {
    pub space: Space,
    pub group: Option<Expr>,
    pub binding: Option<Expr>,
    pub instance: Option<Name>,
    /// Where `instance` is false.
    pub nameless: Option<Span>,
    pub memory: Option<Spanned<Vec<Memory>>>,
    /// Its value is `None` for an array with no length.
    pub array: Option<Spanned<Option<Expr>>>,
    pub reference: Option<Span>,
    pub reference_align: Option<Expr>,
    pub access: Option<Spanned<Access>>,
    pub max_size: Option<Expr>,
    pub targets: Option<Vec<Target>>,
}

pub(crate) struct Field {
    pub name: Name,
    pub ty: TypeExpr,
    pub doc: String,
    pub default: Option<Init>,
    pub offset: Option<Expr>,
    pub align: Option<Expr>,
    pub size: Option<Expr>,
    /// Like `dense` and `flatten`: where it is set to true.
    pub row_major: Option<Span>,
    pub count_of: Option<Name>,
    pub points_to: Option<Name>,
    pub overflow: Option<Spanned<Overflow>>,
    pub format: Option<Spanned<Format>>,
    pub dense: Option<Span>,
    pub flatten: Option<Span>,
    pub when_empty: Option<Init>,
}

/// A value as TOML can write it, before its type is known.
pub(crate) enum Init {
    Expr(Expr),
    List(Spanned<Vec<Init>>),
    Table(Spanned<Vec<(Name, Init)>>),
}

impl Init {
    pub fn span(&self) -> &Span {
        match self {
            Self::Expr(expr) => &expr.span,
            Self::List(list) => &list.span,
            Self::Table(table) => &table.span,
        }
    }
}

pub(crate) struct Light {
    pub common: Part,
    pub kinds: Vec<(Name, Part)>,
}

/// What a light gives all of its kinds, or what one kind adds.
pub(crate) struct Part {
    pub doc: String,
    pub fields: Vec<Field>,
    /// The `require` expressions, each with its text as written.
    pub conditions: Vec<(String, Expr)>,
}

pub(crate) struct Packing {
    pub from: Name,
    pub size: Option<Expr>,
    pub write: Option<Span>,
    pub tag: Option<Slot>,
    pub skip: Vec<Name>,
    pub omit: Vec<Name>,
    pub common: Values,
    pub kinds: Vec<PackedKind>,
}

pub(crate) struct PackedKind {
    pub name: Name,
    pub doc: String,
    pub code: Option<Expr>,
    pub stored_as: Option<Name>,
    pub shape: Option<Spanned<LightShape>>,
    pub values: Values,
}

pub(crate) struct Values {
    pub lets: Vec<(Name, Expr)>,
    pub slots: Vec<Slot>,
}

pub(crate) struct Slot {
    pub name: Name,
    pub doc: String,
    /// One place, or several that it fills in turn; never none.
    pub at: Option<Spanned<Vec<Expr>>>,
    pub value: Expr,
    pub format: Option<Spanned<Format>>,
}

pub(crate) struct Function {
    pub parameters: Vec<(Name, ValueTypeExpr)>,
    pub returns: ValueTypeExpr,
    pub bodies: Bodies,
}

pub(crate) type Body = Spanned<Vec<Statement>>;

pub(crate) enum Bodies {
    One(Body),
    ByKind(Vec<(Name, Body)>),
}

pub(crate) struct Falloff {
    pub of: Name,
    pub common: FalloffPart,
    pub kinds: Vec<(Name, FalloffPart)>,
}

/// What a falloff says of every kind, or of one.
pub(crate) struct FalloffPart {
    pub shape: Option<LightShape>,
    /// The function that gives the irradiance.
    pub function: Option<Name>,
    pub inputs: BTreeMap<FalloffKey, Expr>,
}

pub(crate) struct Group {
    pub index: Option<Expr>,
    pub visibility: Option<Spanned<Vec<Stage>>>,
    pub targets: Option<Vec<Target>>,
    pub entries: Vec<Entry>,
}

pub(crate) struct Entry {
    pub name: Name,
    pub doc: String,
    pub ty: TypeExpr,
    pub binding: Option<Expr>,
    pub visibility: Option<Spanned<Vec<Stage>>>,
    pub access: Option<Spanned<Access>>,
    pub dynamic: Option<Span>,
    pub filterable: Option<Spanned<bool>>,
    pub count: Option<Expr>,
}

pub(crate) struct Vertex {
    pub record: Record,
    pub step: StepMode,
    pub first_location: Option<Expr>,
}

pub(crate) struct Pipeline {
    pub groups: Vec<Name>,
    pub vertices: Vec<Name>,
    pub push: Option<Name>,
    pub targets: Option<Vec<Target>>,
}

/// The limits that a schema states. Each replaces what the targets guarantee.
#[derive(Clone, Default)]
pub(crate) struct StatedLimits(pub(super) Vec<(Limit, u64)>);

impl StatedLimits {
    pub fn get(&self, limit: Limit) -> Option<u64> {
        self.0.iter().find_map(|&(stated, amount)| (stated == limit).then_some(amount))
    }
}

keywords! {
    /// Something of which a device allows only so much.
    pub(crate) enum Limit: "limit" {
        PushSize = "push_size",
        UniformSize = "uniform_size",
        StorageSize = "storage_size",
        LooseVectors = "loose_vectors",
        Groups = "groups",
        Bindings = "bindings",
        StructLevels = "struct_levels",
        TypeLevels = "type_levels",
        Members = "members",
UniformBuffers = "uniform_buffers",
StorageBuffers = "storage_buffers",
Textures = "textures",
StorageTextures = "storage_textures",
Samplers = "samplers",
DynamicUniforms = "dynamic_uniforms",
DynamicStorage = "dynamic_storage",
VertexBuffers = "vertex_buffers",
Locations = "locations",
VertexStride = "vertex_stride",
    }
}

/// A width is in bits: at most 32, and enough for two codes besides 0 in `Snorm`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Format {
    FloatBits,
    F16,
    F32,
    Oct16,
    Rgb9e5,
    Rg11b10,
    Unorm(u32),
    Snorm(u32),
    Bits(u32),
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FloatBits => f.write_str("float_bits"),
            Self::F16 => f.write_str("f16"),
            Self::F32 => f.write_str("f32"),
            Self::Oct16 => f.write_str("oct16"),
            Self::Rgb9e5 => f.write_str("rgb9e5"),
            Self::Rg11b10 => f.write_str("rg11b10"),
            Self::Unorm(width) => write!(f, "unorm{width}"),
            Self::Snorm(width) => write!(f, "snorm{width}"),
            Self::Bits(width) => write!(f, "bits{width}"),
        }
    }
}
