//! Groups, vertices and pipelines as constants.

use proc_macro2::TokenStream;
use quote::quote;

use super::names;
use super::print::{doc, note, number};
use crate::plan::descriptions::{Cell, Constant, Description, Table, rows_of};

pub(super) fn declare(description: &Description<'_>) -> TokenStream {
    let (ty, item_doc) =
        (names::ty(&description.name.value), doc(&description.header.doc, &description.note));
    let constants =
        description.constants.iter().map(|Constant { name, note: words, value, .. }| {
            let (doc, name, ty, value) =
                (note(words), names::ident(name), cell_type(value), cell(value));
            quote!(#doc pub const #name: #ty = #value;)
        });
    let tables = description.tables.iter().map(|Table { name, note: words, row, rows }| {
        let (doc, name, ty, length) =
            (note(words), names::ident(name), names::ident(row.name), number(rows.len() as u64));
        let rows = rows.iter().map(|cells| {
            let (columns, cells) =
                (row.columns.iter().map(|(name, ..)| names::ident(name)), cells.iter().map(cell));
            quote!(support::#ty { #(#columns: #cells),* })
        });
        quote!(#doc pub const #name: [support::#ty; #length] = [#(#rows),*];)
    });
    quote! {
        #item_doc
        #[derive(Clone, Copy, Debug)]
        pub enum #ty {}

        impl #ty { #(#constants)* #(#tables)* }
    }
}

/// The structs of the tables' rows, for the `support` module.
pub(super) fn row_types(descriptions: &[Description<'_>]) -> TokenStream {
    let types = rows_of(descriptions).map(|row| {
        let fields = row.columns.iter().map(|(name, words, sample)| {
            let (doc, name, ty) = (note(words), names::ident(name), cell_type(sample));
            quote!(#doc pub #name: #ty)
        });
        let (doc, name) = (note(row.note), names::ident(row.name));
        quote!(#doc #[derive(Clone, Copy, Debug, PartialEq, Eq)] pub struct #name { #(#fields,)* })
    });
    types.collect()
}

fn cell_type(cell: &Cell) -> TokenStream {
    match cell {
        Cell::Code(_) => quote!(u32),
        Cell::Bytes(_) => quote!(u64),
        Cell::Flag(_) => quote!(bool),
        Cell::Text(_) => quote!(&'static str),
    }
}

fn cell(cell: &Cell) -> TokenStream {
    match cell {
        Cell::Code(code) => number(*code),
        Cell::Bytes(bytes) => number(*bytes),
        Cell::Flag(flag) => quote!(#flag),
        Cell::Text(text) => quote!(#text),
    }
}
