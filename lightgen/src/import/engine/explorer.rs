//! Finds the macros with which a shader can be read at all, and those with which it has other blocks.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::clues::{declared_names, held_declarations, seems_to_declare_buffer};
use crate::check::Settings;
use crate::diagnostic::Diagnostic;
use crate::foreign::{Branch, Conditions, Holds, Macros, Reader, Shader, Trace, words};
use crate::source::{Place, Span, fnv1a};
use crate::syntax::is_identifier;

/// Readings in search of one that succeeds.
const MOST_TRIES: usize = 24;
/// Branches that are tried for one shader.
const MOST_BRANCHES: usize = 96;
/// A header's branch that gives nothing in so many shaders will give nothing in the others.
const MOST_SHADERS: usize = 3;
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
    reader: Reader,
    settings: &'a Settings,
    /// Every name that any condition tests.
    pub tested: BTreeSet<String>,
    /// The branches that seem to declare a buffer, and that no reading has taken.
    pub unreached: BTreeMap<Place, Span>,
    reached: HashSet<Place>,
    /// How many more shaders may try each branch that one has.
    chances: HashMap<Place, usize>,
    /// The files that the search came across, by name.
    files: HashMap<&'a OsStr, Vec<&'a Path>>,
    /// The folders that were found to hold includes.
    pub include_dirs: Vec<PathBuf>,
    /// Each block so far: where it is declared, and a hash of what it is.
    blocks: HashSet<(Option<Place>, u32)>,
}

impl<'a> Explorer<'a> {
    pub fn new(settings: &'a Settings, found: impl Iterator<Item = &'a PathBuf>) -> Self {
        let mut files = HashMap::<_, Vec<&Path>>::new();
        found.for_each(|own| {
            files.entry(own.file_name().unwrap_or_default()).or_default().push(own)
        });
        Self {
            files,
            include_dirs: Vec::new(),
            reader: Reader::new(&settings.paths),
            settings,
            tested: BTreeSet::new(),
            unreached: BTreeMap::new(),
            reached: HashSet::new(),
            chances: HashMap::new(),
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
            let chances = self.chances.entry(place.clone()).or_insert(MOST_SHADERS);
            if *chances == 0 || !tried.insert(place.clone()) {
                continue;
            }
            *chances -= 1;
            let Ok(reading) = self.read(file, (macros, guessed), &mut leads, &mut { MOST_TRIES })
            else {
                continue;
            };
            if self.take_note(&reading) {
                self.chances.insert(place, 0);
                found.push(reading);
            }
        }
        found
    }

    pub fn read_once(
        &self,
        file: &Path,
        macros: &Macros,
        trace: &mut Trace,
    ) -> Result<Shader, Diagnostic> {
        let mut options = self.settings.preprocessing(file, macros);
        options.include_dirs.extend_from_slice(&self.include_dirs);
        self.reader.read(file, &options, trace)
    }

    /// The folder from which this `name` leads to a file, if there is just one such, and it is new.
    fn folder_of_include(&self, name: &Path) -> Option<PathBuf> {
        let mut files = self.files.get(name.file_name()?)?.iter().filter(|own| own.ends_with(name));
        let only = files.next().filter(|_| files.next().is_none())?;
        only.ancestors()
            .nth(name.components().count())
            .map(PathBuf::from)
            .filter(|own| !self.include_dirs.contains(own))
    }

    /// The branches that may add a block, or change one of those that are `held`, each with its macros.
    fn worth_reading<'b>(
        &mut self,
        untaken: &'b [Branch],
        held: &[Span],
    ) -> Vec<(&'b Span, &'b Macros)> {
        let used: HashSet<&str> = held.iter().flat_map(|own| words(own.text())).collect();
        let mut found = Vec::new();
        for Branch { body, macros, holds } in untaken {
            let is_inside = |own: &Span| {
                own.source.label == body.source.label && own.range.contains(&body.range.start)
            };
            let is_promising = match holds {
                Holds::Members => held.iter().any(is_inside),
                Holds::Data => true,
                Holds::Nothing => {
                    macros.is_some() && !declared_names(body.text()).is_disjoint(&used)
                }
            };
            found.extend(macros.as_ref().filter(|_| is_promising).map(|own| (body, own)));
            let tested = words(body.text().lines().next().unwrap_or_default()).skip(1);
            let tested: HashSet<&str> =
                tested.filter(|own| is_identifier(own) && *own != "defined").collect();
            let is_dead = macros.is_none() && (tested.is_empty() || tested.contains("__cplusplus"));
            if *holds != Holds::Data
                || is_dead
                || self.reached.contains(&body.place())
                || !seems_to_declare_buffer(body.text())
            {
                continue;
            }
            self.unreached.entry(body.place()).or_insert_with(|| body.clone());
            // Another branch may define what this one tests.
            let others = untaken.iter().filter(|own| {
                macros.is_none() && !declared_names(own.body.text()).is_disjoint(&tested)
            });
            found.extend(others.filter_map(|own| Some((&own.body, own.macros.as_ref()?))));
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
        let outcome = self.read_once(file, &macros, &mut trace);
        let Conditions { untaken, taken, escapes, tested } = trace.conditions.unwrap_or_default();
        self.tested.extend(tested);
        for place in taken.iter().filter(|_| outcome.is_ok()).map(Span::place) {
            self.unreached.remove(&place);
            self.reached.insert(place);
        }
        let with = |more: &Macros| [&macros[..], more].concat();
        let held = outcome.as_ref().map(held_declarations).unwrap_or_default();
        let found = self.worth_reading(&untaken, &held).into_iter();
        leads.extend(found.map(|(body, macros)| Lead {
            body: body.clone(),
            macros: with(macros),
            guessed: guessed.clone(),
        }));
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
        if let Some(folder) =
            error.undeclared().and_then(|name| self.folder_of_include(Path::new(name)))
        {
            self.include_dirs.push(folder);
            return self.read(file, (macros, guessed), leads, tries);
        }
        let declaring = untaken.iter().filter(|own| {
            error.undeclared().is_some_and(|name| declared_names(own.body.text()).contains(name))
        });
        let remedies = escapes
            .iter()
            .chain(declaring.flat_map(|own| &own.macros))
            .map(|own| (with(own), guessed.clone()));
        let is_macro = |name: &&str| {
            is_identifier(name)
                && !name.contains(char::is_lowercase)
                && macros.iter().all(|(own, _)| own != name)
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
