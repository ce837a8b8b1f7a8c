//! The declaration of a block, and a buffer's file.

use super::runtime::with_helpers;
use super::syntax::Hlsl;
use crate::emit::shader::declarations::{Block, Struct};
use crate::emit::shader::macros::{self, BlockMacros, Setting, guarded, set_and_binding};
use crate::emit::shader::print::{
    Instance, Printer, Syntax, comment, members, offset_and_notes, paragraphs,
};
use crate::keyword::{Access, Memory, Space};
use crate::layout::fit::Holding;
use crate::model::{Buffer, Count};
use crate::output::{Sort, unit_comments};

/// The last that Direct3D 11 has, and so the least likely to be a uniform buffer's.
pub(super) const PUSH_REGISTER: u32 = 13;

/// How one variable is bound.
pub(super) struct Binding<'a> {
    pub name: &'a str,
    pub count: Option<Count>,
    pub access: Access,
    /// What is inside `register( )`.
    pub register: String,
    /// What is inside Vulkan's `binding( )`.
    pub descriptor: String,
}

impl Binding<'_> {
    pub fn attribute(&self) -> String {
        format!("LIGHTGEN_VK(binding({}))\n", self.descriptor)
    }

    pub fn variable(&self, ty: &str) -> String {
        let length = match self.count {
            Some(Count::Fixed(length)) => format!("[{length}]"),
            Some(Count::Unbounded) => "[]".into(),
            None => String::new(),
        };
        format!("{}{ty} {}{length} : register({});\n", self.attribute(), self.name, self.register)
    }
}

/// Direct3D 11 has no spaces, so the first is left unsaid.
pub(super) fn register(class: char, binding: u32, group: u32) -> String {
    if group == 0 { format!("{class}{binding}") } else { format!("{class}{binding}, space{group}") }
}

pub(super) fn place(buffer: &Buffer) -> macros::Place {
    let binding = if buffer.space == Space::Push { PUSH_REGISTER } else { buffer.binding };
    let register = register(buffer.space.register_class(buffer.access), binding, buffer.group);
    [("register", register)].into_iter().chain(set_and_binding(buffer)).collect()
}

pub(super) fn file(block: &Block<'_>, macros: &BlockMacros, include: &str) -> String {
    let (buffer, mut settings) = (&block.layout.buffer, macros.settings.iter().map(Setting::name));
    let binding = Binding {
        name: own_variable(block),
        count: buffer.form.array,
        access: buffer.access,
        register: settings.next().unwrap_or_default().into(),
        descriptor: settings.rev().collect::<Vec<_>>().join(", "),
    };
    let defaults = macros.settings.iter().map(Setting::definition).collect();
    let content =
        paragraphs([include.into(), defaults, with_helpers(declaration(block, &binding))]);
    let [opening, closing] = unit_comments(Sort::Buffer, buffer.name());
    paragraphs([opening, guarded(&macros.guard, &format!("\n{content}\n")), closing])
}

/// A block with no instance is known by its array's name, or has no variable.
pub(super) fn own_variable<'a>(block: &'a Block<'_>) -> &'a str {
    match (block.loading.holding, block.declared.main.members.first()) {
        (Holding::Entries, Some(array)) if block.has_globals => &array.name,
        _ => &block.instance,
    }
}

pub(super) fn declaration(block: &Block<'_>, binding: &Binding<'_>) -> String {
    let Block { layout, declared, loading, .. } = block;
    let (printer, name) = (Printer(&Hlsl), binding.name);
    let (doc, data) = (comment(&declared.main.doc, ""), &loading.data_struct);
    let with_struct = |variable: String| {
        paragraphs([
            printer.structure(&Struct { name: data.clone(), ..declared.main.clone() }),
            variable,
        ])
    };
    let is_written = binding.access == Access::ReadWrite;
    let storage = |ty: &str| {
        let is_coherent = is_written && layout.buffer.form.memory.contains(&Memory::Coherent);
        let prefix = [(is_coherent, "globallycoherent "), (is_written, "RW")];
        let prefix: String =
            prefix.into_iter().filter_map(|(has_it, word)| has_it.then_some(word)).collect();
        binding.variable(&(prefix + ty))
    };
    let cbuffer = |members: &str| {
        format!(
            "cbuffer {} : register({}) {{\n{members}}};\n",
            declared.main.name, binding.register
        )
    };
    let (holder, only_entry) = (format!("    {data} {name};\n"), format!("{name}[0]"));
    let (text, instance) =
        match (layout.buffer.space, loading.holding, declared.main.members.first()) {
            (Space::Storage, Holding::Entries, Some(array)) => {
                let mut lines = [&declared.main.doc[..], &array.doc].concat();
                lines.push(format!(
                    "Its entries are those of {}, {}.",
                    array.name,
                    offset_and_notes(array)
                ));
                let ty = format!("StructuredBuffer<{}>", Hlsl.ty(&array.ty));
                (comment(&lines, "") + &storage(&ty), Instance::Member(name))
            }
            (Space::Storage, Holding::Members, _) => (
                with_struct(storage(&format!("StructuredBuffer<{data}>"))),
                only_entry.as_str().into(),
            ),
            (Space::Storage, ..) => (doc + &storage("ByteAddressBuffer"), name.into()),
            (Space::Push, ..) => (with_struct(push(data, binding, &cbuffer(&holder))), name.into()),
            _ if binding.count.is_some() => {
                (with_struct(binding.variable(&format!("ConstantBuffer<{data}>"))), name.into())
            }
            _ if block.has_globals => {
                let members =
                    members(&declared.main.members, |own| Hlsl.member(own), offset_and_notes);
                (doc + &binding.attribute() + &cbuffer(&members), "".into())
            }
            _ => (with_struct(binding.attribute() + &cbuffer(&holder)), name.into()),
        };
    let setters = loading.setters.iter().filter(|_| is_written);
    let setters = setters.map(|setter| printer.function(setter, instance));
    let length = loading.length.iter().map(|length| {
        let text = printer.function(length, instance);
        format!("// glslang would count words for bytes.\n#ifndef GL_GOOGLE_include_directive\n{text}#endif\n")
    });
    paragraphs([printer.record(declared, text, instance)].into_iter().chain(length).chain(setters))
}

/// DXC pushes only a `ConstantBuffer`, which Direct3D 11 lacks, and glslang allows it no register.
fn push(data: &str, Binding { name, register, .. }: &Binding<'_>, cbuffer: &str) -> String {
    let variable = format!("[[vk::push_constant]] ConstantBuffer<{data}> {name}");
    format!(
        "#if defined(__SLANG__)\n{variable} : register({register});\n\
         #elif defined(__spirv__) || defined(GL_GOOGLE_include_directive)\n{variable};\n\
         #else\n{cbuffer}#endif\n"
    )
}
