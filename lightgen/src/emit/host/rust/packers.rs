//! The public `pack`, `pack_into` and `unpack`. They check lengths, and leave bytes to `store`.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::print::{doc, note};
use super::support::{Helper, Support};
use super::{load, names, scenes, store, values};
use crate::keyword::Overflow;
use crate::plan::{FieldPlan, Input, Inputs, List, RecordPlan};

pub(super) fn declare(plan: &RecordPlan<'_>, support: &Support) -> TokenStream {
    support.need(Helper::Slices);
    if !plan.inputs.is_empty() || plan.lists().next().is_some() {
        support.need(Helper::ListReport);
    }
    if !plan.inputs.is_empty() {
        let (pack, unpack) = (pack_lists(plan, support), unpack_lists(plan, support));
        return quote!(#pack #unpack);
    }
    let needed = if plan.buffer.is_some() { quote!(Self::DATA_SIZE) } else { quote!(Self::SIZE) };
    let loaded = quote!(Self::load(at_least(bytes, #needed)?));
    let loaded = if plan.is_fallible() { loaded } else { quote!(Ok(#loaded)) };
    let setters = plan.lists().map(|list| setter(list, support));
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
    let name = &list.field.name.value;
    let capacity = if list.overflow == Overflow::Truncate {
        scenes::room(list)
    } else {
        names::capacity(list)
    };
    match (list.overflow, capacity) {
        (_, None) => quote!(ListReport { stored: #entries.len(), dropped: 0 }),
        (Overflow::Truncate, Some(capacity)) => support
            .call(Helper::Truncated, quote!(ListReport::truncated(#entries.len(), #capacity))),
        (Overflow::Error, Some(capacity)) => support.call(
            Helper::RefuseOverflow,
            quote!(ListReport::whole(#name, #entries.len(), #capacity)?),
        ),
    }
}

fn overflow_note(list: &List<'_>) -> String {
    let (name, capacity) =
        (names::parameter(list.field), names::field_constant(list.field, "CAPACITY"));
    match (list.overflow, list.growth.is_some()) {
        (Overflow::Truncate, true) => {
            format!("Entries of `{name}` that `out` has no room for are dropped.")
        }
        (Overflow::Truncate, false) => format!("Entries past [`Self::{capacity}`] are dropped."),
        (Overflow::Error, false) => format!("More entries than [`Self::{capacity}`] are an error."),
        (Overflow::Error, true) => format!("`out` needs [`Self::size_for`] bytes for `{name}`."),
    }
}

fn setter(list: &List<'_>, support: &Support) -> TokenStream {
    let (name, field, entry) = (
        names::method("set", list.field, ""),
        names::field(list.field),
        values::ty(list.entry_type),
    );
    let doc = note(&format!("Replaces the entries of `{field}`. {}", overflow_note(list)));
    let report = admit(list, &quote!(entries), support);
    let (reset, field) = match list.is_appended() {
        true => (quote!(self.#field.dropped = 0;), quote!(#field.entries)),
        false => (quote!(), quote!(#field)),
    };
    quote! {
        #doc
        pub fn #name(&mut self, entries: &[#entry]) -> Result<ListReport, PackError> {
            let report = #report;
            self.#field.set(&entries[..report.stored]);
            #reset
            Ok(report)
        }
    }
}

fn pack_lists(plan: &RecordPlan<'_>, support: &Support) -> TokenStream {
    let report = names::companion(&plan.name().value, "Report");
    let parameters: Vec<_> = plan.inputs.iter().map(|input| parameter(plan, input)).collect();
    let names = plan.inputs.iter().map(names::input);
    let pack = plan.growing_list().is_none().then(|| {
        quote! {
            /// As [`Self::pack_into`], to a new array.
            pub fn pack(&self, #(#parameters),*) -> Result<([u8; Self::SIZE], #report), PackError> {
                let mut out = [0; Self::SIZE];
                let report = self.pack_into(#(#names,)* &mut out)?;
                Ok((out, report))
            }
        }
    });
    let failure = match plan.lists().any(List::fails_after_filling) {
        true => {
            "If the lights do not all fit it fails, but leaves a valid buffer of those that do."
        }
        false => "An error writes nothing.",
    };
    let doc =
        note(&format!("Writes the first `size` bytes of `out`, reading none.\n{failure}\n\n"));
    let notes = plan.lists().map(|list| note(&overflow_note(list)));
    let body = pack_body(plan, &report, support);
    quote! {
        #pack

        #doc
        #(#notes)*
        #[inline]
        pub fn pack_into(&self, #(#parameters,)* out: &mut [u8]) -> Result<#report, PackError> {
            #body
        }
    }
}

fn parameter(plan: &RecordPlan<'_>, input: &Input<'_>) -> TokenStream {
    let name = names::input(input);
    match input {
        Input::Entries(field) => store::parameter(plan, field),
        Input::OptionalStruct(_, packing) => {
            let source = names::ty(&packing.source.name().value);
            quote!(#name: Option<&#source>)
        }
        Input::Scene(scene) if plan.takes == Inputs::Stored => {
            let entry = scene.fills.iter().map(|(_, packing)| names::ty(&packing.name().value));
            quote!(#name: impl Iterator<Item = #(#entry)*>)
        }
        Input::Scene(scene) => {
            let source = names::ty(&scene.source.name().value);
            quote!(#name: impl IntoIterator<Item = impl Borrow<#source>>)
        }
    }
}

fn pack_body(plan: &RecordPlan<'_>, report: &Ident, support: &Support) -> TokenStream {
    let (mut counts, mut arguments) = (Vec::new(), Vec::new());
    for field in plan.arguments() {
        let (name, first) =
            (names::parameter(field.field), names::method("first", field.field, ""));
        let given = field.list().filter(|list| list.packing.is_none());
        let count = given
            .map_or(quote!(ListReport::default()), |list| admit(list, &quote!(#name), support));
        counts.push(quote!(#name: #count));
        arguments.push(match (given, plan.takes) {
            (Some(_), Inputs::Stored) => quote!(#name.take(report.#name.stored)),
            (Some(_), Inputs::Authored) => quote!(&#name[..report.#name.stored]),
            (None, _) if field.is_optional() => quote!(#first),
            (None, _) => quote!(report.#name.stored),
        });
    }
    let mut steps: Vec<_> =
        plan.inputs.iter().filter_map(|input| scenes::fill(plan, input, support)).collect();
    if !steps.is_empty() {
        steps.insert(0, quote!(prefix(out, report.size)?;));
    }
    if let Some((list, _)) = plan.growing_list() {
        let name = names::parameter(list.field);
        // A slice's size is known before anything is written, and an iterator's only after.
        let position = if list.packing.is_some() { steps.len() } else { 0 };
        steps.insert(position, quote!(report.size = Self::size_for(report.#name.stored);));
    }
    let mutability = (!steps.is_empty()).then(|| quote!(mut));
    let checks = plan
        .lists()
        .filter(|list| list.fails_after_filling())
        .map(|list| scenes::check(list, support));
    quote! {
        let #mutability report = #report { size: Self::SIZE, #(#counts),* };
        #(#steps)*
        self.store(#(#arguments,)* prefix(out, report.size)?);
        #(#checks)*
        Ok(report)
    }
}

fn unpack_lists(plan: &RecordPlan<'_>, support: &Support) -> TokenStream {
    let names: Vec<_> = plan.arguments().map(|field| names::parameter(field.field)).collect();
    let values = plan.arguments().map(|field| load::field(field, support));
    let types = plan.arguments().map(|field| {
        let ty = values::ty(field.list().map_or(&field.field.ty, |list| list.entry_type));
        let ty = match (field.is_optional(), field.has_fallible_codec()) {
            (true, _) => quote!(Option<#ty>),
            (false, true) => quote!(impl ExactSizeIterator<Item = Result<#ty, PackError>> + '_),
            (false, false) => quote!(impl ExactSizeIterator<Item = #ty> + '_),
        };
        if field.list().is_some_and(List::is_appended) {
            quote!(support::Appended<#ty>)
        } else {
            ty
        }
    });
    let check = plan.is_fallible().then(|| quote!(?));
    let listed: Vec<String> = names.iter().map(|name| format!("`{name}`")).collect();
    let doc = note(&format!(
        "Reads packed bytes: the fields, then what is stored in {}.",
        listed.join(", ")
    ));
    quote! {
        #doc
        pub fn unpack(bytes: &[u8]) -> Result<(Self, #(#types),*), PackError> {
            let bytes = at_least(bytes, Self::DATA_SIZE)?;
            #(let #names = #values;)*
            Ok((Self::load(bytes) #check, #(#names),*))
        }
    }
}

/// The type in which a buffer with lists says what it packed.
pub(super) fn report(plan: &RecordPlan<'_>) -> Option<TokenStream> {
    plan.arguments().next()?;
    let name = names::companion(&plan.name().value, "Report");
    let item_doc = note(&format!("What [`{}::pack_into`] wrote.", names::record(plan)));
    let lists = plan.arguments().map(|FieldPlan { field, bytes, .. }| {
        let name = names::parameter(field);
        let doc = doc(&field.doc, &format!("`{}` at byte {}.", field.ty, bytes.start));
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
