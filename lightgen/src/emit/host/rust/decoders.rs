//! Reading a packed light's slots, as shaders do.

use proc_macro2::TokenStream;
use quote::quote;

use super::code::Code;
use super::derives::OF_DATA;
use super::expression::{Printer, initializer};
use super::print::{doc, note};
use super::support::Support;
use super::{names, values};
use crate::model::{Assembly, Packing, Slot, StoredKind, Usage, WholeSlot};

pub(super) fn declare(packing: &Packing, support: &Support) -> TokenStream {
    let ty = names::ty(&packing.name().value);
    let code = packing.tag.iter().map(|tag| {
        let value = read(tag, support);
        quote! {
            /// The code of its kind.
            #[inline]
            pub fn code(&self) -> u32 { #value }
        }
    });
    let common = packing.whole_common();
    let getters = common.iter().map(|slot| {
        let (doc, name, ty, value) =
            (slot_doc(slot), names::getter(slot), slot_type(slot), read_whole(slot, support));
        quote! {
            #doc
            #[inline]
            pub fn #name(&self) -> #ty { #value }
        }
    });
    let decoders = packing.decodable().map(|form| decoder(packing, form, support));
    let structs = packing.decodable().map(|form| slots_struct(packing, form, support));
    quote! { impl #ty { #(#code)* #(#getters)* #(#decoders)* } #(#structs)* }
}

fn read(slot: &Slot, support: &Support) -> Code {
    Printer::of_packed(&Usage::of([], [&slot.decoded]), support).expr(&slot.decoded)
}

fn slot_doc(slot: &Slot) -> TokenStream {
    doc(&slot.doc, &format!("The slot `{}`.", slot.name))
}

fn slot_type(slot: &WholeSlot<'_>) -> TokenStream {
    values::ty(&slot.decoded_type())
}

fn read_whole(slot: &WholeSlot<'_>, support: &Support) -> Code {
    slot.assemble(|assembly| match assembly {
        Assembly::Part(part) => match &part.part_of {
            Some(own) => values::from_lanes(&own.ty, read(part, support)),
            None => read(part, support),
        },
        Assembly::Entries(_, entries) => Code::atom(quote!([#(#entries),*])),
        Assembly::Fields(record, values) => {
            let (ty, fields) = (
                names::ty(&record.name().value),
                record.fields.iter().map(|field| names::field(field)),
            );
            Code::atom(quote!(#ty { #(#fields: #values),* }))
        }
    })
}

fn decoder(packing: &Packing, form: &StoredKind, support: &Support) -> TokenStream {
    let (name, ty, code) = (names::decoder(form), names::slots(packing, form), names::code(form));
    let slots = form.whole_slots();
    let fields = slots.iter().map(|slot| {
        let getter = names::getter(slot);
        let value = if packing.is_common(slot) {
            Code::atom(quote!(self.#getter()))
        } else {
            read_whole(slot, support)
        };
        initializer(&names::slot(slot), &value)
    });
    let slots = quote!(#ty { #(#fields),* });
    let (doc, returns, body) = match packing.tag {
        Some(_) => (
            note(&format!("Its slots, if its kind is `{}`.", form.name)),
            quote!(Option<#ty>),
            quote!((self.code() == Self::#code).then(|| #slots)),
        ),
        None => (note("Its slots."), quote!(#ty), slots),
    };
    quote! {
        #doc
        #[inline]
        pub fn #name(&self) -> #returns { #body }
    }
}

fn slots_struct(packing: &Packing, form: &StoredKind, support: &Support) -> TokenStream {
    let summary = format!(
        "The slots of [`{}`], where its kind is `{}`.",
        names::ty(&packing.name().value),
        form.name
    );
    let slots = form.whole_slots();
    let fields = slots.iter().map(|slot| {
        let (doc, name, ty) = (slot_doc(slot), names::slot(slot), slot_type(slot));
        let serde = support.serde_attribute(&slot.decoded_type(), 0, false);
        quote!(#doc #serde pub #name: #ty)
    });
    let derives = support.derives.attribute(&OF_DATA);
    let (doc, ty) = (doc(&form.doc, &summary), names::slots(packing, form));
    quote! {
        #doc
        #derives
        pub struct #ty { #(#fields,)* }
    }
}
