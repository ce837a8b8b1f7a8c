//! The items of a generated module.

use std::rc::Rc;

use proc_macro2::TokenStream;
use quote::quote;

use super::support::Support;
use super::{
    decoders, enums, functions, lights, names, packings, print, records, uniforms, values,
};
use crate::emit::job::{Job, ShaderText};
use crate::keyword::Keyword;
use crate::layout::Selection;
use crate::naming::shouty;
use crate::plan::RecordPlan;

pub(super) fn declarations(
    selection: &Selection<'_>,
    plans: &[Rc<RecordPlan<'_>>],
    support: &Support,
) -> Vec<TokenStream> {
    let mut items: Vec<TokenStream> =
        selection.constants.iter().map(|item| values::constant(item)).collect();
    items.extend(selection.enums.iter().map(|item| enums::declare(item, support)));
    items.extend(selection.lights.iter().map(|light| lights::declare(light, support)));
    for plan in plans {
        items.push(records::declare(plan, support));
        if let Some(packing) = selection.packing_of(plan.layout) {
            items
                .extend([packings::declare(packing, support), decoders::declare(packing, support)]);
        }
        items.extend(plan.uploads().map(|uploads| uniforms::declare(plan, &uploads, support)));
    }
    items.extend(selection.sample.map(|record| functions::sample(record, support)));
    items.extend(selection.functions.iter().map(|function| functions::declare(function, support)));
    items
}

/// The shaders that the schema wants in its Rust.
pub(super) fn quoted<'a>(job: &Job<'_>, shaders: &'a [ShaderText]) -> &'a [ShaderText] {
    if job.layout.schema.rust.omits_shader_text { &[] } else { shaders }
}

/// `what` names the text, with `{}` for the language's constant.
pub(super) fn shader_constant(
    shader: &ShaderText,
    prefix: &str,
    text: &str,
    what: &str,
) -> TokenStream {
    let (name, language) = (shouty(shader.target.word()), shader.target.capabilities().language);
    let doc = print::note(&format!("{} in {language}.", what.replace("{}", &name)));
    let (name, text) = (names::ident(&format!("{prefix}{name}")), print::raw_string(text));
    quote! { #doc pub const #name: &'static str = #text; }
}

pub(super) fn shader_constants(selection: &Selection<'_>, shaders: &[ShaderText]) -> TokenStream {
    let constant =
        |shader: &ShaderText, text: &str, what: &str| shader_constant(shader, "", text, what);
    let common = shaders
        .iter()
        .map(|shader| constant(shader, &shader.common, "The constants, structs and functions"));
    let blocks = selection.file_owners().filter_map(|name| {
        let is_whole = selection.pipelines.iter().any(|own| own.name().value == name.value);
        let (name, what) = (
            &name.value,
            if is_whole {
                "All that it binds and needs,"
            } else {
                "This block, to follow the module's `{}`,"
            },
        );
        let texts = shaders.iter().filter_map(|shader| {
            let (_, text) = shader.blocks.iter().find(|(buffer, _)| buffer == name)?;
            Some(constant(shader, text, what))
        });
        let (ty, texts): (_, Vec<_>) = (names::ty(name), texts.collect());
        (!texts.is_empty()).then(|| quote! { impl #ty { #(#texts)* } })
    });
    common.chain(blocks).collect()
}
