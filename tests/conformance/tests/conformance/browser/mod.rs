//! A real browser takes what lightgen generates, or lightgen warned that it would not.

#[path = "../../../../../lightgen/tests/suite/guarantees/cases.rs"]
mod cases;
mod chromium;
mod sample;

use std::fs;

pub use chromium::Chromium;
use chromium::Shader;
use lightgen::{Builder, Target, commands};
use lightgen_conformance::workspace;

use crate::manual;

/// A block after its common file, or the common file of a schema that has none.
struct Unit {
    path: String,
    shader: Shader,
    /// Those of its target that name its buffer or a struct.
    warnings: Vec<String>,
}

fn units(schema: &str, target: Target) -> Vec<Unit> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("case.toml");
    fs::write(&path, schema).unwrap();
    let builder = Builder::new().schema(path);
    let output = builder.clone().target(target).generate().unwrap();
    let layout: serde_json::Value =
        commands::layout_report(&builder, true).unwrap().content.parse().unwrap();

    let files: Vec<_> = output.files().collect();
    let (common, blocks) = files.split_first().unwrap();
    let unit = |file: &lightgen::File, text: String| {
        let buffer = file.path().split(['/', '.']).nth(1).unwrap();
        let shader = match target {
            Target::Wgsl => {
                let buffer_size = layout["buffers"][buffer]["size"].as_u64().unwrap_or(0);
                Shader::WebGpu { text, buffer_size }
            }
            _ => Shader::WebGl { text },
        };
        let mut warnings: Vec<String> = output.warnings().iter().map(ToString::to_string).collect();
        let subjects = [format!("warning: buffer `{buffer}`"), "warning: struct ".into()];
        warnings.retain(|warning| subjects.iter().any(|subject| warning.starts_with(subject)));
        Unit { path: file.path().into(), shader, warnings }
    };
    let common_text = common.text().unwrap();
    if blocks.is_empty() {
        return vec![unit(common, common_text.into())];
    }
    // `pipelines` runs the files of groups, vertices and pipelines.
    let is_buffer = |file: &&&lightgen::File| {
        layout["buffers"].get(file.path().split(['/', '.']).nth(1).unwrap()).is_some()
    };
    blocks
        .iter()
        .filter(is_buffer)
        .map(|block| unit(block, [common_text, block.text().unwrap()].concat()))
        .collect()
}

/// Those of the schema's own targets that a browser reads.
fn web_units(schema: &str) -> Vec<Unit> {
    let table: toml::Table = schema.parse().unwrap();
    let is_listed = |target: &Target| match table.get("targets") {
        Some(listed) => listed.as_array().unwrap().contains(&target.to_string().into()),
        None => *target == Target::Wgsl,
    };
    let targets = [Target::Wgsl, Target::GlslEs].into_iter().filter(is_listed);
    targets.flat_map(|target| units(schema, target)).collect()
}

#[test]
fn every_shipped_block_is_accepted_or_was_warned_of() {
    let Some(chromium) = Chromium::find() else { return };
    let schemas = workspace().join("schema").read_dir().unwrap();
    let schemas = schemas.filter_map(|entry| fs::read_to_string(entry.unwrap().path()).ok());
    let units: Vec<Unit> = schemas.flat_map(|schema| web_units(&schema)).collect();
    assert!(units.len() >= 16);
    for (unit, refusal) in
        units.iter().zip(chromium.refusals(units.iter().map(|unit| &unit.shader)))
    {
        let Unit { path, warnings, .. } = unit;
        assert_eq!(refusal.is_some(), !warnings.is_empty(), "{path}: {refusal:?}, {warnings:?}");
    }
}

#[test]
fn the_manuals_schemas_are_accepted() {
    let Some(chromium) = Chromium::find() else { return };
    let units: Vec<Unit> = manual::schemas().iter().flat_map(|schema| web_units(schema)).collect();
    assert!(units.iter().any(|unit| unit.path == "case/Material.wgsl"));
    for (unit, refusal) in
        units.iter().zip(chromium.refusals(units.iter().map(|unit| &unit.shader)))
    {
        assert_eq!(refusal, None, "{}", unit.path);
    }
}

/// The least amount over the guarantee at which the test expects Chromium to refuse.
fn refused_amount(key: &str, target: Target, guaranteed: u64) -> Option<u64> {
    match (key, target) {
        // It allows more of these than a schema can have.
        ("type_levels" | "members", _) => None,
        // WebGL has the limits of the driver, which is SwiftShader.
        ("uniform_size", Target::GlslEs) => Some(65537),
        ("loose_vectors", _) => Some(4400),
        _ => Some(guaranteed + 1),
    }
}

#[test]
fn each_limit_is_accepted_and_what_is_refused_beyond_it_was_warned_of() {
    let Some(chromium) = Chromium::find() else { return };
    let mut trials = Vec::new();
    for (key, target, guaranteed, schema) in cases::CASES {
        let Ok(target @ (Target::Wgsl | Target::GlslEs)) = target.parse() else { continue };
        for amount in [guaranteed].into_iter().chain(refused_amount(key, target, guaranteed)) {
            let unit = units(&schema(amount), target).pop().unwrap();
            trials.push((format!("{key} of {amount} in {target}"), amount > guaranteed, unit));
        }
    }
    let refusals = chromium.refusals(trials.iter().map(|(.., unit)| &unit.shader));
    for ((name, is_beyond, Unit { warnings, .. }), refusal) in trials.iter().zip(refusals) {
        assert_eq!(refusal.is_some(), *is_beyond, "{name}: {refusal:?}");
        assert_eq!(!warnings.is_empty(), *is_beyond, "{name}: {warnings:?}");
    }
}
