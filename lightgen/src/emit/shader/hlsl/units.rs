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

/// `common` declares or includes what the blocks hold.
pub(super) fn file(unit: &Unit<'_>, common: String) -> String {
    let variables = unit.variables.iter().map(variable).chain(unit.push.map(push));
    let own =
        paragraphs(variables.chain(unit.inputs.iter().map(|(layout, own)| inputs(layout, own))));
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
fn inputs(layout: &VertexLayout, declared: &DeclaredRecord) -> String {
    let main = &declared.main;
    let code = |member: &Member| {
        let before = main.members.iter().take_while(|other| other.name != member.name).count();
        let (location, ty) = (layout.vertex.locations().start + before as u32, Hlsl.ty(&member.ty));
        format!("LIGHTGEN_VK(location({location})) {ty} {} : TEXCOORD{location};", member.name)
    };
    let (doc, members) = (comment(&main.doc, ""), members(&main.members, code, notes));
    Printer(&Hlsl).record(declared, format!("{doc}struct {} {{\n{members}}};\n", main.name), "")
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
