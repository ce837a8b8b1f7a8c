//! Loose uniforms have no offsets, so each is compared with the schema's of its name.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::compare::{Difference, as_declared};
use super::flat_members::{self, FlatMember, Form};
use super::names::key;
use crate::layout::BufferLayout;
use crate::naming::glsl::uniform_part;

/// What became of a shader's loose uniforms.
pub(super) struct Outcome<'a> {
    pub compared: Vec<(&'a BufferLayout, Vec<Difference>)>,
    /// The names of those that no buffer has.
    pub unmatched: Vec<String>,
}

/// Buffers may share a name, so each uniform goes to the one that the shader is most like.
pub(super) fn compare<'a>(
    ours: &[FlatMember],
    buffers: impl Iterator<Item = &'a BufferLayout>,
) -> Outcome<'a> {
    let buffers: Vec<_> =
        buffers.map(|layout| (layout, flat_members::of_schema(&layout.record.fields))).collect();
    let has_exactly =
        |theirs: &[FlatMember], own| theirs.iter().any(|other| is_spelt_alike(own, other));
    let is_claimed: Vec<bool> =
        ours.iter().map(|own| buffers.iter().any(|(_, theirs)| has_exactly(theirs, own))).collect();
    let candidates = buffers.iter().map(|(layout, theirs)| {
        let mut pairs = pairs(ours, theirs);
        pairs.retain(|(index, _)| !is_claimed[*index] || has_exactly(theirs, &ours[*index]));
        (*layout, pairs)
    });
    let mut candidates: Vec<_> = candidates.collect();
    candidates.sort_by_key(|(_, pairs)| {
        (Reverse(pairs.len()), pairs.iter().filter(|(_, found)| !found.is_empty()).count())
    });
    let mut taken = BTreeSet::new();
    let compared = candidates.into_iter().filter_map(|(layout, mut pairs)| {
        pairs.retain(|(index, _)| taken.insert(*index));
        (!pairs.is_empty())
            .then(|| (layout, pairs.into_iter().flat_map(|(_, found)| found).collect()))
    });
    let compared = compared.collect();
    let unmatched = ours.iter().enumerate().filter(|(index, _)| !taken.contains(index));
    Outcome { compared, unmatched: unmatched.map(|(_, own)| own.name()).collect() }
}

/// The index and the differences of each of `ours` that `theirs` has.
fn pairs(ours: &[FlatMember], theirs: &[FlatMember]) -> Vec<(usize, Vec<Difference>)> {
    let exact = |own| theirs.iter().find(|other| is_spelt_alike(own, other));
    let theirs: BTreeMap<_, _> = theirs.iter().map(|node| (key(node), node)).collect();
    let each = ours.iter().enumerate().filter_map(|(index, own)| {
        let key = key(own);
        if let Some(other) = exact(own) {
            let found = differences(own, other).into_iter().chain(other_spelling(own, other));
            return Some((index, found.collect()));
        }
        if let Some(other) = theirs.get(&key) {
            let problem = format!(
                "the shader has `{}`, but the schema has {}, and GL needs the exact name",
                own.name(),
                with_spelling(other)
            );
            let is_another = ours.iter().any(|sibling| is_spelt_alike(sibling, other));
            return (!is_another).then(|| (index, vec![difference(own, other, problem)]));
        }
        // One side has a struct under the name where the other has none.
        let inner = theirs.range(key.clone()..).next().filter(|(other, _)| other.starts_with(&key));
        let outer = (1..key.len()).find_map(|length| theirs.get(&key[..length]));
        let Some(other) = inner.map(|(_, other)| other).or(outer) else {
            // The schema has the struct, and so no GL call would set this member of it.
            let root =
                own.path.first().filter(|_| own.path.len() > 1 && !is_generated_padding(own))?;
            let sibling = theirs.values().find(|other| other.path.first() == Some(root))?;
            return Some((index, vec![unknown_member(own, sibling)]));
        };
        let problem =
            format!("the shader has `{}`, but the schema has `{}`", own.name(), other.name());
        Some((index, vec![difference(own, other, problem)]))
    });
    each.collect()
}

