//! What a schema defines: its items, their fields, and the code tree of its functions.
//!
//! These types refer to one another, so they are declared together. Other files give them their
//! methods.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use super::block_form::BlockForm;
use super::cpp_types::EngineType;
use super::expr::{Op, Value};
use super::shape::Shape;
use crate::keyword::{Access, LightShape, Overflow, RuleName, Space};
use crate::scalar::Scalar;
use crate::source::{Name, Span, Spanned};
use crate::syntax::{CheckTable, CppOptions, Format, RustOptions, StatedLimits};
use crate::targets::Target;

/// Each list is in name order, except that a struct follows the structs that it holds.
#[derive(Default)]
pub(crate) struct Schema {
    /// The text of the schema's own file, without its imports.
    pub text: Option<Span>,
    pub targets: Vec<Target>,
    pub rust: RustOptions,
    pub cpp: CppOptions,
    pub engine_types: Vec<EngineType>,
    pub limits: StatedLimits,
    pub check: Option<CheckTable>,
    pub constants: Vec<Rc<Constant>>,
    pub enums: Vec<Rc<Enum>>,
    pub structs: Vec<Rc<Record>>,
    pub buffers: Vec<Rc<Buffer>>,
    pub lights: Vec<Rc<Light>>,
    pub packings: Vec<Rc<Packing>>,
    /// Each follows those that it calls. The built-in libraries' are not listed.
    pub functions: Vec<Rc<Function>>,
    pub falloffs: Vec<Rc<Falloff>>,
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
    /// There is at least one member, and they are in order of code.
    pub members: Vec<EnumMember>,
}

pub(crate) struct EnumMember {
    pub name: Name,
    pub doc: String,
    /// A flag's code is its mask.
    pub code: u32,
}

/// A struct, or the content of a buffer.
pub(crate) struct Record {
    pub header: Header,
    /// There is at least one field.
    pub fields: Vec<Rc<Field>>,
    pub rule: Option<RuleName>,
    /// Its names in hand-written shaders.
    pub aliases: Vec<Name>,
    pub size_pin: Option<Spanned<u64>>,
    /// Shaders get its encoders.
    pub is_written: bool,
    /// It is a vertex, or the list of one, and so is in no block.
    pub is_vertex: bool,
    pub nesting: Nesting,
}

/// Facts about everything inside a record, kept so that no one has to walk it again.
#[derive(Clone, Copy, Default)]
pub(crate) struct Nesting {
    pub depth: usize,
    pub field_count: usize,
    /// The scalars, vectors and matrices inside it, counting each entry of an array.
    pub value_count: u64,
    pub has_atomic: bool,
    pub has_reference: bool,
    pub has_small_integer: bool,
    /// Something inside it is a 64-bit scalar.
    pub has_wide_scalar: bool,
}

pub(crate) struct Buffer {
    pub record: Rc<Record>,
    pub space: Space,
    pub rule: RuleName,
    pub group: u32,
    pub binding: u32,
    pub instance: Option<Name>,
    pub form: BlockForm,
    pub access: Access,
    pub max_size: Option<Spanned<u64>>,
    pub targets: Option<Vec<Target>>,
}

#[derive(Clone)]
pub(crate) struct Field {
    pub name: Name,
    pub doc: String,
    pub ty: Type,
    pub ty_span: Span,
    pub role: Role,
    pub default: Option<HostValue>,
    pub offset: Option<Spanned<u64>>,
    /// The alignment that the schema states, which is a power of two.
    pub align: Option<Spanned<u64>>,
    pub size: Option<Spanned<u64>>,
    pub row_major: bool,
    pub format: Option<Format>,
    /// What its format does to each entry, unless the entry's own bytes already are the format's.
    pub coding: Option<Rc<Coding>>,
    pub dense: bool,
    /// The members that stand in its place, if it is flattened: one for each field of its struct.
    pub hoisted: Vec<Rc<Field>>,
    /// The packing through which this list or option of a buffer is filled.
    pub packing: Option<Rc<Packing>>,
    pub when_empty: Option<Authored>,
    /// The buffer reference that this address is.
    pub points_to: Option<Name>,
}

