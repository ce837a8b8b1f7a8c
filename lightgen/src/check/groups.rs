//! Findings that have one cause: a header that many shaders include, or a drift that many copies share.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::findings::{Finding, Report};
use super::omissions::quoted;
use crate::diagnostic::Diagnostic;
use crate::foreign::Macros;
use crate::source::Span;

/// It has at least one, each with its index in the report.
pub(crate) struct Group<'a>(pub Vec<(usize, &'a Finding)>);

/// Such as `A, B=4`.
pub(crate) fn spell_macros(macros: &Macros) -> impl Iterator<Item = String> {
    macros
        .iter()
        .map(|(name, value)| if value == "1" { name.clone() } else { format!("{name}={value}") })
}

fn grouped(findings: &[Finding]) -> Vec<Group<'_>> {
    let (mut groups, mut by_message, mut by_places) =
        (Vec::<Group<'_>>::new(), HashMap::new(), HashMap::new());
    for (index, found) in findings.iter().enumerate() {
        let diagnostic = &found.diagnostic;
        let message = (&found.item, diagnostic.message());
        // A struct's member may drift in several blocks, each with a message of its own.
        let places: Vec<_> = diagnostic.spans().map(Span::place).collect();
        let places = Some(places)
            .filter(|own| own.len() > 1 && diagnostic.is_error() && found.byte.is_some());
        let known = by_message.get(&message).or_else(|| by_places.get(places.as_ref()?));
        let number = known.copied().unwrap_or(groups.len());
        groups.extend((number == groups.len()).then(|| Group(Vec::new())));
        groups[number].0.push((index, found));
        by_message.insert(message, number);
        by_places.extend(places.map(|own| (own, number)));
    }
    groups
}

impl Report {
    pub fn groups(&self) -> Vec<Group<'_>> {
        grouped(&self.findings)
    }

    pub fn unreadable_groups(&self) -> Vec<Group<'_>> {
        grouped(&self.unreadable)
    }
}

impl<'a> Group<'a> {
    pub fn first(&self) -> &'a Finding {
        self.0[0].1
    }

    /// One finding for each line that has to change.
    pub fn distinct(&self) -> Vec<&'a Finding> {
        let mut seen = BTreeSet::new();
        let place =
            |own: &Finding| (own.diagnostic.spans().next().map(Span::place), own.shader.clone());
        let is_new = |own: &&Finding| match place(own) {
            // SPIR-V has no lines, so only the schema's is shown.
            (line, shader)
                if line.is_none() || shader.extension().is_some_and(|own| own == "spv") =>
            {
                seen.insert((shader, 0))
            }
            (line, _) => seen.insert(line.unwrap_or_default()),
        };
        self.0.iter().map(|(_, own)| *own).filter(is_new).collect()
    }

    /// The first, with the places of the others.
    pub fn diagnostic(&self) -> Diagnostic {
        let (first, mut notes) = (self.first(), Vec::new());
        let others =
            self.distinct().into_iter().skip(1).map(|own| match own.diagnostic.lines().next() {
                Some((file, line)) if !file.ends_with(".toml") => format!("{file}:{line}"),
                _ => own.shader.display().to_string(),
            });
        notes.extend(
            Some(quoted(others)).filter(|own| !own.is_empty()).map(|own| format!("also at {own}")),
        );
        let items = BTreeSet::from_iter(self.0.iter().map(|(_, own)| &own.item));
        notes.extend((items.len() > 1).then(|| format!("it affects {}", quoted(items))));
        // A shader is named unless a place already is in it.
        let is_shown = |own: &Finding| match own.diagnostic.position() {
            Some((file, _)) => Path::new(file) == own.shader,
            None => {
                own.item.is_empty()
                    && own.diagnostic.message().contains(&*own.shader.to_string_lossy())
            }
        };
        let shaders = BTreeSet::from_iter(
            self.0.iter().filter(|(_, own)| !is_shown(own)).map(|(_, own)| &own.shader),
        );
        notes.extend(
            (!shaders.is_empty())
                .then(|| format!("in {}", quoted(shaders.iter().map(|own| own.display())))),
        );
        let needs_macros = self.0.iter().all(|(_, own)| !own.variant.is_empty());
        notes.extend(
            needs_macros
                .then(|| format!("with the macros {}", quoted(spell_macros(&first.variant)))),
        );
        notes.into_iter().fold(first.diagnostic.clone(), Diagnostic::note)
    }
}
