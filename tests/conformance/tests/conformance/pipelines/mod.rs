//! Pipelines that are made from generated layouts alone.

mod entries;
mod formats;
mod replacing;
mod sparks;
mod surface;
mod vulkan;

use std::path::PathBuf;

use lightgen_conformance::{Generated, workspace};
use serde_json::Value as Json;

use crate::browser::Chromium;

fn schema(name: &str) -> PathBuf {
    workspace().join("tests/conformance/schemas").join(name)
}

fn generate(name: &str) -> Generated {
    Generated::from_file(&schema(name), &[]).unwrap_or_else(|error| panic!("{error}"))
}

/// What `run` gives in a page. `script` is TypeScript that lies beside the generated files.
fn in_chromium(generated: &Generated, script: &str) -> Option<Json> {
    let (chromium, file) = (Chromium::find()?, generated.folder().join("page.ts"));
    let helpers = workspace().join("tests/browser/pipelines.ts");
    std::fs::write(&file, format!("import * as helpers from {helpers:?};\n{script}")).unwrap();
    let page = format!("file://{}", workspace().join("tests/browser/page.html").display());
    Some(chromium.visit(&page, &file, false))
}
