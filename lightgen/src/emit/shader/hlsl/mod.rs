//! HLSL, in one text for Direct3D 11 and 12, and for Vulkan through DXC, Slang or glslang.
//!
//! Where it disagrees with the model: its compilers lay one declaration out in several ways, so
//! `layout/fit` finds one on which they agree, or else `loaders` read the block. Its matrices are
//! made of rows, and it has no constructors for structs or arrays, which `rewrite` makes up for.
//! An `f16` is a `float` outside memory, since the 16-bit types need a flag and a newer device.

mod blocks;
mod keywords;
mod operations;
mod rewrite;
mod runtime;
mod syntax;
mod units;

use std::collections::HashMap;

use super::family::{Dialect, Family};
use super::language::Language;
use super::macros::{Macros, guarded, guarded_item, include, linked_includes};
use super::print::{Printer, paragraphs};
use crate::diagnostic::Diagnostics;
use crate::emit::job::{Job, ShaderText};
use crate::emit::preprocessor::stamps;
use crate::naming::Vocabulary;
use crate::output::Sort;
use crate::targets::Target;

pub(in crate::emit) fn emit(job: &Job<'_>, diagnostics: &mut Diagnostics) -> Option<ShaderText> {
    let language = Language {
        capabilities: Target::Hlsl.capabilities(),
        unpackers: &[("unpack2x16float", "lightgen_unpack2x16float")],
        intrinsic: operations::intrinsic,
        irregular: operations::irregular,
    };
    let dialect = Dialect {
        target: Target::Hlsl,
        language,
        vocabulary: &|stem, selection, _, _| Vocabulary {
            macros: Macros::new((stem, Target::Hlsl), &selection.buffers, blocks::place).names(),
            hiding_members: keywords::hiding_members(selection),
            ..keywords::VOCABULARY
        },
    };
    let (mut family, stem) = (Family::declare(job, &dialect, diagnostics)?, job.origin.stem());
    rewrite::family(&mut family);
    let own = job.own(Target::Hlsl);
    let joined =
        own.pipelines.iter().filter(|pipeline| pipeline.vertices.len() > 1).map(|pipeline| {
            let wish = family.vocabulary.global(&format!("{}Input", pipeline.name()));
            (&pipeline.name().value, family.own.globals.fresh(&wish))
        });
    let joined_inputs: HashMap<_, _> = joined.collect();
    let buffers: Vec<_> = family.own.blocks.iter().map(|block| block.layout).collect();
    let macros = Macros::new((stem, Target::Hlsl), &buffers, blocks::place);
    let include = include("../", stem, Target::Hlsl);
    let blocks = family.own.blocks.iter().zip(&macros.blocks);
    let blocks =
        blocks.map(|(block, own)| (block.layout.buffer.name(), blocks::file(block, own, &include)));

    let items = family
        .own
        .items
        .iter()
        .map(|item| guarded_item(&item.name, &Printer(&syntax::Hlsl).item(item)));
    let items = runtime::with_helpers(paragraphs(items));
    let opening = [linked_includes("", job, Target::Hlsl), stamps(job), runtime::prelude()];
    let common = paragraphs(opening.into_iter().chain([items]));
    let common = guarded(&macros.file_guard, &format!("\n{common}\n"));

    let units = family.units(&own, diagnostics);
    units.iter().for_each(|unit| units::refuse_shared_registers(unit, diagnostics));
    let units = units.iter().map(|unit| {
        let before = match unit.sort {
            Sort::Pipeline => {
                paragraphs([linked_includes("../", job, Target::Hlsl), common.clone()])
            }
            _ => include.clone(),
        };
        (unit.name(), units::file(unit, before, joined_inputs.get(&unit.name().value)))
    });
    Some(job.shader_text(Target::Hlsl, &common, blocks.chain(units)))
}
