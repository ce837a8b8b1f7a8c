//! The private functions that read a struct's or a buffer's bytes.

use proc_macro2::TokenStream;
use quote::quote;

use super::codec::{self, column_range};
use super::print::{number, range};
use super::support::{Helper, Support};
use super::{names, values};
use crate::model::Type;
use crate::plan::{
    Codec, Content, Count, FieldPlan, List, LiveEntries, Optional, Part, RecordPlan, Storage,
};
use crate::scalar::Scalar;

pub(super) fn declare(plan: &RecordPlan<'_>, support: &Support) -> TokenStream {
    let fields = plan.held().map(|field| {
        let (name, value) = (names::field(field.field), self::field(field, support));
        quote!(#name: #value)
    });
    let fields: Vec<_> = fields.collect();
    let bytes = if fields.is_empty() { quote!(_) } else { quote!(bytes) };
    let value = quote!(Self { #(#fields,)* });
    let load = function(quote!(load(#bytes: &[u8])), quote!(Self), value, plan.is_fallible());
    let gatherers = plan.fields.iter().filter_map(|field| gatherer(field, support));
    quote!(#load #(#gatherers)*)
}

fn function(
    signature: TokenStream,
    ty: TokenStream,
    value: TokenStream,
    is_fallible: bool,
) -> TokenStream {
    match is_fallible {
        true => quote! { fn #signature -> Result<#ty, PackError> { Ok(#value) } },
        false => quote! { fn #signature -> #ty { #value } },
    }
}

fn checked(codec: &Codec<'_>, bytes: &TokenStream, support: &Support) -> TokenStream {
    let (value, check) = (codec::load(codec, bytes, support), codec.is_fallible.then(|| quote!(?)));
    quote!(#value #check)
}

fn part(part: &Part<'_>, support: &Support) -> TokenStream {
    let bytes = range(&part.bytes);
    checked(&part.codec, &quote!(&bytes[#bytes]), support)
}

/// Reads a field from `bytes`. A buffer's list is an iterator.
pub(super) fn field(plan: &FieldPlan<'_>, support: &Support) -> TokenStream {
    match &plan.content {
        Content::Value(storage) => stored(plan, storage, support),
        Content::Count { part: own, .. } => part(own, support),
        Content::List(list) => entries(plan, list, support),
        Content::Optional(Optional { storage, count }) => {
            let value = stored(plan, storage, support);
            let Some(count) = count else { return quote!(Some(#value)) };
            let (stored, zero) = (typed_count(count), values::value(None, count.ty));
            let is_bool = matches!(count.ty, Type::Numeric(Scalar::Bool, _));
            let is_present = if is_bool { stored } else { quote!(#stored != #zero) };
            quote!(if #is_present { Some(#value) } else { None })
        }
    }
}

fn stored(plan: &FieldPlan<'_>, storage: &Storage<'_>, support: &Support) -> TokenStream {
    let gather = names::method("load", plan.field, "_entry");
    match storage {
        Storage::Single(own) => part(own, support),
        Storage::Flattened(parts) => {
            let names = parts.iter().map(|part| part.member.map(names::field));
            let (ty, values) =
                (values::ty(&plan.field.ty), parts.iter().map(|own| part(own, support)));
            quote!(#ty { #(#names: #values),* })
        }
        Storage::FlattenedArray(_) if plan.has_fallible_codec() => {
            support.call(Helper::TryArray, quote!(try_array(|index| Self::#gather(bytes, index))?))
        }
        Storage::FlattenedArray(_) => {
            quote!(::core::array::from_fn(|index| Self::#gather(bytes, index)))
        }
    }
}

fn typed_count(count: &Count<'_>) -> TokenStream {
    let (ty, bytes) = (values::ty(count.ty), range(&count.part.bytes));
    quote!(load::<#ty>(&bytes[#bytes]))
}

/// Reads one entry of a flattened array from its columns.
fn gatherer(plan: &FieldPlan<'_>, support: &Support) -> Option<TokenStream> {
    let fields = plan.places().1.iter().filter_map(|column| {
        let (name, start, stride) =
            (names::field(column.member?), number(column.offset), number(column.stride));
        let value = checked(&column.codec, &quote!(&bytes[#start..][index * #stride..]), support);
        Some(quote!(#name: #value))
    });
    let (fields, entry): (Vec<_>, _) = (fields.collect(), values::ty(plan.field.ty.innermost()));
    let name = names::method("load", plan.field, "_entry");
    let (signature, value) =
        (quote!(#name(bytes: &[u8], index: usize)), quote!(#entry { #(#fields),* }));
    (!fields.is_empty()).then(|| function(signature, entry, value, plan.has_fallible_codec()))
}

fn entries(plan: &FieldPlan<'_>, list: &List<'_>, support: &Support) -> TokenStream {
    let (capacity, gather) = (names::capacity(list), names::method("load", list.field, "_entry"));
    let (places, most, loader) = match &list.columns[..] {
        [column] if !list.is_flattened() => {
            let (bytes, stride) = (column_range(column), number(column.stride));
            let loader = codec::loader(&column.codec, support);
            match list.growth {
                Some(_) => (
                    quote!(bytes[#bytes].chunks_exact(#stride)),
                    quote!(bytes[#bytes].len() / #stride),
                    loader,
                ),
                None => (quote!(bytes[#bytes].chunks(#stride)), quote!(#capacity), loader),
            }
        }
        _ => (
            quote!((0..#capacity)),
            quote!(#capacity),
            quote!(move |index| Self::#gather(bytes, index)),
        ),
    };
    let gathered = |live: TokenStream| {
        let entries = quote!(#places #live.map(#loader));
        if plan.is_argument {
            return entries;
        }
        let (blank, wrap) = (
            values::value(None, list.entry_type),
            (!plan.has_fallible_codec()).then(|| quote!(.map(Ok))),
        );
        quote!(BoundedList::collect(#blank, #entries #wrap)?)
    };
    let live = match &list.live_entries {
        LiveEntries::All => quote!(),
        LiveEntries::Counted(count) if list.is_appended() => {
            let (name, stored, entries) =
                (&list.field.name.value, typed_count(count), gathered(quote!(.take(live))));
            return support.call(
                Helper::Appended,
                quote!(support::appended(#name, #stored.into(), #most, |live| Ok(#entries))?),
            );
        }
        LiveEntries::Counted(count) => {
            let (name, stored) = (&list.field.name.value, typed_count(count));
            let cast = (!matches!(count.ty, Type::Numeric(Scalar::F64, _))).then(|| quote!(as f64));
            support.call(
                Helper::CheckedCount,
                quote!(.take(checked_count(#name, #stored #cast, #most)?)),
            )
        }
        LiveEntries::BeforeZeroedTail => {
            let columns = list.columns.iter().map(|column| {
                let (bytes, stride) = (column_range(column), number(column.stride));
                quote!(support::used_entries(&bytes[#bytes], #stride))
            });
            let used = columns.reduce(|most, next| quote!(#most.max(#next)));
            support.call(Helper::UsedEntries, quote!(.take(#used)))
        }
    };
    gathered(live)
}
