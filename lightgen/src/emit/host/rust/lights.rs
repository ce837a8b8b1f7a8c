//! A light: an enum with a struct for each kind.

use proc_macro2::TokenStream;
use quote::quote;

use super::derives::OF_DATA;
use super::expression::Printer;
use super::print::doc;
use super::structs::plain_fields;
use super::support::{Helper, Support};
use super::{names, values};
use crate::model::{Authored, Kind, Light, Packing, Source};

pub(super) fn declare(light: &Light, support: &Support) -> TokenStream {
    let ty = names::ty(&light.header.name.value);
    let item_doc =
        doc(&light.header.doc, "What a scene's author sets. It exists only on the host.");
    let variants = light.kinds.iter().map(|kind| {
        let (variant, fields) = (names::variant(kind), names::kind(light, kind));
        let doc =
            doc(&kind.doc, if kind.doc.trim().is_empty() { "One kind of light." } else { "" });
        quote!(#doc #variant(#fields))
    });
    let checks = light.kinds.iter().map(|kind| validation(kind, support));
    let kinds = light.kinds.iter().map(|kind| declare_kind(light, kind, support));
    let derives = support.derives.attribute(&OF_DATA);
    quote! {
        #item_doc
        #derives
        #[allow(clippy::large_enum_variant)]
        pub enum #ty {
            #(#variants,)*
        }

        impl #ty {
            /// Checks the schema's `require` conditions. The packers do not.
            pub fn validate(&self) -> Result<(), PackError> {
                match self {
                    #(#checks)*
                }
                Ok(())
            }
        }

        #(#kinds)*
    }
}

fn validation(kind: &Kind, support: &Support) -> TokenStream {
    let (printer, name) = (Printer::new("light", &kind.usage(), support), &kind.name.value);
    let checks = kind.conditions.iter().map(|condition| {
        let (test, text) = (printer.expr(&condition.test), &condition.text);
        support.call(Helper::Require, quote!(require(#test, #name, #text)?;))
    });
    let (checks, variant): (Vec<_>, _) = (checks.collect(), names::variant(kind));
    let binding = printer.binding();
    quote!(Self::#variant(#binding) => { #(#checks)* })
}

fn declare_kind(light: &Light, kind: &Kind, support: &Support) -> TokenStream {
    let (light_type, variant, ty) =
        (names::ty(&light.header.name.value), names::variant(kind), names::kind(light, kind));
    let item_doc = doc(&kind.doc, &format!("The fields of [`{light_type}::{variant}`]."));
    let data = plain_fields(&item_doc, &ty, &kind.fields, support);
    quote! {
        #data

        impl From<#ty> for #light_type {
            fn from(light: #ty) -> Self {
                Self::#variant(light)
            }
        }
    }
}

/// A light, or a struct, as a Rust value.
pub(super) fn authored(packing: &Packing, value: &Authored) -> TokenStream {
    match (&packing.source, &value.kind) {
        (Source::Light(light), Some(kind)) => {
            let (ty, variant) = (names::ty(&light.header.name.value), names::variant(kind));
            let fields = values::record(&names::kind(light, kind), &kind.fields, &value.fields);
            quote!(#ty::#variant(#fields))
        }
        (Source::Struct(record), _) => {
            values::record(&names::ty(&record.name().value), &record.fields, &value.fields)
        }
        (_, None) => super::print::impossible(),
    }
}
