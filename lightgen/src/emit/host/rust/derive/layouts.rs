//! Warns where a nested type derives from a schema that lays its struct out differently.
//!
//! An expansion sees only its own schema, so the compiler has to compare the two. A struct's type
//! converts to a tuple that stands for its layout. Where it is nested, the choice of a method falls
//! through to a deprecated one unless that tuple is the expected one, since a macro has no other way
//! to warn.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::plain;
use crate::emit::host::rust::names;
use crate::emit::host::rust::print::number;
use crate::layout::{Measures, RecordLayout};
use crate::source::fnv1a;
use crate::user_type::UserType;

/// `None` for a struct with a `layout` of its own, which every schema keeps.
fn layout_type(layout: &RecordLayout) -> Option<TokenStream> {
    layout.record.rule.is_none().then(|| {
        let hash = number(fnv1a(&Measures::of(layout).fingerprint()) >> 1);
        quote!((::core::marker::PhantomData<[(); #hash]>,))
    })
}

/// Lets other expansions see the layout of the user's struct, or of a reference to it.
pub(super) fn publish(layout: &RecordLayout, user: &UserType) -> Option<TokenStream> {
    let (tuple, UserType { generics, ty, where_clause, .. }) = (layout_type(layout)?, user);
    let conversions = [quote!(&#ty), quote!(&&#ty)].into_iter().map(|reference| {
        quote! {
            #[doc(hidden)]
            #[automatically_derived]
            impl #generics ::core::convert::From<#reference> for #tuple #where_clause {
                fn from(_: #reference) -> Self { (::core::marker::PhantomData,) }
            }
        }
    });
    Some(conversions.collect())
}

/// The module, inside `conversions`, that compares a nested type's layout with this one.
pub(super) fn declare_comparison(layout: &RecordLayout) -> Option<TokenStream> {
    let (tuple, name) = (layout_type(layout)?, &layout.record.name().value);
    let (module, form) = (format_ident!("layout_of_{name}"), plain::name(&names::ty(name)));
    let rule = layout.rule.name();
    let note = format!(
        "struct `{name}` has two layouts: it is {rule} here, and this type's own offsets and `pack` \
         follow another; add `layout = \"{rule}\"` to `[struct.{name}]`"
    );
    Some(quote! {
        pub mod #module {
            pub struct Nested<'a, T: ?Sized>(pub &'a T);
            impl<'a, T: ?Sized> Nested<'a, T> where #tuple: From<&'a T> {
                #[inline]
                pub fn compare_layouts(self) {}
            }
            pub trait Differs: Sized {
                #[deprecated(note = #note)]
                #[inline]
                fn compare_layouts(self) {}
            }
            impl<'a, T: ?Sized> Differs for Nested<'a, T> where super::#form: From<&'a T> {}
            /// A type that is not bound to the struct has an error of its own, or is a light.
            pub trait Unrelated {
                #[inline]
                fn compare_layouts(&self) {}
            }
            impl<T: ?Sized> Unrelated for Nested<'_, T> {}
        }
    })
}

/// The statement that compares the layout of `value`'s type with that of the struct `name`.
pub(super) fn compare(
    name: &str,
    generated: &TokenStream,
    value: &TokenStream,
    field: Span,
) -> TokenStream {
    let module = format_ident!("layout_of_{name}");
    // The compiler keeps quiet about what is deprecated in a derive, unless the span is the user's.
    let call = quote_spanned!(field=> Nested(#value).compare_layouts());
    quote!({ use #generated::conversions::#module::{Differs as _, Nested, Unrelated as _}; #call; })
}
