//! What a schema means: names resolved, constants folded and types checked. No offset is known yet.

mod bindings;
mod block_form;
mod buffers;
mod cpp_types;
mod defaults;
mod definitions;
mod expr;
mod fault;
mod fields;
mod folding;
mod format;
mod function;
mod groups;
mod host_value;
mod items;
mod lights;
mod meaning;
mod order;
mod packing;
mod pipelines;
mod record;
mod resolve;
mod resources;
mod scope;
mod shape;
mod storage;
mod type_names;
mod types;
mod vertex_formats;
mod vertices;

pub(crate) use bindings::{
    Attribute, Bindings, Bound, Entry, Group, Pipeline, Resource, Vertex, bound,
};
pub(crate) use cpp_types::EngineType;
pub(crate) use defaults::given;
pub(crate) use definitions::{
    Assignment, Authored, Buffer, Call, Coding, Constant, Curves, Enum, EnumMember, Falloff, Field,
    Function, FunctionOrigin, Header, HostValue, Input, Kind, KindBranch, Length, Light, Local,
    Node, Packing, Piece, Place, Recipe, Record, Role, Schema, Slot, Source, Spelling, Statement,
    Step, Storage, StoredKind, StructExpr, StructNode, StructType, Term, Type, Typed, Usage,
    ValueType,
};
pub(crate) use expr::{
    BinaryOp, Builtin, Datum, EXTRA_BITS, Element, Frame, Lane, Op, UnaryOp, Value, narrow, widen,
};
pub(crate) use meaning::Meaning;
pub(crate) use packing::{Assembly, WholeSlot, Writer};
pub(crate) use resolve::{Defines, resolve};
pub(crate) use resources::{Dimension, SampleType, TexelAccess, Texture};
pub(crate) use shape::{Shape, numeric_type};
pub(crate) use vertex_formats::Component;

pub(crate) use crate::syntax::{Format, StatedLimits};
pub(crate) use block_form::{BlockForm, Count};
#[cfg(feature = "hlsl")]
pub(crate) use format::format_function;
#[cfg(feature = "check")]
pub(crate) use shape::any_numeric_type;