/// Who decides a field's bytes.
#[derive(Clone, PartialEq)]
pub(crate) enum Role {
    /// The host gives its whole value.
    Value,
    /// An array that takes any number of entries, up to its capacity.
    List(Overflow),
    /// `option<T>`. The field's type is `T`, and its default is what it holds when absent.
    Optional,
    /// The packer writes the length of a sibling list, or the presence of an option.
    Count { list: String },
}

#[derive(Clone)]
pub(crate) enum Type {
    Numeric(Scalar, Shape),
    Atomic(Scalar),
    Enum(Rc<Enum>),
    Struct(Rc<Record>),
    /// An array with no length takes the rest of its buffer.
    Array(Box<Type>, Option<Length>),
}

#[derive(Clone)]
pub(crate) struct Length {
    /// The number of entries, which is at least 1.
    pub value: u64,
    /// Set where the length is just a constant's name, which generated code then uses too.
    pub constant: Option<Rc<Constant>>,
}

/// How a `format` stores a plain field in whole words.
#[derive(Clone)]
pub(crate) struct Coding {
    pub encoding: Encoding,
    /// The shape of the `u32`s that hold one value.
    pub words: Shape,
    /// The bytes of those that are stored. Only in a vertex can they be fewer than a word's.
    pub size: u64,
    pub encoder: Rc<Function>,
    pub decoder: Rc<Function>,
}

/// A value as the host holds it, checked against its type.
///
/// `None` in its place stands for the type's own default.
#[derive(Clone)]
pub(crate) enum HostValue {
    Numeric(Value),
    /// A constant of exactly the field's type.
    Constant(Rc<Constant>),
    /// A valid code of the field's enum or flags.
    Code(Rc<Enum>, u32),
    /// One value for each entry of an array.
    Each(Vec<HostValue>),
    /// One value for all entries of an array.
    Repeat(Box<HostValue>),
    /// The fields of a struct that differ from its own defaults.
    Fields(BTreeMap<String, HostValue>),
}

/// What a packing starts from: a light of some kind, or a struct.
#[derive(Clone)]
pub(crate) struct Authored {
    pub kind: Option<Rc<Kind>>,
    pub fields: HostValue,
}

pub(crate) struct Light {
    pub header: Header,
    /// There is at least one kind, and they are in order of name.
    pub kinds: Vec<Rc<Kind>>,
}

pub(crate) struct Kind {
    pub name: Name,
    pub doc: String,
    /// The light's common fields, and then its own.
    pub fields: Vec<Rc<Field>>,
    pub conditions: Vec<Condition>,
}

/// One of a kind's `require` expressions.
pub(crate) struct Condition {
    pub text: String,
    /// It gives `true` for a valid light.
    pub test: Typed,
}

/// How a light, or a struct, is stored in the lanes of another struct.
pub(crate) struct Packing {
    /// A packing has the name of the struct that it fills.
    pub header: Header,
    pub record: Rc<Record>,
    /// The schema does not declare the struct.
    pub is_designed: bool,
    /// Shaders get its encoders.
    pub is_written: bool,
    pub source: Source,
    pub tag: Option<Rc<Slot>>,
    /// The slots that every kind has, in order of place.
    pub common: Vec<Rc<Slot>>,
    /// What a shader can tell apart, in order of code. A packing from a struct has one.
    pub forms: Vec<Rc<StoredKind>>,
    /// One for each kind that is not skipped, in name order.
    pub recipes: Vec<Recipe>,
    /// What every recipe writes alike, as a function that their encoders start from.
    pub common_encoder: Option<Rc<Function>>,
    /// The source's fields that it leaves out on purpose.
    pub(super) omitted: BTreeSet<String>,
}

pub(crate) enum Source {
    Light(Rc<Light>),
    Struct(Rc<Record>),
}

/// A kind as shaders see it. Several of an author's kinds may be stored as one.
pub(crate) struct StoredKind {
    pub name: Name,
    pub doc: String,
    pub code: Option<u32>,
    pub shape: Option<LightShape>,
    /// The common slots and its own, in order of place. None overlap.
    pub slots: Vec<Rc<Slot>>,
    /// Their names, in the order that `Packing::in_argument_order` starts from.
    pub(super) argument_order: Vec<String>,
}

