//! Which of a schema's members a shader's is named after.

use std::collections::BTreeMap;

use heck::ToSnakeCase;

use super::flat_members::{FlatMember, Form};
use crate::foreign::LaneType;
use crate::scalar::Scalar;

const PADDING: [&str; 7] = ["pad", "padding", "unused", "reserved", "dummy", "spare", "filler"];

/// What a suffix says, where `generate` or `import` declares a member in another shape.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reshape {
    Vector {
        is_row: bool,
        index: u8,
    },
    /// One lane of a vector.
    Lane(u8),
    Transposed,
    Flat,
}

/// A schema's members, by their last names.
pub(super) struct Directory<'a>(BTreeMap<String, Vec<&'a FlatMember>>);

/// A shader's member, as the schema would name it.
pub(super) struct Naming<'a> {
    pub key: Vec<String>,
    pub reshape: Option<Reshape>,
    /// The schema's members that have its last name.
    pub namesakes: &'a [&'a FlatMember],
}

/// Names are compared without case or underscores.
pub(crate) fn plain(name: &str) -> String {
    name.chars().filter(|c| *c != '_').flat_map(char::to_lowercase).collect()
}

pub(super) fn key(node: &FlatMember) -> Vec<String> {
    node.path.iter().map(|name| plain(name)).filter(|name| !name.is_empty()).collect()
}

fn last_words(node: &FlatMember) -> Vec<String> {
    let name = node.path.last().map(|name| name.to_snake_case()).unwrap_or_default();
    name.split('_').map(String::from).collect()
}

/// The words of its last name, without their numbers.
fn stems(node: &FlatMember) -> Vec<String> {
    let words = last_words(node);
    let stems = words.iter().map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit()));
    stems.filter(|stem| !stem.is_empty()).map(String::from).collect()
}

fn is_underscored(node: &FlatMember) -> bool {
    node.path.last().is_some_and(|name| name.starts_with('_'))
}

/// Whether its name is no more than `pad`, `_pad0`, `_p1` or the like.
fn is_filler(node: &FlatMember) -> bool {
    match &stems(node)[..] {
        [only] if only != "p" => PADDING.contains(&only.as_str()),
        [] | [_] => is_underscored(node),
        _ => false,
    }
}

/// What its suffix may mean, and its last name without that.
fn suffix(node: &FlatMember) -> Option<(Reshape, String)> {
    let words = last_words(node);
    Some(match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [ref stem @ .., axis @ ("col" | "row"), letter @ ("a" | "b" | "c" | "d")] => {
            let index = letter.bytes().next()? - b'a';
            (Reshape::Vector { is_row: axis == "row", index }, stem.concat())
        }
        [ref stem @ .., letter @ ("x" | "y" | "z" | "w")] => {
            (Reshape::Lane("xyzw".find(letter)? as u8), stem.concat())
        }
        [ref stem @ .., "transposed"] => (Reshape::Transposed, stem.concat()),
        [ref stem @ .., "flat"] => (Reshape::Flat, stem.concat()),
        _ => return None,
    })
}

impl<'a> Directory<'a> {
    pub fn new(nodes: &'a [FlatMember]) -> Self {
        let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for node in nodes {
            by_name.entry(key(node).pop().unwrap_or_default()).or_default().push(node);
        }
        Self(by_name)
    }

    /// A suffix counts only where the name as it stands is not the schema's.
    pub fn naming(&self, own: &FlatMember) -> Naming<'_> {
        let mut outer = key(own);
        let name = outer.pop().unwrap_or_default();
        let reading = |reshape, name: String| {
            let namesakes = self.0.get(&name).map_or(&[][..], Vec::as_slice);
            let key = outer.iter().cloned().chain((!name.is_empty()).then_some(name)).collect();
            Naming { key, reshape, namesakes }
        };
        let imported = (Reshape::Transposed, format!("{name}transposed"));
        let reshaped = suffix(own)
            .into_iter()
            .chain([imported])
            .map(|(reshape, name)| reading(Some(reshape), name));
        let has_shape = |naming: &Naming<'_>| {
            let is_lane = matches!(naming.reshape, Some(Reshape::Lane(_)));
            naming.namesakes.iter().any(|node| match node.form {
                Form::Lanes { count, .. } => is_lane && count > 1,
                _ => !is_lane,
            })
        };
        let rank = |naming: &Naming<'_>| (naming.exact().is_some(), !naming.namesakes.is_empty());
        let mut best = reshaped.filter(has_shape).fold(reading(None, name), |best, other| {
            if rank(&other) > rank(&best) { other } else { best }
        });
        if best.key.is_empty() {
            best.namesakes = &[];
        }
        best
    }
}

impl<'a> Naming<'a> {
    /// The schema's member of exactly this path.
    pub fn exact(&self) -> Option<&'a FlatMember> {
        self.namesakes.iter().copied().find(|node| key(node) == self.key)
    }

    /// One side may put its members in a struct that the other lacks, or spell `a.b` as `a_b`.
    pub fn suits(&self, other: &FlatMember) -> bool {
        let (own, other) = (&self.key, key(other));
        if self.exact().is_some() {
            return *own == other;
        }
        own.ends_with(&other) || other.ends_with(own) || own.concat() == other.concat()
    }

    /// A name such as `pad`, `_p1`, `padX` or `launchPad` marks padding, unless the schema has a
    /// field of that name. It has lightgen's own `pad_a` only if it spells it so. `under` are the
    /// schema's members in the same bytes.
    pub fn is_padding(&self, own: &FlatMember, under: &[&FlatMember]) -> bool {
        if is_filler(own) {
            let is_namesake = |other: &FlatMember| is_underscored(other) == is_underscored(own);
            // A word by itself may well be data, as the padding of a widget is.
            let is_word = PADDING.iter().any(|word| self.key.last().is_some_and(|own| own == word));
            let hides_no_data =
                (is_underscored(own) || !is_word) && under.iter().all(|node| is_filler(node));
            return hides_no_data || !self.exact().is_some_and(is_namesake);
        }
        match &stems(own).iter().map(String::as_str).collect::<Vec<_>>()[..] {
            [first, suffix] if PADDING.contains(first) && suffix.len() <= 2 => {
                let is_generated = own.path.last().is_some_and(|name| name.starts_with("pad_"));
                self.exact()
                    .is_none_or(|other| is_generated && other.path.last() != own.path.last())
            }
            // `spareTime` may well be data, so such a name is padding only where the schema has none.
            stems => {
                self.namesakes.is_empty()
                    && stems.iter().any(|stem| PADDING.contains(stem))
                    && under.iter().all(|node| is_filler(node))
            }
        }
    }
}

/// Whether it is named as the words in which WGSL holds small integers, and lies over only those.
pub(super) fn holds_small_integers(own: &FlatMember, under: &[&FlatMember]) -> bool {
    fn has_only(node: &FlatMember, is_wanted: fn(LaneType) -> bool) -> bool {
        match &node.form {
            Form::Lanes { lane, .. } => is_wanted(*lane),
            Form::Array { entry, .. } => entry.iter().all(|own| has_only(own, is_wanted)),
            Form::Matrix(_) => false,
        }
    }
    last_words(own).iter().rev().take(3).any(|word| word == "words")
        && has_only(own, |lane| lane == LaneType::Known(Scalar::U32))
        && !under.is_empty()
        && under.iter().all(|node| has_only(node, |lane| matches!(lane, LaneType::Narrow { .. })))
}
