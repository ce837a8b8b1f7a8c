//! The sizes, offsets and bindings of a struct or a buffer.

use proc_macro2::TokenStream;
use quote::quote;

use super::codec::range;
use super::print::{note, number};
use super::records::Subject;
use super::{names, values};
use crate::keyword::Space;
use crate::layout::{BufferLayout, FieldLayout, WORD};
use crate::model::Type;

pub(super) fn declare(subject: &Subject<'_>) -> TokenStream {
    let size = number(subject.layout.size);
    let fields = subject.layout.fields.iter().map(|placed| of_field(subject, placed));
    let Some(buffer) = subject.buffer else {
        return quote! {
            /// The bytes that one takes, padding included.
            pub const SIZE: usize = #size;
            #(#fields)*
        };
    };
    let size_doc = note(match buffer.record.runtime_array() {
        Some(_) => {
            "The least that can be bound, which has room for one entry. See [`Self::size_for`]."
        }
        None => "The bytes to allocate and bind.",
    });
    let (data_size, binding, sizes) =
        (number(buffer.record.data_size), binding(buffer), size_function(buffer));
    quote! {
        #size_doc
        pub const SIZE: usize = #size;
        /// Where the fields of fixed size end.
        pub const DATA_SIZE: usize = #data_size;
        #binding
        #(#fields)*
        #sizes
    }
}

fn binding(layout: &BufferLayout) -> TokenStream {
    if layout.buffer.space == Space::Push {
        let bytes = range(layout.push_range());
        return quote! {
            /// The bytes that shaders read, for the pipeline layout and the push.
            pub const PUSH_RANGE: ::core::ops::Range<usize> = #bytes;
        };
    }
    let (group, binding) = (number(layout.buffer.group), number(layout.buffer.binding));
    quote! {
        /// The bind group, or descriptor set.
        pub const GROUP: u32 = #group;
        /// The binding within the group.
        pub const BINDING: u32 = #binding;
    }
}

fn of_field(subject: &Subject<'_>, placed: &FieldLayout) -> TokenStream {
    let field = &placed.field;
    let constant = |suffix, meaning: &str, value: TokenStream| {
        let (doc, name) =
            (note(&meaning.replace("{}", &field.name.value)), names::field_constant(field, suffix));
        quote! { #doc pub const #name: usize = #value; }
    };
    let offset = constant("OFFSET", "Where `{}` starts.", number(placed.offset));
    let stride = placed
        .ty
        .stride()
        .map(|stride| constant("STRIDE", "From one entry of `{}` to the next.", number(stride)));
    let capacity = subject.list(placed).and_then(|list| match &field.ty {
        Type::Array(_, Some(length)) => Some(values::length(length)),
        _ => list.capacity.map(number),
    });
    let capacity = capacity
        .map(|capacity| constant("CAPACITY", "The most entries that `{}` takes.", capacity));
    quote!(#offset #stride #capacity)
}

fn size_function(layout: &BufferLayout) -> TokenStream {
    let Some(array) = layout.record.runtime_array() else {
        return (layout.buffer.space != Space::Push).then(dynamic_stride).unwrap_or_default();
    };
    let [offset, stride] =
        ["OFFSET", "STRIDE"].map(|suffix| names::field_constant(&array.field, suffix));
    let mut end = quote!(Self::#stride.saturating_mul(entries).saturating_add(Self::#offset));
    if [array.ty.stride(), Some(array.offset)]
        .into_iter()
        .flatten()
        .any(|bytes| !bytes.is_multiple_of(WORD))
    {
        end = quote!(#end.saturating_add(3) & !3);
    }
    let doc = note(&format!(
        "The bytes to allocate and bind for this many entries of `{}`.",
        array.field.name
    ));
    quote! {
        #doc
        pub const fn size_for(entries: usize) -> usize {
            let size = #end;
            if size < Self::SIZE { Self::SIZE } else { size }
        }
    }
}

fn dynamic_stride() -> TokenStream {
    quote! {
        /// From one copy to the next at dynamic offsets, given the device's minimum offset alignment.
        pub const fn dynamic_stride(alignment: usize) -> usize {
            if alignment == 0 { Self::SIZE } else { Self::SIZE.next_multiple_of(alignment) }
        }
    }
}
