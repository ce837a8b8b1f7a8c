//! The constants on which an engine's shaders agree, and those on which they do not.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use super::explorer::Reading;
use super::limit::Filter;
use crate::diagnostic::Diagnostic;
use crate::foreign::{Constant, GIVEN};
use crate::import::constants::spell;
use crate::import::losses::Losses;
use crate::source::Span;

/// What the shaders have under one name.
#[derive(Default)]
struct Namesakes<'a> {
    /// The first constant with each value, and the number of readings that have that.
    values: BTreeMap<Vec<u64>, (&'a Constant, usize)>,
    shaders: BTreeSet<&'a Path>,
}

/// Floats are compared as a shader holds them.
fn bits(constant: &Constant) -> Vec<u64> {
    let is_float = constant.value.kind.is_float();
    constant
        .value
        .floats()
        .map(|lane| if is_float { f64::from(lane as f32) } else { lane }.to_bits())
        .collect()
}

fn is_given(constant: &Constant) -> bool {
    constant.span.as_ref().is_some_and(|own| own.source.label == GIVEN)
}

/// Those to pin: the ones in `lengths`, and the ones that several shaders have or the `filter` names.
pub(super) fn agreed(
    readings: &[Reading],
    lengths: &HashSet<&str>,
    filter: &Filter,
    losses: &mut Losses,
) -> Vec<Constant> {
    let mut all = BTreeMap::<&str, Namesakes<'_>>::new();
    for reading in readings {
        for constant in &reading.shader.constants {
            let own = all.entry(&constant.name).or_default();
            own.values.entry(bits(constant)).or_insert((constant, 0)).1 += 1;
            own.shaders.extend((!is_given(constant)).then_some(reading.file.as_path()));
        }
    }
    let unread: HashSet<&str> =
        readings.iter().flat_map(|own| &own.shader.unread).map(|own| own.name.as_str()).collect();
    let (mut pinned, mut disputed, mut private) = (Vec::new(), Vec::new(), 0);
    for (name, Namesakes { values, shaders }) in all {
        let mut values: Vec<_> = values.into_values().collect();
        values.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        let is_specialised = values.iter().any(|(own, _)| own.provenance.is_specialised);
        let is_wanted = filter.keeps(&[name], shaders.len(), shaders.len() > 1 && !is_specialised)
            | lengths.contains(name);
        match &values[..] {
            _ if !is_wanted => private += usize::from(!shaders.is_empty()),
            [(only, _)] if !unread.contains(name) => pinned.push((*only).clone()),
            _ => {
                disputed.push(name);
                losses.warnings.extend(dispute(name, values.iter().map(|(own, _)| *own)));
            }
        }
    }
    losses.note_each("constants that have no one value are left out", disputed.iter());
    if private > 0 && filter.keeps_all() {
        losses.note(format!("constants that only one shader has, or that a pipeline sets, are left out: {private} in all"));
    }
    pinned.sort_by_cached_key(|own| own.span.as_ref().map(Span::place));
    pinned
}

/// `None` if one file has all of the `values`, for its variants.
fn dispute<'a>(name: &str, values: impl Iterator<Item = &'a Constant>) -> Option<Diagnostic> {
    const MOST_SHOWN: usize = 4;
    let values = values
        .filter(|own| !is_given(own))
        .filter_map(|own| Some((spell(&own.value).ok()?.1, own.span.as_ref())));
    let values: Vec<_> = values.collect();
    let files = BTreeSet::from_iter(values.iter().map(|(_, span)| span.map(|own| own.place().0)));
    let shown = values.iter().take(MOST_SHOWN);
    let warning = Diagnostic::warning(format!(
        "the shaders disagree about `{name}`, so it is not pinned: it is {}{}",
        Vec::from_iter(shown.clone().map(|(value, _)| value.as_str())).join(" or "),
        if values.len() > MOST_SHOWN { ", and has more values" } else { "" }
    ));
    let places = shown.filter_map(|(value, span)| Some(((*span)?, value)));
    (files.len() > 1).then(|| places.fold(warning, |own, (span, value)| own.label(span, value)))
}
