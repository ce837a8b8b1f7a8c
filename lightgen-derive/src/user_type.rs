//! A struct or an enum, as the library takes it.

use heck::ToSnakeCase;
use lightgen::derive::{
    Content, Data, Defaults, Fields, MatrixForm, Member, UserField, UserType, Variant, Word,
};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::spanned::Spanned;
use syn::{DeriveInput, Error, Expr, Field, Path, Result};

use crate::attributes::{Attributes, ON_FIELD, ON_VARIANT, word};

/// The module that goes beside the type.
pub fn companion(input: &DeriveInput) -> Ident {
    format_ident!("lightgen_{}", word(&input.ident).text.to_snake_case())
}

pub fn read(input: &DeriveInput, item: Word, attributes: &Attributes) -> Result<UserType> {
    let data = match &input.data {
        syn::Data::Struct(data) => {
            // A packed struct's fields can be copied, but not borrowed.
            let is_packed = has_repr(input, &["packed"]);
            let value = |member: syn::Member| {
                if is_packed { quote!(&{ this.#member }) } else { quote!(&this.#member) }
            };
            Data::Struct(fields(
                &input.ident,
                &data.fields,
                data.fields.members().map(value),
                attributes.defaults.clone(),
            )?)
        }
        syn::Data::Enum(data) => {
            let variants =
                data.variants.iter().map(|own| variant(&input.ident, own, &attributes.defaults));
            if let Some(name) = attributes.defaults.named.first() {
                return Err(Error::new(
                    name.span,
                    "name fields on their variant; on an enum, a bare `default` covers every field",
                ));
            }
            Data::Enum {
                span: input.ident.span(),
                variants: variants.collect::<Result<_>>()?,
                without: attributes.without.clone(),
            }
        }
        syn::Data::Union(data) => {
            return Err(Error::new(
                data.union_token.span,
                "only a struct or an enum can be bound to a schema",
            ));
        }
    };
    let (name, (generics, arguments, where_clause)) =
        (&input.ident, input.generics.split_for_impl());
    Ok(UserType {
        companion: companion(input),
        visibility: input.vis.to_token_stream(),
        generics: generics.to_token_stream(),
        ty: quote!(#name #arguments),
        where_clause: where_clause.to_token_stream(),
        item,
        data,
        module: attributes.module.as_ref().map(from_companion),
        wishes: attributes.wishes,
        has_fixed_layout: has_repr(input, &["C", "transparent", "u32", "i32"]),
    })
}

fn has_repr(input: &DeriveInput, hints: &[&str]) -> bool {
    let attributes = input.attrs.iter().filter(|attribute| attribute.path().is_ident("repr"));
    let lists = attributes.filter_map(|attribute| attribute.meta.require_list().ok());
    lists
        .flat_map(|list| list.tokens.clone())
        .any(|token| hints.contains(&token.to_string().as_str()))
}

/// The path from a module inside the companion, which has all the names that are beside the type.
fn from_companion(path: &Path) -> TokenStream {
    let rest = path.segments.iter().skip(1);
    match path.segments.first() {
        Some(first) if first.ident == "self" => quote!(super::super #(::#rest)*),
        Some(first) if first.ident == "super" => quote!(super::super::#path),
        _ => quote!(#path),
    }
}

fn variant(owner: &Ident, variant: &syn::Variant, inherited: &Defaults) -> Result<Variant> {
    let (own, attributes) = (&variant.ident, Attributes::parse(&variant.attrs, ON_VARIANT)?);
    let variables: Vec<Ident> =
        (0..variant.fields.len()).map(|index| format_ident!("field_{index}")).collect();
    let (keys, values) =
        (variant.fields.members(), variables.iter().map(ToTokens::to_token_stream));
    if let [_, second, ..] = &attributes.renames[..] {
        return Err(Error::new(second.span, "a variant is bound to one kind or value"));
    }
    let name = attributes.renames.first().cloned().unwrap_or_else(|| word(own));
    let content = match variant.fields.iter().collect::<Vec<_>>()[..] {
        _ if attributes.is_skipped => Content::Skipped,
        [only]
            if only.ident.is_none()
                && Attributes::parse(&only.attrs, ON_FIELD)
                    .is_ok_and(|own| own.renames.is_empty() && !own.is_skipped) =>
        {
            if let Some(name) = attributes.defaults.named.first() {
                return Err(Error::new(name.span, "put this on the struct that the variant holds"));
            }
            Content::Newtype(member(
                name.clone(),
                (only, &syn::Member::from(0)),
                &quote!(field_0),
                &Attributes::parse(&only.attrs, ON_FIELD)?,
            ))
        }
        _ => {
            let defaults =
                Defaults { all: inherited.all || attributes.defaults.all, ..attributes.defaults };
            Content::Fields(fields(own, &variant.fields, values, defaults)?)
        }
    };
    let blank_keys = variant.fields.members();
    let blank = quote!(#owner::#own { #(#blank_keys: ::core::default::Default::default()),* });
    Ok(Variant {
        name,
        blank,
        pattern: quote!(#owner::#own { #(#keys: ref #variables),* }),
        content,
    })
}

/// `values` has a reference to each field.
fn fields(
    owner: &Ident,
    fields: &syn::Fields,
    values: impl Iterator<Item = TokenStream>,
    defaults: Defaults,
) -> Result<Fields> {
    let (mut members, mut skipped) = (Vec::new(), Vec::new());
    for ((field, key), value) in fields.iter().zip(fields.members()).zip(values) {
        let attributes = Attributes::parse(&field.attrs, ON_FIELD)?;
        let names = match (&attributes.renames[..], &field.ident) {
            _ if attributes.is_skipped => {
                skipped.push(as_member(field, &key));
                continue;
            }
            ([], Some(name)) => vec![word(name)],
            ([], None) => {
                return Err(Error::new_spanned(
                    field,
                    "fields match by name; give this one `#[lightgen(rename = \"...\")]`",
                ));
            }
            (renames, _) => renames.to_vec(),
        };
        members
            .extend(names.into_iter().map(|name| member(name, (field, &key), &value, &attributes)));
    }
    Ok(Fields { span: owner.span(), members, skipped, defaults })
}

fn as_member(field: &Field, key: &syn::Member) -> Member {
    Member { key: key.to_token_stream(), ty: field.ty.to_token_stream() }
}

fn member(
    name: Word,
    (field, key): (&Field, &syn::Member),
    value: &TokenStream,
    attributes: &Attributes,
) -> UserField {
    let value = match &attributes.with {
        None => value.clone(),
        // A closure learns its parameter's type only from a bound.
        Some(closure @ Expr::Closure(_)) => {
            quote!(&{ let [converted] = [#value].map(#closure); converted })
        }
        Some(function) => quote!(&#function(#value)),
    };
    let type_span = attributes.with.as_ref().map_or(field.ty.span(), Spanned::span);
    UserField {
        name,
        member: as_member(field, key),
        is_converted: attributes.with.is_some(),
        unpack_with: attributes.unpack_with.as_ref().map(ToTokens::to_token_stream),
        value,
        type_span,
        matrix: attributes.matrix.unwrap_or(MatrixForm::Plain),
    }
}
