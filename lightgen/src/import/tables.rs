//! A struct or a buffer as text, and what that text lays out.

use crate::compile::Compiler;
use crate::diagnostic::Error;
use crate::layout::Layout;
use crate::source::{Source, Span};
use crate::syntax;

pub(super) struct Table {
    pub name: String,
    /// Its header and its keys, but for `targets` and `fields`.
    pub keys: String,
    pub fields: String,
    /// The constants, structs and buffers that it names.
    pub mentions: Vec<String>,
    /// Where the shader declares it.
    pub span: Option<Span>,
}

pub(super) fn string(text: &str) -> String {
    toml_edit::Value::from(text).to_string()
}

/// Messages call the schema by this `label`.
pub(super) fn lay_out(label: &str, text: &str) -> Result<Layout, Error> {
    let mut compiler = Compiler::new(&[], &[])?;
    let source = Source { label: label.into(), text: text.into() };
    let files = syntax::load_text(source, &mut compiler.diagnostics);
    compiler.lay_out_files(&files)
}
