//! Finds the macros with which a shader can be read at all, and those with which it has other blocks.

use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use crate::check::Settings;
use crate::diagnostic::Diagnostic;
use crate::foreign::{Branch, Conditions, Macros, Reader, Shader, Trace, words};
use crate::source::{Place, Span, fnv1a};

/// Readings in search of one that succeeds.
const MOST_TRIES: usize = 24;
/// Branches that are tried for one shader.
const MOST_BRANCHES: usize = 96;
/// The later ones serve where a length is divided.
const GUESSES: [&str; 3] = ["1", "4", "64"];

/// A shader, read with some macros.
pub(super) struct Reading {
    pub file: PathBuf,
    pub macros: Macros,
    /// Those of its macros whose values nothing in the shader suggests.
    pub guessed: Vec<String>,
    pub included: Vec<PathBuf>,
    pub shader: Shader,
}

/// A branch that is yet to be taken, and the macros that should lead there.
pub(super) struct Lead {
    body: Span,
    macros: Macros,
    guessed: Vec<String>,
}

pub(super) struct Explorer<'a> {
    pub reader: Reader,
    pub settings: &'a Settings,
    /// Every name that any condition tests.
    pub tested: BTreeSet<String>,
    /// The branches that seem to declare a buffer, and that no reading has been led into.
    pub unreached: BTreeMap<Place, Span>,
    reached: HashSet<Place>,
    /// The branches that have given their blocks.
    fruitful: HashSet<Place>,
    /// Each block so far: where it is declared, and a hash of what it is.
    blocks: HashSet<(Option<Place>, u32)>,
}

/// Whether this text seems to have a block, and not just a sampler or a variable called `buffer`.
pub(super) fn seems_to_declare_buffer(text: &str) -> bool {
    text.lines().map(str::trim_start).filter(|line| !line.starts_with("//")).any(|line| {
        let has = |wanted: &[&str]| words(line).any(|word| wanted.contains(&word));
        let is_glsl = ["layout", "uniform", "buffer "].iter().any(|start| line.starts_with(start))
            && has(&["uniform", "buffer"])
            && (line.contains('{') || !line.contains(';'));
        is_glsl
            || has(&["cbuffer"])
            || ["var<uniform", "var<storage", "StructuredBuffer<"]
                .iter()
                .any(|own| line.contains(own))
    })
}

fn declares(branch: &Branch, name: &str) -> bool {
    let words: Vec<&str> = words(branch.body.text()).collect();
    words.windows(2).any(|pair| {
        pair[1] == name && ["define", "struct", "const", "alias", "int", "uint"].contains(&pair[0])
    })
}

impl<'a> Explorer<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self {
            reader: Reader::new(&settings.paths),
            settings,
            tested: BTreeSet::new(),
            unreached: BTreeMap::new(),
            reached: HashSet::new(),
            fruitful: HashSet::new(),
            blocks: HashSet::new(),
        }
    }

    /// With as few macros as it takes. `leads` gets the branches that were passed over.
    pub fn first_reading(
        &mut self,
        file: &Path,
        leads: &mut VecDeque<Lead>,
    ) -> Result<Reading, Diagnostic> {
        self.read(file, (Macros::new(), Vec::new()), leads, &mut { MOST_TRIES })
    }

    /// Says whether any of its blocks is new.
    pub fn take_note(&mut self, reading: &Reading) -> bool {
        let blocks = reading.shader.blocks.iter().map(|own| {
            let text = format!("{} {} {:?}", own.body.outline(), own.space, own.instance);
            (own.body.span.as_ref().map(Span::place), fnv1a(&text))
        });
        let before = self.blocks.len();
        self.blocks.extend(blocks);
        self.blocks.len() > before
    }

    /// The readings that have a block which none had before.
    pub fn follow(&mut self, file: &Path, mut leads: VecDeque<Lead>) -> Vec<Reading> {
        let (mut found, mut tried) = (Vec::new(), HashSet::new());
        while let Some(Lead { body, macros, guessed }) =
            leads.pop_front().filter(|_| tried.len() < MOST_BRANCHES)
        {
            let place = body.place();
            if self.fruitful.contains(&place) || !tried.insert(place.clone()) {
                continue;
            }
            let Ok(reading) = self.read(file, (macros, guessed), &mut leads, &mut { MOST_TRIES })
            else {
                continue;
            };
            self.unreached.remove(&place);
            self.reached.insert(place.clone());
            if self.take_note(&reading) {
                self.fruitful.insert(place);
                found.push(reading);
            }
        }
        found
    }

    /// Where it fails, it is read again with each macro that may help. The error is the first.
    fn read(
        &mut self,
        file: &Path,
        (macros, guessed): (Macros, Vec<String>),
        leads: &mut VecDeque<Lead>,
        tries: &mut usize,
    ) -> Result<Reading, Diagnostic> {
        let mut trace = Trace { conditions: Some(Conditions::default()), ..Trace::default() };
        let outcome =
            self.reader.read(file, &self.settings.preprocessing(file, &macros), &mut trace);
        let Conditions { untaken, escapes, tested } = trace.conditions.unwrap_or_default();
        self.tested.extend(tested);
        let with = |more: &Macros| [&macros[..], more].concat();
        for Branch { body, macros, .. } in untaken.iter().filter(|own| own.may_matter) {
            if !self.reached.contains(&body.place()) && seems_to_declare_buffer(body.text()) {
                self.unreached.entry(body.place()).or_insert_with(|| body.clone());
            }
            leads.push_back(Lead {
                body: body.clone(),
                macros: with(macros),
                guessed: guessed.clone(),
            });
        }
        let error = match outcome {
            Ok(shader) => {
                return Ok(Reading {
                    file: file.into(),
                    macros,
                    guessed,
                    included: trace.included,
                    shader,
                });
            }
            Err(error) => error,
        };
        let declaring =
            untaken.iter().filter(|own| error.undeclared().is_some_and(|name| declares(own, name)));
        let remedies = escapes
            .iter()
            .chain(declaring.map(|own| &own.macros))
            .map(|own| (with(own), guessed.clone()));
        let is_macro = |name: &&str| {
            !name.contains(char::is_lowercase) && macros.iter().all(|(own, _)| own != name)
        };
        let guesses = error.undeclared().filter(is_macro).into_iter().flat_map(|name| {
            GUESSES.map(|value| {
                (with(&vec![(name.into(), value.into())]), [&guessed[..], &[name.into()]].concat())
            })
        });
        for remedy in remedies.chain(guesses).collect::<Vec<_>>() {
            let Some(left) = tries.checked_sub(1) else { break };
            *tries = left;
            if let Ok(reading) = self.read(file, remedy, leads, tries) {
                return Ok(reading);
            }
        }
        Err(error)
    }
}
