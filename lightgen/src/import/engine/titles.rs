//! Names for different items that the shaders call by one name.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

use super::items::{Item, Use};
use crate::check::home;
use crate::foreign::Struct;
use crate::import::buffers;
use crate::import::records::signature;
use crate::naming::camel;
use crate::paths::relative;

/// An item that wants a name.
struct Claim {
    name: String,
    /// The number of shaders that have it.
    users: usize,
    /// Its file's stem, its folders from the innermost, and its extension.
    prefixes: Vec<String>,
    /// What tells it from another of the same file.
    suffixes: Vec<String>,
    /// Some shader has it with no macro.
    is_usual: bool,
}

fn prefixes(file: &Path, root: &Path) -> Vec<String> {
    let file = relative(file, root);
    let folders = file.parent().into_iter().flat_map(|own| own.iter().rev());
    let parts = file.file_stem().into_iter().chain(folders).chain(file.extension());
    let parts = parts.map(|own| {
        let words = own.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        camel(words.trim_start_matches(|c: char| !c.is_ascii_alphabetic()))
    });
    parts.filter(|own| !own.is_empty()).collect()
}

/// For each claim, the names that would suit it. One that most of its name's users have keeps that name.
fn settled(claims: &[Claim]) -> Vec<Vec<String>> {
    let (mut totals, mut marks) =
        (HashMap::<&str, usize>::new(), HashMap::<(&str, &str), usize>::new());
    let mut rivals = HashMap::<&str, usize>::new();
    for claim in claims {
        *rivals.entry(&claim.name).or_default() += 1;
        *totals.entry(&claim.name).or_default() += claim.users;
        for mark in BTreeSet::from_iter(claim.prefixes.iter().chain(&claim.suffixes)) {
            *marks.entry((&claim.name, mark)).or_default() += 1;
        }
    }
    let wishes = claims.iter().map(|Claim { name, users, prefixes, suffixes, is_usual }| {
        if 2 * users > totals[name.as_str()] {
            return vec![name.clone()];
        }
        let is_unique = |mark: &&String| marks[&(name.as_str(), mark.as_str())] == 1;
        let base = camel(name);
        let before = |prefix: &String| {
            if base.starts_with(prefix) {
                format!("{base}In{prefix}")
            } else {
                format!("{prefix}{base}")
            }
        };
        let stem = prefixes.first().cloned().unwrap_or_default();
        let single = prefixes
            .iter()
            .filter(is_unique)
            .map(before)
            .chain(suffixes.iter().filter(is_unique).map(|own| format!("{base}{own}")));
        let is_telling =
            |mark: &&String| marks[&(name.as_str(), mark.as_str())] < rivals[name.as_str()];
        let double =
            suffixes.iter().filter(is_telling).map(|own| format!("{stem}{base}{own}")).chain(
                prefixes
                    .iter()
                    .skip(1)
                    .filter(is_telling)
                    .filter(|own| **own != stem)
                    .map(|own| format!("{own}{stem}{base}")),
            );
        // The others differ from it only by their macros.
        let own = (*is_usual
            && marks.get(&(name.as_str(), stem.as_str())) == Some(&rivals[name.as_str()]))
        .then(|| name.clone());
        own.into_iter().chain(single).chain(double).chain([before(&stem)]).collect()
    });
    wishes.collect()
}

/// The macro that led to it, which is the one added last. `None` if some shader needs none for it.
fn variant(item: &Item<'_>) -> Option<String> {
    let each = item.0.iter().map(|Use { reading, .. }| {
        reading.macros.iter().rfind(|(name, _)| !reading.guessed.contains(name))
    });
    each.collect::<Option<Vec<_>>>()?.first().map(|(name, _)| camel(name))
}

pub(super) fn of_blocks(items: &[Item<'_>], root: &Path) -> Vec<Vec<String>> {
    let nested: HashSet<&str> =
        items.iter().flat_map(|item| item.0[0].block.body.inner_names()).collect();
    let claims = items.iter().map(|item| {
        let Use { block, reading } = &item.0[0];
        let name = buffers::titles(block, &nested).swap_remove(0);
        Claim {
            name: if nested.contains(name.as_str()) { name + "Buffer" } else { name },
            users: item.files().len(),
            prefixes: prefixes(home(&block.body.span, &reading.file), root),
            suffixes: [camel(&block.space.to_string())].into_iter().chain(variant(item)).collect(),
            is_usual: variant(item).is_none(),
        }
    });
    let mut titles = settled(&claims.collect::<Vec<_>>());
    titles.iter_mut().for_each(|own| own.retain(|name| !nested.contains(name.as_str())));
    titles
}

/// By signature, for the structs in these items.
pub(super) fn of_structs<'a>(
    items: &[Item<'a>],
    lone: impl Iterator<Item = &'a Struct>,
    root: &Path,
) -> HashMap<String, Vec<String>> {
    let mut claims = BTreeMap::<String, Claim>::new();
    let held = items.iter().flat_map(|item| {
        let (members, users) =
            (item.0[0].block.body.nested_members().into_iter(), item.files().len());
        let variant = variant(item);
        members.filter_map(move |own| Some((&**own.ty.held_struct()?, users, variant.clone())))
    });
    for (body, users, variant) in held.chain(lone.map(|own| (own, 1, None))) {
        let Some((name, span)) = body.name.clone().zip(body.span.as_ref()) else { continue };
        let new = || Claim {
            name,
            users: 0,
            prefixes: prefixes(&span.place().0, root),
            is_usual: variant.is_none(),
            suffixes: Vec::from_iter(variant),
        };
        claims.entry(signature(body)).or_insert_with(new).users += users;
    }
    let (signatures, claims): (Vec<_>, Vec<_>) = claims.into_iter().unzip();
    // A block that only wraps a struct may have taken the best name.
    let with_spare = |mut own: Vec<String>| {
        own.splice(1..1, own.first().map(|best| format!("{best}Struct")));
        own
    };
    signatures.into_iter().zip(settled(&claims).into_iter().map(with_spare)).collect()
}
