//! Types and values on the host.

use std::rc::Rc;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use super::code::Code;
use super::names;
use super::print::{doc, hex, literal, number};
use crate::emit::text::float_digits;
use crate::keyword::Keyword;
use crate::model::{
    Constant, Element, Enum, Field, HostValue, Lane, Length, Role, Shape, Type, Value,
};
use crate::scalar::Scalar;

pub(super) fn constant(constant: &Constant) -> TokenStream {
    let Constant { header, value, is_hex } = constant;
    let ty = if is_usize(value) {
        quote!(usize)
    } else {
        ty(&Type::Numeric(value.scalar(), value.shape))
    };
    let text = spelt(value, *is_hex && value.shape == Shape::Scalar);
    let own_words = if header.doc.trim().is_empty() { "A constant of the schema." } else { "" };
    let (doc, name) = (doc(&header.doc, own_words), names::constant(&header.name.value));
    quote! { #doc pub const #name: #ty = #text; }
}

/// An untyped whole number is most often a length or an index.
fn is_usize(value: &Value) -> bool {
    value.element == Element::AbstractInt && value.as_integer().is_some_and(|integer| integer >= 0)
}

pub(super) fn scalar(scalar: Scalar) -> TokenStream {
    names::ident(scalar.on_host().word()).into_token_stream()
}

pub(super) fn ty(ty: &Type) -> TokenStream {
    match ty {
        &Type::Numeric(lane, shape) => {
            let dimensions = dimensions(shape).into_iter().map(number);
            dimensions.fold(scalar(lane), |inner, length| quote!([#inner; #length]))
        }
        &Type::Atomic(lane) => scalar(lane),
        Type::Enum(item) => names::ty(&item.header.name.value).into_token_stream(),
        Type::Struct(record) => names::ty(&record.name().value).into_token_stream(),
        Type::Array(element, length) => {
            let (element, length) = (self::ty(element), length.iter().map(self::length));
            quote!([#element #(; #length)*])
        }
    }
}

/// The lengths of the nested arrays that hold a shape, innermost first.
fn dimensions(shape: Shape) -> Vec<u8> {
    match shape {
        Shape::Scalar => Vec::new(),
        Shape::Vector(lanes) => vec![lanes],
        Shape::Matrix { columns, rows } => vec![rows, columns],
    }
}

pub(super) fn length(length: &Length) -> TokenStream {
    match length.constant.as_ref().filter(|constant| is_usize(&constant.value)) {
        Some(constant) => names::constant(&constant.header.name.value).into_token_stream(),
        None => number(length.value),
    }
}

/// The value of type `ty` that `value` describes, or else the type's own default.
pub(super) fn value(value: Option<&HostValue>, ty: &Type) -> TokenStream {
    match (value, ty) {
        (Some(HostValue::Numeric(value)), _) => numeric(value),
        (Some(HostValue::Constant(constant)), _) => {
            names::constant(&constant.header.name.value).into_token_stream()
        }
        (Some(HostValue::Code(item, own)), _) => code(item, *own),
        (Some(HostValue::Each(entries)), Type::Array(element, _)) => {
            let entries = entries.iter().map(|entry| self::value(Some(entry), element));
            quote!([#(#entries),*])
        }
        (_, Type::Array(element, length)) => {
            let repeated = match value {
                Some(HostValue::Repeat(entry)) => Some(entry.as_ref()),
                _ => None,
            };
            let (entry, length) = (self::value(repeated, element), length.iter().map(self::length));
            quote!([#entry #(; #length)*])
        }
        (Some(given @ HostValue::Fields(_)), Type::Struct(item)) => {
            record(&names::ty(&item.name().value), &item.fields, given)
        }
        (_, Type::Enum(_) | Type::Struct(_)) => {
            let name = self::ty(ty);
            quote!(#name::default())
        }
        (_, &Type::Numeric(scalar, shape)) => {
            let dimensions = dimensions(shape).into_iter().map(number);
            dimensions.fold(zero(scalar), |inner, length| quote!([#inner; #length]))
        }
        (_, &Type::Atomic(scalar)) => zero(scalar),
    }
}

/// The struct `name`, with the fields that `value` gives and defaults for the rest.
pub(super) fn record(name: &Ident, fields: &[Rc<Field>], value: &HostValue) -> TokenStream {
    let held = fields.iter().filter(|field| !matches!(field.role, Role::Count { .. }));
    let given = held.clone().filter_map(|field| {
        let HostValue::Fields(given) = value else { return None };
        let (name, value) =
            (names::field(field), self::value(Some(given.get(&field.name.value)?), &field.ty));
        Some(quote!(#name: #value))
    });
    let given: Vec<_> = given.collect();
    let rest = (held.count() > given.len()).then(|| quote!(..#name::default()));
    quote!(#name { #(#given,)* #rest })
}

fn zero(scalar: Scalar) -> TokenStream {
    match scalar {
        Scalar::Bool => quote!(false),
        _ if scalar.is_float() => quote!(0.0),
        _ => quote!(0),
    }
}

pub(super) fn numeric(value: &Value) -> TokenStream {
    spelt(value, false)
}

pub(super) fn spelt(value: &Value, is_hex: bool) -> TokenStream {
    let float = scalar(value.scalar());
    let lanes = value.lanes.iter().map(|lane| match *lane {
        Lane::Bool(value) => quote!(#value),
        Lane::Int(value @ 0..) if is_hex || value == u32::MAX.into() => hex(value as u64),
        Lane::Int(value) => number(value),
        Lane::Float(f64::INFINITY) => quote!(#float::INFINITY),
        Lane::Float(f64::NEG_INFINITY) => quote!(#float::NEG_INFINITY),
        Lane::Float(lane) if lane.is_nan() => quote!(#float::NAN),
        Lane::Float(lane) => literal(&float_digits(lane, value.scalar())),
    });
    nested(lanes.collect(), value.shape)
}

/// Lanes, column by column, as the arrays that hold `shape`.
pub(super) fn nested(lanes: Vec<TokenStream>, shape: Shape) -> TokenStream {
    let nest = |parts: Vec<TokenStream>, length: u8| {
        parts.chunks(length.into()).map(|chunk| quote!([#(#chunk),*])).collect()
    };
    dimensions(shape).into_iter().fold(lanes, nest).into_iter().collect()
}

/// `code` is valid for `item`.
pub(super) fn code(item: &Enum, code: u32) -> TokenStream {
    let ty = names::ty(&item.header.name.value);
    let is_chosen = |member: u32| if item.is_flags { code & member != 0 } else { code == member };
    let chosen = item.members.iter().filter(|member| is_chosen(member.code));
    let chosen: Vec<_> = chosen.map(|member| names::member(item, member)).collect();
    if chosen.is_empty() { quote!(#ty::default()) } else { quote!(#(#ty::#chosen)|*) }
}

/// What an expression gives, as a field of type `of` holds it.
pub(super) fn from_lanes(of: &Type, value: Code) -> Code {
    let name = ty(of);
    match of {
        Type::Enum(item) if item.is_flags => Code::atom(quote!(#name(#value))),
        Type::Enum(_) => Code::atom(quote!(#name::from_code(#value).unwrap_or_default())),
        _ => value,
    }
}
