//! A group for each set in which a shader has a texture or a sampler.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::losses::Losses;
use super::names::Names;
use crate::foreign::{Block, Shader};
use crate::limits::HIGHEST_PLACE;
use crate::model::{Count, Resource};
use crate::naming::snake;
use crate::targets::Target;

pub(super) struct Group {
    pub text: String,
    /// Those that cannot declare one of its textures or samplers.
    pub lacking: BTreeSet<Target>,
    pub buffers: Vec<String>,
}

/// A block that became the buffer `name`.
pub(super) struct Imported<'a> {
    pub block: &'a Block,
    pub name: String,
    pub instance: Option<String>,
}

struct Entry {
    name: String,
    ty: String,
    count: Option<Count>,
    /// `None` for a buffer.
    resource: Option<Resource>,
}

pub(super) fn groups(
    shader: &Shader,
    buffers: &[Imported<'_>],
    names: &mut Names,
    losses: &mut Losses,
) -> Vec<Group> {
    let (mut sets, mut resources) = (BTreeMap::<u64, BTreeMap<u64, Entry>>::new(), BTreeMap::new());
    let crowded = crowded_spaces(shader);
    for space in &crowded {
        losses.note(format!(
            "space {space} is no group, since registers of two classes there have one number"
        ));
    }
    let handles =
        shader.handles.iter().filter(|own| own.slot.is_none_or(|(set, _)| !crowded.contains(&set)));
    let unplaced = handles.clone().filter(|handle| handle.slot.is_none());
    losses.note_each("samplers with no binding are left out", unplaced.flat_map(|own| &own.name));
    for (handle, (set, binding)) in handles.filter_map(|own| Some((own, own.slot?))) {
        let wish = handle.name.clone().unwrap_or(format!("set{set}_binding{binding}"));
        let resource = resources.entry(&handle.ty).or_insert_with(|| handle.ty.resource()).clone();
        let cause = match (resource, obstacle(&sets, (set, binding), handle.count)) {
            (_, Some(cause)) => cause.into(),
            (None, _) => format!("no entry's type is exactly `{}`", handle.ty),
            (Some(resource), None) => {
                let (name, ty) = (names.global(&wish), resource.type_name());
                (name != wish).then(|| losses.note(format!("`{wish}` is called `{name}`")));
                let entry = Entry { name, ty, count: handle.count, resource: Some(resource) };
                sets.entry(set).or_default().insert(binding, entry);
                continue;
            }
        };
        losses.left_out(&format!("`{wish}`"), handle.span.as_ref(), &cause);
    }
    for Imported { block, name, instance } in buffers {
        let Some(slot) = block.slot.filter(|(set, _)| sets.contains_key(set)) else { continue };
        if let Some(cause) = obstacle(&sets, slot, block.form.array) {
            losses.warn(format!("`{name}` is in no group: {cause}"), block.body.span.as_ref());
            continue;
        }
        let own = instance.clone().unwrap_or_else(|| names.global(&snake(name)));
        let entry = Entry { name: own, ty: name.clone(), count: block.form.array, resource: None };
        sets.entry(slot.0).or_default().insert(slot.1, entry);
    }
    sets.into_iter().map(|(set, entries)| group(set, &entries, names)).collect()
}

/// Those of Direct3D's spaces that have a texture or a sampler, and also `b0` beside `t0` or the like.
fn crowded_spaces(shader: &Shader) -> BTreeSet<u64> {
    let mut seen: BTreeSet<_> = shader.blocks.iter().filter_map(|block| block.slot).collect();
    let slots =
        shader.handles.iter().filter_map(|handle| handle.slot).filter(|_| shader.has_registers());
    slots.filter(|slot| !seen.insert(*slot)).map(|(space, _)| space).collect()
}

fn obstacle(
    sets: &BTreeMap<u64, BTreeMap<u64, Entry>>,
    (set, binding): (u64, u64),
    count: Option<Count>,
) -> Option<&'static str> {
    let obstacles = [
        (count == Some(Count::Unbounded), "an entry's `count` must be a number"),
        (set.max(binding) > HIGHEST_PLACE, "its set or its binding is too high"),
        (sets.get(&set).is_some_and(|own| own.contains_key(&binding)), "another has its binding"),
    ];
    obstacles.into_iter().find_map(|(is_so, cause)| is_so.then_some(cause))
}

fn group(set: u64, entries: &BTreeMap<u64, Entry>, names: &mut Names) -> Group {
    let name = names.item([format!("Set{set}").as_str()].into_iter());
    let mut text = format!("\n[group.{name}]\nindex = {set}\nentries = [\n");
    let (mut lacking, mut buffers, mut next) = (BTreeSet::new(), Vec::new(), 0);
    for (&binding, Entry { name, ty, count, resource }) in entries {
        let mut keys = String::new();
        keys.extend((binding != next).then(|| format!(", binding = {binding}")));
        if let Some(Count::Fixed(count)) = count {
            _ = write!(keys, ", count = {count}");
        }
        _ = match keys.is_empty() {
            true => writeln!(text, "  \"{name}: {ty}\","),
            false => writeln!(text, "  {{ name = \"{name}\", type = \"{ty}\"{keys} }},"),
        };
        next = binding + 1;
        match resource {
            Some(resource) => lacking.extend(
                [Target::Wgsl, Target::Glsl, Target::GlslEs, Target::Hlsl]
                    .into_iter()
                    .filter(|target| !resource.is_in(target.capabilities())),
            ),
            None => buffers.push(ty.clone()),
        }
    }
    Group { text: text + "]\n", lacking, buffers }
}
