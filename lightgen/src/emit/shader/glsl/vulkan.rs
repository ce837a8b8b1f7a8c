//! The files of Vulkan GLSL, which include one another under guards.

use super::macros::{BlockMacros, Macros, Setting, file_guard, guarded, guarded_item};
use super::syntax::Glsl;
use super::{misread, operations};
use crate::diagnostic::Diagnostics;
use crate::emit::job::{Job, ShaderText};
use crate::emit::preprocessor::stamps;
use crate::emit::shader::declarations::{Block, Member};
use crate::emit::shader::family::{Dialect, Family};
use crate::emit::shader::language::Language;
use crate::emit::shader::print::{Printer, Syntax, comment, members, notes, paragraphs};
use crate::keyword::{Access, Space};
use crate::naming::Vocabulary;
use crate::naming::glsl::VOCABULARY;
use crate::scalar::Scalar;
use crate::targets::Target;

const SYNTAX: Glsl = Glsl { is_es: false };

pub(in crate::emit) fn emit_vulkan(
    job: &Job<'_>,
    diagnostics: &mut Diagnostics,
) -> Option<ShaderText> {
    let language = Language {
        capabilities: Target::Glsl.capabilities(),
        unpackers: &operations::UNPACKERS,
        intrinsic: operations::intrinsic,
        irregular: operations::irregular,
    };
    let dialect = Dialect {
        target: Target::Glsl,
        language,
        vocabulary: &|stem, selection, fitted, _| {
            let macros = Macros::new(stem, &selection.buffers);
            Vocabulary {
                macros: macros.names(),
                misread_items: misread::in_vulkan(selection, fitted, &macros),
                ..VOCABULARY
            }
        },
    };
    let (family, stem) = (Family::declare(job, &dialect, diagnostics)?, job.origin.stem());
    let buffers: Vec<_> = family.own.blocks.iter().map(|block| block.layout).collect();
    let (macros, include) = (Macros::new(stem, &buffers), include("../", stem));
    let blocks = family.own.blocks.iter().zip(&macros.blocks);
    let blocks = blocks.map(|(block, own)| (block.layout, block_text(block, own, &include)));
    Some(job.shader_text(
        Target::Glsl,
        &guarded(&macros.file_guard, &common_text(job, &family)),
        blocks,
    ))
}

/// The condition lets the two files be joined in one string, or included from different folders.
fn include(folder: &str, stem: &str) -> String {
    format!("#ifndef {}\n#include \"{folder}{stem}.glsl\"\n#endif\n", file_guard(stem))
}

fn common_text(job: &Job<'_>, family: &Family<'_>) -> String {
    let extensions =
        type_extensions(|scalar| family.own.items.iter().any(|item| item.uses(scalar)));
    let includes =
        family.links().filter(|link| link.is_direct()).map(|link| include("", &link.stem));
    let items =
        family.own.items.iter().map(|item| guarded_item(&item.name, &Printer(&SYNTAX).item(item)));
    format!(
        "\n{}\n",
        paragraphs([extensions, includes.collect(), stamps(job)].into_iter().chain(items))
    )
}

fn block_text(block: &Block<'_>, macros: &BlockMacros, include: &str) -> String {
    let Block { layout, native, instance, declared, .. } = block;
    let (buffer, main) = (&layout.buffer, &declared.main);
    let mut extensions = type_extensions(|scalar| declared.uses(scalar));
    if Target::Glsl.capabilities().needs_extension(buffer.space, *native) {
        extensions += &extension("scalar_block_layout");
    }
    let defaults = macros.settings.iter().map(Setting::definition).collect();
    let slot = match buffer.space {
        Space::Push => "push_constant".into(),
        _ => macros.settings.iter().map(Setting::assignment).collect::<Vec<_>>().join(", "),
    };
    let storage = match (buffer.space, buffer.access) {
        (Space::Storage, Access::Read) => "readonly buffer",
        (Space::Storage, Access::ReadWrite) => "buffer",
        _ => "uniform",
    };
    let code = |member: &Member| {
        let order = if member.row_major { ", row_major" } else { "" };
        format!("layout(offset = {}{order}) {}", member.offset.unwrap_or(0), SYNTAX.member(member))
    };
    let members = members(&main.members, code, notes);
    let (doc, rule, name) = (comment(&main.doc, ""), native.name(), &main.name);
    let declaration =
        format!("{doc}layout({rule}, {slot}) {storage} {name} {{\n{members}}} {instance};\n");

    let content = paragraphs([
        extensions,
        include.into(),
        defaults,
        Printer(&SYNTAX).record(declared, declaration, instance),
    ]);
    guarded(&macros.guard, &format!("\n{content}\n"))
}

fn extension(name: &str) -> String {
    format!("#extension GL_EXT_{name} : require\n")
}

fn type_extensions(uses: impl Fn(Scalar) -> bool) -> String {
    let halves = uses(Scalar::F16).then(|| extension("shader_explicit_arithmetic_types_float16"));
    let longs = (uses(Scalar::I64) || uses(Scalar::U64))
        .then(|| extension("shader_explicit_arithmetic_types_int64"));
    halves.into_iter().chain(longs).collect()
}
