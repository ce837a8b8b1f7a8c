//! The helpers that generated code calls. A module gets only those that it uses.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::derives::Derives;
use super::maths::Maths;
use super::print::{impossible, literal, number};
use super::{names, values};
use crate::model::{Function, FunctionOrigin, Type};
use crate::naming::Namespace;
use crate::scalar::Scalar;

/// All but `Tight` and `Serde` are sections of `runtime/rust.rs`, which has them by these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Helper {
    PackError,
    Traits,
    Linked,
    ListReport,
    RefuseOverflow,
    Truncated,
    Admit,
    Require,
    Uniforms,
    BoundedList,
    ComparedList,
    CheckedCount,
    Appended,
    UsedEntries,
    Slices,
    TightBytes,
    /// `TightBytes` for one scalar. An `f16` stands for its raw bits.
    Tight(Scalar),
    Half,
    StoreArray,
    StoreEach,
    StoreEntry,
    ZeroFrom,
    LoadArray,
    TryArray,
    TryLoadArray,
    Transpose,
    /// The sections of `runtime/rust_serde.rs`.
    Serde,
}

pub(super) struct Support {
    needed: RefCell<BTreeSet<Helper>>,
    maths: RefCell<BTreeMap<Maths, TokenStream>>,
    /// The built-in libraries' functions, by their own names.
    library: RefCell<BTreeMap<String, (Ident, Rc<Function>)>>,
    values: RefCell<Namespace>,
    pub derives: Derives,
}

impl Support {
    /// `values` holds the names of the schema's own functions.
    pub fn new(values: Namespace, derives: Derives) -> Self {
        Self {
            needed: RefCell::default(),
            maths: RefCell::default(),
            library: RefCell::default(),
            values: values.into(),
            derives,
        }
    }

    /// The name of a function. A library's is declared once something has named it.
    pub fn function(&self, function: &Rc<Function>) -> Ident {
        let wish = &function.header.name.value;
        if function.origin == FunctionOrigin::Schema {
            return names::function(wish);
        }
        let mut library = self.library.borrow_mut();
        let (name, _) = library.entry(function.identity()).or_insert_with(|| {
            (names::ident(&self.values.borrow_mut().fresh(wish)), Rc::clone(function))
        });
        name.clone()
    }

    /// The libraries' functions that have been named so far, by their own names.
    pub fn library(&self) -> BTreeMap<String, (Ident, Rc<Function>)> {
        self.library.borrow().clone()
    }

    pub fn need(&self, helper: Helper) {
        // The raw bits of an `f16` are a `u16`.
        let helper =
            if helper == Helper::Tight(Scalar::U16) { Helper::Tight(Scalar::F16) } else { helper };
        self.needed.borrow_mut().insert(helper);
        match helper {
            Helper::TryLoadArray => self.need(Helper::TryArray),
            Helper::Serde => {
                [Helper::BoundedList, Helper::Appended].into_iter().for_each(|own| self.need(own))
            }
            Helper::BoundedList if !self.derives.is_empty() => self.need(Helper::ComparedList),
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

    /// As `Derives::serde_attribute`, noting the helpers that it names.
    pub fn serde_attribute(&self, ty: &Type, layers: usize, is_list: bool) -> TokenStream {
        let attribute = self.derives.serde_attribute(ty, layers, is_list);
        attribute.map(|attribute| self.call(Helper::Serde, attribute)).unwrap_or_default()
    }

    /// The path of a helper for expressions.
    pub fn maths(&self, helper: Maths) -> TokenStream {
        let name = self.define(helper);
        quote!(maths::#name)
    }

    fn define(&self, helper: Maths) -> Ident {
        if !self.maths.borrow().contains_key(&helper) {
            let definition = helper.definition(&|other| self.define(other));
            self.maths.borrow_mut().insert(helper, definition);
        }
        helper.name()
    }

    /// In a module of their own, where no name from the schema is in scope.
    /// `shared` takes from another module what would otherwise be among them.
    pub fn module(self, shared: &TokenStream) -> TokenStream {
        // By name, an item of the schema could hide it.
        let stand_ins = self.needed.borrow().contains(&Helper::Linked).then(|| {
            quote!(
                #[allow(unused_imports)]
                use self::support::Linked as _;
            )
        });
        let helpers =
            self.needed.into_inner().into_iter().map(|helper| helper.definition(&self.derives));
        let maths = self.maths.into_inner();
        let functions = maths.values();
        let maths = (!maths.is_empty()).then(|| quote! { pub(super) mod maths { #(#functions)* } });
        quote! { #[allow(unused_imports)] pub use self::support::*; #stand_ins

            mod support { #shared #(#helpers)* #maths }
        }
    }
}

impl Helper {
    fn definition(self, derives: &Derives) -> TokenStream {
        match self {
            Self::Tight(scalar) => tight(scalar),
            Self::Serde => {
                let source = include_str!("../../../../runtime/rust_serde.rs");
                let sections = ["Ways"]
                    .into_iter()
                    .chain(derives.of_serde())
                    .map(|name| section(source, name));
                quote! { pub(super) mod via { use super::{Appended, BoundedList}; #(#sections)* } }
            }
            _ => section(include_str!("../../../../runtime/rust.rs"), &format!("{self:?}")),
        }
    }
}

fn section(source: &str, name: &str) -> TokenStream {
    let mut sections = source.split("// Helper: ");
    let own =
        sections.find_map(|text| text.split_once('\n').filter(|(head, _)| head.trim() == name));
    own.map_or_else(impossible, |(_, text)| literal(text))
}

fn tight(scalar: Scalar) -> TokenStream {
    let ty = if scalar == Scalar::F16 { quote!(u16) } else { values::scalar(scalar) };
    let (store, load) = match scalar {
        Scalar::Bool => (quote!(u32::from(*self).store(out)), quote!(u32::load(bytes) != 0)),
        _ => (
            quote!(out.copy_from_slice(&self.to_le_bytes())),
            quote!(Self::from_le_bytes(::core::array::from_fn(|index| bytes[index]))),
        ),
    };
    let size = number(scalar.size());
    quote! {
        impl TightBytes for #ty {
            const SIZE: usize = #size;

            #[inline]
            fn store(&self, out: &mut [u8]) {
                #store;
            }

            fn load(bytes: &[u8]) -> Self {
                #load
            }
        }
    }
}
