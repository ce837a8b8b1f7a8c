//! A buffer's name and its keys.

use std::collections::HashSet;

use super::losses::Losses;
use crate::foreign::Block;
use crate::keyword::{Access, Memory, RuleName, Space};
use crate::model::Count;
use crate::naming::camel;
use crate::syntax;

/// The names that would suit it, the best first. `nested` are the structs that are in any block.
pub(super) fn titles(block: &Block, nested: &HashSet<&str>) -> Vec<String> {
    let place = match (block.space, block.slot) {
        (Space::Loose, _) => "Uniforms".into(),
        (_, Some((set, binding))) => format!("Set{set}Binding{binding}"),
        (space, None) => camel(&space.to_string()),
    };
    // A structured buffer's array takes its variable's name, which the buffer then cannot have.
    let instance = block.instance.as_deref().map(|own| match camel(own) {
        same if same == own && block.form.is_nameless => same + "Buffer",
        other => other,
    });
    // In WGSL a block's struct may also be a member of another.
    let name = block.body.name.clone().filter(|name| !nested.contains(name.as_str()));
    [name, instance, Some(place)].into_iter().flatten().collect()
}

/// Says what the buffer `name` does not keep of how its block is declared.
pub(super) fn tell_form(block: &Block, name: &str, has_instance: bool, losses: &mut Losses) {
    if !block.extras.is_empty() {
        let extras = block.extras.join(", ");
        let message = format!("`{name}` is imported without what no schema can state: {extras}");
        losses.warn(message, block.body.span.as_ref());
    }
    match &block.instance {
        Some(own) if !has_instance => {
            losses.note(format!("`{name}` cannot keep the name of its instance, `{own}`"))
        }
        None if block.space != Space::Loose
            && !block.form.is_nameless
            && !block.form.is_reference =>
        {
            losses.note(format!("`{name}` has no instance name, but generated shaders give it one"))
        }
        _ => {}
    }
}

pub(super) fn keys(
    block: &Block,
    alias: Option<&str>,
    instance: Option<String>,
    rule: RuleName,
    size: u64,
) -> String {
    let mut keys = format!("space = \"{}\"\n", block.space);
    let mut add = |key: &str, value: Option<String>| {
        keys.extend(value.map(|value| format!("{key} = {value}\n")))
    };
    add("layout", (block.space != Space::Loose).then(|| format!("\"{rule}\"")));
    add("group", block.slot.map(|(set, _)| set.to_string()));
    add("binding", block.slot.map(|(_, binding)| binding.to_string()));
    add("instance", instance.map(|instance| format!("{instance:?}")));
    add("aliases", alias.filter(|own| syntax::is_identifier(own)).map(|own| format!("[{own:?}]")));
    add("access", (block.access == Access::ReadWrite).then(|| format!("\"{}\"", block.access)));
    add("size", (size > 0 && block.space != Space::Loose).then(|| size.to_string()));
    add(
        "max_size",
        block
            .space
            .portable_size()
            .filter(|portable| size > *portable)
            .map(|_| size.next_power_of_two().to_string()),
    );
    keys + &form_keys(block)
}

fn form_keys(Block { form, space, access, .. }: &Block) -> String {
    // What can be neither read nor written is taken to be read-only.
    let is_kept = |own: &&Memory| {
        *space == Space::Storage && (**own != Memory::WriteOnly || *access == Access::ReadWrite)
    };
    let memory: Vec<String> = form.memory.iter().filter(is_kept).map(Memory::to_string).collect();
    let is_bound = *space != Space::Push && !form.is_reference;
    let keys = [
        form.is_nameless.then(|| "instance = false".into()),
        (!memory.is_empty()).then(|| format!("memory = {memory:?}")),
        form.array.filter(|_| is_bound).map(|count| match count {
            Count::Fixed(length) => format!("array = {length}"),
            Count::Unbounded => "array = true".into(),
        }),
        form.is_reference.then(|| "reference = true".into()),
        form.reference_align.map(|align| format!("reference_align = {align}")),
    ];
    keys.into_iter().flatten().map(|line| line + "\n").collect()
}
