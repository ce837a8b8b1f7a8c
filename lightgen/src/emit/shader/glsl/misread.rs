//! Names that GLSL allows in most roles, but that glslang would take for something else in one.
//!
//! Shaders are written against these names, so each is changed only where it could not compile.

use std::collections::BTreeSet;

use super::extensions;
use crate::emit::shader::macros::Macros;
use crate::keyword::{Keyword, Space};
use crate::layout::Selection;
use crate::layout::fit::{Fitted, Form};
use crate::model::{Function, ValueType};
use crate::naming::Namespace;
use crate::naming::glsl::VOCABULARY;

pub(super) fn in_vulkan(
    selection: &Selection<'_>,
    fitted: &Fitted<'_>,
    macros: &Macros,
) -> BTreeSet<String> {
    let mut qualifiers = shared_qualifiers(fitted);
    for (block, own) in fitted.blocks.iter().zip(&macros.blocks) {
        qualifiers.insert("offset");
        let form = &block.layout.buffer.form;
        qualifiers.extend(form.is_reference.then_some("buffer_reference"));
        qualifiers.extend(form.reference_align.map(|_| "buffer_reference_align"));
        qualifiers.extend((block.layout.buffer.space == Space::Push).then_some("push_constant"));
        qualifiers.extend(own.settings.iter().map(|setting| setting.qualifier));
    }
    qualifiers.extend(selection.groups.first().into_iter().flat_map(|_| ["set", "binding"]));
    qualifiers.extend(selection.vertices.first().map(|_| "location"));
    let functions = selection.functions.iter().filter(|function| repeats_built_in(function));
    let functions = functions.map(|function| function.header.name.value.clone());
    structs_among(&qualifiers, selection).chain(functions).collect()
}

pub(super) fn in_es(selection: &Selection<'_>, fitted: &Fitted<'_>) -> BTreeSet<String> {
    let mut qualifiers = shared_qualifiers(fitted);
    qualifiers.extend(selection.vertices.first().map(|_| "location"));
    structs_among(&qualifiers, selection).collect()
}

/// The layout qualifiers of the blocks that both dialects write.
fn shared_qualifiers(fitted: &Fitted<'_>) -> BTreeSet<&'static str> {
    let blocks = fitted.blocks.iter().filter(|block| block.layout.buffer.space != Space::Loose);
    let mut members = blocks.clone().flat_map(|block| &block.body.members);
    let has_rows = members.any(|member| matches!(member.form.innermost(), Form::RowMajor { .. }));
    blocks.map(|block| block.native.name()).chain(has_rows.then_some("row_major")).collect()
}

/// Once a struct is declared, its name is a type even inside `layout(...)`.
fn structs_among(
    qualifiers: &BTreeSet<&str>,
    selection: &Selection<'_>,
) -> impl Iterator<Item = String> {
    let names = selection.structs.iter().map(|layout| &layout.record.name().value);
    names.map(|name| VOCABULARY.member(name)).filter(|name| qualifiers.contains(name.as_str()))
}

fn repeats_built_in(function: &Function) -> bool {
    let letters = function.parameters.iter().map(|(_, ty)| match ty {
        ValueType::Number(scalar, _) => &scalar.word()[..1],
        ValueType::Struct(_) => "s",
    });
    extensions::is_function(&function.header.name.value, &letters.collect::<String>())
}

/// Browsers and drivers allow names such as `average`, so those are changed for glslang alone.
pub(super) fn es_aliases(globals: &Namespace) -> String {
    let names = extensions::IN_ES.iter().filter(|name| globals.has(name));
    let aliases: Vec<_> = names.map(|name| format!("#define {name} lightgen_{name}\n")).collect();
    if aliases.is_empty() {
        return String::new();
    }
    format!(
        "// glslang, which defines this macro, has built-in functions of these names.\n\
         #ifdef GL_GOOGLE_include_directive\n{}#endif\n",
        aliases.concat()
    )
}
