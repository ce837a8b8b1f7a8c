//! What a module takes from those of linked schemas, and what it offers to those that link it.
//!
//! A hidden module, `lightgen_link`, holds the schema's fingerprint and a module for each link. So
//! an importer reaches what this schema links without depending on that crate itself.

use std::rc::Rc;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use super::print::{hex, literal};
use super::support::{Helper, Support};
use super::traits::{Implementor, Lists};
use super::{enums, names};
use crate::emit::job::Job;
use crate::layout::{Layout, Link, Route, Selection};
use crate::naming::plain_stem;
use crate::plan::descriptions::layout_name;
use crate::plan::{Inputs, Planner, RecordPlan};
use crate::targets::Target;

/// The variants of `PackError`, as both patterns and values.
const ERRORS: [&str; 7] = [
    "ShortSlice { needed, len }",
    "TooManyEntries { list, capacity, len }",
    "BadCount { list }",
    "UnknownCode { name, code }",
    "NoSuchEntry { list, index }",
    "Skipped { list }",
    "Unmet { kind, condition }",
];

fn name(link: &Link) -> Ident {
    names::ident(&plain_stem(&link.stem))
}

/// The linked module, from the generated one.
pub(super) fn module(link: &Link) -> TokenStream {
    let name = name(link);
    quote!(lightgen_link::#name)
}

/// The link whose error type and traits serve the whole family. There is none if the schemas that
/// it links have unrelated ones; it then has its own, which cover theirs.
fn shared(layout: &Layout) -> Option<&Link> {
    let (last, others) = layout.links.split_last()?;
    let roots = layout.links.iter().filter(|link| link.layout.links.is_empty());
    (roots.count() == 1 || last.layout.links.len() == others.len()).then_some(last)
}

/// What the `support` module takes from a linked one.
pub(super) fn error_and_traits(layout: &Layout, support: &Support) -> TokenStream {
    let Some(module) = shared(layout).map(module) else {
        support.need(Helper::PackError);
        return support.call(Helper::Traits, quote!());
    };
    quote!(pub use super::#module::{PackError, traits};)
}

pub(super) fn declare(job: &Job<'_>) -> TokenStream {
    let (links, fingerprint) = (&job.layout.links, hex(job.layout.fingerprint().into()));
    let has_own_traits = shared(job.layout).is_none();
    let modules = links.iter().map(|link| {
        let (name, path) = (name(link), path(link));
        let check =
            fingerprint_check(&quote!(self), &link.layout, &link.mismatch(job.origin.stem()));
        let cover = has_own_traits.then(|| cover(job, link));
        quote! { pub mod #name { pub use #path::*; #check #cover } }
    });
    quote! {
        #[doc(hidden)]
        pub mod lightgen_link {
            pub const FINGERPRINT: u32 = #fingerprint;
            #(#modules)*
        }
    }
}

/// Fails to compile, with this `message`, unless `module` was generated from what `layout` was.
pub(super) fn fingerprint_check(
    module: &TokenStream,
    layout: &Layout,
    message: &str,
) -> TokenStream {
    let fingerprint = hex(layout.fingerprint().into());
    quote!(
        const _: () =
            ::core::assert!(#module::lightgen_link::FINGERPRINT == #fingerprint, #message);
    )
}

/// From the link's own module in `lightgen_link`.
fn path(link: &Link) -> TokenStream {
    let includer = quote!(super::super::super);
    let (first, onward) = match &link.route {
        Route::Through(first, onward) => (name(first), module(onward)),
        Route::Direct(paths) => {
            let Some(stated) = &paths.rust else {
                let name = name(link);
                return quote!(#includer::super::#name);
            };
            let path = stated.value.split("::").filter(|segment| *segment != "self");
            let path = path.map(|segment| match segment {
                "" | "crate" | "super" => literal(segment),
                _ => names::ident(segment.trim_start_matches("r#")).into_token_stream(),
            });
            return match stated.value.split("::").next() {
                Some("self" | "super") => quote!(#includer #(::#path)*),
                _ => quote!(#(#path)::*),
            };
        }
    };
    quote!(super::#first::#onward)
}

/// Makes this module's error type and traits serve for the items of `link` too.
fn cover(job: &Job<'_>, link: &Link) -> TokenStream {
    let theirs = Job { layout: &link.layout, ..*job };
    let own = theirs.select(Target::Rust).without(&theirs.linked(Target::Rust));
    let plans = Planner::new(Inputs::Authored).selection(&own);
    let traits = plans.iter().map(|plan| {
        Implementor::generated(plan, quote!(super::super::), true).implement(plan, &Lists::of(plan))
    });
    let variants = ERRORS.map(literal);
    let conversion = shared(&link.layout).is_none().then(|| quote! {
        impl From<PackError> for super::super::PackError {
            #[allow(unreachable_patterns)]
            fn from(error: PackError) -> Self {
                match error {
                    #(PackError::#variants => Self::#variants,)*
                    _ => Self::Unmet { kind: "linked schema", condition: "the same version of lightgen" },
                }
            }
        }
    });
    quote!(#conversion #(#traits)*)
}

/// Brings the `items` in from `module`, and lets this one store and load them.
pub(super) fn adopt(
    module: &TokenStream,
    items: &Selection<'_>,
    plans: &[Rc<RecordPlan<'_>>],
    support: &Support,
) -> TokenStream {
    let enums = items.enums.iter().map(|item| enums::adopt(item, support));
    let structs = plans.iter().filter(|plan| items.has_struct(plan.layout)).map(|plan| {
        let ty = names::record(plan);
        let (loaded, value) = match plan.is_fallible() {
            true => (quote!(Result<Self, PackError>), quote!(Ok(Self::unpack(bytes)?))),
            false => (quote!(Self), quote!(Self::unpack(bytes).unwrap_or_default())),
        };
        // Its callers have checked the lengths, which is all that could fail.
        support.call(
            Helper::Linked,
            quote! {
                impl support::Linked for #ty {
                    type Loaded = #loaded;
                    #[inline]
                    fn store(&self, out: &mut [u8]) { _ = self.pack_into(out); }
                    fn load(bytes: &[u8]) -> Self::Loaded { #value }
                }
            },
        )
    });
    let imports = import(module, &declared_names(items));
    quote!(#imports #(#enums)* #(#structs)*)
}

pub(super) fn import(module: &TokenStream, names: &[Ident]) -> TokenStream {
    match names {
        [] => quote!(),
        _ => quote!(#[allow(unused_imports)] pub use self::#module::{#(#names),*};),
    }
}

pub(super) fn declared_names(items: &Selection<'_>) -> Vec<Ident> {
    let mut declared: Vec<_> =
        items.constants.iter().map(|item| names::constant(&item.header.name.value)).collect();
    let types = (items.enums.iter().map(|item| &item.header.name))
        .chain(items.lights.iter().map(|light| &light.header.name))
        .chain(items.records().map(|layout| layout.record.name()))
        .chain(items.sample.map(|record| record.name()))
        .chain(items.groups.iter().map(|group| group.name()));
    declared.extend(types.map(|name| names::ty(&name.value)));
    declared
        .extend(items.vertices.iter().map(|own| names::ty(&layout_name(own.vertex.name()).value)));
    for light in &items.lights {
        declared.extend(light.kinds.iter().map(|kind| names::kind(light, kind)));
    }
    for packing in &items.packings {
        declared.extend(packing.decodable().map(|form| names::slots(packing, form)));
    }
    declared.extend(
        items.functions.iter().map(|function| names::function(&function.header.name.value)),
    );
    // A type and a constant may have one name, which one import covers.
    declared.sort();
    declared.dedup();
    declared
}