/// How one kind that an author sets becomes a stored one.
pub(crate) struct Recipe {
    /// `None` in a packing from a struct.
    pub kind: Option<Rc<Kind>>,
    pub form: Rc<StoredKind>,
    /// An ordinary function that returns the packed struct. Its arguments read the source's fields.
    pub encoder: Call,
    /// The `let`s that the slots' values use.
    pub(super) locals: Vec<(Local, Term)>,
    /// Each slot's value as the schema gives it, before it is converted.
    pub(super) values: Vec<(Rc<Slot>, Typed)>,
}

/// A named value that a packing keeps in some lanes, or in some of their bits.
pub(crate) struct Slot {
    pub name: Name,
    pub doc: String,
    /// Where its place is written, or else its name.
    pub span: Span,
    pub storage: Storage,
    /// The bits that it takes, from its lowest bit up. There is at least one piece.
    pub pieces: Vec<Piece>,
    /// Its value, from the fields of the packed struct.
    pub decoded: Typed,
    /// A slot that holds an array or a struct is several of these, which share its name.
    pub part_of: Option<Membership>,
}

/// The place of one scalar, vector or matrix in an array or a struct.
#[derive(Clone)]
pub(crate) struct Membership {
    pub whole: Type,
    pub steps: Vec<Step>,
    /// The type that the steps lead to.
    pub ty: Type,
    /// How many come before it in the whole.
    pub position: usize,
}

/// How a slot's value gets into its lanes.
pub(crate) enum Storage {
    /// It is converted to the type of the place's lanes, and read back as this scalar.
    Value(Place, Scalar),
    /// It is encoded by a format.
    Bits(Encoding),
}

/// Some lanes of one field of a packed struct, such as `a.xyz`.
#[derive(Clone)]
pub(crate) struct Place {
    pub field: Rc<Field>,
    /// The field's position in its struct.
    pub position: usize,
    /// The index into each level of array that the field has.
    pub entries: Vec<u64>,
    /// The type of the field, or of one entry of it.
    pub holder: (Scalar, Shape),
    /// Which of the holder's lanes, counted column by column.
    pub lanes: Vec<u8>,
    pub shape: Shape,
    pub span: Span,
}

/// Some bits of one lane, or all of them.
#[derive(Clone)]
pub(crate) struct Piece {
    pub lane: Place,
    pub bits: Range<u32>,
}

/// A format, and a type of value that it takes. The value becomes one code for each component, or
/// one in all for `oct16`, `rgb9e5` and `rg11b10`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Encoding {
    pub(super) format: Format,
    pub(super) scalar: Scalar,
    pub(super) shape: Shape,
}

