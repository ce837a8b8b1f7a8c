//! Structs of plain data, with their defaults.

use std::rc::Rc;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::derives::OF_DATA;
use super::print::{doc, note};
use super::support::Support;
use super::{names, values};
use crate::model::Field;

/// One field of a generated struct.
pub(super) struct StructField {
    /// Its doc, and any other.
    pub attributes: TokenStream,
    pub name: Ident,
    pub ty: TokenStream,
    pub default: TokenStream,
}

/// A struct that exists only on the host.
pub(super) fn plain_fields(
    item_doc: &TokenStream,
    ty: &Ident,
    fields: &[Rc<Field>],
    support: &Support,
) -> TokenStream {
    let doc = |field: &Field| match field.doc.trim() {
        "" => note(&format!("`{}`.", field.ty)),
        _ => doc(&field.doc, ""),
    };
    let members = fields.iter().map(|field| StructField {
        attributes: [doc(field), support.serde_attribute(&field.ty, 0, false)]
            .into_iter()
            .collect(),
        name: names::field(field),
        ty: values::ty(&field.ty),
        default: values::value(field.default.as_ref(), &field.ty),
    });
    plain_struct(item_doc, ty, &members.collect::<Vec<_>>(), support)
}

pub(super) fn plain_struct(
    doc: &TokenStream,
    ty: &Ident,
    members: &[StructField],
    support: &Support,
) -> TokenStream {
    let fields = members
        .iter()
        .map(|StructField { attributes, name, ty, .. }| quote!(#attributes pub #name: #ty));
    let defaults = members.iter().map(|StructField { name, default, .. }| quote!(#name: #default));
    let derives = support.derives.attribute(&OF_DATA);
    quote! {
        #doc
        #derives
        pub struct #ty {
            #(#fields,)*
        }

        impl Default for #ty {
            fn default() -> Self {
                Self { #(#defaults,)* }
            }
        }
    }
}
