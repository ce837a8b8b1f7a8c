//! Rewriting part of a buffer that is already packed.

use proc_macro2::TokenStream;
use quote::quote;

use super::print::{note, number, range};
use super::support::{Helper, Support};
use super::{names, values};
use crate::model::Packing;
use crate::plan::{Inputs, List, RecordPlan};

pub(super) fn declare(plan: &RecordPlan<'_>, support: &Support) -> TokenStream {
    if plan.inputs.is_empty() {
        return quote!();
    }
    let fields = plan.held_bytes.as_ref().map(range).map(|bytes| {
        quote! {
            /// Rewrites this struct's fields in a packed buffer, and returns the bytes to upload.
            /// The lists and their counts stay as they are.
            pub fn update_fields(&self, out: &mut [u8]) -> Result<Range<usize>, PackError> {
                self.store_fields(prefix(out, Self::DATA_SIZE)?);
                Ok(#bytes)
            }
        }
    });
    let lists = plan.lists().map(|list| {
        // A user's own type gives entries that are packed already.
        let packing = list.packing.filter(|_| plan.takes == Inputs::Authored);
        let (update, entries) = (
            update_entry(list, packing),
            packing.and_then(|packing| entries_of(list, packing, support)),
        );
        quote!(#update #entries)
    });
    quote!(#fields #(#lists)*)
}

fn update_entry(list: &List<'_>, packing: Option<&Packing>) -> TokenStream {
    let text = &list.field.name.value;
    let (name, store) =
        (names::method("update", list.field, ""), names::method("store", list.field, "_entry"));
    let entry = values::ty(list.entry_type);
    let (parameter, packed) = match packing {
        None => (quote!(entry: &#entry), quote!()),
        Some(packing) => {
            let source = names::ty(&packing.source.name().value);
            let packed = match packing.light() {
                Some(_) => {
                    quote!(#entry::from_light(light).ok_or(PackError::Skipped { list: #text })?)
                }
                None => quote!(#entry::from(light)),
            };
            (quote!(light: &#source), quote!(let entry = &#packed;))
        }
    };
    let bounds = names::capacity(list).map(|capacity| quote! { if index >= #capacity { return Err(PackError::NoSuchEntry { list: #text, index }); } });
    let size = if list.growth.is_some() {
        quote!(Self::size_for(index.saturating_add(1)))
    } else {
        quote!(Self::DATA_SIZE)
    };
    let edges = list.entry_edges().into_iter().flatten().map(|(offset, stride)| {
        let (offset, stride) = ((offset > 0).then(|| number(offset)).into_iter(), number(stride));
        quote!(#(#offset +)* index * #stride)
    });
    let doc = note(&format!(
        "Rewrites one entry of `{text}` in a packed buffer, and returns the bytes to upload.\nThe count stays as it is."
    ));
    quote! {
        #doc
        pub fn #name(index: usize, #parameter, out: &mut [u8]) -> Result<Range<usize>, PackError> {
            #bounds
            #packed
            Self::#store(entry, index, prefix(out, #size)?);
            Ok(#(#edges)..*)
        }
    }
}

fn entries_of(list: &List<'_>, packing: &Packing, support: &Support) -> Option<TokenStream> {
    let (light, entry) =
        (names::ty(&packing.light()?.header.name.value), values::ty(list.entry_type));
    let (name, capacity) = (
        names::method("entries_of", list.field, ""),
        names::capacity(list).unwrap_or(quote!(usize::MAX)),
    );
    let doc = note(&format!(
        "For each light, the entry of `{}` that it goes to; `None` if it is skipped or dropped.",
        list.field.name
    ));
    Some(support.call(Helper::Admit, quote! {
        #doc
        pub fn #name(lights: impl IntoIterator<Item = impl Borrow<#light>>) -> impl Iterator<Item = Option<usize>> {
            let mut report = ListReport::default();
            lights.into_iter().map(move |light| {
                if #entry::stores(light.borrow()) { report.admit(#capacity) } else { None }
            })
        }
    }))
}
