//! Collects the traits and the functions through which a user's fields are converted.
//!
//! Only the compiler knows a field's type. So each conversion has a trait of its own, whose
//! message names the schema's field when the type does not implement it.

use std::collections::BTreeMap;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::matching::Mistakes;
use crate::layout::Selection;
use crate::model::{Field, Role};
use crate::user_type::{UserField, Wishes};

pub(super) struct Converter<'a> {
    /// The path of the generated module, from beside the user's type.
    pub module: TokenStream,
    pub mistakes: &'a mut Mistakes,
    pub selection: &'a Selection<'a>,
    pub definitions: Vec<TokenStream>,
    /// For each nested struct, the module that compares its layouts.
    pub comparisons: BTreeMap<String, TokenStream>,
    /// The items that come from the user's `module`, and so can be nested as they are.
    pub shared: &'a Selection<'a>,
    pub wishes: Wishes,
    /// Something goes from a generated type to its plain form.
    pub flattens: bool,
    pub has_matrices: bool,
}

/// One of the user's fields, and what it is bound to.
pub(super) struct Site<'a> {
    pub member: &'a UserField,
    pub description: String,
    pub label: &'a str,
}

impl<'a> Site<'a> {
    pub fn new(owner: &str, field: &'a Field, member: &'a UserField) -> Self {
        let ty = if field.role == Role::Optional {
            format!("option<{}>", field.ty)
        } else {
            field.ty.to_string()
        };
        Self {
            member,
            description: format!("`{owner}.{}`, which is `{ty}`", field.name),
            label: &field.name.value,
        }
    }

    pub fn span(&self) -> Span {
        self.member.type_span.resolved_at(Span::call_site())
    }
}

impl<'a> Converter<'a> {
    pub fn new(
        module: TokenStream,
        (selection, shared): (&'a Selection<'a>, &'a Selection<'a>),
        wishes: Wishes,
        mistakes: &'a mut Mistakes,
    ) -> Self {
        Self {
            module,
            shared,
            wishes,
            flattens: false,
            has_matrices: false,
            mistakes,
            selection,
            definitions: Vec::new(),
            comparisons: BTreeMap::new(),
        }
    }

    /// Each has an underscore inside its name, as no type of the schema does, and so hides none.
    pub fn traits(self) -> TokenStream {
        let definitions = self.definitions.into_iter().chain(self.comparisons.into_values());
        let matrices = self.has_matrices.then(|| quote! {
            /// glam's matrices have methods of these names, which take precedence.
            pub trait As_Columns {
                #[inline]
                fn to_cols_array_2d(&self) -> &Self { self }
                #[inline]
                fn from_cols_array_2d(columns: &Self) -> Self where Self: Copy { *columns }
            }
            impl<T: ?::core::marker::Sized> As_Columns for T {}
});
        quote!(#matrices #(#definitions)*)
    }

    /// Whether the user's `module` has the item of this name.
    pub fn is_shared(&self, name: &str) -> bool {
        self.shared.all_headers().any(|header| header.name.value == name)
    }

    /// Declares a trait of one `function`, and gives its path from beside the user's type.
    pub fn declare(
        &mut self,
        site: &Site<'_>,
        [message, label, note]: [&str; 3],
        (generics, function): (TokenStream, TokenStream),
        implementations: impl FnOnce(&Ident) -> TokenStream,
    ) -> TokenStream {
        let name =
            format_ident!("Fits_{}_{}", site.label, self.definitions.len(), span = site.span());
        let implementations = implementations(&name);
        self.definitions.push(quote! {
            #[diagnostic::on_unimplemented(message = #message, label = #label, note = #note)]
            pub trait #name #generics { #function; }
            #implementations
});
        let module = respanned(&self.module, site.span());
        quote_spanned!(site.span()=> #module::conversions::#name)
    }

    /// Declares a trait with `fit(&self) -> returns`, and applies it to `value`.
    pub fn apply(
        &mut self,
        site: &Site<'_>,
        expected: &str,
        (generics, returns): (TokenStream, &TokenStream),
        implementations: impl FnOnce(&Ident) -> TokenStream,
        value: &TokenStream,
    ) -> TokenStream {
        let (message, label) = (
            format!("`{{Self}}` does not fit {}", site.description),
            format!("expected {expected}"),
        );
        let words = [&message, &label, "`#[lightgen(with = function)]` converts a field"];
        let path = self.declare(
            site,
            words,
            (generics, quote!(fn fit(&self) -> #returns)),
            implementations,
        );
        let value = respanned(value, site.span());
        quote_spanned!(site.span()=> #path::fit(#value))
    }
}

/// Moves tokens to a field, so that an error about them is shown there.
fn respanned(tokens: &TokenStream, span: Span) -> TokenStream {
    let moved = tokens.clone().into_iter().map(|mut token| {
        token.set_span(token.span().located_at(span));
        token
    });
    moved.collect()
}
