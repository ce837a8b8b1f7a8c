//! The derive macros that a schema asks for.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;

use super::names;
use super::print::literal;
use crate::diagnostic::Diagnostic;
use crate::model::Type;
use crate::syntax::DerivePath;

/// What every type of data derives.
pub(super) const OF_DATA: [&str; 4] = ["Clone", "Copy", "Debug", "PartialEq"];

/// What enums and flags do.
pub(super) const OF_CODES: [&str; 7] =
    ["Clone", "Copy", "Debug", "Default", "PartialEq", "Eq", "Hash"];

/// serde implements its traits for arrays up to this length.
const LONGEST_SERDE_ARRAY: u64 = 32;

/// Each of serde's derives, with the key and the function that replace its own way.
const SERDE: [(&str, &str, &str); 2] = [
    ("Serialize", "serialize_with", "Writes<_>>::write"),
    ("Deserialize", "deserialize_with", "Reads<_>>::read"),
];

#[derive(Default)]
pub(super) struct Derives(Vec<Vec<String>>);

impl Derives {
    pub fn new(paths: &[DerivePath]) -> Result<Self, Diagnostic> {
        for path in paths {
            if let Some(word) = path.value.iter().find(|segment| names::is_keyword(segment)) {
                let error = Diagnostic::error(format!("`{word}` cannot be part of a Rust path"));
                return Err(error.at(&path.span));
            }
        }
        Ok(Self(paths.iter().map(|path| path.value.clone()).collect()))
    }

    /// The attribute that derives `own` and then the others. No type derives `Default` unasked, since
    /// those that have one take it from the schema.
    pub fn attribute(&self, own: &[&str]) -> TokenStream {
        let mut given: BTreeSet<&str> = own.iter().copied().chain(["Default"]).collect();
        let others =
            self.0.iter().filter(|path| path.last().is_some_and(|name| given.insert(name)));
        let paths = own
            .iter()
            .map(|name| literal(name))
            .chain(others.map(|path| literal(&path.join("::"))));
        quote!(#[derive(#(#paths),*)])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Those of serde's that are asked for.
    pub fn of_serde(&self) -> impl Iterator<Item = &'static str> {
        let is_asked = |name: &&str| {
            self.0.iter().any(|path| {
                path.first().is_some_and(|root| root.starts_with("serde"))
                    && path.last().is_some_and(|last| last == name)
            })
        };
        SERDE.map(|(name, ..)| name).into_iter().filter(is_asked)
    }

    /// What serde needs to be told of a field that holds a `ty` inside so many `layers` of list or option.
    pub fn serde_attribute(&self, ty: &Type, layers: usize, is_list: bool) -> Option<TokenStream> {
        self.of_serde().next()?;
        if !is_list && ty.lengths().all(|length| length <= LONGEST_SERDE_ARRAY) {
            return None;
        }
        let way = (0..layers + ty.array_depth())
            .fold("support::via::Same".to_owned(), |inner, _| {
                format!("support::via::Each<{inner}>")
            });
        let asked = SERDE.iter().filter(|(name, ..)| self.of_serde().any(|own| own == *name));
        let keys = asked.map(|(_, key, function)| {
            let (key, function) =
                (names::ident(key), format!("<{way} as support::via::{function}"));
            quote!(#key = #function)
        });
        Some(quote!(#[serde(#(#keys),*)]))
    }
}
