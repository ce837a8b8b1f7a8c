//! Reads TOML into declarations that remember where they were written. No name is resolved here.

mod bindings;
mod check;
mod cpp;
mod declarations;
mod devices;
mod document;
mod expression;
mod field;
mod format;
mod function;
mod imports;
mod lexer;
mod libraries;
mod light;
mod load;
mod parser;
mod records;
mod statement_parser;
mod table;

pub(crate) use declarations::{
    Binding, Bodies, Body, CheckTable, CppOptions, DerivePath, Entry, EnumEntry, Falloff,
    FalloffPart, Field, Format, Function, Group, Init, Item, ItemKind, Light, Limit, LinkPaths,
    PackedKind, Packing, Part, Pipeline, Record, RustOptions, Slot, StatedLimits, Twins, Vertex,
    library_key, packing_key,
};
pub(crate) use expression::{
    BinaryOp, Expr, ExprKind, Literal, Statement, StatementKind, TypeExpr, UnaryOp, ValueTypeExpr,
};
pub(crate) use lexer::{Text, is_identifier, number_length};
pub(crate) use libraries::{format_functions, library_with};
pub(crate) use light::PLACES;
pub(crate) use load::{Documents, find, load, load_text};
pub(crate) use parser::parse_expr;
