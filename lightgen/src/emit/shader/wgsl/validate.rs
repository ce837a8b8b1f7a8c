//! Has naga parse and validate all of a schema's WGSL as one module.

use std::fmt::Write;

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use super::syntax::{block_text, halves_directive, items_text};
use crate::diagnostic::Diagnostic;
use crate::emit::shader::family::Family;
use crate::emit::shader::print::paragraphs;
use crate::keyword::Space;
use crate::scalar::Scalar;

/// Each block gets an entry point named after it, since blocks may share a binding and a shader
/// has only one push block.
pub(in crate::emit::shader) fn module(
    family: &Family<'_>,
) -> Result<(naga::Module, ModuleInfo), Diagnostic> {
    let shader = &family.own;
    let directive = halves_directive(family.in_order().any(|own| own.uses(Scalar::F16)));

    // No generated name has two underscores in a row, so these cannot clash with one.
    let instance = |index: usize| format!("block__{index}");
    let blocks =
        shader.blocks.iter().enumerate().map(|(index, block)| block_text(block, &instance(index)));
    let mut source =
        paragraphs([directive].into_iter().chain(family.in_order().map(items_text)).chain(blocks));
    for index in 0..shader.blocks.len().max(1) {
        let body = match shader.blocks.get(index).map(|block| block.layout.buffer.space) {
            // naga takes no pointer to push constants, and no copy of a runtime array.
            Some(Space::Push) => format!("_ = {};", instance(index)),
            Some(_) => format!("_ = &{};", instance(index)),
            None => String::new(),
        };
        _ = writeln!(source, "@compute @workgroup_size(1) fn entry__{index}() {{ {body} }}");
    }

    let mut module = naga::front::wgsl::parse_str(&source)
        .map_err(|error| invalid(&error.emit_to_string(&source)))?;
    for (_, variable) in module.global_variables.iter_mut() {
        let index = variable
            .name
            .as_deref()
            .and_then(|name| name.strip_prefix("block__")?.parse::<usize>().ok());
        variable.name =
            index.and_then(|index| shader.blocks.get(index)).map(|block| block.instance.clone());
    }
    for (index, entry) in module.entry_points.iter_mut().enumerate() {
        entry.name = shader
            .blocks
            .get(index)
            .map_or("main".into(), |block| block.declared.main.name.clone());
        entry.function.name = Some(entry.name.clone());
    }
    let info = Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(&module)
        .map_err(|error| invalid(&error.emit_to_string(&source)))?;
    Ok((module, info))
}

fn invalid(cause: &str) -> Diagnostic {
    Diagnostic::internal(format!("lightgen generated invalid WGSL: {cause}"))
}
