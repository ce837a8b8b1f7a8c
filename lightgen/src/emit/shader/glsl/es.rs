//! The files of GLSL ES, which users join.

use super::syntax::Glsl;
use super::{bindings, misread, operations};
use crate::diagnostic::Diagnostics;
use crate::emit::job::{Job, ShaderText};
use crate::emit::preprocessor::stamps;
use crate::emit::shader::declarations::{Block, Member};
use crate::emit::shader::family::{Dialect, Family};
use crate::emit::shader::language::Language;
use crate::emit::shader::print::{
    Printer, Syntax, comment, members, notes, offset_and_notes, paragraphs,
};
use crate::emit::shader::units::Unit;
use crate::keyword::Space;
use crate::naming::Vocabulary;
use crate::naming::glsl::VOCABULARY;
use crate::output::Sort;
use crate::targets::Target;

const SYNTAX: Glsl = Glsl { is_es: true };

pub(in crate::emit) fn emit_es(job: &Job<'_>, diagnostics: &mut Diagnostics) -> Option<ShaderText> {
    let language = Language {
        capabilities: Target::GlslEs.capabilities(),
        unpackers: operations::UNPACKERS.split_at(3).0,
        intrinsic: operations::intrinsic,
        irregular: operations::irregular,
    };
    let dialect = Dialect {
        target: Target::GlslEs,
        language,
        vocabulary: &|_, selection, fitted, _| Vocabulary {
            misread_items: misread::in_es(selection, fitted),
            ..VOCABULARY
        },
    };
    let family = Family::declare(job, &dialect, diagnostics)?;
    let shader = &family.own;
    let opening = [family.needs(Target::GlslEs), stamps(job), misread::es_aliases(&shader.globals)];
    let items = shader.items.iter().map(|item| Printer(&SYNTAX).item(item));
    let common = paragraphs(opening.into_iter().chain(items));
    let units = family.units(&job.own(Target::GlslEs), diagnostics);
    let units = units.iter().map(|unit| (unit.name(), unit_text(unit, &family)));
    let blocks = shader.blocks.iter().map(|block| {
        (block.layout.buffer.name(), block_text(block, (&block.instance, &block.instance)))
    });
    Some(job.shader_text(Target::GlslEs, &common, blocks.chain(units)))
}

/// A pipeline's is whole. The host gives each block and sampler its place, by name.
fn unit_text(unit: &Unit<'_>, family: &Family<'_>) -> String {
    let shaders = family.in_order();
    let common = shaders.filter(|_| unit.sort == Sort::Pipeline).flat_map(|shader| {
        [misread::es_aliases(&shader.globals)]
            .into_iter()
            .chain(shader.items.iter().map(|item| Printer(&SYNTAX).item(item)))
    });
    let variables = unit.variables.iter().map(|own| {
        let declarator = bindings::declarator(own);
        own.doc()
            + &match own.block {
                Some(block) => block_text(block, (bindings::instance(own), &declarator)),
                None => format!(
                    "uniform highp {} {declarator};\n",
                    bindings::handle_type(&own.entry.resource).0
                ),
            }
    });
    unit.file(common.chain(variables).chain([bindings::inputs(unit, &SYNTAX)]))
}

/// The `declarator` is the `instance`, with any length.
fn block_text(
    Block { layout, declared, .. }: &Block<'_>,
    (instance, declarator): (&str, &str),
) -> String {
    if layout.buffer.space == Space::Loose {
        let indented = members(
            &declared.main.members,
            |member| format!("uniform {}", SYNTAX.member(member)),
            notes,
        );
        let uniforms: String =
            indented.lines().flat_map(|line| [line.trim_start(), "\n"]).collect();
        return Printer(&SYNTAX).record(
            declared,
            paragraphs([comment(&declared.main.doc, ""), uniforms]),
            instance,
        );
    }
    let code = |member: &Member| {
        let order = if member.row_major { "layout(row_major) " } else { "" };
        format!("{order}{}", SYNTAX.member(member))
    };
    let members = members(&declared.main.members, code, offset_and_notes);
    let (doc, name) = (comment(&declared.main.doc, ""), &declared.main.name);
    Printer(&SYNTAX).record(
        declared,
        format!(
            "{doc}layout(std140) uniform {name} {{\n{members}{}",
            bindings::block_end(declarator)
        ),
        instance,
    )
}
