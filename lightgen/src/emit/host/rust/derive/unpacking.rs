//! `unpack`: from plain forms to a user's type.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::converter::{Converter, Site};
use super::{flattening, plain};
use crate::emit::host::rust::{names, values};
use crate::model::{Field, Role, Shape, Type};
use crate::plan::{FieldPlan, List, RecordPlan};
use crate::user_type::{Fields, MatrixForm, Member, UserField, UserType, Variant};

/// Makes the user's type from the plain form `form`, whose payload `body` has as `plain`.
fn from_plain(user: &UserType, form: &TokenStream, body: &TokenStream) -> TokenStream {
    let UserType { generics, ty, where_clause, .. } = user;
    quote! {
        #[doc(hidden)]
        impl #generics ::core::convert::From<#form> for #ty #where_clause {
            #[inline]
            fn from((_, plain): #form) -> Self { #body }
        }
    }
}

/// `codes` has that of each of the user's variants.
pub(super) fn of_enum(
    user: &UserType,
    form: &TokenStream,
    codes: &[(&Variant, u32)],
) -> Option<TokenStream> {
    let ((Variant { blank: last, .. }, _), others) = codes.split_last()?;
    let arms = others.iter().map(|(Variant { blank, .. }, code)| quote!(#code => #blank,));
    Some(from_plain(user, form, &quote!(match plain { #(#arms)* _ => #last })))
}

/// The method, and for a struct what lets another type unpack this one.
pub(super) fn of_record(
    plan: &RecordPlan<'_>,
    (user, fields): (&UserType, &Fields),
    pairs: &[(&Field, Option<&UserField>)],
    converter: &mut Converter<'_>,
) -> (TokenStream, TokenStream) {
    converter.flattens = true;
    let (module, ty) = (converter.module.clone(), names::record(plan));
    let list = |index: usize| format_ident!("list_{index}");
    let held = plan.held().enumerate().map(|(index, own)| (own, plain::part(index)));
    let lists = plan.arguments().enumerate().map(|(index, own)| {
        let (name, entries) =
            (list(index), own.list().filter(|list| list.is_appended()).map(|_| quote!(.entries)));
        (own, quote!(#name #entries))
    });
    let (mut initializers, mut keys) = (Vec::new(), Vec::new());
    for (own, value) in held.chain(lists) {
        let Some((_, Some(bound))) =
            pairs.iter().find(|(field, _)| std::ptr::eq(*field, own.field))
        else {
            continue;
        };
        // A field that fills several is made from the first.
        let key = &bound.member.key;
        if !keys.contains(&key.to_string()) {
            keys.push(key.to_string());
            let value = converter.unpacked_field(
                &Site::new(&plan.name().value, own.field, bound),
                own,
                &value,
            );
            initializers.push(quote!(#key: #value));
        }
    }
    let skipped = fields.skipped.iter().map(|Member { key, .. }| key);
    let value =
        quote!(Self { #(#initializers,)* #(#skipped: ::core::default::Default::default(),)* });

    let lists: Vec<_> = (0..plan.arguments().count()).map(list).collect();
    let appended =
        plan.arguments().zip(&lists).filter(|(own, _)| own.list().is_some_and(List::is_appended));
    let appended: Vec<_> = appended.map(|(_, name)| name).collect();
    let (flatten, form) = (flattening::function(&ty), plain::name(&ty));
    let pattern = if lists.is_empty() { quote!(fields) } else { quote!((fields, #(#lists),*)) };
    let (returns, result, doc) = match (plan.buffer, appended.is_empty()) {
        (None, _) => (
            quote!(Self),
            quote!(<Self as ::core::convert::From<#module::conversions::#form>>::from((mark, plain))),
            "",
        ),
        (_, true) => (quote!(Self), value.clone(), ""),
        (_, false) => (
            quote!((Self, usize)),
            quote!((#value, #(#appended.dropped)+*)),
            " The number is by how many entries shaders ran past its lists' room.",
        ),
    };
    let doc = format!(" Reads packed bytes.{doc}");
    let method = quote! {
        #[doc = #doc]
        pub fn unpack(bytes: &[u8]) -> ::core::result::Result<#returns, #module::PackError> {
            let #pattern = #module::#ty::unpack(bytes)?;
            let (mark, plain) = #module::conversions::#flatten(fields);
            ::core::result::Result::Ok(#result)
        }
    };
    let conversion = plan
        .buffer
        .is_none()
        .then(|| from_plain(user, &quote!(#module::conversions::#form), &value));
    (method, conversion.unwrap_or_default())
}

fn entry_of(collection: &TokenStream) -> TokenStream {
    quote!(<#collection as ::core::iter::IntoIterator>::Item)
}

impl Converter<'_> {
    /// `value` is a held field's plain form, or what the generated `unpack` gives for another.
    fn unpacked_field(
        &mut self,
        site: &Site<'_>,
        plan: &FieldPlan<'_>,
        value: &TokenStream,
    ) -> TokenStream {
        let (field, user_type) = (plan.field, &site.member.member.ty);
        let is_single = !plan.is_argument && plan.list().is_none();
        let fault = match &site.member.unpack_with {
            Some(function) if is_single => return self.by_function(field, function, value),
            Some(_) => Some("`unpack_with` is not for lists; put it on the fields of the entries"),
            None if site.member.is_converted => {
                Some("`with` goes one way; add `unpack_with = function` for the other")
            }
            None if !plan.is_argument && plan.list().is_some_and(List::is_appended) => Some(
                "a struct could not say that this list ran past its room; unpack the generated type",
            ),
            None => None,
        };
        if let Some(fault) = fault {
            self.mistakes.push((site.member.name.span, fault.into()));
            return quote!(loop {});
        }
        if is_single && field.role != Role::Optional {
            return self.unpacked(site, &field.ty, user_type, value);
        }
        let entry_type = plan.list().map_or(&field.ty, |list| list.entry_type);
        let plain = match plan.is_argument {
            true => self.function(
                field,
                (values::ty(entry_type), plain::ty(entry_type)),
                &flattening::flattened(entry_type, &quote!(value)),
                &quote!(entry),
            ),
            false => quote!(entry),
        };
        let entry = self.unpacked(site, entry_type, &entry_of(user_type), &plain);
        let (span, module) = (site.span(), &self.module);
        match (plan.list(), plan.is_argument) {
            (None, _) => quote_spanned!(span=> #value.map(|entry| #entry)),
            (_, false) => {
                quote_spanned!(span=> #value.0.into_iter().flatten().map(|entry| #entry).collect())
            }
            _ if plan.has_fallible_codec() => quote_spanned! {span=>
                #value.map(|entry| entry.map(|entry| #entry)).collect::<::core::result::Result<_, #module::PackError>>()?
            },
            _ => quote_spanned!(span=> #value.map(|entry| #entry).collect()),
        }
    }

    /// The user's function takes the field as the generated type holds it.
    fn by_function(
        &mut self,
        field: &Field,
        function: &TokenStream,
        plain: &TokenStream,
    ) -> TokenStream {
        let ty = values::ty(&field.ty);
        let ty = if field.role == Role::Optional { quote!(Option<#ty>) } else { ty };
        let value = self.function(
            field,
            (plain::field_type(field), ty),
            &plain::generated_field(field, &quote!(value)),
            plain,
        );
        // A closure learns its parameter's type only from a bound.
        quote!({ let [converted] = [#value].map(#function); converted })
    }

    /// Applies to `argument` a function of `value` that has the generated module's names in scope.
    fn function(
        &mut self,
        field: &Field,
        (from, to): (TokenStream, TokenStream),
        body: &TokenStream,
        argument: &TokenStream,
    ) -> TokenStream {
        let (module, name) = (&self.module, format_ident!("unpack_{}", field.name.value));
        self.definitions.push(quote!(#[inline] pub fn #name(value: #from) -> #to { #body }));
        quote!(#module::conversions::#name(#argument))
    }

    fn unpacked(
        &mut self,
        site: &Site<'_>,
        ty: &Type,
        user_type: &TokenStream,
        plain: &TokenStream,
    ) -> TokenStream {
        let (mut from, mut body) = (plain::ty(ty), quote!(plain));
        let item = match ty {
            Type::Array(entry, _) => {
                let entry = self.unpacked(site, entry, &entry_of(user_type), &quote!(entry));
                return quote_spanned!(site.span()=> #plain.map(|entry| #entry));
            }
            &Type::Numeric(scalar, Shape::Matrix { columns, rows }) => {
                match site.member.matrix {
                    MatrixForm::Plain => {
                        return quote_spanned!(site.span()=> <#user_type>::from_cols_array_2d(&#plain));
                    }
                    MatrixForm::IntoColumns => {}
                    MatrixForm::IntoRows => {
                        from = values::ty(&Type::Numeric(
                            scalar,
                            Shape::Matrix { columns: rows, rows: columns },
                        ));
                        body = quote!(::core::array::from_fn(|row| ::core::array::from_fn(
                            |column| plain[column][row]
                        )));
                    }
                }
                None
            }
            Type::Enum(item) => Some(&item.header.name),
            Type::Struct(record) => Some(record.name()),
            Type::Numeric(..) | Type::Atomic(_) => None,
        };
        let (form, shared) = (plain::ty(ty), item.filter(|name| self.is_shared(&name.value)));
        let implement = |name: &Ident| {
            let generated = shared.map(|_| {
                let (generated, value) = (values::ty(ty), plain::generated(ty, &quote!(plain)));
                quote!(#[diagnostic::do_not_recommend] impl #name<bool> for #generated { fn make(plain: #form) -> Self { #value } })
            });
            quote! {
                #[diagnostic::do_not_recommend]
                impl<T: From<#from>> #name<()> for T { #[inline] fn make(plain: #form) -> Self { From::from(#body) } }
                #generated
            }
        };
        let message = format!("`{{Self}}` cannot be unpacked from {}", site.description);
        let label = match (ty, item) {
            (Type::Enum(item), _) if item.is_flags => "expected a type with `From<u32>`".into(),
            (_, Some(name)) => {
                format!("expected a type that derives `Pack` with `item = \"{name}\"` and `unpack`")
            }
            (_, None) => {
                format!("expected a type with `From<{}>`", from.to_string().replace(" ;", ";"))
            }
        };
        let words = [&message, &label, "`#[lightgen(unpack_with = function)]` converts a field"];
        let path = self.declare(
            site,
            words,
            (quote!(<Way>), quote!(fn make(plain: #form) -> Self)),
            implement,
        );
        quote_spanned!(site.span()=> <#user_type as #path<_>>::make(#plain))
    }
}
