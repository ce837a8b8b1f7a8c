//! The private functions that write a struct's or a buffer's bytes.

use proc_macro2::TokenStream;
use quote::quote;

use super::codec::{self, column_arguments, column_range};
use super::print::{number, range};
use super::support::{Helper, Support};
use super::{names, values};
use crate::model::Type;
use crate::plan::{Column, Content, FieldPlan, Inputs, List, RecordPlan, Write};
use crate::scalar::Scalar;

pub(super) fn declare(plan: &RecordPlan<'_>, support: &Support) -> TokenStream {
    // What a partial update rewrites goes in a function of its own.
    let is_apart = |field: &FieldPlan<'_>| plan.held_bytes.is_some() && field.follows_held_fields();
    let options = plan.arguments().chain(plan.held()).filter(|field| field.is_optional());
    let bindings = options.map(|field| (is_apart(field), bind_option(field)));
    let writes = plan.writes.iter().map(|write| match write {
        Write::Zeros(bytes) => {
            let bytes = range(bytes);
            (false, quote!(out[#bytes].fill(0)))
        }
        Write::Part(field, part) => {
            let (value, bytes) = (value(field), range(&part.bytes));
            let member = part.member.map(names::field).into_iter();
            let (value, out) = (quote!(&#value #(.#member)*), quote!(&mut out[#bytes]));
            (is_apart(field), codec::store(&part.codec, &value, &out, support))
        }
        Write::Column(field, column) => {
            (is_apart(field), store_column(plan, field, column, support))
        }
    });
    let (mut statements, mut apart) = (Vec::new(), Vec::new());
    for (is_apart, statement) in bindings.chain(writes) {
        if is_apart { &mut apart } else { &mut statements }.push(statement);
    }
    let store_fields = plan.held_bytes.as_ref().map(|_| {
        statements.push(quote!(self.store_fields(out)));
        quote! { #[inline] fn store_fields(&self, out: &mut [u8]) { #(#apart;)* } }
    });
    let parameters = plan.arguments().map(|field| parameter(plan, field));
    let entry_writers =
        plan.arguments().filter_map(FieldPlan::list).map(|list| entry_writer(list, support));
    quote! {
        #[inline]
        fn store(&self, #(#parameters,)* out: &mut [u8]) {
            #(#statements;)*
        }

        #store_fields
        #(#entry_writers)*
    }
}

/// A list of lights is stored as it is read, so `store` gets only its count.
pub(super) fn parameter(plan: &RecordPlan<'_>, field: &FieldPlan<'_>) -> TokenStream {
    let name = names::parameter(field.field);
    let ty = values::ty(field.list().map_or(&field.field.ty, |list| list.entry_type));
    match (field.list().map(|list| list.packing), plan.takes) {
        (None, _) => quote!(#name: Option<#ty>),
        (Some(Some(_)), _) => quote!(#name: usize),
        (Some(None), Inputs::Authored) => quote!(#name: &[#ty]),
        (Some(None), Inputs::Stored) => quote!(#name: impl ExactSizeIterator<Item = #ty> + Clone),
    }
}

/// What to pass to `store` for an argument that holds nothing.
pub(super) fn nothing(field: &FieldPlan<'_>) -> TokenStream {
    match field.list().map(|list| list.packing) {
        None => quote!(None),
        Some(Some(_)) => quote!(0),
        Some(None) => quote!(&[]),
    }
}

/// The field, or the parameter that stands for it.
fn source(plan: &FieldPlan<'_>) -> TokenStream {
    let (parameter, field) = (names::parameter(plan.field), names::field(plan.field));
    let entries = plan.list().filter(|list| list.is_appended()).map(|_| quote!(.entries));
    if plan.is_argument { quote!(#parameter) } else { quote!(self.#field #entries) }
}

/// Binds what an option stores, whether or not it is present.
fn bind_option(plan: &FieldPlan<'_>) -> TokenStream {
    let (name, source) = (value(plan), source(plan));
    match (&plan.field.default, &plan.field.ty) {
        (None, Type::Struct(_) | Type::Enum(_)) => quote!(let #name = #source.unwrap_or_default()),
        (default, ty) => {
            let absent = values::value(default.as_ref(), ty);
            quote!(let #name = #source.unwrap_or(#absent))
        }
    }
}

/// What a field stores.
fn value(plan: &FieldPlan<'_>) -> TokenStream {
    match &plan.content {
        Content::Value(_) | Content::List(_) => source(plan),
        Content::Optional(_) => {
            let name = names::method("stored", plan.field, "");
            quote!(#name)
        }
        Content::Count { counted, .. } => {
            let (source, ty) = (source(counted), values::ty(&plan.field.ty));
            match (counted.list().map(|list| list.packing), &plan.field.ty) {
                (None, Type::Numeric(Scalar::Bool, _)) => quote!(#source.is_some()),
                (None, _) => quote!(#ty::from(#source.is_some())),
                (Some(Some(_)), _) => quote!((#source as #ty)),
                (Some(None), _) => quote!((#source.len() as #ty)),
            }
        }
    }
}

fn store_column(
    plan: &RecordPlan<'_>,
    field: &FieldPlan<'_>,
    column: &Column<'_>,
    support: &Support,
) -> TokenStream {
    let (value, bytes) = (value(field), column_range(column));
    if field.list().is_some_and(|list| list.packing.is_some()) {
        let stride = number(column.stride);
        return support
            .call(Helper::ZeroFrom, quote!(zero_from(#value * #stride, &mut out[#bytes])));
    }
    let rest = column_arguments(column, support);
    if field.is_argument && plan.takes == Inputs::Stored {
        return support
            .call(Helper::StoreEach, quote!(store_each(#value.clone(), &mut out[#bytes], #rest)));
    }
    let borrow = (!field.is_argument).then(|| quote!(&));
    support.call(Helper::StoreArray, quote!(store_array(#borrow #value, &mut out[#bytes], #rest)))
}

fn entry_writer(list: &List<'_>, support: &Support) -> TokenStream {
    let statements = list.columns.iter().map(|column| {
        let (bytes, rest) = (column_range(column), column_arguments(column, support));
        support.call(Helper::StoreEntry, quote!(store_entry(entry, index, &mut out[#bytes], #rest)))
    });
    let (name, entry) = (names::method("store", list.field, "_entry"), values::ty(list.entry_type));
    quote! {
        #[inline]
        fn #name(entry: &#entry, index: usize, out: &mut [u8]) {
            #(#statements;)*
        }
    }
}
