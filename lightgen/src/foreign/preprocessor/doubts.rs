//! Reads a shader again with each guessed macro set otherwise, to learn whether the guess matters.

use std::collections::{BTreeMap, BTreeSet};

use super::predefined::Overrides;
use crate::diagnostic::Diagnostic;
use crate::foreign::shader::{Doubt, Shader};
use crate::foreign::tokens::{Result, Token};
use crate::keyword::Space;

/// Each costs another reading, so any further guess is taken to matter.
const MOST_TRIED: usize = 16;

/// A predefined macro that a shader uses, and whose value lightgen cannot know.
pub(in crate::foreign) struct Guess {
    pub first_use: Token,
    pub value: Option<u32>,
    pub reason: &'static str,
    pub alternatives: Vec<Option<u32>>,
}

/// One pass over a shader.
pub(in crate::foreign) struct Reading {
    pub shader: Result<Shader>,
    /// It came to an `#error`.
    pub is_stopped: bool,
    pub asks_for_vulkan: bool,
    pub guesses: Vec<Guess>,
}

pub(in crate::foreign) fn settle(mut read: impl FnMut(Overrides) -> Reading) -> Result<Shader> {
    let mut overrides = Overrides::new();
    let mut reading = read(overrides.clone());
    // Vulkan has no loose uniforms, so such a shader is compiled without that macro.
    let has_loose = |shader: &Shader| shader.blocks.iter().any(|own| own.space == Space::Loose);
    if reading.asks_for_vulkan && reading.shader.as_ref().is_ok_and(has_loose) {
        overrides.insert("VULKAN".into(), None);
        reading = read(overrides.clone());
    }
    let trials = trials(&reading.guesses, &overrides);
    let mut others = trials.into_iter().map(|(guess, overrides)| (guess, read(overrides)));
    let mut shader = match reading.shader {
        Ok(shader) => shader,
        // A shader that stops without a macro is only ever compiled with it.
        Err(error) if reading.is_stopped => {
            return others.find_map(|(_, other)| other.shader.ok()).ok_or(error);
        }
        Err(error) => return Err(error),
    };
    let mut doubts = BTreeMap::new();
    for (guess, other) in others.filter(|(_, other)| !other.is_stopped) {
        let names = other.shader.ok().and_then(|other| changed_names(&shader, &other));
        if names.as_ref().is_none_or(|names| !names.is_empty()) {
            let doubt = Doubt { warning: guess.warning(), names };
            doubts.entry(guess.first_use.text()).or_insert(doubt);
        }
    }
    let untried = reading.guesses.get(MOST_TRIED);
    shader.doubts.extend(doubts.into_values());
    shader.doubts.extend(untried.map(|guess| Doubt { warning: guess.warning(), names: None }));
    Ok(shader)
}

/// Each guess changed alone, and then all together, which the last of them answers for.
fn trials<'a>(guesses: &'a [Guess], base: &Overrides) -> Vec<(&'a Guess, Overrides)> {
    let (mut trials, mut together) = (Vec::new(), base.clone());
    for guess in guesses.iter().take(MOST_TRIED) {
        for value in &guess.alternatives {
            let change = Overrides::from([(guess.first_use.text().into(), *value)]);
            trials.push((guess, base.clone().into_iter().chain(change.clone()).collect()));
            together.extend(change);
        }
    }
    trials.extend(guesses.last().filter(|_| guesses.len() > 1).map(|last| (last, together)));
    trials
}

impl Guess {
    fn warning(&self) -> Diagnostic {
        let name = self.first_use.text();
        let value = self.value.map_or("undefined".into(), |value| value.to_string());
        Diagnostic::warning(format!(
            "the shader's declarations may depend on `{name}`, which lightgen took to be {value}"
        ))
        .label(self.first_use.span(), self.reason)
        .help(format!("give it with `-D {name}=VALUE`, or give the compiled SPIR-V"))
    }
}

/// The structs and constants in which two readings differ; `None` if their blocks do.
fn changed_names(a: &Shader, b: &Shader) -> Option<Vec<String>> {
    let blocks = |shader: &Shader| -> Vec<_> {
        let each = shader.blocks.iter();
        each.map(|own| (own.body.outline(), own.instance.clone(), own.space, own.slot)).collect()
    };
    let items = |shader: &Shader| -> BTreeSet<(String, String)> {
        let structs = shader.structs.iter().filter_map(|forms| {
            let (_, own) = forms.first()?;
            Some((own.name.clone()?, own.outline()))
        });
        let constants = shader.constants.iter();
        structs
            .chain(constants.map(|own| (own.name.clone(), format!("{:?}", own.value.lanes))))
            .collect()
    };
    (blocks(a) == blocks(b))
        .then(|| items(a).symmetric_difference(&items(b)).map(|(name, _)| name.clone()).collect())
}
