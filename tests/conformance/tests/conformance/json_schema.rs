//! The JSON Schema for editors, against lightgen itself and against Python's `jsonschema`.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use lightgen_conformance::{Generated, installed, run, workspace};
use serde_json::{Value, json};

const FILE: &str = "lightgen/lightgen.schema.json";

/// Unlike any key or word, so that lightgen lists them all.
const STRANGER: &str = "qqqqqqqqqqqqqqqq";

/// For each table and each set of words, a document with the stranger there, and what may be there.
fn probes(node: &Value, root: &Value) -> Vec<(Value, BTreeSet<String>)> {
    let within = |inner: &Value, wrap: &dyn Fn(Value) -> Value| -> Vec<_> {
        probes(inner, root)
            .into_iter()
            .map(|(document, choices)| (wrap(document), choices))
            .collect()
    };
    let mut found = Vec::new();
    for (keyword, value) in node.as_object().into_iter().flatten() {
        match (keyword.as_str(), value) {
            ("$ref", Value::String(path)) => {
                found.extend(probes(root.pointer(&path[1..]).unwrap(), root))
            }
            // Formats are too many for lightgen to list, and have a test of their own.
            ("anyOf" | "allOf", Value::Array(each)) if each[0]["enum"].is_null() => {
                found.extend(each.iter().flat_map(|inner| probes(inner, root)));
            }
            ("enum", _) => {
                found.push((json!(STRANGER), serde_json::from_value(value.clone()).unwrap()))
            }
            ("items", _) => found.extend(within(value, &|inner| json!([inner]))),
            ("additionalProperties", _) => {
                found.extend(within(value, &|inner| json!({ "Item": inner })))
            }
            ("properties", Value::Object(keys)) => {
                found.push((json!({ STRANGER: 1 }), keys.keys().cloned().collect()));
                found.extend(
                    keys.iter()
                        .flat_map(|(key, inner)| within(inner, &|inner| json!({ key: inner }))),
                );
            }
            _ => {}
        }
    }
    found
}

fn refusal(document: &Value) -> String {
    Generated::from_text(&toml::to_string(document).unwrap(), &[])
        .err()
        .map(|error| error.to_string())
        .unwrap_or_default()
}

fn is_valid(document: &Value) -> bool {
    let file = tempfile::NamedTempFile::new().unwrap();
    // JSON has no infinity.
    fs::write(&file, document.to_string().replace("null", "0.5")).unwrap();
    run(Command::new("jsonschema").arg("--instance").arg(file.path()).arg(workspace().join(FILE)))
        .is_ok()
}

#[test]
fn it_has_exactly_lightgens_keys_and_words() {
    let root: Value = serde_json::from_slice(&fs::read(workspace().join(FILE)).unwrap()).unwrap();
    let probes = probes(&root, &root);
    assert!(probes.len() > 30);
    for (document, offered) in probes {
        let message = refusal(&document);
        let (_, rest) = message
            .split_once("the choices are ")
            .unwrap_or_else(|| panic!("{document}: {message}"));
        let choices =
            rest.lines().next().unwrap().split(", ").map(|word| word.trim_matches('`').to_owned());
        assert_eq!(choices.collect::<BTreeSet<_>>(), offered, "{document}");
    }
}

#[test]
fn it_accepts_good_schemas_and_flags_mistakes() {
    let Some(()) = installed("jsonschema") else { return };
    let folders = [
        "schema",
        "lightgen/std",
        "lightgen/src/bin/lightgen",
        "lightgen/tests/schemas/valid",
        "tests/conformance/schemas",
    ];
    let files = folders
        .iter()
        .flat_map(|folder| workspace().join(folder).read_dir().unwrap())
        .map(|entry| entry.unwrap().path());
    for path in files.filter(|path| path.extension().is_some_and(|end| end == "toml")) {
        assert!(
            is_valid(&toml::from_str(&fs::read_to_string(&path).unwrap()).unwrap()),
            "{}",
            path.display()
        );
    }
    let mistakes = [
        json!({ "buffer": { "B": { "fields": ["a: f32"] } } }),
        json!({ "struct": { "S": { "fields": [{ "name": "a", "type": "f32", "ofset": 4 }] } } }),
        json!({ "const": { "2x": 1 } }),
    ];
    assert!(mistakes.iter().all(|document| !is_valid(document) && !refusal(document).is_empty()));
    for format in
        ["f16", "f64", "unorm0", "unorm1", "snorm1", "snorm2", "bits32", "bits33", "oct16"]
    {
        let document = json!({ "struct": { "S": { "fields": [{ "name": "a", "type": "f32", "format": format }] } } });
        assert_eq!(is_valid(&document), !refusal(&document).contains("unknown format"), "{format}");
    }
}
