//! A codec as the expressions that store a value and load it.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::names;
use super::print::number;
use super::support::{Helper, Support};
use crate::plan::{Codec, CodecKind, Column};
use crate::scalar::Scalar;

/// The functions that store and load a whole value, if it has a pair of its own.
fn named_functions(codec: &Codec<'_>, support: &Support) -> Option<[TokenStream; 2]> {
    let methods = |name: &str| {
        let ty = names::ty(name);
        [quote!(#ty::store), quote!(#ty::load)]
    };
    let (helper, functions) = match (&codec.kind, codec.contiguous_scalar()) {
        (CodecKind::Enum(item), _) => return Some(methods(&item.header.name.value)),
        (CodecKind::Struct(plan), _) => return Some(methods(&plan.name().value)),
        (CodecKind::Scalar(Scalar::F16), _) => {
            (Helper::Half, [quote!(store_f16), quote!(load_f16)])
        }
        (_, None | Some(Scalar::F16)) => return None,
        (_, Some(scalar)) => (Helper::Tight(scalar), [quote!(store), quote!(load)]),
    };
    support.need(helper);
    Some(functions)
}

/// Writes `value`, a reference, to `out`, a slice of exactly its size.
pub(super) fn store(
    codec: &Codec<'_>,
    value: &TokenStream,
    out: &TokenStream,
    support: &Support,
) -> TokenStream {
    match (&codec.kind, named_functions(codec, support)) {
        (CodecKind::Repeated { entry, stride, .. }, None) => {
            let (stride, size, function) =
                (number(*stride), number(entry.size), storer(entry, support));
            support.call(
                Helper::StoreArray,
                quote!(store_array(#value, #out, #stride, #size, #function)),
            )
        }
        (CodecKind::Formatted(coding), _) => {
            let encoder = support.function(&coding.encoder);
            let value = match value.to_string().starts_with('&') {
                true => value.clone().into_iter().skip(1).collect(),
                false => quote!(*#value),
            };
            match narrow_type(codec) {
                Some(ty) => {
                    quote!((#out).copy_from_slice(&(self::#encoder(#value) as #ty).to_le_bytes()))
                }
                None => support
                    .call(Helper::Tight(Scalar::U32), quote!(store(&self::#encoder(#value), #out))),
            }
        }
        (CodecKind::Transposed(rows), _) => {
            support.call(Helper::Transpose, store(rows, &quote!(&transpose(#value)), out, support))
        }
        _ => {
            let function = storer(codec, support);
            quote!(#function(#value, #out))
        }
    }
}

fn narrow_type(codec: &Codec<'_>) -> Option<Ident> {
    codec.narrow_bits().map(|bits| names::ident(&format!("u{bits}")))
}

fn storer(codec: &Codec<'_>, support: &Support) -> TokenStream {
    if let Some([function, _]) = named_functions(codec, support) {
        return function;
    }
    let body = store(codec, &quote!(entry), &quote!(out), support);
    quote!(|entry, out| #body)
}

/// The last arguments of the helpers that write to a column: its stride, the size of an entry, and
/// the function that stores one.
pub(super) fn column_arguments(column: &Column<'_>, support: &Support) -> TokenStream {
    let function = match column.member.map(names::field) {
        Some(member) => {
            let body = store(&column.codec, &quote!(&entry.#member), &quote!(out), support);
            quote!(|entry, out| #body)
        }
        None => storer(&column.codec, support),
    };
    let (stride, size) = (number(column.stride), number(column.codec.size));
    quote!(#stride, #size, #function)
}

/// Reads a value from the start of `bytes`. It gives a `Result` if the codec is fallible.
pub(super) fn load(codec: &Codec<'_>, bytes: &TokenStream, support: &Support) -> TokenStream {
    match (&codec.kind, named_functions(codec, support)) {
        (CodecKind::Repeated { entry, stride, .. }, None) => {
            let (stride, function) = (number(*stride), loader(entry, support));
            match entry.is_fallible {
                true => support
                    .call(Helper::TryLoadArray, quote!(try_load_array(#bytes, #stride, #function))),
                false => {
                    support.call(Helper::LoadArray, quote!(load_array(#bytes, #stride, #function)))
                }
            }
        }
        (CodecKind::Formatted(coding), _) => {
            let decoder = support.function(&coding.decoder);
            match narrow_type(codec) {
                Some(ty) => {
                    quote!(self::#decoder(#ty::from_le_bytes(::core::array::from_fn(|index| (#bytes)[index])).into()))
                }
                None => {
                    support.call(Helper::Tight(Scalar::U32), quote!(self::#decoder(load(#bytes))))
                }
            }
        }
        (CodecKind::Transposed(rows), _) => {
            let rows = load(rows, bytes, support);
            support.call(Helper::Transpose, quote!(transpose(&#rows)))
        }
        _ => {
            let function = loader(codec, support);
            quote!(#function(#bytes))
        }
    }
}

pub(super) fn loader(codec: &Codec<'_>, support: &Support) -> TokenStream {
    if let Some([_, function]) = named_functions(codec, support) {
        return function;
    }
    let body = load(codec, &quote!(bytes), support);
    quote!(|bytes| #body)
}

pub(super) fn column_range(column: &Column<'_>) -> TokenStream {
    let (start, end) = (number(column.offset), column.end.map(number));
    quote!(#start..#end)
}
