//! The textures, samplers and vertex inputs of both dialects of GLSL.

use super::syntax::Glsl;
use crate::emit::shader::declarations::{DeclaredRecord, Member};
use crate::emit::shader::print::{Printer, Syntax, comment, members, notes, paragraphs};
use crate::emit::shader::units::{Unit, Variable};
use crate::layout::VertexLayout;
use crate::model::Resource;
use crate::output::Sort;

/// Empty for a block whose members are globals.
pub(super) fn instance<'a>(variable: &'a Variable<'_>) -> &'a str {
    let is_nameless = variable.block.is_some_and(|block| block.has_globals);
    if is_nameless && variable.entry.count.is_none() { "" } else { &variable.name }
}

/// Its name, and the length of an array.
pub(super) fn declarator(variable: &Variable<'_>) -> String {
    variable
        .entry
        .count
        .map_or(instance(variable).into(), |count| format!("{}[{count}]", variable.name))
}

/// What follows `uniform` for a resource that is no buffer, and the layout qualifier that it needs.
pub(super) fn handle_type(resource: &Resource) -> (String, Option<String>) {
    match resource {
        Resource::StorageTexture(own) => {
            (own.access.in_glsl().to_owned() + &own.in_glsl(), own.format.in_glsl())
        }
        _ => (resource.in_glsl(), None),
    }
}

/// A pipeline's file serves every stage, and only one of them has these.
pub(super) fn inputs(unit: &Unit<'_>, syntax: &Glsl) -> String {
    let text = paragraphs(
        unit.inputs.iter().map(|(layout, declared)| of_vertex(layout, declared, syntax)),
    );
    if text.is_empty() || unit.sort != Sort::Pipeline {
        return text;
    }
    format!(
        "// glslang defines the first macro. With another compiler, a vertex shader defines the second.\n\
         #if defined(GL_VERTEX_SHADER) || defined(LIGHTGEN_VERTEX_SHADER)\n{text}#endif\n"
    )
}

fn of_vertex(layout: &VertexLayout, declared: &DeclaredRecord, syntax: &Glsl) -> String {
    let all = &declared.main.members;
    let code = |member: &Member| {
        let before = all.iter().take_while(|other| other.name != member.name).count() as u32;
        format!(
            "layout(location = {}) in {}",
            layout.vertex.locations().start + before,
            syntax.member(member)
        )
    };
    let lines: String =
        members(all, code, notes).lines().flat_map(|line| [line.trim_start(), "\n"]).collect();
    Printer(syntax).record(declared, comment(&declared.main.doc, "") + &lines, "")
}

pub(super) fn block_end(declarator: &str) -> String {
    if declarator.is_empty() { "};\n".into() } else { format!("}} {declarator};\n") }
}
