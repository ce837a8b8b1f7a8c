//! Which of a schema's buffers a shader's block is meant to be.

use super::names::plain;
use crate::foreign::Block;
use crate::keyword::Space;
use crate::layout::fit::Holding;
use crate::layout::{BufferLayout, Layout};
use crate::model::Record;

pub(super) fn is_called(record: &Record, name: Option<&str>) -> bool {
    name.is_some_and(|name| {
        record.aliases.iter().chain([record.name()]).any(|own| plain(&own.value) == plain(name))
    })
}

pub(super) fn has_its_slot(block: &Block, layout: &BufferLayout) -> bool {
    block.slot == Some((layout.buffer.group.into(), layout.buffer.binding.into()))
}

/// Those that it is most likely to be. There are several only where nothing tells them apart.
pub(super) fn candidates<'a>(block: &Block, buffers: &[&'a BufferLayout]) -> Vec<&'a BufferLayout> {
    let (name, instance) = (block.body.name.as_deref(), block.instance.as_deref());
    let rank = |layout: &BufferLayout| {
        let (buffer, is_same_space) = (&layout.buffer, layout.buffer.space == block.space);
        let is_instance = instance.is_some_and(|own| {
            // A structured buffer may go by the name of its array.
            let array = match &buffer.record.fields[..] {
                [only] if block.holding != Holding::Members => Some(&only.name),
                _ => None,
            };
            // Only its variable names it, and generated code adds this where the buffer has that name.
            let is_generated = block.holding != Holding::Members
                && is_called(&buffer.record, own.strip_suffix("_data"));
            is_generated
                || buffer
                    .instance
                    .iter()
                    .chain(array)
                    .any(|other| plain(&other.value) == plain(own))
        });
        let by_name =
            (is_called(&buffer.record, name), is_instance || is_called(&buffer.record, instance));
        let by_place = name.or(instance).is_none()
            && is_same_space
            && (block.space == Space::Push || has_its_slot(block, layout));
        let is_exact = name == Some(buffer.name().value.as_str());
        (by_name != (false, false) || by_place).then_some((
            by_name,
            is_same_space,
            has_its_slot(block, layout),
            is_exact,
        ))
    };
    let blocks = buffers.iter().copied().filter(|layout| layout.buffer.space != Space::Loose);
    let best = blocks.clone().filter_map(rank).max();
    blocks.filter(|layout| best.is_some() && rank(layout) == best).collect()
}

/// The buffers of the entries that it is named after: as the second block of a buffer is, or by its
/// instance and its place.
pub(super) fn by_entry<'a>(block: &Block, layouts: &'a [Layout]) -> Vec<&'a BufferLayout> {
    let mut found = Vec::new();
    for layout in layouts {
        for group in &layout.bindings.groups {
            for (entry, buffer) in group.entries.iter().filter_map(|own| Some((own, own.buffer()?)))
            {
                let second_name = plain(&format!("{}{}", buffer.name(), entry.name));
                let is_second = block.body.name.as_deref().map(plain) == Some(second_name);
                let is_there = block.slot == Some((group.index.into(), entry.binding.into()))
                    && block.instance.as_deref().map(plain) == Some(plain(&entry.name.value));
                found.extend(layout.of_buffer(buffer).filter(|_| is_second || is_there));
            }
        }
    }
    found
}
