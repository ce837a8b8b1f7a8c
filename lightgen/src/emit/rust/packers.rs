//! The public `pack`, `pack_into` and `unpack`. They check lengths, and leave bytes to `store`.

use proc_macro2::TokenStream;
use quote::quote;

use super::print::{doc, note};
use super::records::{List, Subject};
use super::support::{Helper, Support};
use super::{names, values};
use crate::keyword::Overflow;

pub(super) fn declare(subject: &Subject<'_>, support: &Support) -> TokenStream {
    support.need(Helper::Slices);
    let lists: Vec<List<'_>> = subject.arguments().collect();
    if !lists.is_empty() {
        let (pack, unpack) =
            (pack_lists(subject, &lists, support), unpack_lists(subject, &lists, support));
        return quote!(#pack #unpack);
    }
    let needed =
        if subject.buffer.is_some() { quote!(Self::DATA_SIZE) } else { quote!(Self::SIZE) };
    let loaded = quote!(Self::load(at_least(bytes, #needed)?));
    let loaded = if subject.load_is_fallible() { loaded } else { quote!(Ok(#loaded)) };
    let setters = subject.lists().map(|list| setter(&list, support));
    quote! {
        #(#setters)*

        /// The bytes that a shader reads.
        pub fn pack(&self) -> [u8; Self::SIZE] {
            let mut out = [0; Self::SIZE];
            self.store(&mut out);
            out
        }

        /// Writes the first [`Self::SIZE`] bytes of `out`, reading none, and returns that size.
        #[inline]
        pub fn pack_into(&self, out: &mut [u8]) -> Result<usize, PackError> {
            self.store(prefix(out, Self::SIZE)?);
            Ok(Self::SIZE)
        }

        /// Reads packed bytes.
        pub fn unpack(bytes: &[u8]) -> Result<Self, PackError> {
            #loaded
        }
    }
}

/// A `ListReport` for storing `entries`.
fn admit(list: &List<'_>, entries: &TokenStream, support: &Support) -> TokenStream {
    let constant = |suffix| names::field_constant(list.field, suffix);
    let (name, capacity) = (&list.field.name.value, constant("CAPACITY"));
    let mut capacity = list.capacity.map(|_| quote!(Self::#capacity));
    if list.overflow == Overflow::Truncate && list.field.ty.is_runtime_array() {
        let (offset, stride) = (constant("OFFSET"), constant("STRIDE"));
        let room = quote!(out.len().saturating_sub(Self::#offset) / Self::#stride);
        capacity = Some(capacity.map_or(room.clone(), |limit| quote!(#limit.min(#room))));
    }
    support.need(Helper::ListReport);
    match (list.overflow, capacity) {
        (_, None) => quote!(ListReport { stored: #entries.len(), dropped: 0 }),
        (Overflow::Truncate, Some(capacity)) => support
            .call(Helper::Truncated, quote!(ListReport::truncated(#entries.len(), #capacity))),
        (Overflow::Error, Some(capacity)) => support
            .call(Helper::Whole, quote!(ListReport::whole(#name, #entries.len(), #capacity)?)),
    }
}

fn overflow_note(list: &List<'_>) -> String {
    let (name, capacity) =
        (names::parameter(list.field), names::field_constant(list.field, "CAPACITY"));
    match (list.overflow, list.field.ty.is_runtime_array()) {
        (Overflow::Truncate, true) => {
            format!("Entries of `{name}` that `out` has no room for are dropped.")
        }
        (Overflow::Truncate, false) => format!("Entries past [`Self::{capacity}`] are dropped."),
        (Overflow::Error, false) => format!("More entries than [`Self::{capacity}`] are an error."),
        (Overflow::Error, true) => format!("`out` needs [`Self::size_for`] bytes for `{name}`."),
    }
}

fn setter(list: &List<'_>, support: &Support) -> TokenStream {
    let (name, field, entry) =
        (names::setter(list.field), names::field(list.field), values::ty(list.entry_type));
    let doc = note(&format!("Replaces the entries of `{field}`. {}", overflow_note(list)));
    let report = admit(list, &quote!(entries), support);
    quote! {
        #doc
        pub fn #name(&mut self, entries: &[#entry]) -> Result<ListReport, PackError> {
            let report = #report;
            self.#field.set(&entries[..report.stored]);
            Ok(report)
        }
    }
}

fn pack_lists(subject: &Subject<'_>, lists: &[List<'_>], support: &Support) -> TokenStream {
    let report = names::report(&subject.layout.record.name().value);
    let parameters: Vec<_> = lists.iter().map(List::parameter).collect();
    let names: Vec<_> = lists.iter().map(|list| names::parameter(list.field)).collect();
    let mut reports: Vec<_> =
        lists.iter().zip(&names).map(|(list, name)| admit(list, &quote!(#name), support)).collect();
    let (prologue, size, pack) = match reports
        .last_mut()
        .filter(|_| subject.layout.runtime_array().is_some())
    {
        Some(last) => {
            let admitted = std::mem::replace(last, quote!(entries));
            (quote!(let entries = #admitted;), quote!(Self::size_for(entries.stored)), quote!())
        }
        None => {
            let pack = quote! {
                /// As [`Self::pack_into`], to a new array.
                pub fn pack(&self, #(#parameters),*) -> Result<([u8; Self::SIZE], #report), PackError> {
                    let mut out = [0; Self::SIZE];
                    let report = self.pack_into(#(#names,)* &mut out)?;
                    Ok((out, report))
                }
            };
            (quote!(), quote!(Self::SIZE), pack)
        }
    };
    let notes = lists.iter().map(|list| note(&overflow_note(list)));
    quote! {
        #pack

        /// Writes the first `size` bytes of `out`, reading none. An error writes nothing.
        ///
        #(#notes)*
        #[inline]
        pub fn pack_into(&self, #(#parameters,)* out: &mut [u8]) -> Result<#report, PackError> {
            #prologue
            let report = #report { size: #size, #(#names: #reports),* };
            self.store(#(&#names[..report.#names.stored],)* prefix(out, report.size)?);
            Ok(report)
        }
    }
}

fn unpack_lists(subject: &Subject<'_>, lists: &[List<'_>], support: &Support) -> TokenStream {
    let names: Vec<_> = lists.iter().map(|list| names::parameter(list.field)).collect();
    let entries = lists.iter().map(|list| subject.load_entries(list, support));
    let items = lists.iter().map(|list| {
        let entry = values::ty(list.entry_type);
        if list.entry.is_fallible { quote!(Result<#entry, PackError>) } else { entry }
    });
    let check = subject.load_is_fallible().then(|| quote!(?));
    let listed: Vec<String> = names.iter().map(|name| format!("`{name}`")).collect();
    let doc = note(&format!(
        "Reads packed bytes: the fields, then the live entries of {}.",
        listed.join(" and ")
    ));
    quote! {
        #doc
        pub fn unpack(bytes: &[u8]) -> Result<(Self, #(impl ExactSizeIterator<Item = #items> + '_),*), PackError> {
            let bytes = at_least(bytes, Self::DATA_SIZE)?;
            #(let #names = #entries;)*
            Ok((Self::load(bytes) #check, #(#names),*))
        }
    }
}

/// The type in which a buffer with lists says what it packed.
pub(super) fn report(subject: &Subject<'_>) -> Option<TokenStream> {
    subject.arguments().next()?;
    let name = names::report(&subject.layout.record.name().value);
    let item_doc = note(&format!("What [`{}::pack_into`] wrote.", subject.ty()));
    let lists = subject.arguments().map(|list| {
        let doc =
            doc(&list.field.doc, &format!("`{}` at byte {}.", list.field.ty, list.placed.offset));
        let name = names::parameter(list.field);
        quote!(#doc pub #name: ListReport)
    });
    Some(quote! {
        #item_doc
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct #name {
            /// The bytes to upload and bind.
            pub size: usize,
            #(#lists,)*
        }
    })
}
