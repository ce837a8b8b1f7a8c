//! The files of Vulkan GLSL, which include one another under guards.

use super::syntax::Glsl;
use super::{bindings, misread, operations};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::emit::job::{Job, ShaderText};
use crate::emit::preprocessor::stamps;
use crate::emit::shader::declarations::{Block, Member};
use crate::emit::shader::family::{Dialect, Family};
use crate::emit::shader::language::Language;
use crate::emit::shader::macros::{
    BlockMacros, Macros, Setting, guarded, guarded_item, include, linked_includes, set_and_binding,
};
use crate::emit::shader::print::{Printer, Syntax, comment, members, notes, paragraphs};
use crate::emit::shader::units::{Unit, Variable};
use crate::keyword::{Access, Memory, Space};
use crate::model::{Count, Resource};
use crate::naming::Vocabulary;
use crate::naming::glsl::VOCABULARY;
use crate::output::{Sort, reference_summary};
use crate::scalar::Scalar;
use crate::targets::Target;
use std::collections::BTreeSet;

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
            let macros = Macros::new((stem, Target::Glsl), &selection.buffers, set_and_binding);
            Vocabulary {
                macros: macros.names(),
                misread_items: misread::in_vulkan(selection, fitted, &macros),
                ..VOCABULARY
            }
        },
    };
    let (family, stem) = (Family::declare(job, &dialect, diagnostics)?, job.origin.stem());
    refuse_missing_references(job, diagnostics);
    let buffers: Vec<_> = family.own.blocks.iter().map(|block| block.layout).collect();
    let macros = Macros::new((stem, Target::Glsl), &buffers, set_and_binding);
    let include = include("../", stem, Target::Glsl);
    let blocks = family.own.blocks.iter().zip(&macros.blocks);
    let blocks =
        blocks.map(|(block, own)| (block.layout.buffer.name(), block_text(block, own, &include)));
    let common = guarded(&macros.file_guard, &common_text(job, &family));
    let units = family.units(&job.own(Target::Glsl), diagnostics);
    let units = units.iter().map(|unit| {
        let before = if unit.sort == Sort::Pipeline {
            paragraphs([linked_includes("../", job, Target::Glsl), common.clone()])
        } else {
            include.clone()
        };
        (unit.name(), unit_text(unit, before))
    });
    Some(job.shader_text(Target::Glsl, &common, blocks.chain(units)))
}

fn common_text(job: &Job<'_>, family: &Family<'_>) -> String {
    let mut extensions =
        type_extensions(|scalar| family.own.items.iter().any(|item| item.uses(scalar)));
    // A reference is a type, which any struct or block may hold, and which may hold any struct.
    let references = family.own.blocks.iter().filter(|block| block.layout.buffer.form.is_reference);
    for needed in
        references.clone().map(|block| extension("buffer_reference") + &block_extensions(block))
    {
        let lines: Vec<_> =
            needed.split_inclusive('\n').filter(|line| !extensions.contains(line)).collect();
        extensions.extend(lines);
    }
    let (announcements, references): (Vec<_>, Vec<_>) = references.map(reference).unzip();
    let items =
        family.own.items.iter().map(|item| guarded_item(&item.name, &Printer(&SYNTAX).item(item)));
    format!(
        "\n{}\n",
        paragraphs(
            [extensions, linked_includes("", job, Target::Glsl), stamps(job)]
                .into_iter()
                .chain(announcements)
                .chain(items)
                .chain(references)
        )
    )
}

/// What announces its name, and its declaration.
fn reference(block: &Block<'_>) -> (String, String) {
    let (name, buffer) = (&block.declared.main.name, &block.layout.buffer);
    let align =
        buffer.form.reference_align.map(|align| format!(", buffer_reference_align = {align}"));
    let place = format!("buffer_reference{}", align.unwrap_or_default());
    (
        guarded_item(name, &format!("layout(buffer_reference) buffer {name};\n")),
        guarded_item(name, &declaration(block, (&place, buffer.access), ("", ""))),
    )
}

/// A reference that a `targets` list leaves out would be an unknown type.
fn refuse_missing_references(job: &Job<'_>, diagnostics: &mut Diagnostics) {
    let selection = job.select(Target::Glsl);
    let buffers = || selection.buffers.iter().map(|layout| &layout.buffer);
    let records = selection
        .structs
        .iter()
        .map(|layout| &layout.record)
        .chain(buffers().map(|buffer| &buffer.record));
    for name in records.flat_map(|record| &record.fields).flat_map(|field| &field.points_to) {
        if !buffers().any(|buffer| buffer.name().value == name.value) {
            let error = Diagnostic::error(format!("`{name}` is not generated for target `glsl`"));
            diagnostics.push(error.at(&name.span).help("add `glsl` to that buffer's `targets`"));
        }
    }
}

