//! Reads an engine's shaders, in each variant that has a block of its own.

use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};
use std::path::PathBuf;

use super::clues::seems_to_declare_buffer;
use super::explorer::{Explorer, Reading};
use crate::check::{Includes, Settings, headers, included};
use crate::diagnostic::Diagnostic;
use crate::foreign::{GIVEN, Macros, Trace};
use crate::limits;
use crate::source::{Span, identity, read_at_most};

#[derive(Default)]
pub(super) struct Survey {
    /// A header has none of its own. Those of one file are together.
    pub readings: Vec<Reading>,
    pub unreadable: Vec<(PathBuf, Diagnostic)>,
    /// Files with blocks that no search would find: headers that nothing includes.
    pub strays: Vec<PathBuf>,
    /// Macros that can be given to every shader, and so are in no variant.
    pub common_macros: Macros,
    /// The folders that hold includes, beyond those that were given.
    pub include_dirs: Vec<PathBuf>,
    /// The branches that seem to declare a buffer, and that no variant takes.
    pub unreached: Vec<Span>,
    /// Links to folders, which a search does not follow.
    pub links: Vec<PathBuf>,
}

impl Survey {
    pub fn of(settings: &Settings) -> Result<Self, Diagnostic> {
        let (search, mut survey) = (settings.search(), Self::default());
        let mut explorer = Explorer::new(settings, search.shaders.iter().chain(&search.skipped));
        let absent = settings
            .paths
            .iter()
            .find_map(|path| Some(Diagnostic::io("read", path, &path.metadata().err()?)));
        if let Some(error) = absent {
            return Err(error);
        }
        survey.unreadable = search.errors;
        survey.links = search
            .skipped
            .iter()
            .filter(|own| own.is_dir() && !settings.paths.contains(own))
            .cloned()
            .collect();
        survey.add(&search.shaders, &mut explorer);
        let opened: HashSet<&PathBuf> =
            survey.readings.iter().flat_map(|own| &own.included).collect();
        let has_block = |path: &PathBuf| {
            read_at_most(path, limits::FILE_SIZE)
                .is_ok_and(|bytes| seems_to_declare_buffer(&String::from_utf8_lossy(&bytes)))
        };
        let strays: Vec<_> = search
            .skipped
            .iter()
            .filter(|own| !opened.contains(&identity(own)) && has_block(own))
            .cloned()
            .collect();
        let before = survey.readings.len();
        survey.add(&strays, &mut explorer);
        survey.strays = survey.readings[before..].iter().map(|own| own.file.clone()).collect();
        survey.strays.dedup();
        survey.readings.sort_by(|a, b| a.file.cmp(&b.file));

        let blocks = survey.readings.iter().flat_map(|own| &own.shader.blocks);
        let places: BTreeSet<_> =
            blocks.filter_map(|own| Some(own.body.span.as_ref()?.place())).collect();
        let unreached =
            std::mem::take(&mut explorer.unreached).into_iter().filter(|((file, start), body)| {
                places
                    .range((file.clone(), *start)..=(file.clone(), body.range.end.max(*start)))
                    .next()
                    .is_none()
            });
        survey.unreached = unreached.map(|(_, body)| body).collect();
        survey.share_guesses(&explorer.tested);
        survey.read_with_common_macros(&explorer);
        survey.include_dirs = explorer.include_dirs;
        Ok(survey)
    }

    fn add(&mut self, files: &[PathBuf], explorer: &mut Explorer<'_>) {
        let (mut firsts, mut unreadable) = (Vec::new(), Vec::new());
        for file in files {
            let mut leads = VecDeque::new();
            match explorer.first_reading(file, &mut leads) {
                Ok(reading) => firsts.push((reading, leads)),
                Err(error) => unreadable.push((file.clone(), error)),
            }
        }
        let of_firsts = includes(firsts.iter().map(|(own, _)| own), &BTreeSet::new());
        let known = headers(&of_firsts);
        let is_shader = |own: &Reading| !known.contains(&identity(&own.file));
        firsts
            .iter()
            .filter(|(own, _)| is_shader(own))
            .for_each(|(own, _)| _ = explorer.take_note(own));
        let mut readings = Vec::new();
        for (first, leads) in firsts {
            let variants =
                if is_shader(&first) { explorer.follow(&first.file, leads) } else { Vec::new() };
            readings.extend([first].into_iter().chain(variants));
        }
        let of_all = includes(readings.iter(), &BTreeSet::new());
        let as_checked = includes(readings.iter(), &headers(&of_all));
        let (known, included) = (headers(&as_checked), included(&as_checked));
        self.readings
            .extend(readings.into_iter().filter(|own| !known.contains(&identity(&own.file))));
        self.unreadable
            .extend(unreadable.into_iter().filter(|(file, _)| !included.contains(&identity(file))));
    }

    /// A guess is given to all shaders where that can change no other one.
    fn share_guesses(&mut self, tested: &BTreeSet<String>) {
        let mut values = BTreeMap::<&String, BTreeSet<&String>>::new();
        for Reading { macros, guessed, .. } in &self.readings {
            // A name of one word may be a variable's elsewhere.
            let own = macros.iter().filter(|(name, _)| {
                guessed.contains(name) && name.contains('_') && !tested.contains(name)
            });
            own.for_each(|(name, value)| _ = values.entry(name).or_default().insert(value));
        }
        for shader in self.readings.iter().map(|own| &own.shader) {
            let constants = shader.constants.iter().map(|own| (&own.name, &own.span));
            let names = constants.chain(shader.unread.iter().map(|own| (&own.name, &own.span)));
            for (name, _) in
                names.filter(|(_, span)| span.as_ref().is_none_or(|own| own.source.label != GIVEN))
            {
                values.remove(name);
            }
        }
        let agreed = values.into_iter().filter(|(_, own)| own.len() == 1);
        self.common_macros = agreed
            .filter_map(|(name, own)| Some((name.clone(), own.first()?.to_string())))
            .collect();
    }

    /// With those, `check` can work out more of what no block needs.
    fn read_with_common_macros(&mut self, explorer: &Explorer<'_>) {
        for reading in self.readings.iter_mut().filter(|_| !self.common_macros.is_empty()) {
            reading.macros.retain(|own| !self.common_macros.contains(own));
            let macros = [&self.common_macros[..], &reading.macros].concat();
            if let Ok(shader) = explorer.read_once(&reading.file, &macros, &mut Trace::default()) {
                reading.shader = shader;
            }
        }
    }

    /// The variants of each file that needs any.
    pub fn variants(&self) -> impl Iterator<Item = (&PathBuf, Vec<Macros>)> {
        let files = self.readings.chunk_by(|a, b| a.file == b.file);
        let files = files.map(|readings| {
            (&readings[0].file, Vec::from_iter(readings.iter().map(|own| own.macros.clone())))
        });
        files.filter(|(_, variants)| variants.iter().any(|own| !own.is_empty()))
    }
}

/// What `check` will find each file to include. It reads the known `headers` without variants.
fn includes<'a>(
    readings: impl Iterator<Item = &'a Reading>,
    headers: &BTreeSet<&PathBuf>,
) -> Includes {
    let mut includes = Includes::new();
    for reading in readings {
        let file = identity(&reading.file);
        if reading.macros.is_empty() || !headers.contains(&file) {
            includes.entry(file).or_default().extend(reading.included.iter().cloned());
        }
    }
    includes
}
