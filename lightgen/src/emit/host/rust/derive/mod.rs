//! `#[derive(Pack)]`: the generated packers, fed from a user's own type.
//!
//! An expansion that names no `module` has a private copy of the generated items that it needs, and
//! no crate to share a trait through. So bound types meet in a *plain* form, made of tuples, arrays and scalars, which
//! is one type in every expansion. A user's type converts to its plain form with `From`, and each
//! expansion turns plain forms into its own generated types.

mod converter;
mod fits;
mod flattening;
mod items;
mod layouts;
mod lists;
mod matching;
mod methods;
mod module;
mod plain;
mod records;
mod unpacking;
mod verbatim;

use converter::Converter;
use items::Item;
use matching::Mistakes;
use proc_macro2::TokenStream;
use quote::quote;

use super::derives::Derives;
use super::support::Support;
use super::{clashes, links};
use crate::diagnostic::Diagnostics;
use crate::emit::job::{Job, ShaderText};
use crate::plan::{Inputs, Planner};
use crate::user_type::UserType;

/// `None` if the type cannot be bound to the item at all.
pub(crate) fn expand(
    job: &Job<'_>,
    user: &UserType,
    shaders: &[ShaderText],
    mistakes: &mut Mistakes,
    diagnostics: &mut Diagnostics,
) -> Option<TokenStream> {
    let item = Item::find(job.layout, user)
        .map_err(|message| mistakes.push((user.item.span, message)))
        .ok()?;
    let selection = job.layout.select_named(|name| item.needs(name, job.layout));
    let plans = Planner::new(Inputs::Stored).selection(&selection);
    let support =
        Support::new(clashes::check(&selection, &plans, false, diagnostics).1, Derives::default());
    let shared = module::shared(job, &selection, user);
    let UserType { companion, visibility, generics, ty, where_clause, .. } = user;
    let mut converter =
        Converter::new(quote!(#companion::generated), (&selection, &shared), user.wishes, mistakes);
    let records::Bound { plain, conversion, items, beside, exports } =
        methods::bind(&item, user, &selection, &plans, &mut converter)?;
    let own_struct =
        selection.structs.iter().find(|layout| layout.record.name().value == item.name());
    let own_layout = own_struct.and_then(|layout| layouts::publish(layout, user));

    let (exporter, matrices) = (
        if converter.is_shared(&item.name()) { quote!(shared) } else { quote!(generated) },
        converter.has_matrices,
    );
    let matrices =
        matrices.then(|| quote!(use #companion::generated::conversions::As_Columns as _;));
    let flattening = converter.flattens.then(|| flattening::declare(&selection, &plans));
    let (forms, traits) = (plain::declare(&selection, &plans), converter.traits());
    let generated = module::declare(
        (&selection, &shared),
        &plans,
        &quote!(#forms #flattening #traits),
        (user, support),
    );
    let (shaders, import) = match &user.module {
        None => (module::shader_constants(job, &item, shaders), quote!()),
        Some(path) => {
            let message = "this `module` was generated from another schema, or another version of it, or with other defines";
            let check = links::fingerprint_check(&quote!(shared), job.layout, message);
            (
                module::shared_shader_constants(job, &shared, user),
                quote! {
                    // The path starts as it would beside the type, at one of its names or at a crate.
                    mod scope {
                        use super::super::*;
                        use #path as lightgen_module;
                        pub mod lightgen_items { pub use super::lightgen_module::*; }
                    }
                    pub(super) use self::scope::lightgen_items as shared;
                    #check
                },
            )
        }
    };
    Some(quote! {
        /// The types that the packers of the type beside it return.
        #[allow(unused_imports, unreachable_pub, clippy::wildcard_imports)]
        #visibility mod #companion {
            #import
            pub use self::#exporter::{PackError, #(#exports),*};
            #generated
        }

        #[allow(dead_code, unused_imports, unused_variables, unreachable_pub, unreachable_code, clippy::all, clippy::pedantic)]
        const _: () = {
            #matrices

            #[doc(hidden)]
            #[automatically_derived]
            impl #generics ::core::convert::From<&#ty> for #companion::generated::conversions::#plain #where_clause {
                #[inline]
                fn from(this: &#ty) -> Self {
                    this.lightgen_plain()
                }
            }

            #[doc(hidden)]
            #[automatically_derived]
            impl #generics ::core::convert::From<&&#ty> for #companion::generated::conversions::#plain #where_clause {
                #[inline]
                fn from(this: &&#ty) -> Self {
                    this.lightgen_plain()
                }
            }

            #own_layout
            #beside

            impl #generics #ty #where_clause {
                // Here `Self` in a `with` is the user's type.
                #[inline]
                fn lightgen_plain(&self) -> #companion::generated::conversions::#plain {
                    let this = self;
                    #conversion
                }

                #items #shaders }
        };
    })
}
