//! The door for `#[derive(Pack)]`: a user's type, as the macro has read it. It is hidden, and may
//! change in any release.

#![allow(missing_docs)]

use std::path::PathBuf;

use proc_macro2::{Ident, Span, TokenStream};

use crate::compile::Compiler;
use crate::diagnostic::{Diagnostic, Error};
use crate::{Builder, emit};

pub struct UserType {
    /// The module to declare beside it.
    pub companion: Ident,
    pub visibility: TokenStream,
    pub generics: TokenStream,
    /// With its generic arguments.
    pub ty: TokenStream,
    pub where_clause: TokenStream,
    pub item: Word,
    pub data: Data,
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
    pub members: Vec<Member>,
    pub defaults: Defaults,
}

/// The schema's fields that may be left out.
#[derive(Clone, Default)]
pub struct Defaults {
    pub all: bool,
    pub named: Vec<Word>,
}

pub struct Member {
    pub name: Word,
    /// A reference, which may use `this` for the user's value, or its variant's pattern.
    pub value: TokenStream,
    pub type_span: Span,
    pub matrix: MatrixForm,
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
    pub content: Content,
}

pub enum Content {
    Fields(Fields),
    /// A struct that is bound to the kind.
    Newtype(Member),
    Skipped,
}

pub struct Expansion {
    /// Whatever the `mistakes`, it has every item, so that none causes a second error.
    pub code: Option<TokenStream>,
    pub mistakes: Vec<(Span, String)>,
    pub inputs: Vec<PathBuf>,
}

#[doc(hidden)]
impl Builder {
    pub fn bind(&self, user: &UserType) -> Result<Expansion, Error> {
        let path = self.schemas.first().ok_or_else(|| Diagnostic::error("no schema was given"))?;
        let mut compiler = Compiler::new(&self.defines)?;
        let mut mistakes = Vec::new();
        let code = compiler.emit(path, &[], |job, diagnostics| {
            emit::bind(job, user, &mut mistakes, diagnostics)
        })?;
        let inputs = std::mem::take(&mut compiler.inputs);
        compiler.finish()?;
        Ok(Expansion { code, mistakes, inputs })
    }
}
