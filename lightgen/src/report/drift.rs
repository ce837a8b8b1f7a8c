//! The end of `lightgen check`, and its JSON.

use serde_json::{Value, json};

use crate::check::{Report, spell_macros};
use crate::diagnostic::Diagnostic;

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(crate) fn summary(report: &Report) -> String {
    let errors = report.groups().iter().filter(|group| group.first().diagnostic.is_error()).count();
    let extras = [
        (report.structs, "struct", "compared"),
        (report.constants, "constant", "compared"),
        (report.resources, "resource", "compared"),
        (report.inputs_compared, "vertex input", "compared"),
        (report.unmatched.len(), "block", "not in the schema"),
        (report.unmatched_uniforms.len(), "loose uniform", "not in the schema"),
        (report.unreadable.len(), "input", "not read"),
        (report.omissions.unmet.len(), "buffer", "in no shader"),
        (report.omissions.skipped.len(), "file", "skipped"),
        (report.omissions.unread.len(), "declaration", "not read"),
    ];
    let extras = extras
        .into_iter()
        .filter(|(count, ..)| *count > 0)
        .map(|(count, noun, fate)| format!("; {} {fate}", counted(count, noun)));
    let (blocks, files) = (counted(report.blocks, "block"), counted(report.files.len(), "file"));
    format!(
        "compared {blocks} in {files}: {}{}\n",
        counted(errors, "difference"),
        extras.collect::<String>()
    )
}

pub(crate) fn json(report: &Report) -> String {
    let places = |diagnostic: &Diagnostic| {
        diagnostic
            .lines()
            .map(|(file, line)| json!({ "file": file, "line": line }))
            .collect::<Value>()
    };
    let mut numbers = vec![0; report.findings.len()];
    for (number, group) in report.groups().iter().enumerate() {
        group.0.iter().for_each(|(index, _)| numbers[*index] = number);
    }
    let findings = report.findings.iter().zip(numbers).map(|(found, group)| {
        json!({
            "group": group,
            "macros": spell_macros(&found.variant).collect::<Value>(),
            "severity": if found.diagnostic.is_error() { "error" } else { "warning" },
            "shader": found.shader.to_string_lossy(),
            "item": found.item,
            "byte": found.byte,
            "message": found.diagnostic.message(),
            "reads": found.reads,
            "places": places(&found.diagnostic),
        })
    });
    let unreadable = report.unreadable.iter().map(|found| {
        json!({
            "shader": found.shader.to_string_lossy(),
            "macros": spell_macros(&found.variant).collect::<Value>(),
            "message": found.diagnostic.message(),
            "places": places(&found.diagnostic),
        })
    });
    let unread = report.omissions.unread.iter().map(|item| {
        json!({
            "shader": item.shader.to_string_lossy(),
            "kind": item.sort.to_string(),
            "name": item.name,
            "message": item.cause,
        })
    });
    let skipped = report.omissions.skipped.iter().map(|path| path.to_string_lossy());
    let document = json!({
        "format": 1,
        "files": report.files.len(),
        "blocks": report.blocks,
        "structs": report.structs,
        "constants": report.constants,
        "resources": report.resources,
        "inputs": report.inputs_compared,
        "unmatched": report.unmatched,
        "unmatched_uniforms": report.unmatched_uniforms,
        "unmatched_resources": report.unmatched_resources,
        "unmet": report.omissions.unmet,
        "skipped": skipped.collect::<Value>(),
        "unread": unread.collect::<Value>(),
        "unused_matches": report.unused_matches,
        "settings": report.idle_settings.iter().map(Diagnostic::message).collect::<Value>(),
        "findings": findings.collect::<Value>(),
        "unreadable": unreadable.collect::<Value>(),
    });
    format!("{document:#}\n")
}
