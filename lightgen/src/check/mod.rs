//! Compares hand-written shaders with schemas.

mod checker;
mod compare;
mod constants;
mod contents;
mod findings;
mod flat_members;
mod globs;
mod groups;
mod index;
mod inputs;
mod loose;
mod matches;
mod members;
mod names;
mod omissions;
mod options;
mod pairing;
mod resources;
mod settings;
mod structs;
mod views;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub(crate) use checker::Checker;
pub(crate) use findings::{Finding, Report};
pub(crate) use options::Options;
pub(crate) use settings::Settings;
#[cfg(feature = "cli")]
pub(crate) use {
    globs::Glob,
    groups::{Group, spell_macros},
    matches::{Match, STRUCT_KEY, home},
    names::plain,
    omissions::quoted,
};

use crate::diagnostic::Diagnostic;
use crate::foreign::{self, Reader, Trace};
use crate::layout::{BufferLayout, Layout};
use crate::paths::absolute;
use crate::source::identity;

/// The files that each shader includes, by their identities.
pub(crate) type Includes = BTreeMap<PathBuf, BTreeSet<PathBuf>>;

const LEAVE_OUT: &str =
    "to leave the file out, give `--exclude`, or add it to `exclude` in `[check]`";

pub(crate) fn check(layouts: &[Layout], options: &Options) -> Result<Report, Diagnostic> {
    let settings = Settings::new(options, layouts.iter().flat_map(|layout| &layout.schema.check))?;
    if settings.paths.is_empty() {
        return Err(Diagnostic::error("there is no shader to check")
            .help("name shaders or their folders, or list them as `paths` in the schema's `[check]` table"));
    }
    let (search, reader) = (settings.search(), Reader::new(&settings.paths));
    let mut checker = Checker::new(layouts, settings)?;
    checker
        .report
        .unreadable
        .extend(search.errors.into_iter().map(|(path, error)| Finding::new(&path, "", error)));
    let (mut includes, mut unread) = (Includes::new(), Vec::new());
    for path in &search.shaders {
        for variant in checker.settings.variants(path) {
            let mut trace = Trace::default();
            match reader.read(path, &checker.settings.preprocessing(path, &variant), &mut trace) {
                Ok(shader) => {
                    checker.shader(path, &shader, &variant);
                    includes
                        .entry(identity(path))
                        .or_default()
                        .extend(trace.included.iter().cloned());
                }
                Err(error) => {
                    unread
                        .extend([path].into_iter().chain(&trace.included).map(|own| absolute(own)));
                    // A folder may hold HLSL that its owner never meant to have checked.
                    if foreign::is_probably_hlsl(path)
                        && !options.paths.contains(path)
                        && !checker.settings.lists(path)
                    {
                        checker.report.add(
                            path,
                            "",
                            error.into_warning("this file was not checked"),
                        );
                    } else {
                        let is_found = !checker.settings.paths.contains(path);
                        let error = if is_found { error.help(LEAVE_OUT) } else { error };
                        checker
                            .report
                            .unreadable
                            .push(Finding { variant, ..Finding::new(path, "", error) });
                    }
                }
            }
            checker.report.inputs.extend(trace.included.into_iter().chain(trace.modules));
        }
    }

    let Checker { mut report, index, mut settings, mut met, .. } = checker;
    // A header is judged as part of the shader that includes it, which may set its macros.
    let is_outside = |files: &BTreeSet<&PathBuf>, path: &Path| {
        !files.contains(&identity(path)) || settings.has_own_variants(path)
    };
    let (included, headers) = (included(&includes), headers(&includes));
    let stands_alone = |path: &Path| is_outside(&headers, path);
    report.unreadable.retain(|found| is_outside(&included, &found.shader));
    report.findings.retain(|found| stands_alone(&found.shader));
    report.omissions.unread.retain(|item| stands_alone(&item.shader));
    met.retain(|(_, path)| stands_alone(path));

    report.omissions.unmet = unmet(&index.buffers, &met);
    report.inputs.sort();
    report.inputs.dedup();
    let mut seen: BTreeSet<_> = report
        .inputs
        .iter()
        .cloned()
        .chain(search.shaders.iter().map(|own| identity(own)))
        .collect();
    report.omissions.skipped = search.skipped;
    report.omissions.skipped.retain(|path| seen.insert(identity(path)));
    report.idle_settings = std::mem::take(&mut settings.warnings);
    report.idle_settings.extend(settings.idle_entries(&unread));
    let unused = settings.matches.flags.iter().filter(|own| !own.is_used.get());
    report.unused_matches = unused.map(|own| own.key.clone()).collect();
    report.inputs.extend(settings.paths.into_iter().chain(settings.expanded));
    Ok(report)
}

/// The files that another includes. Two that only include each other must each stand alone.
pub(crate) fn included(includes: &Includes) -> BTreeSet<&PathBuf> {
    let each = includes.iter().flat_map(|(shader, included)| {
        let is_mutual = move |own| includes.get(own).is_some_and(|its| its.contains(shader));
        included.iter().filter(move |own| !is_mutual(*own))
    });
    each.collect()
}

/// Those of the included files that are no shaders by themselves.
pub(crate) fn headers(includes: &Includes) -> BTreeSet<&PathBuf> {
    included(includes).into_iter().filter(|own| !foreign::is_whole_shader(own)).collect()
}

/// Schemas that import one buffer each have a copy of it, which a block meets only once.
fn unmet(buffers: &[&BufferLayout], met: &[(&BufferLayout, PathBuf)]) -> Vec<String> {
    let declaration = |layout: &BufferLayout| {
        let name = layout.buffer.name();
        (name.value.clone(), identity(Path::new(&name.span.source.label)))
    };
    let mut seen: BTreeSet<_> = met.iter().map(|(layout, _)| declaration(layout)).collect();
    let unmet = buffers.iter().filter(|layout| seen.insert(declaration(layout)));
    unmet.map(|layout| layout.buffer.name().value.clone()).collect()
}
