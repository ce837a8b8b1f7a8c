//! The helpers that generated code calls. A module gets only those that it uses.

mod bytes;
mod lists;

use std::cell::RefCell;
use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;

use crate::keyword::Scalar;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Helper {
    ListReport,
    Whole,
    Truncated,
    BoundedList,
    CheckedCount,
    Slices,
    TightBytes,
    /// `TightBytes` for one scalar. An `f16` stands for its raw bits.
    Tight(Scalar),
    Half,
    StoreArray,
    LoadArray,
    TryLoadArray,
    Transpose,
}

#[derive(Default)]
pub(super) struct Support {
    needed: RefCell<BTreeSet<Helper>>,
}

impl Support {
    pub fn need(&self, helper: Helper) {
        self.needed.borrow_mut().insert(helper);
        match helper {
            Helper::Half => self.need(Helper::Tight(Scalar::F16)),
            Helper::Tight(Scalar::Bool) => self.need(Helper::Tight(Scalar::U32)),
            Helper::Tight(_) => self.need(Helper::TightBytes),
            _ => {}
        }
    }

    /// `code`, noting that it needs `helper`.
    pub fn call(&self, helper: Helper, code: TokenStream) -> TokenStream {
        self.need(helper);
        code
    }

    /// In a module of their own, where no name from the schema is in scope.
    pub fn module(self) -> TokenStream {
        let helpers = self.needed.into_inner().into_iter().map(|helper| match helper {
            Helper::ListReport => lists::report(),
            Helper::Whole => lists::whole(),
            Helper::Truncated => lists::truncated(),
            Helper::BoundedList => lists::bounded_list(),
            Helper::CheckedCount => lists::checked_count(),
            Helper::Slices => bytes::slices(),
            Helper::TightBytes => bytes::tight_bytes(),
            Helper::Tight(scalar) => bytes::tight(scalar),
            Helper::Half => bytes::half(),
            Helper::StoreArray => bytes::store_array(),
            Helper::LoadArray => bytes::load_array(),
            Helper::TryLoadArray => bytes::try_load_array(),
            Helper::Transpose => bytes::transpose(),
        });
        let error = error();
        quote! {
            #[allow(unused_imports)]
            pub use self::support::*;

            mod support {
                #error
                #(#helpers)*
            }
        }
    }
}

fn error() -> TokenStream {
    quote! {
        /// Why packing or unpacking failed.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum PackError {
            /// The slice is too short.
            ShortSlice {
                /// The bytes that it needs.
                needed: usize,
                /// The bytes that it has.
                len: usize,
            },
            /// A list was given more entries than it takes.
            TooManyEntries {
                /// The list's name in the schema.
                list: &'static str,
                /// The entries that it takes.
                capacity: usize,
                /// The entries that it was given.
                len: usize,
            },
            /// A stored count is not a number of entries that the bytes can hold.
            BadCount {
                /// The list's name in the schema.
                list: &'static str,
            },
            /// A stored code stands for no variant of its enum.
            UnknownCode {
                /// The enum's name in the schema.
                name: &'static str,
                /// The code that was read.
                code: u32,
            },
        }

        impl ::core::fmt::Display for PackError {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                match self {
                    Self::ShortSlice { needed, len } => {
                        write!(f, "the slice has {len} bytes, and needs {needed}")
                    }
                    Self::TooManyEntries { list, capacity, len } => {
                        write!(f, "`{list}` takes {capacity} entries, not {len}")
                    }
                    Self::BadCount { list } => write!(f, "the count of `{list}` is out of range"),
                    Self::UnknownCode { name, code } => write!(f, "`{name}` has no code {code}"),
                }
            }
        }

        impl ::core::error::Error for PackError {}
    }
}
