//! The part of a packer that takes lights from an iterator.
//!
//! An iterator can be read only once, so each light is stored as it comes and faults are found
//! afterwards. The buffer is finished first, so that even then it is a valid one.

use proc_macro2::TokenStream;
use quote::quote;

use super::codec::{column_arguments, column_range};
use super::print::number;
use super::support::{Helper, Support};
use super::{lights, names};
use crate::model::Packing;
use crate::plan::{Column, FieldPlan, Input, Inputs, List, RecordPlan};

/// The statements that read an input and fill its lists and options; `None` for a plain slice.
pub(super) fn fill(
    plan: &RecordPlan<'_>,
    input: &Input<'_>,
    support: &Support,
) -> Option<TokenStream> {
    let name = names::input(input);
    let scene = match input {
        Input::Entries(_) => return None,
        Input::OptionalStruct(field, packing) => {
            let (first, ty) =
                (names::method("first", field.field, ""), names::ty(&packing.name().value));
            return Some(quote! {
                let #first = #name.map(#ty::from);
                report.#name.stored = usize::from(#first.is_some());
            });
        }
        Input::Scene(scene) => scene,
    };
    let (mut before, mut each, mut after) = (Vec::new(), Vec::new(), Vec::new());
    for (field, packing) in &scene.fills {
        let (name, first) =
            (names::parameter(field.field), names::method("first", field.field, ""));
        let keep = match field.list() {
            None => {
                support.need(Helper::Admit);
                before.push(quote!(let mut #first = None;));
                quote! { if report.#name.admit(1).is_some() { #first = Some(entry); } }
            }
            Some(list) => {
                let (store, room) = (names::method("store", list.field, "_entry"), room(list));
                before.extend(list.growth.map(|_| quote!(let room = #room;)));
                let room = if list.growth.is_some() { quote!(room) } else { quote!(#room) };
                let keep = match &list.columns[..] {
                    // Only one list at a time can borrow `out`.
                    [column] if scene.fills.len() == 1 && column.codec.size == column.stride => {
                        let [start, keep, end] = in_turn(field, column, &room, support);
                        before.push(start);
                        after.push(end);
                        keep
                    }
                    _ => {
                        support.need(Helper::Admit);
                        quote! { if let Some(index) = report.#name.admit(#room) { Self::#store(&entry, index, out); } }
                    }
                };
                after.extend(list.fallback.map(|fallback| {
                    let value = lights::authored(packing, fallback);
                    let keep = quote! { Self::#store(&entry, 0, out); report.#name.stored = 1; };
                    let stored = with_entry(packing, &quote!(&light), &keep);
                    quote! { if report.#name.stored == 0 { let light = #value; #stored } }
                }));
                keep
            }
        };
        each.push(match plan.takes {
            Inputs::Authored => with_entry(packing, &quote!(light), &keep),
            Inputs::Stored => keep,
        });
    }
    let source = names::ty(&scene.source.name().value);
    let read = match plan.takes {
        Inputs::Authored => {
            quote! { for light in #name { let light: &#source = light.borrow(); #(#each)* } }
        }
        Inputs::Stored => quote! { for entry in #name { #(#each)* } },
    };
    Some(quote! { #(#before)* #read #(#after)* })
}

/// What comes before, in and after a loop that takes each entry's bytes in turn. With no bounds to
/// check for each light, it is up to a fifth faster than one that takes them by index.
fn in_turn(
    field: &FieldPlan<'_>,
    column: &Column<'_>,
    room: &TokenStream,
    support: &Support,
) -> [TokenStream; 3] {
    let (name, free) = (names::parameter(field.field), names::method("free", field.field, ""));
    let (bytes, stride, rest) =
        (column_range(column), number(column.stride), column_arguments(column, support));
    let store = support.call(Helper::StoreEntry, quote!(store_entry(&entry, 0, slot, #rest)));
    [
        quote!(let mut #free = out[#bytes][..#room * #stride].chunks_exact_mut(#stride);),
        quote! { match #free.next() { Some(slot) => #store, None => report.#name.dropped += 1 } },
        quote!(report.#name.stored = #room - #free.len();),
    ]
}

/// Runs `body` with `entry` bound to the packed form of `light`, unless its kind is skipped.
fn with_entry(packing: &Packing, light: &TokenStream, body: &TokenStream) -> TokenStream {
    let ty = names::ty(&packing.name().value);
    match packing.light() {
        Some(_) => quote! { if let Some(entry) = #ty::from_light(#light) { #body } },
        None => quote! { let entry = #ty::from(#light); #body },
    }
}

/// The entries that a list's capacity allows, and for a runtime array the size of `out` too.
pub(super) fn room(list: &List<'_>) -> Option<TokenStream> {
    let Some(growth) = list.growth else { return names::capacity(list) };
    let [offset, stride] =
        ["OFFSET", "STRIDE"].map(|suffix| names::field_constant(list.field, suffix));
    let bytes = if growth.needs_rounding { quote!((out.len() & !3)) } else { quote!(out.len()) };
    let room = quote!(#bytes.saturating_sub(Self::#offset) / Self::#stride);
    Some(names::capacity(list).map_or(room.clone(), |capacity| quote!(#capacity.min(#room))))
}

/// Fails if the list has dropped some lights.
pub(super) fn check(list: &List<'_>, support: &Support) -> TokenStream {
    let (name, text) = (names::parameter(list.field), &list.field.name.value);
    let offered = quote!(report.#name.stored + report.#name.dropped);
    let capacity = names::capacity(list).map(|capacity| {
        support
            .call(Helper::RefuseOverflow, quote!(ListReport::whole(#text, #offered, #capacity)?;))
    });
    let size = list.growth.is_some().then(|| quote!(prefix(out, Self::size_for(#offered))?;));
    quote!(#capacity #size)
}
