//! Compares a shader's textures and samplers with the entries of groups.

use std::path::Path;

use super::findings::Report;
use super::names::plain;
use super::pairing::is_called;

use crate::foreign::{Block, Handle, Shader};
use crate::layout::{BufferLayout, Layout};
use crate::model::{Count, Entry, Group};

type Bound<'a> = (&'a Group, &'a Entry);

fn place((group, entry): Bound<'_>) -> (u64, u64) {
    (group.index.into(), entry.binding.into())
}

fn is_named(entry: &Entry, name: Option<&str>) -> bool {
    name.is_some_and(|name| plain(name) == plain(&entry.name.value))
}

fn holds(entry: &Entry, block: &Block) -> bool {
    entry.buffer().is_some_and(|buffer| is_called(&buffer.record, block.body.name.as_deref()))
}

fn entries(layouts: &[Layout]) -> impl Iterator<Item = Bound<'_>> {
    let groups = layouts.iter().flat_map(|layout| &layout.bindings.groups);
    groups.flat_map(|group| group.entries.iter().map(move |entry| (&**group, entry)))
}

/// A place means something only in a group of which the shader has an entry by both name and place.
fn entries_at<'a>(
    layouts: &'a [Layout],
    shader: &Shader,
    (slot, class): (Option<(u64, u64)>, Option<char>),
) -> Vec<Bound<'a>> {
    let is_shown = |own @ (_, entry): Bound<'_>| {
        let slot = Some(place(own));
        shader.blocks.iter().any(|block| block.slot == slot && holds(entry, block))
            || (shader.handles.iter())
                .any(|handle| handle.slot == slot && is_named(entry, handle.name.as_deref()))
    };
    let is_used = |group: &Group| group.entries.iter().any(|entry| is_shown((group, entry)));
    let has_class =
        |entry: &Entry| !shader.has_registers() || class == Some(entry.resource.register_class());
    entries(layouts)
        .filter(|own| slot == Some(place(*own)) && has_class(own.1) && is_used(own.0))
        .collect()
}

fn entries_under<'a>(layouts: &'a [Layout], shader: &Shader, block: &Block) -> Vec<Bound<'a>> {
    entries_at(layouts, shader, (block.slot, Some(block.space.register_class(block.access))))
}

/// What the host binds where this block is.
pub(super) fn buffers_under<'a>(
    layouts: &'a [Layout],
    shader: &Shader,
    block: &Block,
) -> Vec<&'a BufferLayout> {
    let buffers = entries_under(layouts, shader, block).into_iter().flat_map(|own| own.1.buffer());
    buffers.filter_map(|buffer| layouts.iter().find_map(|own| own.of_buffer(buffer))).collect()
}

pub(super) fn compare(layouts: &[Layout], path: &Path, shader: &Shader, report: &mut Report) {
    let all: Vec<_> = entries(layouts).collect();
    for handle in shader.handles.iter().filter(|_| !all.is_empty()) {
        let name = handle.name.as_deref();
        let mut candidates: Vec<_> =
            all.iter().copied().filter(|own| is_named(own.1, name)).collect();
        if candidates.is_empty() {
            candidates = entries_at(layouts, shader, (handle.slot, handle.ty.register_class()));
        }
        let slot = handle.slot.map(|(set, binding)| format!("{set}.{binding}"));
        let title = handle.name.clone().or(slot).unwrap_or(handle.ty.to_string());
        let compared = candidates.into_iter().map(|own| (own, differences(handle, own)));
        let Some(((group, entry), found)) = compared.min_by_key(|(_, found)| found.len()) else {
            report.unmatched_resources.insert(title);
            continue;
        };
        report.resources += 1;
        for contrast in found {
            report.add_contrast(
                path,
                (&title, handle.span.as_ref()),
                (group.name(), &entry.name),
                contrast,
            );
        }
    }
    for block in &shader.blocks {
        let candidates = entries_under(layouts, shader, block);
        if let [(group, entry), ..] = candidates[..]
            && candidates.iter().all(|(_, entry)| entry.buffer().is_none())
        {
            let title = block.body.name.as_deref().or(block.instance.as_deref()).unwrap_or("block");
            let contrast = ("a buffer".into(), format!("`{}`", entry.resource.type_name()));
            report.add_contrast(
                path,
                (title, block.body.span.as_ref()),
                (group.name(), &entry.name),
                contrast,
            );
        }
    }
}

/// What the shader's is, and what the schema's is, wherever the two differ.
fn differences(handle: &Handle, bound @ (_, entry): Bound<'_>) -> Vec<(String, String)> {
    let (set, binding) = place(bound);
    let slot = handle.slot.filter(|slot| *slot != (set, binding)).map(|own| {
        (format!("at set and binding {}.{}", own.0, own.1), format!("at {set}.{binding}"))
    });
    let ty = (!handle.ty.accepts(&entry.resource))
        .then(|| (format!("`{}`", handle.ty), format!("`{}`", entry.resource.type_name())));
    // A shader may declare fewer than are bound.
    let count = match (handle.count, entry.count.unwrap_or(1)) {
        (Some(Count::Fixed(own)), bound) if own > bound => {
            Some((format!("an array of {own}"), format!("only {bound}")))
        }
        _ => None,
    };
    [slot, ty, count].into_iter().flatten().collect()
}
