//! The textures, samplers and vertex inputs of both dialects of GLSL.

use super::syntax::Glsl;
use crate::emit::shader::declarations::{DeclaredRecord, Member};
use crate::emit::shader::print::{Printer, Syntax, comment, members, notes, paragraphs};
use crate::emit::shader::units::{Unit, Variable};
use crate::layout::VertexLayout;
use crate::model::{Resource, Sampler, StorageTexture, TexelAccess};
use crate::output::Sort;

/// Its name, and the length of an array.
pub(super) fn declarator(variable: &Variable<'_>) -> String {
    variable
        .entry
        .count
        .map_or(variable.name.clone(), |count| format!("{}[{count}]", variable.name))
}

/// What follows `uniform` for a resource that is no buffer, and the layout qualifier that it needs.
pub(super) fn handle_type(resource: &Resource) -> (String, Option<String>) {
    let name = match resource {
        Resource::StorageTexture(texture) => return image(texture),
        Resource::Texture(texture) => texture.in_glsl(),
        Resource::Sampler(Sampler::Comparison) => "samplerShadow".into(),
        Resource::AccelerationStructure => "accelerationStructureEXT".into(),
        Resource::Sampler(_) | Resource::CombinedSampler(_) | Resource::Buffer { .. } => {
            resource.type_name()
        }
    };
    (name, None)
}

fn image(
    &StorageTexture { dimension, format, access }: &StorageTexture,
) -> (String, Option<String>) {
    let (prefix, suffix) = match format.encoding {
        "uint" => ("u", "ui"),
        "sint" => ("i", "i"),
        "float" => ("", "f"),
        "snorm" => ("", "_snorm"),
        _ => ("", ""),
    };
    let qualifier = match format.channels {
        // It has none, and needs none to be written.
        "bgra8" => None,
        "rgb10a2" => Some(format!("rgb10_a2{suffix}")),
        "rg11b10" => Some("r11f_g11f_b10f".into()),
        channels => Some(format!("{channels}{suffix}")),
    };
    let memory = match access {
        TexelAccess::Read => "readonly ",
        TexelAccess::Write => "writeonly ",
        TexelAccess::ReadWrite => "",
    };
    (format!("{memory}{prefix}image{}", dimension.in_glsl()), qualifier)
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
