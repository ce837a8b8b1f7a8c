//! `#[lightgen(...)]`.

use lightgen::derive::{Defaults, MatrixForm, Wishes, Word};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::parse::Parse;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, ExprLit, Ident, Lit, LitStr, Path, Result};

pub const ON_STRUCT: &[&str] =
    &["schema", "item", "module", "define", "default", "unpack", "updates", "repr_c"];
pub const ON_ENUM: &[&str] =
    &["schema", "item", "module", "define", "default", "without", "unpack", "repr_c"];
pub const ON_VARIANT: &[&str] = &["rename", "skip", "default"];
pub const ON_FIELD: &[&str] = &["rename", "skip", "with", "unpack_with", "columns", "rows"];

#[derive(Default)]
pub struct Attributes {
    pub schema: Option<LitStr>,
    pub item: Option<LitStr>,
    pub defines: Vec<(String, String)>,
    pub defaults: Defaults,
    pub without: Vec<Word>,
    pub renames: Vec<Word>,
    pub is_skipped: bool,
    pub with: Option<Expr>,
    pub unpack_with: Option<Expr>,
    pub module: Option<Path>,
    pub wishes: Wishes,
    pub matrix: Option<MatrixForm>,
}

pub fn word(name: &Ident) -> Word {
    Word { text: name.unraw().to_string(), span: name.span() }
}

fn key(meta: &ParseNestedMeta<'_>) -> Result<Word> {
    meta.path.require_ident().map(word)
}

/// A key's value, which may be in quotes.
fn code<T: Parse>(meta: &ParseNestedMeta<'_>) -> Result<T> {
    let value = meta.value()?;
    if value.peek(LitStr) { value.parse::<LitStr>()?.parse() } else { value.parse() }
}

fn once<T>(slot: &mut Option<T>, value: T, meta: &ParseNestedMeta<'_>) -> Result<()> {
    slot.replace(value).map_or(Ok(()), |_| Err(meta.error("this is already given")))
}

impl Attributes {
    pub fn parse(attributes: &[Attribute], keys: &[&str]) -> Result<Self> {
        let mut parsed = Self::default();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("lightgen"))
        {
            attribute.parse_nested_meta(|meta| parsed.read(&meta, keys))?;
        }
        Ok(parsed)
    }

    fn read(&mut self, meta: &ParseNestedMeta<'_>, keys: &[&str]) -> Result<()> {
        let names = |list: &mut Vec<Word>| {
            meta.parse_nested_meta(|inner| key(&inner).map(|name| list.push(name)))
        };
        let misplaced = |key: &str| {
            meta.error(format_args!(
                "`{key}` does not go here; the keys are `{}`",
                keys.join("`, `")
            ))
        };
        match key(meta)?.text.as_str() {
            "default" if keys == ON_FIELD => {
                return Err(meta.error("to take the schema's default, remove this field and put `#[lightgen(default(name))]` on its struct or variant"));
            }
            other if !keys.contains(&other) => return Err(misplaced(other)),
            "schema" => once(&mut self.schema, meta.value()?.parse()?, meta)?,
            "item" => once(&mut self.item, meta.value()?.parse()?, meta)?,
            "define" => meta.parse_nested_meta(|inner| {
                let value = match inner.value()?.parse()? {
                    Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => text.value(),
                    other => other.to_token_stream().to_string(),
                };
                key(&inner).map(|name| self.defines.push((name.text, value)))
            })?,
            "default" if meta.input.peek(syn::token::Paren) => names(&mut self.defaults.named)?,
            "default" => self.defaults.all = true,
            "without" => names(&mut self.without)?,
            "rename" => {
                let name: LitStr = meta.value()?.parse()?;
                self.renames.push(Word { text: name.value(), span: name.span() });
            }
            "skip" => self.is_skipped = true,
            "with" => once(&mut self.with, code(meta)?, meta)?,
            "unpack_with" => once(&mut self.unpack_with, code(meta)?, meta)?,
            "module" => once(&mut self.module, code(meta)?, meta)?,
            "unpack" => once(&mut self.wishes.unpack, meta.path.span(), meta)?,
            "updates" => once(&mut self.wishes.updates, meta.path.span(), meta)?,
            "repr_c" => once(&mut self.wishes.repr_c, meta.path.span(), meta)?,
            "rows" => once(&mut self.matrix, MatrixForm::IntoRows, meta)?,
            "columns" => once(&mut self.matrix, MatrixForm::IntoColumns, meta)?,
            other => return Err(misplaced(other)),
        }
        Ok(())
    }
}
