//! The private module of an expansion: what its conversions need, generated or taken from the user's.

use std::rc::Rc;

use proc_macro2::TokenStream;
use quote::quote;

use super::items::Item;
use crate::emit::host::rust::items::{declarations, quoted, shader_constant};
use crate::emit::host::rust::support::{Helper, Support};
use crate::emit::host::rust::{functions, links, names, print};
use crate::emit::job::{Job, ShaderText};
use crate::keyword::Keyword;
use crate::layout::Selection;
use crate::naming::shouty;
use crate::plan::RecordPlan;
use crate::targets::Target;
use crate::user_type::UserType;

/// Those of the `selection` that the user's `module` has.
pub(super) fn shared<'a>(
    job: &Job<'_>,
    selection: &Selection<'a>,
    user: &UserType,
) -> Selection<'a> {
    let generated = user.module.as_ref().map(|_| job.select(Target::Rust));
    let names: Vec<_> = generated
        .iter()
        .flat_map(Selection::all_headers)
        .map(|header| &header.name.value)
        .collect();
    selection.only(|header| names.contains(&&header.name.value))
}

pub(super) fn declare(
    (selection, shared): (&Selection<'_>, &Selection<'_>),
    plans: &[Rc<RecordPlan<'_>>],
    conversions: &TokenStream,
    (user, support): (&UserType, Support),
) -> TokenStream {
    // The module's packer takes slices of its own types, which a user's lists cannot give.
    let has_lists =
        |name: &str| plans.iter().any(|plan| plan.name().value == name && !plan.inputs.is_empty());
    let taken = shared.only(|header| !has_lists(&header.name.value));
    let is_taken = |name: &str| taken.all_headers().any(|header| header.name.value == name);
    let own_plans: Vec<_> =
        plans.iter().filter(|plan| !is_taken(&plan.name().value)).cloned().collect();
    let own = selection.only(|header| !is_taken(&header.name.value));
    let mut items = declarations(&own, &own_plans, &support);
    let home = quote!(super::shared);
    items.push(match own_plans.is_empty() {
        true => links::import(&home, &links::declared_names(&taken)),
        false => links::adopt(&home, &taken, plans, &support),
    });
    items.push(quote! {
        #[allow(non_camel_case_types, non_snake_case, unused)]
        pub mod conversions {
            use super::*;
            #conversions
        }
    });
    items.push(functions::of_libraries(&support));
    let error = match user.module {
        Some(_) => quote!(pub use super::#home::PackError;),
        None => support.call(Helper::PackError, quote!()),
    };
    items.push(support.module(&error));
    print::private_module(
        &quote!(#[allow(missing_docs, unreachable_pub)] pub(super) mod generated),
        &items,
    )
}

pub(super) fn shader_constants(
    job: &Job<'_>,
    item: &Item<'_>,
    shaders: &[ShaderText],
) -> TokenStream {
    let constants = quoted(job, shaders).iter().flat_map(|shader| {
        let common = shader_constant(
            shader,
            "COMMON_",
            &shader.common,
            "The schema's constants, structs and functions",
        );
        let block = shader.blocks.iter().find(|(name, _)| *name == item.name());
        block
            .map(|(_, text)| {
                shader_constant(shader, "", text, "This block, to follow `COMMON_{}`,")
            })
            .into_iter()
            .chain([common])
    });
    constants.collect()
}

/// The same constants, as those of the user's `module`.
pub(super) fn shared_shader_constants(
    job: &Job<'_>,
    shared: &Selection<'_>,
    user: &UserType,
) -> TokenStream {
    let companion = &user.companion;
    let quoted = job
        .targets
        .iter()
        .filter(|target| target.is_quoted() && !job.layout.schema.rust.omits_shader_text);
    let constants = quoted.collect::<std::collections::BTreeSet<_>>().into_iter().map(|&target| {
        let (name, common) = (
            names::ident(&shouty(target.word())),
            names::ident(&format!("COMMON_{}", shouty(target.word()))),
        );
        let buffers = shared.buffers.iter().filter(|layout| layout.buffer.is_for(target));
        let types = buffers.map(|layout| names::ty(&layout.buffer.name().value));
        quote! {
            /// The schema's constants, structs and functions.
            pub const #common: &'static str = #companion::shared::#name;
            #(
                /// This block, to follow those.
                pub const #name: &'static str = #companion::shared::#types::#name;
            )*
        }
    });
    constants.collect()
}
