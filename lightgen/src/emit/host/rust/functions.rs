//! The schema's functions, and those of the built-in libraries that they call.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use super::expression::Printer;
use super::print::doc;
use super::structs::plain_fields;
use super::support::Support;
use super::{names, values};
use crate::model::{Function, FunctionOrigin, Record, Type, ValueType};

pub(super) fn declare(function: &Function, support: &Support) -> TokenStream {
    definition(function, &names::function(&function.header.name.value), support)
}

/// The libraries' functions that the other items call, and those that they call in turn.
pub(super) fn of_libraries(support: &Support) -> TokenStream {
    let mut definitions = BTreeMap::new();
    while definitions.len() < support.library().len() {
        for (key, (name, function)) in support.library() {
            definitions.entry(key).or_insert_with(|| definition(&function, &name, support));
        }
    }
    definitions.into_values().collect()
}

pub(super) fn definition(function: &Function, name: &Ident, support: &Support) -> TokenStream {
    let mut printer = Printer::new("", &function.usage, support);
    let parameters = function.parameters.iter().map(|(local, parameter)| {
        let (name, borrow) = (
            printer.parameter(local),
            matches!(parameter, ValueType::Struct(_)).then(|| quote!(&)),
        );
        let ty = ty(parameter);
        quote!(#name: #borrow #ty)
    });
    let (parameters, returns): (Vec<_>, _) = (parameters.collect(), ty(&function.returns));
    let own_words =
        if function.header.doc.trim().is_empty() { "A function of the schema." } else { "" };
    let (doc, body) = (doc(&function.header.doc, own_words), printer.block(&function.body, true));
    let visibility = matches!(function.origin, FunctionOrigin::Schema | FunctionOrigin::Library)
        .then(|| quote!(pub));
    quote! { #doc #[inline] #visibility fn #name(#(#parameters),*) -> #returns { #body } }
}

fn ty(ty: &ValueType) -> TokenStream {
    match ty {
        &ValueType::Number(scalar, shape) => values::ty(&Type::Numeric(scalar, shape)),
        ValueType::Struct(value) => names::struct_type(value).into_token_stream(),
    }
}

/// The struct that falloffs return. It is in no buffer, so it has no bytes.
pub(super) fn sample(record: &Record, support: &Support) -> TokenStream {
    plain_fields(
        &doc(&record.header.doc, ""),
        &names::ty(&record.name().value),
        &record.fields,
        support,
    )
}
