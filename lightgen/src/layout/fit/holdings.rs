//! Chooses, for a target with loaders, which blocks are declared and which are read word by word.

use std::collections::HashSet;

use super::declarations::{Body, FittedMember, Form, Holding, Part};
use super::demand::Choice;
use super::misfit::Misfit;
use crate::layout::placed::{BufferLayout, WORD};
use crate::targets::SpaceCapabilities;

/// What the variable of a block with this `body` is; `None` if its space has no such variable.
pub(super) fn of_body(
    layout: &BufferLayout,
    space: &SpaceCapabilities,
    body: &Body,
) -> Option<Holding> {
    let Some(largest) = space.largest_entry else { return Some(Holding::Members) };
    let suits = |size: u64| size <= largest && size.is_multiple_of(WORD);
    let data = body.members.iter().filter(|member| !matches!(member.part, Part::Padding));
    match data.collect::<Vec<_>>()[..] {
        [FittedMember { form: Form::Array(entry, _), offset: 0, .. }]
            if !matches!(**entry, Form::Array(..)) =>
        {
            let fits = space.rules.iter().all(|rule| suits(entry.extent(*rule).size));
            fits.then_some(Holding::Entries)
        }
        _ if layout.record.runtime_array().is_some() => None,
        _ => suits(layout.record.size).then_some(Holding::Members),
    }
}

/// Gives loaders to the blocks that stand in the way of one declaration of a struct, and says
/// whether there were any. Of those that share the struct, the first keeps its members.
pub(super) fn give_way(choices: &mut [Choice<'_>], misfits: &[Misfit]) -> bool {
    let declared = choices.iter().filter(|own| own.holding != Holding::Words);
    let declared: HashSet<&str> =
        declared.map(|own| own.layout.buffer.name().value.as_str()).collect();
    let mut blamed = HashSet::new();
    for misfit in misfits {
        let holders = misfit.buffers.iter().filter(|name| declared.contains(name.as_str()));
        blamed.extend(holders.clone().skip(usize::from(holders.count() > 1)));
    }
    for choice in choices.iter_mut().filter(|own| blamed.contains(&own.layout.buffer.name().value))
    {
        choice.holding = Holding::Words;
    }
    !blamed.is_empty()
}
