//! Groups, vertices and pipelines in HLSL.

use super::blocks::{self, Binding, PUSH_REGISTER, register};
use super::keywords::VOCABULARY;
use super::runtime::with_helpers;
use super::syntax::Hlsl;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::emit::shader::declarations::{Block, DeclaredRecord, Member};
use crate::emit::shader::macros::guarded_item;
use crate::emit::shader::print::{Printer, Syntax, comment, members, notes, paragraphs};
use crate::emit::shader::units::{Unit, Variable};
use crate::keyword::Access;
use crate::layout::VertexLayout;
use crate::model::{Count, Resource};

/// `common` declares or includes what the blocks hold. `joined` names the struct of all its inputs.
pub(super) fn file(unit: &Unit<'_>, common: String, joined: Option<&String>) -> String {
    let variables = unit.variables.iter().map(variable).chain(unit.push.map(push));
    let inputs = unit.inputs.iter().map(|&own @ (_, declared)| {
        let text = comment(&declared.main.doc, "") + &input_struct(&declared.main.name, &[own]);
        Printer(&Hlsl).record(declared, text, "")
    });
    let own =
        paragraphs(variables.chain(inputs).chain(joined.map(|name| joined_inputs(name, unit))));
    unit.file([common, guarded_item(&VOCABULARY.global(&unit.name().value), &with_helpers(own))])
}

fn variable(own @ Variable { name, group, entry, block }: &Variable<'_>) -> String {
    let resource = &entry.resource;
    let mut binding = Binding {
        name,
        count: entry.count.map(Count::Fixed),
        access: if resource.is_written() { Access::ReadWrite } else { Access::Read },
        register: register(resource.register_class(), entry.binding, *group),
        descriptor: format!("{}, {group}", entry.binding),
    };
    own.doc()
        + &match (block, resource) {
            (Some(block), _) => {
                if block.has_globals && entry.count.is_none() {
                    binding.name = blocks::own_variable(block);
                }
                blocks::declaration(block, &binding)
            }
            (None, Resource::StorageTexture(texture)) => {
                let format =
                    format!("LIGHTGEN_VK(image_format(\"{}\"))\n", texture.format.in_hlsl());
                format + &binding.variable(&resource.in_hlsl())
            }
            (None, _) => binding.variable(&resource.in_hlsl()),
        }
}

fn push(block: &Block<'_>) -> String {
    let binding = Binding {
        name: &block.instance,
        count: None,
        access: Access::Read,
        register: register('b', PUSH_REGISTER, 0),
        descriptor: String::new(),
    };
    blocks::declaration(block, &binding)
}

/// Direct3D finds an attribute by its semantic, whose number here is its location.
fn input_struct(name: &str, vertices: &[&(&VertexLayout, DeclaredRecord)]) -> String {
    let lines = vertices.iter().map(|(layout, DeclaredRecord { main, .. })| {
        let code = |member: &Member| {
            let before = main.members.iter().take_while(|other| other.name != member.name).count();
            let (location, ty) =
                (layout.vertex.locations().start + before as u32, Hlsl.ty(&member.ty));
            format!("LIGHTGEN_VK(location({location})) {ty} {} : TEXCOORD{location};", member.name)
        };
        members(&main.members, code, notes)
    });
    format!("struct {name} {{\n{}}};\n", lines.collect::<String>())
}

/// Slang counts the locations in a second struct from the end of the first, so it needs them in one.
fn joined_inputs(name: &str, unit: &Unit<'_>) -> String {
    let parts = unit.inputs.iter().map(|(_, DeclaredRecord { main, .. })| {
        let copies =
            main.members.iter().map(|own| format!("    result.{0} = given.{0};\n", own.name));
        let (ty, copies) = (&main.name, copies.collect::<String>());
        format!(
            "{ty} {name}_{ty}({name} given) {{\n    {ty} result;\n{copies}    return result;\n}}\n"
        )
    });
    let doc = "// All the inputs, as one parameter. With several, Slang would move their locations on Vulkan.\n";
    paragraphs([doc.to_owned() + &input_struct(name, &unit.inputs)].into_iter().chain(parts))
}

/// An array has one binding, but in Direct3D it takes a register for each of its entries.
pub(super) fn refuse_shared_registers(unit: &Unit<'_>, diagnostics: &mut Diagnostics) {
    let pushed = unit.push.map(|block| (('b', 0), PUSH_REGISTER, 1, block.layout.buffer.name()));
    let entries = unit.variables.iter().map(|Variable { group, entry, .. }| {
        (
            (entry.resource.register_class(), *group),
            entry.binding,
            entry.count.unwrap_or(1),
            &entry.name,
        )
    });
    let mut ranges: Vec<_> = entries.chain(pushed).collect();
    ranges.sort_by_key(|&(space, first, ..)| (space, first));
    for (&(space, first, count, owner), &(next_space, next, _, other)) in
        ranges.iter().zip(ranges.iter().skip(1))
    {
        if space == next_space && next - first < count {
            let shared = register(space.0, next, space.1);
            let message =
                format!("`{owner}` and `{other}` both need the register `{shared}` in HLSL");
            let help = format!(
                "give one another `binding`: an array takes a register for each entry, and a push block takes `b{PUSH_REGISTER}`"
            );
            diagnostics.push(Diagnostic::error(message).at(&other.span).at(&owner.span).help(help));
        }
    }
}