/// A name that GLSL reserves is also known by the one that generated code gives it.
fn is_spelt_alike(own: &FlatMember, other: &FlatMember) -> bool {
    let mut parts = own.path.iter().zip(&other.path);
    own.path.len() == other.path.len()
        && parts.all(|(own, other)| {
            let is_escaped = |is_outermost| *own == uniform_part(other, is_outermost);
            own == other || (own.contains('_') && (is_escaped(true) || is_escaped(false)))
        })
}

/// The schema's name for a uniform, and GLSL's too if that differs.
fn with_spelling(node: &FlatMember) -> String {
    let parts = node.path.iter().enumerate().map(|(depth, part)| uniform_part(part, depth == 0));
    let parts: Vec<String> = parts.collect();
    match parts == node.path {
        true => format!("`{}`", node.name()),
        false => format!("`{}`, spelt `{}` in GLSL", node.name(), parts.join(".")),
    }
}

/// Generated hosts look a uniform up by GLSL's spelling of its name, and would not find this one.
fn other_spelling(own: &FlatMember, other: &FlatMember) -> Option<Difference> {
    let mut parts = own.path.iter().zip(&other.path).enumerate();
    let differs = parts.any(|(depth, (own, other))| *own != uniform_part(other, depth == 0));
    let problem = format!(
        "the shader has `{}`, but generated code sets the schema's {}",
        own.name(),
        with_spelling(other)
    );
    differs.then(|| Difference { is_error: false, ..difference(own, other, problem) })
}

/// A generated struct has such members if a block holds it too.
fn is_generated_padding(member: &FlatMember) -> bool {
    let letters = member.path.last().and_then(|name| name.strip_prefix("pad_"));
    letters.is_some_and(|letters| letters.len() <= 3) && member.type_name == "u32"
}

fn unknown_member(own: &FlatMember, near: &FlatMember) -> Difference {
    let problem =
        format!("the shader has `{}`, but the schema's struct has no such member", own.name());
    difference(own, near, problem)
}

fn differences(own: &FlatMember, other: &FlatMember) -> Vec<Difference> {
    let theirs = as_declared(own, None, other);
    let is_same = match (&own.form, &theirs) {
        (
            Form::Array { entry, length, .. },
            Form::Array { entry: their_entry, length: their_length, .. },
        ) if length == their_length => {
            let pairs = pairs(entry, their_entry);
            let is_paired = !pairs.is_empty();
            let is_unknown = |index: usize| is_paired && pairs.iter().all(|(own, _)| *own != index);
            let unknown = (0..)
                .zip(entry)
                .filter(|(index, member)| is_unknown(*index) && !is_generated_padding(member));
            let mut found: Vec<_> =
                unknown.map(|(_, member)| unknown_member(member, other)).collect();
            // Only the outermost name is a global, and so may be spelt otherwise in generated code.
            found.extend(
                pairs.into_iter().flat_map(|(_, found)| found).filter(|found| found.is_error),
            );
            if !found.is_empty() && entry.iter().any(|node| !node.path.is_empty()) {
                return found;
            }
            is_paired && found.is_empty()
        }
        (Form::Lanes { count, .. }, Form::Lanes { count: their_count, .. }) => {
            own.form.has_lanes_of(&theirs) && count == their_count
        }
        (Form::Matrix(_), Form::Matrix(_)) => own.type_name == other.type_name,
        _ => false,
    };
    let problem = format!(
        "`{}` is `{}` in the shader, but `{}` in the schema",
        own.name(),
        own.type_name,
        other.type_name
    );
    Vec::from_iter((!is_same).then(|| difference(own, other, problem)))
}

fn difference(own: &FlatMember, other: &FlatMember, problem: String) -> Difference {
    let [shader, schema] = [("shader", own), ("schema", other)].map(|(side, node)| {
        Some((node.span.clone()?, format!("the {side}'s: `{}`", node.type_name)))
    });
    Difference { is_error: true, byte: None, problem, reads: None, shader, schema }
}
