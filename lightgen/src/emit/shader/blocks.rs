//! Settles the names of one block, and of its variable.

use std::collections::BTreeSet;

use super::declarations::Block;
use super::declarer::{Declarer, Owner};
use super::language::Language;
use crate::diagnostic::Diagnostic;
use crate::emit::text::{buffer_summary, doc_lines};
use crate::keyword::Space;
use crate::layout::Selection;
use crate::layout::fit::{self, Holding};
use crate::naming::snake;

pub(super) fn instance(
    block @ fit::Block { layout, .. }: &fit::Block<'_>,
    variables: &BTreeSet<String>,
    declarer: &mut Declarer<'_>,
) -> String {
    let (header, vocabulary) = (&layout.buffer.record.header, declarer.vocabulary);
    match &layout.buffer.instance {
        Some(instance) => vocabulary.global(&instance.value),
        None if has_globals(block, declarer.language) || layout.buffer.form.is_reference => {
            String::new()
        }
        None => {
            let wish = vocabulary.global(snake(&header.name.value).trim_end_matches('_'));
            match declarer.globals.has(&wish) {
                // Another buffer's choice of name must not rename this one's.
                true if variables.contains(&wish) => wish,
                true => declarer.globals.fresh(&vocabulary.global(&format!("{wish}_data"))),
                false => declarer.globals.fresh(&wish),
            }
        }
    }
}

pub(super) fn declare<'a>(
    block: &fit::Block<'a>,
    name: &str,
    instance: String,
    #[cfg_attr(not(feature = "hlsl"), expect(unused_variables))] selection: &Selection<'_>,
    declarer: &mut Declarer<'_>,
) -> Block<'a> {
    let fit::Block { layout, native, ref body, .. } = *block;
    let (header, vocabulary) = (&layout.buffer.record.header, declarer.vocabulary);
    // A second block of one buffer could not share its members' names.
    let has_globals = name == header.name.value && has_globals(block, declarer.language);
    let mut doc = doc_lines(&header.doc);
    doc.push(buffer_summary(layout));
    let mut declared =
        declarer.record(vocabulary.global(name), doc, body, Owner::Block { has_globals });
    #[cfg(feature = "hlsl")]
    let loading = declarer.loading(block, selection, &mut declared);
    for padding in declared.main.members.iter_mut().filter(|own| has_globals && own.is_padding) {
        padding.name =
            declarer.globals.fresh(&vocabulary.global(&format!("{name}_{}", padding.name)));
    }
    for field in layout.buffer.record.fields.iter().filter(|field| !field.hoisted.is_empty()) {
        if let Some(body) = declarer.known.bodies.get(&field.ty.innermost().to_string()).cloned() {
            declarer.add_gatherer(field, &body, &mut declared);
        }
    }
    let block = Block {
        layout,
        native,
        native_size: body.size(native),
        instance,
        has_globals,
        declared,
        #[cfg(feature = "hlsl")]
        loading,
    };
    if let Some(key) = layout.buffer.form.key_against_getters().filter(|key| {
        block.has_getters() && declarer.language.capabilities.block_forms.contains(key)
    }) {
        let error =
            Diagnostic::error(format!("`{name}` cannot be `{key}`: its getters read one buffer"));
        declarer.diagnostics.push(
            error.at(&header.name.span).help("move the fields that have getters into a struct"),
        );
    }
    block
}

pub(super) fn has_globals(block: &fit::Block<'_>, language: &Language) -> bool {
    let (buffer, capabilities) = (&block.layout.buffer, language.capabilities);
    // In HLSL only a `cbuffer` has globals, though an array can go by its field's name.
    let can_be_nameless = match block.holding {
        Holding::Members => buffer.space == Space::Uniform || !capabilities.has_loaders,
        Holding::Entries => true,
        Holding::Words => false,
    };
    buffer.space == Space::Loose
        || (buffer.form.is_nameless && capabilities.has_nameless_blocks && can_be_nameless)
}
