//! Groups, vertices and pipelines in WGSL.

use std::collections::HashSet;

use super::syntax::{Wgsl, block_text};
use crate::emit::shader::code::Type;
use crate::emit::shader::declarations::{Block, DeclaredRecord, Known, Member, Struct};
use crate::emit::shader::print::{Printer, Syntax, comment, members, notes, paragraphs};
use crate::emit::shader::units::{Unit, Variable};
use crate::keyword::{Access, Space};
use crate::layout::VertexLayout;
use crate::model::{Resource, Shape};

/// Those of wgpu's extensions that it needs, which WebGPU lacks.
pub(super) fn extensions(unit: &Unit<'_>) -> Vec<&'static str> {
    let entries = || unit.variables.iter().map(|own| own.entry);
    let arrays = entries().any(|entry| entry.count.is_some()).then_some("wgpu_binding_array");
    let rays = entries()
        .any(|entry| matches!(entry.resource, Resource::AccelerationStructure))
        .then_some("wgpu_ray_query");
    arrays.into_iter().chain(rays).collect()
}

pub(super) fn declarations(unit: &Unit<'_>, known: &Known) -> String {
    let mut copies = PlainCopies { known, made: HashSet::new() };
    let variables = unit.variables.iter().map(|own| variable(own, &mut copies));
    let push = unit.push.map(|block| block_text(block, &block.instance));
    paragraphs(
        variables
            .chain(push)
            .chain(unit.inputs.iter().map(|(layout, declared)| inputs(layout, declared))),
    )
}

fn variable(own: &Variable<'_>, copies: &mut PlainCopies<'_>) -> String {
    let Variable { name, group, entry, .. } = own;
    let line = |space: &str, ty: &str| {
        let ty = entry.count.map_or(ty.into(), |count| format!("binding_array<{ty}, {count}>"));
        format!(
            "{}@group({group}) @binding({}) var{space} {name}: {ty};\n",
            own.doc(),
            entry.binding
        )
    };
    let (Resource::Buffer { buffer, access, .. }, Some(Block { declared, .. })) =
        (&entry.resource, own.block)
    else {
        return line("", &entry.resource.type_name());
    };
    let space = if buffer.space == Space::Uniform {
        "<uniform>".into()
    } else {
        format!("<storage, {access}>")
    };
    let mut structs = Vec::new();
    let main = match access {
        Access::Read => copies.without_atomics(&declared.main, declared, &mut structs),
        Access::ReadWrite => declared.main.clone(),
    };
    let structs = structs.iter().chain([&main]).map(|own| Printer(&Wgsl).structure(own));
    Printer(&Wgsl).record(
        declared,
        paragraphs(structs.chain([line(&space, &main.name)])),
        name.as_str(),
    )
}

/// WGSL allows atomics only where a shader can write, so what only reads gets plain integers.
struct PlainCopies<'a> {
    known: &'a Known,
    made: HashSet<String>,
}

impl PlainCopies<'_> {
    /// `copies` gets those of the structs inside it that this file does not have yet.
    fn without_atomics(
        &mut self,
        original: &Struct,
        block: &DeclaredRecord,
        copies: &mut Vec<Struct>,
    ) -> Struct {
        let mut plain = original.clone();
        for member in &mut plain.members {
            let inner = match &member.ty {
                &Type::Atomic(scalar) => {
                    member.ty = Type::Numeric(scalar, Shape::Scalar);
                    continue;
                }
                Type::Named(name) => block
                    .helpers
                    .iter()
                    .find(|own| own.name == *name)
                    .or(self.known.declared.get(name)),
                _ => None,
            };
            let Some(inner) = inner else { continue };
            let copy = self.without_atomics(inner, block, copies);
            if copy.members.iter().zip(&inner.members).any(|(new, old)| new.ty != old.ty) {
                // No other generated name has two underscores in a row.
                let name = format!("{}__read", inner.name);
                member.ty = Type::Named(name.clone());
                copies.extend(self.made.insert(name.clone()).then_some(Struct { name, ..copy }));
            }
        }
        plain
    }
}

fn inputs(layout: &VertexLayout, declared: &DeclaredRecord) -> String {
    let located = declared.main.members.iter().zip(&layout.vertex.attributes);
    let located = located.map(|(member, own)| Member {
        name: format!("@location({}) {}", own.location, member.name),
        ..member.clone()
    });
    let members = members(&located.collect::<Vec<_>>(), |member| Wgsl.member(member), notes);
    let main = format!(
        "{}struct {} {{\n{members}}}\n",
        comment(&declared.main.doc, ""),
        declared.main.name
    );
    Printer(&Wgsl).record(declared, main, "")
}
