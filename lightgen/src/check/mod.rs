//! Compares hand-written shaders with schemas.

mod checker;
mod compare;
mod constants;
mod contents;
mod files;
mod findings;
mod flat_members;
mod inputs;
mod loose;
mod members;
mod names;
mod omissions;
mod options;
mod pairing;
mod resources;
mod structs;
mod views;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use checker::Checker;
use constants::Constants;
use files::Search;
pub(crate) use findings::Report;
pub(crate) use omissions::quoted;
pub(crate) use options::Options;

use crate::diagnostic::Diagnostic;
use crate::foreign;
use crate::layout::{BufferLayout, Layout};
use crate::source::identity;

pub(crate) fn check(layouts: &[Layout], options: &Options) -> Result<Report, Diagnostic> {
    let buffers: Vec<&BufferLayout> = layouts.iter().flat_map(|layout| &layout.buffers).collect();
    let buffer_named = |name: &String| {
        let names = buffers.iter().map(|layout| layout.buffer.name().value.as_str());
        let found = buffers.iter().copied().find(|layout| layout.buffer.name().value == *name);
        found.ok_or_else(|| {
            Diagnostic::error(format!("the schema has no buffer `{name}`")).suggest(name, names)
        })
    };
    let matches = options
        .matches
        .iter()
        .map(|(key, name)| Ok((key.as_str(), name.as_ref().map(buffer_named).transpose()?)));
    let matches = matches.collect::<Result<_, Diagnostic>>()?;
    let mut checker = Checker {
        layouts,
        buffers,
        constants: Constants::of(layouts),
        matches,
        used_matches: BTreeSet::new(),
        met: Vec::new(),
        report: Report::default(),
    };

    let mut search = Search::default();
    options.paths.iter().for_each(|path| search.add(path));
    checker.report.unreadable = search.errors;
    let (mut seen, mut includes) = (BTreeSet::new(), BTreeMap::new());
    for path in search.shaders.iter().filter(|path| seen.insert(identity(path))) {
        let mut included = Vec::new();
        match foreign::read(path, &options.preprocessing, &mut included) {
            Ok(shader) => {
                checker.shader(path, &shader);
                includes.insert(identity(path), BTreeSet::from_iter(included.iter().cloned()));
            }
            // A folder may hold HLSL that its owner never meant to have checked.
            Err(error) if foreign::is_probably_hlsl(path) && !options.paths.contains(path) => {
                checker.report.add(path, "", error.into_warning("this file was not checked"));
            }
            Err(error) => checker.report.unreadable.push((path.clone(), error)),
        }
        checker.report.inputs.extend(included);
    }

    let Checker { mut report, buffers, matches, used_matches, mut met, .. } = checker;
    // A header is judged as part of the shader that includes it, which may set its macros.
    let headers = headers(&includes);
    let stands_alone = |path: &Path| !headers.contains(&identity(path));
    report.unreadable.retain(|(path, _)| stands_alone(path));
    report.findings.retain(|found| stands_alone(&found.shader));
    report.omissions.unread.retain(|item| stands_alone(&item.shader));
    met.retain(|(_, path)| stands_alone(path));

    report.omissions.unmet = unmet(&buffers, &met);
    seen.extend(report.inputs.iter().cloned());
    report.omissions.skipped = search.skipped;
    report.omissions.skipped.retain(|path| seen.insert(identity(path)));
    report.inputs.extend(options.paths.iter().cloned());
    let unused = matches.iter().filter(|(key, _)| !used_matches.contains(key));
    report.unused_matches = unused.map(|(key, _)| (*key).into()).collect();
    Ok(report)
}

/// The files that another includes. Two that only include each other must each stand alone.
fn headers(includes: &BTreeMap<PathBuf, BTreeSet<PathBuf>>) -> BTreeSet<&PathBuf> {
    let each = includes.iter().flat_map(|(shader, included)| {
        let is_mutual = move |own| includes.get(own).is_some_and(|its| its.contains(shader));
        included.iter().filter(move |own| !is_mutual(*own))
    });
    each.collect()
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