pub(crate) struct Function {
    pub header: Header,
    pub origin: FunctionOrigin,
    /// The parameters are the locals numbered from 0.
    pub parameters: Vec<(Local, ValueType)>,
    pub returns: ValueType,
    /// Every path through it returns.
    pub body: Vec<Statement>,
    pub usage: Usage,
    /// What shaders call instead, since they have no `f64`.
    pub in_shaders: Option<Rc<Function>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FunctionOrigin {
    Schema,
    /// A built-in library's. Like those below, it is declared only where it is called, and gives
    /// way to an item of the same name.
    Library,
    /// Part of a format, and not for users to call.
    Format,
    /// Part of a packing, and not for users to call.
    Packing,
    /// It makes or changes a packed struct, for the schema's functions.
    Writer,
}

#[derive(Clone)]
pub(crate) struct Local {
    /// A target changes this name if it is taken.
    pub name: String,
    pub number: usize,
}

pub(crate) enum Statement {
    Let(Local, Term),
    /// A local that can be assigned. Only falloffs and packings have them.
    Var(Local, Term),
    Assign(Assignment),
    If(Typed, Vec<Statement>, Vec<Statement>),
    Kind(KindBranch),
    Return(Term),
}

pub(crate) struct Assignment {
    /// The number of a `Var`.
    pub local: usize,
    /// If that local is a packed struct: its type, and a place in it.
    pub place: Option<(Rc<Record>, Place)>,
    /// The value's bits join those that are there.
    pub adds_bits: bool,
    pub value: Typed,
}

/// A branch that runs if the function's first parameter is a light of this kind.
pub(crate) struct KindBranch {
    pub packing: Rc<Packing>,
    pub form: Rc<StoredKind>,
    /// Further kinds for which it runs. If there are any, it decodes no `slots`.
    pub others: Vec<Rc<StoredKind>>,
    /// The decoded slots, if the body reads them.
    pub slots: Option<Local>,
    pub body: Vec<Statement>,
}

pub(crate) struct Falloff {
    pub name: Name,
    pub packing: Rc<Packing>,
    pub sample: Rc<Function>,
    pub irradiance: Rc<Function>,
    /// The attenuation of each kind that is a point or a spot.
    pub curves: Vec<Curves>,
}

/// One kind's attenuation.
pub(crate) struct Curves {
    pub form: Rc<StoredKind>,
    /// The locals that must hold the light.
    pub holders: Vec<usize>,
    /// Each with the local that holds its variable, `d` or `c`.
    pub distance: (usize, Typed),
    pub cone: Option<(usize, Typed)>,
}

/// An expression that gives a scalar, a vector or a matrix.
///
/// Operands always have the type that their operation works in; only a scalar may meet a vector.
#[derive(Clone)]
pub(crate) struct Typed {
    /// A constant's value, or else a sample that shows the type.
    pub value: Value,
    pub node: Node,
}

#[derive(Clone)]
pub(crate) enum Node {
    Constant(Spelling),
    Input(Input),
    /// A parameter or a `let`. No two that are in force together have one number.
    Local(usize),
    Apply(Op, Vec<Typed>),
    Call(Call),
    /// One slot of a packed light, or of one kind's decoded slots.
    Slot(Box<StructExpr>, Rc<Slot>),
}

/// How generated code writes a constant.
#[derive(Clone)]
pub(crate) enum Spelling {
    Decimal,
    /// It is a pattern of bits.
    Hexadecimal,
    /// It is just this constant of the schema.
    Named(Rc<Constant>),
}

#[derive(Clone)]
pub(crate) struct Call {
    pub function: Rc<Function>,
    /// Each argument has the type of its parameter.
    pub arguments: Vec<Term>,
}

/// Something in the fields of a light or a struct.
#[derive(Clone)]
pub(crate) struct Input {
    /// `None` for the light or the struct that the expression is about.
    pub base: Option<Box<StructExpr>>,
    /// The way from the base to the value. The first step is always a field.
    pub steps: Vec<Step>,
    pub ty: Type,
}

#[derive(Clone)]
pub(crate) enum Step {
    Field(Rc<Field>),
    Entry(usize),
}

/// Any expression that can be an argument, a `let` or a result.
#[derive(Clone)]
pub(crate) enum Term {
    Number(Typed),
    Struct(StructExpr),
}

/// An expression that gives a struct, which can only be passed on or taken apart.
#[derive(Clone)]
pub(crate) struct StructExpr {
    pub ty: StructType,
    pub node: StructNode,
}

#[derive(Clone)]
pub(crate) enum StructNode {
    Input(Input),
    Local(usize),
    Call(Call),
    /// A struct, from a value for each field.
    Construct(Vec<Typed>),
    /// A packed struct with every lane zero.
    Zeroed,
}

#[derive(Clone)]
pub(crate) enum StructType {
    Struct(Rc<Record>),
    /// A light of any kind.
    Packed(Rc<Packing>),
    /// One kind's decoded slots.
    Slots(Rc<Packing>, Rc<StoredKind>),
}

#[derive(Clone, PartialEq)]
pub(crate) enum ValueType {
    Number(Scalar, Shape),
    Struct(StructType),
}

/// What some expressions use.
#[derive(Default)]
pub(crate) struct Usage {
    /// The functions that they call themselves, by name.
    pub calls: BTreeMap<String, Vec<Rc<Function>>>,
    pub locals: BTreeSet<usize>,
    /// They read the light or the struct that they are about.
    pub reads_source: bool,
    /// The fields of it that they read.
    pub source_fields: BTreeSet<String>,
    /// They need 64 bits or a constant that is not finite.
    pub is_host_only: bool,
    /// The number of their operations, with every call inlined.
    pub size: usize,
    /// The number of their levels, with every call inlined.
    pub depth: usize,
    pub(super) level: usize,
}
