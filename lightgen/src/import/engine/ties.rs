//! The matches with which `check` takes each block for the buffer that it became.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use super::explorer::Reading;
use super::items::Use;
use crate::check::{Checker, Glob, Match, Report, STRUCT_KEY, home, spell_macros};
use crate::foreign::Macros;
use crate::paths::absolute;

/// For each file, `BLOCK=BUFFER`s.
pub(super) type Ties = BTreeMap<PathBuf, BTreeSet<String>>;

/// How a match picks a block out. Each is tried where the one before would catch another block too.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    NameInHeader,
    InstanceInHeader,
    InstanceInShader,
    InstanceInVariant,
}

/// All of a match but its buffer.
#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Key {
    file: PathBuf,
    block: String,
    condition: Macros,
}

impl Way {
    fn key(self, Use { reading, block }: Use<'_>) -> Key {
        let (name, instance) = (block.body.name.clone(), block.instance.clone());
        let key = if self == Self::NameInHeader { name.or(instance) } else { instance.or(name) };
        let key = key.or(block.slot.map(|(set, binding)| format!("{set}.{binding}")));
        Key {
            file: absolute(match self {
                Self::NameInHeader | Self::InstanceInHeader => {
                    home(&block.body.span, &reading.file)
                }
                Self::InstanceInShader | Self::InstanceInVariant => &reading.file,
            }),
            block: key.unwrap_or(block.space.to_string()),
            condition: if self == Self::InstanceInVariant {
                reading.macros.clone()
            } else {
                Macros::new()
            },
        }
    }
}

fn tie(
    checker: &mut Checker<'_>,
    ties: &mut Ties,
    Key { file, block, condition }: &Key,
    buffer: Option<&str>,
) {
    let mut text = format!("{block}={}", buffer.unwrap_or_default());
    text.extend(
        (!condition.is_empty())
            .then(|| format!(" if {}", Vec::from_iter(spell_macros(condition)).join(", "))),
    );
    if ties.entry(file.clone()).or_default().insert(text) {
        let given = Match { condition: condition.clone(), ..Match::new(block, buffer, None) };
        checker.settings.matches.add(Glob::Path(file.clone()), given);
    }
}

/// Each of the `uses` has its buffer, unless it was left out. Only those that `check` would get
/// wrong are tied.
pub(super) fn of_blocks(checker: &mut Checker<'_>, uses: &[(Use<'_>, Option<&str>)]) -> Ties {
    let mut ties = Ties::new();
    let ways =
        [Way::NameInHeader, Way::InstanceInHeader, Way::InstanceInShader, Way::InstanceInVariant];
    // A match may catch a block that was right without it, so each way has more turns.
    for (turn, way) in ways.repeat(3).into_iter().enumerate() {
        let keys: Vec<_> = uses.iter().map(|(own, _)| way.key(*own)).collect();
        let mut meant = HashMap::<_, BTreeSet<Option<&str>>>::new();
        keys.iter()
            .zip(uses)
            .for_each(|(key, (_, buffer))| _ = meant.entry(key).or_default().insert(*buffer));
        let is_wrong = |(Use { reading, block }, buffer): &(Use<'_>, Option<&str>)| {
            let is_renamed =
                turn == 0 && buffer.zip(block.body.name.as_deref()).is_some_and(|(a, b)| a != b);
            let found = || checker.candidates((&reading.file, &reading.macros), block).0;
            is_renamed || !found().iter().map(|own| own.buffer.name().value.as_str()).eq(*buffer)
        };
        let wrong: BTreeSet<_> =
            keys.iter().zip(uses).filter(|(_, own)| is_wrong(own)).map(|(key, _)| key).collect();
        if wrong.is_empty() {
            break;
        }
        // Blocks that nothing tells apart may each be any of their buffers.
        for key in
            wrong.into_iter().filter(|key| meant[key].len() == 1 || way == Way::InstanceInVariant)
        {
            meant[key].iter().for_each(|buffer| tie(checker, &mut ties, key, *buffer));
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
        let key = Key {
            file: absolute(file),
            block: format!("{STRUCT_KEY}{name}"),
            condition: Macros::new(),
        };
        tie(checker, ties, &key, None);
    }
    if report.differing_structs.is_empty() { report } else { run(checker) }
}
