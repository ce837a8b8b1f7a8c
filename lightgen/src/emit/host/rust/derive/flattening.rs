//! From a generated type to its plain form: the way back of `plain.rs`.

use std::rc::Rc;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::plain;
use crate::emit::host::rust::names;
use crate::layout::Selection;
use crate::model::{Field, Role, Type};
use crate::plan::{List, RecordPlan};

pub(super) fn function(generated: &Ident) -> Ident {
    format_ident!("flatten_{generated}")
}

/// A function for each struct, buffer, kind and enum.
pub(super) fn declare(selection: &Selection<'_>, plans: &[Rc<RecordPlan<'_>>]) -> TokenStream {
    let records = plans.iter().map(|plan| {
        let fields =
            plan.held().map(|own| field(own.field, own.list().is_some_and(List::is_appended)));
        (names::record(plan), quote!((#(#fields,)*)))
    });
    let kinds = selection.lights.iter().flat_map(|light| {
        light.kinds.iter().map(|kind| {
            let fields = kind.fields.iter().map(|own| field(own, false));
            (names::kind(light, kind), quote!((#(#fields,)*)))
        })
    });
    let enums = selection.enums.iter().filter(|item| !item.is_flags);
    let enums = enums.map(|item| (names::ty(&item.header.name.value), quote!(value as u32)));
    let functions = records.chain(kinds).chain(enums).map(|(ty, payload)| {
        let (name, form, body) = (function(&ty), plain::name(&ty), plain::marked(&payload));
        quote!(#[inline] pub fn #name(value: #ty) -> #form { #body })
    });
    functions.collect()
}

fn field(field: &Field, is_appended: bool) -> TokenStream {
    let (name, entries) = (names::field(field), is_appended.then(|| quote!(.entries)));
    let own = quote!(value.#name #entries);
    match (&field.role, &field.ty) {
        (Role::List(_), Type::Array(entry, _)) => {
            let entry = flattened(entry, &quote!(entry));
            quote!((::core::array::from_fn(|index| #own.get(index).map(|&entry| #entry)), #own.len()))
        }
        (Role::Optional, ty) => {
            let entry = flattened(ty, &quote!(entry));
            quote!(#own.map(|entry| #entry))
        }
        (_, ty) => flattened(ty, &own),
    }
}

pub(super) fn flattened(ty: &Type, value: &TokenStream) -> TokenStream {
    let name = match (ty, ty.innermost()) {
        (Type::Enum(item), _) if item.is_flags => return quote!(#value.0),
        (Type::Enum(item), _) => &item.header.name,
        (Type::Struct(record), _) => record.name(),
        (Type::Array(entry, _), Type::Enum(_) | Type::Struct(_)) => {
            let entry = flattened(entry, &quote!(entry));
            return quote!(#value.map(|entry| #entry));
        }
        _ => return value.clone(),
    };
    let function = function(&names::ty(&name.value));
    quote!(#function(#value))
}
