//! A check's findings as SARIF 2.1.0, with which CI services annotate the lines of a change.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::check::{Group, Report};
use crate::diagnostic::Diagnostic;
use crate::paths::{absolute, relative, with_slashes};
use crate::source::Span;

const RULES: [(&str, &str); 3] = [
    ("drift", "A hand-written shader differs from the schema, or may."),
    ("unreadable", "A shader could not be read, so it was not checked."),
    ("schema", "The schema, or what it says to check, needs attention."),
];

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// Services expect paths from the checkout, in which the command runs.
fn file(path: &Path) -> Value {
    let near = relative(path, Path::new("."));
    let encoded =
        |path| utf8_percent_encode(with_slashes(path).trim_start_matches('/'), ESCAPED).to_string();
    let uri = if near.starts_with("..") {
        format!("file:///{}", encoded(&absolute(path)))
    } else {
        encoded(&near)
    };
    json!({ "physicalLocation": { "artifactLocation": { "uri": uri } } })
}

fn place(span: &Span) -> Value {
    let column = |byte| {
        span.at(0..byte).text().rsplit('\n').next().unwrap_or_default().encode_utf16().count() + 1
    };
    let mut location = file(Path::new(&span.source.label));
    location["physicalLocation"]["region"] = json!({
        "startLine": span.line(),
        "startColumn": column(span.range.start),
        "endLine": span.at(span.range.end..span.range.end).line(),
        "endColumn": column(span.range.end),
    });
    location
}

/// `whole` is the diagnostic with all of its notes, and `owner` the file to blame if it has no line.
fn result(rule: &str, (own, whole): (&Diagnostic, &Diagnostic), owner: &Path) -> Value {
    // A flag is in no file.
    let mut places = own.spans().filter(|span| Path::new(&span.source.label).is_file()).map(place);
    let lines: Vec<&str> = [own.message()].into_iter().chain(whole.remarks()).collect();
    json!({
        "ruleId": rule,
        "level": if own.is_error() { "error" } else { "warning" },
        // SARIF takes square brackets for a link.
        "message": { "text": lines.join("\n").replace('[', "\\[").replace(']', "\\]") },
        "locations": [places.next().unwrap_or_else(|| file(owner))],
        "relatedLocations": places.collect::<Value>(),
    })
}

/// A service shows only a result's first place, so each line that has to change gets one.
fn results(rule: &str, groups: &[Group<'_>]) -> Vec<Value> {
    let each = groups.iter().flat_map(|group| {
        let whole = group.diagnostic();
        group
            .distinct()
            .into_iter()
            .map(move |own| result(rule, (&own.diagnostic, &whole), &own.shader))
    });
    each.collect()
}

/// The `others` are the diagnostics that are about the `schema`, and no one shader. There is no
/// `report` if those stopped the check.
pub(crate) fn sarif(report: Option<&Report>, others: &[Diagnostic], schema: &Path) -> String {
    let (has_run, empty) = (report.is_some(), Report::default());
    let report = report.unwrap_or(&empty);
    let [drift, unreadable, of_schema] = RULES.map(|(id, _)| id);
    let others = others.iter().map(|own| result(of_schema, (own, own), schema)).collect();
    let all = [
        results(drift, &report.groups()),
        results(unreadable, &report.unreadable_groups()),
        others,
    ];
    let notes = report
        .notes()
        .into_iter()
        .map(|text| json!({ "level": "note", "message": { "text": text } }));
    let document = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "lightgen",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": RULES.map(|(id, text)| json!({ "id": id, "shortDescription": { "text": text } })),
            } },
            "invocations": [{
                "executionSuccessful": has_run,
                "toolExecutionNotifications": notes.collect::<Value>(),
            }],
            "columnKind": "utf16CodeUnits",
            "results": all.concat(),
        }],
    });
    format!("{document:#}\n")
}
