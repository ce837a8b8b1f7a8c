//! Compares hand-written shaders with schemas.

mod checker;
mod compare;
mod constants;
mod contents;
mod files;
mod findings;
mod loose;
mod names;
mod nodes;
mod options;
mod pairing;

use std::collections::BTreeSet;

use checker::Checker;
use constants::Constants;
pub(crate) use findings::Report;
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
        report: Report::default(),
    };

    let (mut paths, mut seen, mut headers) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
    options
        .paths
        .iter()
        .for_each(|path| files::find(path, &mut paths, &mut checker.report.unreadable));

    for path in &paths {
        let itself = identity(path);
        if !seen.insert(itself.clone()) {
            continue;
        }
        let mut included = Vec::new();
        match foreign::read(path, &options.preprocessing, &mut included) {
            Ok(shader) => {
                checker.shader(path, &shader);
                headers.extend(included.iter().filter(|own| **own != itself).cloned());
            }
            Err(error) => checker.report.unreadable.push((path.clone(), error)),
        }
        checker.report.inputs.extend(included);
    }
    let Checker { mut report, matches, used_matches, .. } = checker;
    // A header is judged as part of the shader that includes it, which may set its macros.
    report.unreadable.retain(|(path, _)| !headers.contains(&identity(path)));
    report.findings.retain(|found| !headers.contains(&identity(&found.shader)));
    report.inputs.extend(options.paths.iter().cloned());
    let unused = matches.iter().filter(|(key, _)| !used_matches.contains(key));
    report.unused_matches = unused.map(|(key, _)| (*key).into()).collect();
    Ok(report)
}
