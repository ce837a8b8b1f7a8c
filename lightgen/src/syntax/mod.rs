//! Reads TOML into declarations that remember where they were written. No name is resolved here.

mod document;
mod expression;
mod field;
mod lexer;
mod load;
mod table;

pub(crate) use expression::{BinaryOp, Expr, ExprKind, Literal, TypeExpr, UnaryOp, parse_expr};
pub(crate) use lexer::Text;
pub(crate) use load::{Documents, load};

use crate::keyword::{Access, Format, Overflow, Rule, Space, Target};
use crate::source::{Name, Span, Spanned};

/// One schema file.
#[derive(Default)]
pub(crate) struct Document {
    pub targets: Option<Vec<Target>>,
    pub imports: Vec<Spanned<String>>,
    pub twins: Option<Twins>,
    pub items: Vec<Item>,
}

/// The request for `#[repr(C)]` twins.
#[derive(Clone)]
pub(crate) struct Twins {
    /// Paths of derive macros, each a list of identifiers.
    pub derives: Vec<Spanned<Vec<String>>>,
}

pub(crate) struct Item {
    pub name: Name,
    pub doc: String,
    pub kind: ItemKind,
}

pub(crate) enum ItemKind {
    Constant { ty: Option<TypeExpr>, value: Init },
    Enum(Vec<Member>),
    Flags(Vec<Member>),
    Struct(Record),
    Buffer(Record, Box<Binding>),
}

/// An enum's value or a flag's bit.
pub(crate) struct Member {
    pub name: Name,
    pub doc: String,
    pub value: Expr,
}

/// What structs and buffers share.
pub(crate) struct Record {
    pub fields: Vec<Field>,
    pub rule: Option<Rule>,
    pub size: Option<Expr>,
}

/// What only a buffer has.
pub(crate) struct Binding {
    pub space: Space,
    pub group: Option<Expr>,
    pub binding: Option<Expr>,
    pub instance: Option<Name>,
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
    /// Where `row_major = true` stands.
    pub row_major: Option<Span>,
    pub count_of: Option<Name>,
    pub overflow: Option<Spanned<Overflow>>,
    pub format: Option<Spanned<Format>>,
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
