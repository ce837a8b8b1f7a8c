//! From a user's field to its plain form.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::converter::{Converter, Site};
use super::{flattening, verbatim};
use super::{layouts, plain};
use crate::emit::host::rust::print::number;
use crate::emit::host::rust::{names, values};
use crate::model::{Enum, Field, Kind, Light, Packing, Role, Shape, Type};
use crate::plan::Filled;
use crate::user_type::{MatrixForm, UserField};

fn bound_to(item: &str) -> String {
    format!("a type that derives `Pack` with `item = \"{item}\"` and the same `define`s")
}

/// For a type that derives `Pack`, with `convert` taking its plain form.
fn nested_impl(
    name: &TokenStream,
    form: &Ident,
    returns: &TokenStream,
    convert: &TokenStream,
) -> TokenStream {
    quote! {
        #[diagnostic::do_not_recommend]
        impl<T> #name for T where #form: for<'a> From<&'a T> {
            #[inline]
            fn fit(&self) -> #returns { let plain = From::from(self); #convert }
        }
    }
}

/// For the `generated` type, with `convert` taking a reference to it.
fn generated_impl(
    name: &TokenStream,
    generated: &Ident,
    returns: &TokenStream,
    convert: &TokenStream,
) -> TokenStream {
    quote! {
        #[diagnostic::do_not_recommend]
        impl<T: Borrow<super::#generated>> #name for T {
            #[inline]
            fn fit(&self) -> #returns { let value: &super::#generated = self.borrow(); #convert }
        }
    }
}

