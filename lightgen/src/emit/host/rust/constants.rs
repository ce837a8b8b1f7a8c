//! The sizes, offsets and bindings of a struct or a buffer.

use proc_macro2::TokenStream;
use quote::quote;

use super::print::{note, number, range};
use super::{names, values};
use crate::keyword::Space;
use crate::layout::BufferLayout;
use crate::model::{Field, Type};
use crate::plan::{FieldPlan, Inputs, Placed, RecordPlan, SizeFunction};

pub(super) fn declare(plan: &RecordPlan<'_>) -> TokenStream {
    let size = number(plan.layout.size);
    let fields = plan.fields.iter().map(|field| of_field(plan, field));
    let Some(buffer) = plan.buffer else {
        return quote! {
            /// The bytes that one takes, padding included.
            pub const SIZE: usize = #size;
            #(#fields)*
        };
    };
    let size_doc = note(match plan.growing_list() {
        Some(_) => {
            "The least that can be bound, which has room for one entry. See [`Self::size_for`]."
        }
        None => "The bytes to allocate and bind.",
    });
    let (data_size, binding, sizes) =
        (number(buffer.record.data_size), binding(buffer), plan.size_function().map(size_function));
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
        let bytes = range(&layout.push_range());
        return quote! {
            /// The bytes that shaders read, for the pipeline layout and the push.
            pub const PUSH_RANGE: ::core::ops::Range<usize> = #bytes;
        };
    }
    if matches!(layout.buffer.space, Space::Loose | Space::Vertex) {
        return quote!();
    }
    let (group, binding) = (number(layout.buffer.group), number(layout.buffer.binding));
    quote! {
        /// The bind group, or descriptor set.
        pub const GROUP: u32 = #group;
        /// The binding within the group.
        pub const BINDING: u32 = #binding;
    }
}

fn of_field(plan: &RecordPlan<'_>, own: &FieldPlan<'_>) -> TokenStream {
    let constant = |field: &Field, suffix, meaning: &str, value: TokenStream| {
        let (doc, name) =
            (note(&meaning.replace("{}", &field.name.value)), names::field_constant(field, suffix));
        quote! { #doc pub const #name: usize = #value; }
    };
    let members = own.placed().map(|Placed { field, offset, stride }| {
        let offset = constant(field, "OFFSET", "Where `{}` starts.", number(offset));
        let stride = stride.map(|stride| {
            constant(field, "STRIDE", "From one entry of `{}` to the next.", number(stride))
        });
        [offset].into_iter().chain(stride).collect::<TokenStream>()
    });
    let capacity = own.list().and_then(|list| match &list.field.ty {
        // Beside a user's own type, the schema's constants are not in scope.
        Type::Array(_, Some(length)) if plan.takes == Inputs::Authored => {
            Some(values::length(length))
        }
        _ => list.capacity.map(number),
    });
    let capacity = capacity.map(|capacity| {
        constant(own.field, "CAPACITY", "The most entries that `{}` takes.", capacity)
    });
    members.chain(capacity).collect()
}

fn size_function(function: SizeFunction<'_>) -> TokenStream {
    let doc = note(&function.note());
    let SizeFunction::SizeFor(list, growth) = function else {
        return quote! {
            #doc
            pub const fn dynamic_stride(alignment: usize) -> usize {
                if alignment == 0 { Self::SIZE } else { Self::SIZE.next_multiple_of(alignment) }
            }
        };
    };
    let [offset, stride] = ["OFFSET", "STRIDE"].map(|suffix| names::field_constant(list, suffix));
    let mut end = quote!(Self::#stride.saturating_mul(entries).saturating_add(Self::#offset));
    if growth.needs_rounding {
        end = quote!(#end.saturating_add(3) & !3);
    }
    quote! {
        #doc
        pub const fn size_for(entries: usize) -> usize {
            let size = #end;
            if size < Self::SIZE { Self::SIZE } else { size }
        }
    }
}
