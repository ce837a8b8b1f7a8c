//! Assignments to a local, or to a place in a packed struct.

use proc_macro2::TokenStream;
use quote::quote;

use super::code::Code;
use super::print::number;
use super::{names, values};
use crate::model::{Assignment, Shape, Type};

/// `local` and `printed` are the assignment's own local and value.
pub(super) fn print(assignment: &Assignment, local: &Code, printed: Code) -> TokenStream {
    let Assignment { place, adds_bits, value, .. } = assignment;
    let Some((_, place)) = place else { return quote!(#local = #printed;) };
    let assign = if *adds_bits { quote!(|=) } else { quote!(=) };
    let code = value
        .value
        .as_integer()
        .filter(|_| value.is_constant())
        .and_then(|code| u32::try_from(code).ok());
    let value = match (place.field.ty.innermost(), code) {
        (Type::Enum(item), Some(code)) if !item.is_flags => Code::atom(values::code(item, code)),
        (ty, _) => values::from_lanes(ty, printed),
    };
    let (name, entries) = (names::field(&place.field), place.entries.iter().copied().map(number));
    let holder = quote!(#local.#name #([#entries])*);
    let Some((column, lanes)) = place.within_holder() else {
        return quote!(#holder #assign #value;);
    };
    let column = column.map(number).into_iter();
    let vector = quote!(#holder #([#column])*);
    let indices: Vec<_> = lanes.iter().copied().map(number).collect();
    match lanes[..] {
        _ if place.shape == Shape::Scalar => quote!(#vector #([#indices])* #assign #value;),
        [first, .., last] if lanes.iter().copied().eq(first..=last) => {
            let (start, end, value) = (number(first), number(last + 1), value.as_operand());
            quote!(#vector[#start..#end].copy_from_slice(&#value);)
        }
        _ => quote!([#(#vector[#indices]),*] = #value;),
    }
}