impl Converter<'_> {
    /// For any `T` with `bound`.
    fn blanket(
        &mut self,
        site: &Site<'_>,
        expected: &str,
        returns: &TokenStream,
        bound: &TokenStream,
        body: &TokenStream,
        value: &TokenStream,
    ) -> TokenStream {
        let implement = |name: &Ident| {
            quote! {
                #[diagnostic::do_not_recommend]
                impl<T: #bound> #name for T { #[inline] fn fit(&self) -> #returns { #body } }
            }
        };
        self.apply(site, expected, (quote!(), returns), implement, value)
    }

    /// `item` is a struct, an enum or a kind.
    fn nested(
        &mut self,
        site: &Site<'_>,
        item: &str,
        generated: &Ident,
        value: &TokenStream,
    ) -> TokenStream {
        let form = plain::name(generated);
        let derived = |name: &TokenStream| nested_impl(name, &form, &quote!(#form), &quote!(plain));
        if !self.is_shared(item.split('.').next().unwrap_or(item)) {
            let expected = format!("{}, or with `module` the generated type", bound_to(item));
            return self.apply(
                site,
                &expected,
                (quote!(), &quote!(#form)),
                |name| derived(&quote!(#name)),
                value,
            );
        }
        self.flattens = true;
        let flatten = flattening::function(generated);
        let implement = |name: &Ident| {
            let ways = [
                derived(&quote!(#name<()>)),
                generated_impl(
                    &quote!(#name<bool>),
                    generated,
                    &quote!(#form),
                    &quote!(#flatten(*value)),
                ),
            ];
            ways.into_iter().collect()
        };
        let expected = format!("the module's `{generated}`, or {}", bound_to(item));
        self.apply(site, &expected, (quote!(<Way>), &quote!(#form)), implement, value)
    }

    fn flags(&mut self, site: &Site<'_>, item: &Enum, value: &TokenStream) -> TokenStream {
        let name = &item.header.name.value;
        let generated = self.is_shared(name).then(|| names::ty(name));
        let implement = |name: &Ident| {
            let generated = generated.map(|ty| {
                generated_impl(&quote!(#name<bool>), &ty, &quote!(u32), &quote!(value.0))
            });
            quote! {
                            #[diagnostic::do_not_recommend]
                            impl<T: Clone + ::core::convert::Into<u32>> #name<()> for T {
                                #[inline]
                                fn fit(&self) -> u32 { self.clone().into() }
                            }
                            #generated
            }
        };
        let expected =
            "a `u32`, a type that converts into one, or with `module` the generated type";
        self.apply(site, expected, (quote!(<Way>), &quote!(u32)), implement, value)
    }

    /// `conversion`, after a warning if `value`'s type has another layout of the struct `name`.
    fn compared(
        &mut self,
        site: &Site<'_>,
        name: &str,
        value: &TokenStream,
        conversion: TokenStream,
    ) -> TokenStream {
        let layout =
            self.selection.structs.iter().find(|layout| layout.record.name().value == name);
        let Some(module) = layout.and_then(|layout| layouts::declare_comparison(layout)) else {
            return conversion;
        };
        self.comparisons.insert(name.into(), module);
        let comparison = layouts::compare(name, &self.module, value, site.member.type_span);
        quote!({ #comparison #conversion })
    }

    pub fn kind(&mut self, light: &Light, kind: &Kind, member: &UserField) -> TokenStream {
        let item = format!("{}.{}", light.header.name, kind.name);
        let site =
            Site { member, description: format!("the kind `{item}`"), label: &kind.name.value };
        let (value, plain) =
            (&member.value, self.nested(&site, &item, &names::kind(light, kind), &quote!(value)));
        quote!({ let value = #value; #plain })
    }

    /// A field that its generated struct holds.
    pub fn field(&mut self, owner: &str, field: &Field, member: Option<&UserField>) -> TokenStream {
        let Some(member) = member else { return plain::filled(&Filled::omitted(field)) };
        let (site, value) = (Site::new(owner, field, member), &member.value);
        if member.matrix != MatrixForm::Plain
            && !matches!(field.ty.innermost(), Type::Numeric(_, Shape::Matrix { .. }))
        {
            self.mistakes.push((
                member.name.span,
                format!("`columns` and `rows` are for a matrix, but this is {}", site.description),
            ));
        }
        let plain = match (&field.role, &field.ty) {
            (Role::List(_), Type::Array(entry, _)) => {
                let (entries, entry) = (
                    self.entries(&site, false, &quote!(value)),
                    self.value(&site, entry, &quote!(entry)),
                );
                quote! {
                    let entries = #entries;
                    (::core::array::from_fn(|index| entries.get(index).map(|entry| #entry)), entries.len())
                }
            }
            (Role::Optional, inner) => {
                let implement = |name: &Ident| {
                    quote! {
                        #[diagnostic::do_not_recommend]
                        impl<E> #name<E> for Option<E> { #[inline] fn fit(&self) -> Option<&E> { self.as_ref() } }
                    }
                };
                let option = self.apply(
                    &site,
                    "an `Option`",
                    (quote!(<E>), &quote!(Option<&E>)),
                    implement,
                    &quote!(value),
                );
                let entry = self.value(&site, inner, &quote!(entry));
                quote!(#option.map(|entry| #entry))
            }
            (_, other) => self.value(&site, other, &quote!(value)),
        };
        quote!({ let value = #value; #plain })
    }

    /// A slice of the user's entries.
    pub fn entries(
        &mut self,
        site: &Site<'_>,
        takes_option: bool,
        value: &TokenStream,
    ) -> TokenStream {
        let implement = |name: &Ident| {
            let option = takes_option.then(|| quote! {
                #[diagnostic::do_not_recommend]
                impl<E> #name<E, bool> for Option<E> { #[inline] fn fit(&self) -> &[E] { self.as_slice() } }
            });
            quote! {
                #[diagnostic::do_not_recommend]
                impl<E, T: ?::core::marker::Sized + ::core::convert::AsRef<[E]>> #name<E, ()> for T {
                    #[inline]
                    fn fit(&self) -> &[E] { self.as_ref() }
                }
                #option
            }
        };
        let expected = if takes_option {
            "an `Option`, an array, a `Vec` or a slice"
        } else {
            "an array, a `Vec` or a slice"
        };
        self.apply(site, expected, (quote!(<E, Way>), &quote!(&[E])), implement, value)
    }

    /// `entry`, a light or an already packed struct, as an `Option` of the generated struct.
    pub fn packed(&mut self, site: &Site<'_>, packing: &Packing) -> TokenStream {
        let (ty, source) = (names::ty(&packing.name().value), packing.source.name());
        let (own, authored) = (plain::name(&ty), plain::name(&names::ty(&source.value)));
        // Without the path, a type parameter would hide a packing called `T`.
        let ty = quote!(super::#ty);
        let returns = quote!(Option<#ty>);
        let pack = |source: TokenStream| match packing.light() {
            Some(_) => quote!(#ty::from_light(#source)),
            None => quote!(Some(#ty::from(#source))),
        };
        let check = packing.light().map(|_| quote!(?));
        let generated = self
            .is_shared(&packing.name().value)
            .then(|| [packing.name(), source].map(|name| names::ty(&name.value)));
        let implement = |name: &Ident| {
            let ways = [
                nested_impl(
                    &quote!(#name<()>),
                    &authored,
                    &returns,
                    &pack(quote!(&#authored(plain) #check)),
                ),
                nested_impl(&quote!(#name<bool>), &own, &returns, &quote!(Some(#own(plain)))),
            ];
            let generated = generated.into_iter().flat_map(|[packed, source]| {
                [
                    generated_impl(&quote!(#name<u8>), &source, &returns, &pack(quote!(value))),
                    generated_impl(&quote!(#name<u16>), &packed, &returns, &quote!(Some(*value))),
                ]
            });
            ways.into_iter().chain(generated).collect()
        };
        let expected = format!(
            "entries of {}",
            bound_to(&format!("{}\"` or `\"{}", source.value, packing.name()))
        );
        let entry = quote!(entry);
        let packed = self.apply(site, &expected, (quote!(<Way>), &returns), implement, &entry);
        self.compared(site, &packing.name().value, &entry, packed)
    }

    /// `value` is a variable that holds a reference.
    pub fn value(&mut self, site: &Site<'_>, ty: &Type, value: &TokenStream) -> TokenStream {
        let conversion = self.converted(site, ty, value);
        match verbatim::require_of_nested(self, site, ty, value) {
            Some(requirement) => quote!({ #requirement; #conversion }),
            None => conversion,
        }
    }

    fn converted(&mut self, site: &Site<'_>, ty: &Type, value: &TokenStream) -> TokenStream {
        let returns = plain::ty(ty);
        let (into, cloned) = (
            |ty: &TokenStream| quote!(Clone + ::core::convert::Into<#ty>),
            quote!(self.clone().into()),
        );
        let borrow = quote!(Borrow<#returns>);
        match *ty {
            Type::Struct(ref record) => {
                let name = &record.name().value;
                let plain = self.nested(site, name, &names::ty(name), value);
                self.compared(site, name, value, plain)
            }
            Type::Enum(ref item) if !item.is_flags => self.nested(
                site,
                &item.header.name.value,
                &names::ty(&item.header.name.value),
                value,
            ),
            Type::Enum(ref item) => self.flags(site, item, value),
            Type::Numeric(scalar, Shape::Scalar) | Type::Atomic(scalar) => self.blanket(
                site,
                &format!("`{}`", scalar.on_host()),
                &returns,
                &borrow,
                &quote!(*self.borrow()),
                value,
            ),
            Type::Numeric(scalar, Shape::Vector(lanes)) => {
                let expected =
                    format!("`[{}; {lanes}]`, or a type that converts into that", scalar.on_host());
                self.blanket(site, &expected, &returns, &into(&returns), &cloned, value)
            }
            Type::Numeric(scalar, Shape::Matrix { columns, rows }) => {
                let array =
                    |inner: u8, outer: u8| format!("`[[{}; {inner}]; {outer}]`", scalar.on_host());
                match site.member.matrix {
                    MatrixForm::Plain => {
                        self.has_matrices = true;
                        let expected = format!(
                            "{} or a glam matrix; mark another library's `#[lightgen(columns)]` or `#[lightgen(rows)]`",
                            array(rows, columns)
                        );
                        self.blanket(
                            site,
                            &expected,
                            &returns,
                            &borrow,
                            &quote!(*self.borrow()),
                            &quote!(&(*#value).to_cols_array_2d()),
                        )
                    }
                    MatrixForm::IntoColumns => self.blanket(
                        site,
                        &format!("a type that converts into {}", array(rows, columns)),
                        &returns,
                        &into(&returns),
                        &cloned,
                        value,
                    ),
                    MatrixForm::IntoRows => {
                        let lying = values::ty(&Type::Numeric(
                            scalar,
                            Shape::Matrix { columns: rows, rows: columns },
                        ));
                        let body = quote! {
                            let rows: #lying = #cloned;
                            ::core::array::from_fn(|column| ::core::array::from_fn(|row| rows[row][column]))
                        };
                        self.blanket(
                            site,
                            &format!("a type that converts into {}", array(columns, rows)),
                            &returns,
                            &into(&lying),
                            &body,
                            value,
                        )
                    }
                }
            }
            Type::Array(ref entry, _) => {
                let count = ty.length();
                let length = number(count);
                let implement = |name: &Ident| {
                    quote! {
                        #[diagnostic::do_not_recommend]
                        impl<E, T: Borrow<[E; #length]>> #name<E> for T { #[inline] fn fit(&self) -> &[E; #length] { self.borrow() } }
                    }
                };
                let expected = format!(
                    "an array of {count}; only a list, which has a count or `overflow`, takes any length"
                );
                let entries = self.apply(
                    site,
                    &expected,
                    (quote!(<E>), &quote!(&[E; #length])),
                    implement,
                    value,
                );
                let entry = self.value(site, entry, &quote!(entry));
                quote!(#entries.each_ref().map(|entry| #entry))
            }
        }
    }

    /// A function in the generated module, from the plain form of a list's entry.
    pub fn entry_functions(
        &mut self,
        field: &Field,
        entry: &Type,
    ) -> (TokenStream, Option<TokenStream>) {
        let [convert, check] =
            ["entry", "check"].map(|verb| format_ident!("{verb}_of_{}", field.name.value));
        let (plain, generated, value) =
            (plain::ty(entry), values::ty(entry), plain::generated(entry, &quote!(plain)));
        let checks = plain::check(entry, &quote!(plain));
        self.definitions.push(quote! {
            #[inline]
            pub fn #convert(plain: #plain) -> #generated { #value }
            #[inline]
            pub fn #check(plain: #plain) -> Result<(), PackError> { #checks Ok(()) }
        });
        let module = &self.module;
        (
            quote!(#module::conversions::#convert),
            checks.map(|_| quote!(#module::conversions::#check)),
        )
    }
}
