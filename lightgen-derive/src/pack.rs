//! `#[derive(Pack)]`. Expansion cannot fail: on an error it still gives the type its items.

use std::collections::BTreeSet;

use heck::ToShoutySnakeCase;
use lightgen::derive::Word;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Data, DeriveInput, Error, Result};

use crate::attributes::{Attributes, ON_ENUM, ON_STRUCT, word};
use crate::{schema, user_type};

pub fn expand(input: &DeriveInput) -> TokenStream {
    bind(input).unwrap_or_else(|error| fallback(input, error))
}

fn bind(input: &DeriveInput) -> Result<TokenStream> {
    let attributes = Attributes::parse(
        &input.attrs,
        if matches!(input.data, Data::Enum(_)) { ON_ENUM } else { ON_STRUCT },
    )?;
    let Some(path) = &attributes.schema else {
        let message = format!(
            "say what this is bound to: `#[lightgen(schema = \"path.toml\", item = \"{}\")]`",
            input.ident
        );
        return Err(Error::new(input.ident.span(), message));
    };
    let item = attributes
        .item
        .as_ref()
        .map_or(word(&input.ident), |item| Word { text: item.value(), span: item.span() });
    let user = user_type::read(input, item, &attributes)?;
    let builder = attributes
        .defines
        .iter()
        .fold(schema::builder(path)?, |builder, (name, value)| builder.define(name, value));
    let expansion =
        lightgen::derive::expand(&builder, &user).map_err(|error| schema::fault(path, &error))?;

    let mut errors =
        expansion.mistakes.into_iter().map(|(span, message)| Error::new(span, message));
    let Some(code) = expansion.code else {
        return Err(errors.next().unwrap_or(Error::new(path.span(), "this cannot be bound")));
    };
    let (watch, errors) = (schema::watch(&expansion.inputs), errors.map(Error::into_compile_error));
    Ok(quote!(#(#errors)* #watch #code))
}

/// The error is part of a type, and the compiler says nothing more of whatever has that type.
fn fallback(input: &DeriveInput, error: Error) -> TokenStream {
    let (name, (generics, arguments, where_clause)) =
        (&input.ident, input.generics.split_for_impl());
    let fields = if let Data::Struct(data) = &input.data {
        data.fields.iter().collect()
    } else {
        Vec::new()
    };
    let of_fields = fields.iter().filter_map(|field| field.ident.as_ref()).flat_map(|field| {
        ["OFFSET", "STRIDE", "CAPACITY"]
            .map(|suffix| format!("{}_{suffix}", word(field).text.to_shouty_snake_case()))
    });
    let usual = "SIZE DATA_SIZE GROUP BINDING PUSH_RANGE UNIFORMS WGSL GLSL GLSL_ES COMMON_WGSL COMMON_GLSL COMMON_GLSL_ES \
        HLSL COMMON_HLSL size_for dynamic_stride";
    let constants: BTreeSet<String> =
        usual.split_whitespace().map(String::from).chain(of_fields).collect();
    let constants = constants.iter().filter_map(|name| syn::parse_str::<syn::Ident>(name).ok());
    let unpacks = input.attrs.iter().any(|own| {
        own.path().is_ident("lightgen") && own.to_token_stream().to_string().contains("unpack")
    });
    let unpack = unpacks.then(|| {
        quote!(
            pub fn unpack(_: &[u8]) -> Failed {
                loop {}
            }
        )
    });
    let methods = match input.data {
        Data::Enum(_) => quote!(
            pub fn validate(&self) -> Failed {
                loop {}
            }
        ),
        _ => quote! {
                    pub fn pack(&self) -> Failed { loop {} }
                    pub fn pack_into(&self, _: &mut [u8]) -> Failed { loop {} }
                    pub fn packed_size(&self) -> Failed { loop {} }
        #unpack
                },
    };
    let (error, companion, visibility) =
        (error.into_compile_error(), user_type::companion(input), &input.vis);
    quote! {
        #[allow(warnings, clippy::all, clippy::pedantic)]
        #visibility mod #companion {
            pub trait Unknown { type Type; }
            pub type PackError = <[(); #error] as Unknown>::Type;
        }

        #[allow(warnings, clippy::all, clippy::pedantic)]
        const _: () = {
            use #companion::PackError as Failed;
            impl #generics #name #arguments #where_clause {
                #(pub const #constants: Failed = loop {};)*
                #methods
            }
            impl #generics ::core::convert::From<&#name #arguments> for Failed #where_clause {
                fn from(_: &#name #arguments) -> Self { loop {} }
            }
        };
    }
}
