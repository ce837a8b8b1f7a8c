//! What a reading opened, and the branches of conditions that it passed over.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::source::Span;

/// Each one's name and its value.
pub(crate) type Macros = Vec<(String, String)>;

/// A longer chain of `#elif`s is not explored, since each try runs through all of it.
pub(super) const LONGEST_CHAIN: usize = 32;

#[derive(Default)]
pub(crate) struct Trace {
    /// The identity of each file whose text became part of the shader.
    pub included: Vec<PathBuf>,
    /// The modules from which it took only what it names.
    pub modules: Vec<PathBuf>,
    /// Only `import` asks for these.
    pub conditions: Option<Conditions>,
}

#[derive(Default)]
pub(crate) struct Conditions {
    pub untaken: Vec<Branch>,
    /// Where each of the other branches starts.
    pub taken: Vec<Span>,
    /// Macros with which the shader would not come to its `#error`.
    pub escapes: Vec<Macros>,
    /// Every name in a condition.
    pub tested: BTreeSet<String>,
}

#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `import` explores"))]
pub(crate) struct Branch {
    pub body: Span,
    /// With these too, it would be taken. `None` where the shader's own macros decide.
    pub macros: Option<Macros>,
    pub holds: Holds,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holds {
    /// Some of a struct's or a block's.
    Members,
    /// It may declare a buffer, or bring one in.
    Data,
    Nothing,
}

impl Holds {
    /// For a branch between declarations.
    pub(super) fn of(body: &Span) -> Self {
        if words(body.text()).any(may_declare) { Self::Data } else { Self::Nothing }
    }
}

/// Its words, but for those in line comments.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    let code = text.lines().map(|line| line.split("//").next().unwrap_or_default());
    code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .filter(|word| !word.is_empty())
}

/// Whether this word may start a declaration of data, or bring one in.
pub(super) fn may_declare(word: &str) -> bool {
    const WORDS: &str = "uniform buffer struct cbuffer tbuffer storage immediate push_constant include import ParameterBlock";
    word.ends_with("StructuredBuffer")
        || word == "ConstantBuffer"
        || WORDS.split(' ').any(|own| own == word)
}

/// The fewest of the `undefined` names that must be defined so that a condition `holds`. Each may
/// be 1, or close to one of the `numbers` that it is compared with.
pub(super) fn solve(
    undefined: &BTreeSet<String>,
    numbers: &BTreeSet<u32>,
    mut holds: impl FnMut(&Macros) -> bool,
) -> Option<Macros> {
    const MOST_TRIED: usize = 400;
    let near = numbers.iter().flat_map(|own| [*own, own.saturating_add(1)]).filter(|own| *own != 1);
    let values: Vec<u32> = [1].into_iter().chain(BTreeSet::from_iter(near)).collect();
    let mut tries = vec![Macros::new()];
    for index in 0..MOST_TRIED {
        let macros = tries.get(index)?.clone();
        if !macros.is_empty() && holds(&macros) {
            return Some(macros);
        }
        let later =
            undefined.iter().filter(|name| macros.last().is_none_or(|(last, _)| last < name));
        let settings =
            later.flat_map(|name| values.iter().map(move |own| (name.clone(), own.to_string())));
        let room = MOST_TRIED.saturating_sub(tries.len());
        tries.extend(settings.take(room).map(|setting| [&macros[..], &[setting]].concat()));
    }
    None
}
