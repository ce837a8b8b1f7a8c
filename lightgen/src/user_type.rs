//! A user's type, as `#[derive(Pack)]` has read it.

#![allow(missing_docs)]

use proc_macro2::{Ident, Span, TokenStream};

pub struct UserType {
    /// The module to declare beside it.
    pub companion: Ident,
    pub visibility: TokenStream,
    pub generics: TokenStream,
    /// The type's name, with its generic arguments.
    pub ty: TokenStream,
    pub where_clause: TokenStream,
    pub item: Word,
    pub data: Data,
    /// The generated module that it shares types with, by its path from a module inside the `companion`.
    pub module: Option<TokenStream>,
    pub wishes: Wishes,
    /// Its `repr` fixes the order of its fields, or the codes of its variants.
    pub has_fixed_layout: bool,
}

/// What a type gets only if it asks, with the place where it does.
#[derive(Clone, Copy, Default)]
pub struct Wishes {
    pub unpack: Option<Span>,
    pub updates: Option<Span>,
    pub repr_c: Option<Span>,
}

pub enum Data {
    Struct(Fields),
    Enum { span: Span, variants: Vec<Variant>, without: Vec<Word> },
}

#[derive(Clone)]
pub struct Word {
    pub text: String,
    pub span: Span,
}

pub struct Fields {
    /// The struct's or the variant's name.
    pub span: Span,
    pub members: Vec<UserField>,
    /// Those that only the host needs.
    pub skipped: Vec<Member>,
    pub defaults: Defaults,
}

/// The schema's fields that may be left out.
#[derive(Clone, Default)]
pub struct Defaults {
    pub all: bool,
    pub named: Vec<Word>,
}

/// A field as Rust has it.
#[derive(Clone)]
pub struct Member {
    /// Its name or its position.
    pub key: TokenStream,
    pub ty: TokenStream,
}

pub struct UserField {
    pub name: Word,
    pub member: Member,
    /// A reference, which may use `this` for the user's value, or its variant's pattern.
    pub value: TokenStream,
    pub type_span: Span,
    pub matrix: MatrixForm,
    /// It has a `with`.
    pub is_converted: bool,
    pub unpack_with: Option<TokenStream>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MatrixForm {
    /// An array of columns, or a type with glam's `to_cols_array_2d`.
    Plain,
    IntoColumns,
    IntoRows,
}

pub struct Variant {
    pub name: Word,
    pub pattern: TokenStream,
    /// The variant, with a default in each field.
    pub blank: TokenStream,
    pub content: Content,
}

pub enum Content {
    Fields(Fields),
    /// A struct that is bound to the kind.
    Newtype(UserField),
    Skipped,
}