fn block_text(block: &Block<'_>, macros: &BlockMacros, include: &str) -> String {
    let defaults = macros.settings.iter().map(Setting::definition).collect();
    let place = macros
        .settings
        .iter()
        .map(|own| format!("{} = {}", own.qualifier, own.name()))
        .collect::<Vec<_>>()
        .join(", ");
    let Block { layout, instance, .. } = block;
    let (declarator, indexing) = match layout.buffer.form.array {
        Some(Count::Fixed(length)) => (format!("{instance}[{length}]"), String::new()),
        Some(Count::Unbounded) => (format!("{instance}[]"), extension("nonuniform_qualifier")),
        None => (instance.clone(), String::new()),
    };
    let declaration = declaration(block, (&place, layout.buffer.access), (instance, &declarator));
    let content = match layout.buffer.form.is_reference {
        true => paragraphs([include.into(), reference_summary(&block.declared.main.name)]),
        false => {
            paragraphs([block_extensions(block) + &indexing, include.into(), defaults, declaration])
        }
    };
    guarded(&macros.guard, &format!("\n{content}\n"))
}

fn block_extensions(Block { layout, native, declared, .. }: &Block<'_>) -> String {
    let is_relaxed = Target::Glsl.capabilities().needs_extension(layout.buffer.space, *native);
    type_extensions(|scalar| declared.uses(scalar))
        + &if is_relaxed { extension("scalar_block_layout") } else { String::new() }
}

/// A push block has no `place`. The `declarator` is the `instance`, with any length.
fn declaration(
    block: &Block<'_>,
    (place, access): (&str, Access),
    (instance, declarator): (&str, &str),
) -> String {
    let Block { layout, native, declared, .. } = block;
    let (place, storage) = match (layout.buffer.space, access) {
        (Space::Push, _) => ("push_constant", "uniform"),
        (Space::Storage, Access::Read) => (place, "readonly buffer"),
        (Space::Storage, Access::ReadWrite) => (place, "buffer"),
        _ => (place, "uniform"),
    };
    let code = |member: &Member| {
        let order = if member.row_major { ", row_major" } else { "" };
        format!("layout(offset = {}{order}) {}", member.offset.unwrap_or(0), SYNTAX.member(member))
    };
    // A group may bind as read-only what others only write.
    let memory = layout
        .buffer
        .form
        .memory
        .iter()
        .filter(|own| access == Access::ReadWrite || **own != Memory::WriteOnly);
    let memory: String = memory.map(|own| format!("{own} ")).collect();
    let (main, rule) = (&declared.main, native.name());
    let (doc, members) = (comment(&main.doc, ""), members(&main.members, code, notes));
    let text = format!(
        "{doc}layout({rule}, {place}) {memory}{storage} {} {{\n{members}{}",
        main.name,
        bindings::block_end(declarator)
    );
    Printer(&SYNTAX).record(declared, text, instance)
}

/// `common` declares or includes what the blocks hold.
fn unit_text(unit: &Unit<'_>, common: String) -> String {
    let traces_rays = unit
        .variables
        .iter()
        .any(|own| matches!(own.entry.resource, Resource::AccelerationStructure));
    let extensions: String = unit
        .blocks()
        .map(block_extensions)
        .chain(traces_rays.then(|| extension("ray_query")))
        .collect();
    let extensions =
        extensions.split_inclusive('\n').collect::<BTreeSet<_>>().into_iter().collect();
    let push = unit
        .push
        .map(|block| declaration(block, ("", Access::Read), (&block.instance, &block.instance)));
    let own = paragraphs(
        unit.variables.iter().map(variable).chain(push).chain([bindings::inputs(unit, &SYNTAX)]),
    );
    unit.file([extensions, common, guarded_item(&VOCABULARY.global(&unit.name().value), &own)])
}

fn variable(own: &Variable<'_>) -> String {
    let (place, declarator) = (
        format!("set = {}, binding = {}", own.group, own.entry.binding),
        bindings::declarator(own),
    );
    own.doc()
        + &match (&own.entry.resource, own.block) {
            (Resource::Buffer { access, .. }, Some(block)) => {
                declaration(block, (&place, *access), (bindings::instance(own), &declarator))
            }
            (resource, _) => {
                let (ty, format) = bindings::handle_type(resource);
                let format = format.map(|format| format!(", {format}")).unwrap_or_default();
                format!("layout({place}{format}) uniform {ty} {declarator};\n")
            }
        }
}

fn extension(name: &str) -> String {
    format!("#extension GL_EXT_{name} : require\n")
}

fn type_extensions(uses: impl Fn(Scalar) -> bool) -> String {
    let halves = uses(Scalar::F16).then(|| extension("shader_explicit_arithmetic_types_float16"));
    let longs = (uses(Scalar::I64) || uses(Scalar::U64))
        .then(|| extension("shader_explicit_arithmetic_types_int64"));
    let small = [([Scalar::I8, Scalar::U8], 8), ([Scalar::I16, Scalar::U16], 16)].into_iter();
    let small = small
        .filter(|(own, _)| own.iter().copied().any(&uses))
        .map(|(_, bits)| extension(&format!("shader_explicit_arithmetic_types_int{bits}")));
    halves.into_iter().chain(longs).chain(small).collect()
}
