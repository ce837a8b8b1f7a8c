//! Enums and flags.

use proc_macro2::TokenStream;
use quote::quote;

use super::derives::OF_CODES;
use super::names;
use super::print::{doc, hex, number};
use super::support::{Helper, Support};
use crate::model::Enum;
use crate::scalar::Scalar;

pub(super) fn declare(item: &Enum, support: &Support) -> TokenStream {
    support.need(Helper::Tight(Scalar::U32));
    let derives = support.derives.attribute(&OF_CODES);
    if item.is_flags { flags(item, &derives) } else { enumeration(item, &derives) }
}

fn enumeration(item: &Enum, derives: &TokenStream) -> TokenStream {
    let (ty, functions) = (names::ty(&item.header.name.value), store_and_load(item));
    let item_doc = doc(&item.header.doc, "Stored as a `u32`.");
    let variants: Vec<_> = item.members.iter().map(|member| names::member(item, member)).collect();
    let codes: Vec<_> = item.members.iter().map(|member| number(member.code)).collect();
    let attributes = item.members.iter().enumerate().map(|(index, member)| {
        let doc = doc(&member.doc, &format!("Code {}.", member.code));
        let default = (index == 0).then(|| quote!(#[default]));
        quote!(#doc #default)
    });
    quote! {
        #item_doc
        #derives
        #[repr(u32)]
        pub enum #ty {
            #(#attributes #variants = #codes,)*
        }

        impl #ty {
            /// The variant that `code` stands for. `as u32` goes the other way.
            pub const fn from_code(code: u32) -> Option<Self> {
                match code {
                    #(#codes => Some(Self::#variants),)*
                    _ => None,
                }
            }

            #functions
        }
    }
}

fn flags(item: &Enum, derives: &TokenStream) -> TokenStream {
    let ty = names::ty(&item.header.name.value);
    let bytes = bytes_of_flags(item);
    let item_doc = doc(&item.header.doc, "A set of bits, stored as a `u32`.");
    let bits = item.members.iter().map(|member| {
        let doc = doc(&member.doc, &format!("Bit {}.", member.code.trailing_zeros()));
        let (name, mask) = (names::member(item, member), hex(member.code.into()));
        quote! { #doc pub const #name: Self = Self(#mask); }
    });
    quote! {
        #item_doc
        #derives
        #[repr(transparent)]
        pub struct #ty(pub u32);

        impl #ty {
            #(#bits)*

            /// Whether every bit of `other` is set.
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }
        }

        impl ::core::ops::BitOr for #ty {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl ::core::ops::BitOrAssign for #ty {
            fn bitor_assign(&mut self, other: Self) {
                self.0 |= other.0;
            }
        }

        #bytes
    }
}

/// Lets this module store and load an enum or flags that another declares.
pub(super) fn adopt(item: &Enum, support: &Support) -> TokenStream {
    support.need(Helper::Tight(Scalar::U32));
    if item.is_flags {
        return bytes_of_flags(item);
    }
    let (ty, functions) = (names::ty(&item.header.name.value), store_and_load(item));
    support.call(
        Helper::Linked,
        quote! {
            impl support::Linked for #ty {
                type Loaded = Result<Self, PackError>;
                #functions
            }
        },
    )
}

fn store_and_load(item: &Enum) -> TokenStream {
    let name = &item.header.name.value;
    quote! {
        #[inline]
        fn store(&self, out: &mut [u8]) {
            store(&(*self as u32), out);
        }

        fn load(bytes: &[u8]) -> Result<Self, PackError> {
            let code = load(bytes);
            Self::from_code(code).ok_or(PackError::UnknownCode { name: #name, code })
        }
    }
}

fn bytes_of_flags(item: &Enum) -> TokenStream {
    let ty = names::ty(&item.header.name.value);
    quote! {
        impl TightBytes for #ty {
            const SIZE: usize = 4;

            #[inline]
            fn store(&self, out: &mut [u8]) {
                store(&self.0, out);
            }

            fn load(bytes: &[u8]) -> Self {
                Self(load(bytes))
            }
        }
    }
}
