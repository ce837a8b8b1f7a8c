//! The matches with which `check` takes each block for the buffer that it became.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::explorer::Reading;
use super::items::Use;
use crate::check::{Checker, Glob, Match, Report, STRUCT_KEY, home};
use crate::paths::absolute;

/// For each file, `BLOCK=BUFFER`s.
pub(super) type Ties = BTreeMap<PathBuf, BTreeSet<String>>;

/// How a match picks a block out. Each is tried where the one before would catch another block too.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    NameInHeader,
    InstanceInHeader,
    InstanceInShader,
}

impl Way {
    fn key(self, Use { reading, block }: Use<'_>) -> (PathBuf, String) {
        let (name, instance) = (block.body.name.clone(), block.instance.clone());
        let key = if self == Self::NameInHeader { name.or(instance) } else { instance.or(name) };
        let key = key.or(block.slot.map(|(set, binding)| format!("{set}.{binding}")));
        let file = if self == Self::InstanceInShader {
            &reading.file
        } else {
            home(&block.body.span, &reading.file)
        };
        (absolute(file), key.unwrap_or(block.space.to_string()))
    }
}

fn tie(
    checker: &mut Checker<'_>,
    ties: &mut Ties,
    (file, key): (&Path, &str),
    buffer: Option<&str>,
) {
    if ties.entry(file.into()).or_default().insert(format!("{key}={}", buffer.unwrap_or_default()))
    {
        checker.settings.matches.add(Glob::Path(file.into()), Match::new(key, buffer, None));
    }
}

/// Each of the `uses` has its buffer, unless it was left out. Only those that `check` would get
/// wrong are tied.
pub(super) fn of_blocks(checker: &mut Checker<'_>, uses: &[(Use<'_>, Option<&str>)]) -> Ties {
    let mut ties = Ties::new();
    let ways = [Way::NameInHeader, Way::InstanceInHeader, Way::InstanceInShader];
    // A match may catch a block that was right without it, so each way has a second turn.
    for (turn, way) in ways.into_iter().chain(ways).enumerate() {
        let keys: Vec<_> = uses.iter().map(|(own, _)| way.key(*own)).collect();
        let mut meant = HashMap::<_, BTreeSet<Option<&str>>>::new();
        keys.iter()
            .zip(uses)
            .for_each(|(key, (_, buffer))| _ = meant.entry(key).or_default().insert(*buffer));
        let is_wrong = |(Use { reading, block }, buffer): &(Use<'_>, Option<&str>)| {
            let is_renamed =
                turn == 0 && buffer.zip(block.body.name.as_deref()).is_some_and(|(a, b)| a != b);
            let found = || {
                checker
                    .candidates(&reading.file, block)
                    .0
                    .into_iter()
                    .map(|own| own.buffer.name().value.as_str())
            };
            is_renamed || !found().eq(*buffer)
        };
        let wrong: BTreeSet<_> =
            keys.iter().zip(uses).filter(|(_, own)| is_wrong(own)).map(|(key, _)| key).collect();
        if wrong.is_empty() {
            break;
        }
        // Variants of one shader may differ, and then it has all of their buffers.
        for key in
            wrong.into_iter().filter(|key| meant[key].len() == 1 || way == Way::InstanceInShader)
        {
            meant[key].iter().for_each(|buffer| tie(checker, &mut ties, (&key.0, &key.1), *buffer));
        }
    }
    ties
}

/// Leaves out the structs that only share a name with an item, and gives what `check` then finds.
pub(super) fn rehearse(checker: &mut Checker<'_>, readings: &[Reading], ties: &mut Ties) -> Report {
    let run = |checker: &mut Checker<'_>| {
        readings.iter().for_each(|own| checker.shader(&own.file, &own.shader, &own.macros));
        std::mem::take(&mut checker.report)
    };
    let report = run(checker);
    for (file, name) in &report.differing_structs {
        tie(checker, ties, (&absolute(file), &format!("{STRUCT_KEY}{name}")), None);
    }
    if report.differing_structs.is_empty() { report } else { run(checker) }
}
