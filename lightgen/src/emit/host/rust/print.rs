//! Tokens to text, and the tokens that need care to read well.

use std::ops::Range;

use heck::ToSnakeCase;
use proc_macro2::{Literal, TokenStream, TokenTree};
use quote::quote;
use syn::parse::Parse;
use syn::{Item, ItemImpl, ItemMod};

use super::names;
use crate::diagnostic::Diagnostic;
use crate::emit::host::markdown::as_text;
use crate::emit::text::doc_lines;

/// The items go in a private module, which keeps the user's own `Result` or `Option` out, holds the
/// lint settings that `include!` allows nowhere else, and stops rustfmt from making the file stale.
pub(super) fn file(stem: &str, items: &[TokenStream]) -> Result<String, Diagnostic> {
    let ascii_stem = stem.replace(|c: char| !c.is_ascii_alphanumeric(), " ");
    let module = names::ident(&format!("generated {ascii_stem}").to_snake_case());
    // A slot `__mix` has the getter `_get__mix`, which is not snake case. Other files go without the
    // attribute, since it would be an error in a crate that forbids the lint.
    let allowance =
        items.iter().any(has_double_underscore).then(|| quote!(#[allow(non_snake_case)]));
    let private = private_module(&quote!(mod #module), items);
    let tokens = quote! {
        #[allow(unused_imports)]
        pub use self::#module::*;

        #[rustfmt::skip]
        #allowance
        #private
    };
    let invalid = |cause| Diagnostic::internal(format!("lightgen generated invalid Rust: {cause}"));
    let mut file: syn::File = syn::parse2(tokens).map_err(invalid)?;
    mark_gaps(&mut file.items).map_err(invalid)?;
    let text = prettyplease::unparse(&file);
    Ok(text.lines().flat_map(|line| [if line.trim() == GAP { "" } else { line }, "\n"]).collect())
}

/// prettyplease prints no blank lines, so this item stands for one until the text is made.
const GAP: &str = "blank_line!();";

fn mark_gaps(items: &mut Vec<Item>) -> syn::Result<()> {
    for item in items.iter_mut() {
        match item {
            Item::Mod(ItemMod { content: Some((_, inner)), .. }) => mark_gaps(inner)?,
            // What a trait asks for has no docs here, so it reads better without gaps.
            Item::Impl(block) if is_of_shared_trait(block) => {}
            Item::Impl(block) => separate(&mut block.items)?,
            Item::Trait(block) => separate(&mut block.items)?,
            _ => {}
        }
    }
    separate(items)
}

fn is_of_shared_trait(block: &ItemImpl) -> bool {
    let mut segments = block.trait_.iter().flat_map(|own| &own.0.segments);
    segments.any(|segment| segment.ident == "traits")
}

fn separate<T: Parse>(items: &mut Vec<T>) -> syn::Result<()> {
    for item in std::mem::take(items) {
        if !items.is_empty() {
            items.push(syn::parse_str(GAP)?);
        }
        items.push(item);
    }
    Ok(())
}

fn has_double_underscore(tokens: &TokenStream) -> bool {
    tokens.clone().into_iter().any(|token| match token {
        TokenTree::Ident(name) => name.to_string().trim_matches('_').contains("__"),
        TokenTree::Group(group) => has_double_underscore(&group.stream()),
        TokenTree::Punct(_) | TokenTree::Literal(_) => false,
    })
}

/// `head` is all of it before the brace.
pub(super) fn private_module(head: &TokenStream, items: &[TokenStream]) -> TokenStream {
    quote! {
        #[allow(dead_code, invalid_nan_comparisons, unused_comparisons, unused_variables)]
        #[allow(clippy::all, clippy::pedantic, rustdoc::bare_urls)]
        #head {
            #[allow(unused_imports)]
            use ::core::{borrow::Borrow, ops::Range};

            #(#items)*
        }
    }
}

/// A doc comment in lightgen's own words.
pub(super) fn note(markdown: &str) -> TokenStream {
    markdown.lines().map(doc_line).collect()
}

fn doc_line(line: &str) -> TokenStream {
    let line = format!(" {line}");
    quote!(#[doc = #line])
}

/// The user's doc, if there is one, and then lightgen's own words.
pub(super) fn doc(user: &str, own: &str) -> TokenStream {
    let mut lines = as_text(doc_lines(user));
    if !lines.is_empty() && !own.is_empty() {
        lines.push(String::new());
    }
    lines.iter().map(String::as_str).chain(own.lines()).map(doc_line).collect()
}

/// Tokens for text that lightgen wrote itself.
pub(super) fn literal(text: &str) -> TokenStream {
    text.parse().unwrap_or_else(|_| impossible())
}

/// What is printed for a state that earlier stages rule out. It is no Rust, so `file` reports an
/// internal error.
pub(super) fn impossible() -> TokenStream {
    quote!(@ @)
}

pub(super) fn number(value: impl Into<i128>) -> TokenStream {
    let value = value.into();
    let digits = value.unsigned_abs().to_string();
    let digits = if digits.len() > 5 { grouped(&digits, 3) } else { digits };
    literal(&format!("{}{digits}", if value < 0 { "-" } else { "" }))
}

pub(super) fn hex(value: u64) -> TokenStream {
    literal(&format!("0x{}", grouped(&format!("{value:X}"), 4)))
}

fn grouped(digits: &str, size: usize) -> String {
    let groups: Vec<_> =
        digits.as_bytes().rchunks(size).rev().map(String::from_utf8_lossy).collect();
    groups.join("_")
}

pub(super) fn raw_string(text: &str) -> Literal {
    let runs = text.split('"').skip(1).map(|rest| rest.len() - rest.trim_start_matches('#').len());
    let hashes = "#".repeat(runs.max().map_or(0, |longest| longest + 1));
    let raw = (hashes.len() <= usize::from(u8::MAX))
        .then(|| ["r", &hashes, "\"", text, "\"", &hashes].concat());
    raw.and_then(|raw| raw.parse().ok()).unwrap_or_else(|| Literal::string(text))
}

pub(super) fn range(bytes: &Range<u64>) -> TokenStream {
    let (start, end) = (number(bytes.start), number(bytes.end));
    quote!(#start..#end)
}
