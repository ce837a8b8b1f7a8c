//! WGSL.
//!
//! Where it disagrees with the model: it has no `bool` in buffers (a `u32` stands in), no row-major
//! matrices (it holds the transpose), no stated offsets (padding members reach them), and `f16`
//! must be enabled before any declaration, so the common file does that for every block.

mod bindings;
mod keywords;
mod literals;
mod operations;
mod syntax;
#[cfg(feature = "naga")]
pub(super) mod validate;
#[cfg(feature = "wesl")]
pub(in crate::emit) mod wesl;

use self::syntax::{block_text, halves_directive, items_text};
use super::code::Intrinsic;
use super::declarations::Block;
use super::family::{Dialect, Family};
use super::language::Language;
use super::print::paragraphs;
use super::units::Unit;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::emit::job::{Job, ShaderText};
use crate::emit::text::STAMP_NOTE;
use crate::naming::Vocabulary;
use crate::output::Sort;
use crate::scalar::Scalar;
use crate::targets::Target;

pub(in crate::emit) fn emit(job: &Job<'_>, diagnostics: &mut Diagnostics) -> Option<ShaderText> {
    let family = checked(job, Target::Wgsl, diagnostics)?;
    let parts = [
        family.needs(Target::Wgsl),
        directives(&family, diagnostics),
        stamps(job, &family),
        items_text(&family.own),
    ];
    let blocks = family
        .own
        .blocks
        .iter()
        .map(|block| (block.layout.buffer.name(), block_text(block, &block.instance)));
    let units = family.units(&job.own(Target::Wgsl), diagnostics);
    let units = units.iter().map(|unit| (unit.name(), unit_text(unit, &family)));
    Some(job.shader_text(Target::Wgsl, &paragraphs(parts), blocks.chain(units)))
}

/// A pipeline's is whole, and so needs no stamp. Another follows the common file.
fn unit_text(unit: &Unit<'_>, family: &Family<'_>) -> String {
    let (extensions, own) =
        (bindings::extensions(unit), bindings::declarations(unit, &family.own.known));
    if unit.sort != Sort::Pipeline {
        let notes = extensions
            .iter()
            .map(|name| format!("// The shader must start with `enable {name};`.\n"));
        return unit.file([notes.collect(), own]);
    }
    let shaders = || family.in_order();
    let has_halves = shaders().flat_map(|own| &own.items).any(|item| item.uses(Scalar::F16))
        || unit.blocks().any(|block| block.declared.uses(Scalar::F16));
    let directives = halves_directive(has_halves) + &enabling(&extensions);
    unit.file([directives].into_iter().chain(shaders().map(items_text)).chain([own]))
}

fn enabling(extensions: &[&str]) -> String {
    extensions.iter().map(|name| format!("enable {name};\n")).collect()
}

fn checked<'a>(job: &Job<'a>, target: Target, diagnostics: &mut Diagnostics) -> Option<Family<'a>> {
    let family = declarations(job, target, diagnostics)?;
    #[cfg(feature = "naga")]
    if family.can_be_joined() {
        diagnostics.ok(validate::module(&family))?;
    }
    family.own.blocks.iter().for_each(|block| warn_of_larger_binding(block, diagnostics));
    Some(family)
}

/// `target` is WGSL itself, or one that is made from it.
pub(super) fn declarations<'a>(
    job: &Job<'a>,
    target: Target,
    diagnostics: &mut Diagnostics,
) -> Option<Family<'a>> {
    let language = Language {
        capabilities: target.capabilities(),
        unpackers: &operations::UNPACKERS,
        intrinsic: Intrinsic::usual_name,
        irregular: operations::irregular,
    };
    let dialect = Dialect {
        target,
        language,
        vocabulary: &|_, selection, _, diagnostics| Vocabulary {
            agreeing_constants: literals::agreeing(selection, diagnostics),
            ..keywords::VOCABULARY
        },
    };
    let errors_before = diagnostics.error_count();
    Family::declare(job, &dialect, diagnostics)
        .filter(|_| diagnostics.error_count() == errors_before)
}

/// A directive precedes every declaration, so only a schema that follows no other can have one.
fn directives(family: &Family<'_>, diagnostics: &mut Diagnostics) -> String {
    let Some((first, others)) = family.linked.split_first() else {
        return halves_directive(family.own.uses(Scalar::F16));
    };
    let mut others = others.iter().filter(|other| other.shader.uses(Scalar::F16));
    if let Some(other) = others.clone().find(|other| other.link.layout.links.is_empty()) {
        let message = format!(
            "the WGSL of `{}` enables `f16`, so it cannot follow that of `{}`",
            other.link.stem, first.link.stem
        );
        diagnostics.push(
            Diagnostic::error(message)
                .at(&other.link.span)
                .help("import it first, or have it link the other"),
        );
    }
    if first.shader.uses(Scalar::F16) || !(family.own.uses(Scalar::F16) || others.next().is_some())
    {
        return String::new();
    }
    let message = format!(
        "this WGSL needs `f16`, and follows that of `{}`, which does not enable it",
        first.link.stem
    );
    diagnostics.push(
        Diagnostic::warning(message)
            .at(&first.link.span)
            .help("start the shader with `enable f16;`"),
    );
    "// The shader must start with `enable f16;`.\n".into()
}

fn stamps(job: &Job<'_>, family: &Family<'_>) -> String {
    let checks = family.links().map(|link| {
        format!("// If this is unknown, `{}` is missing, or has another version or other defines.\nconst_assert {};\n", link.stem, link.stamp())
    });
    paragraphs([checks.collect(), format!("// {STAMP_NOTE}\nconst {} = true;\n", job.stamp())])
}

/// A `scalar` buffer is not rounded up to its vectors' alignment, but WGSL's view of it is.
fn warn_of_larger_binding(block: &Block<'_>, diagnostics: &mut Diagnostics) {
    let (name, size, needed) =
        (block.layout.buffer.name(), block.layout.record.size, block.native_size);
    if needed > size {
        diagnostics.push(
            Diagnostic::warning(format!(
                "buffer `{name}` is {size} bytes, but WGSL needs {needed} to be bound"
            ))
            .at(&name.span)
            .help("give its first field `align = 16`, which rounds the size up and moves nothing"),
        );
    }
}
