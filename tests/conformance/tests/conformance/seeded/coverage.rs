//! The usual seeds must keep up with the language, and most of them must reach the shaders.

use std::collections::BTreeSet;
use std::fs;

use lightgen_conformance::workspace;
use serde_json::Value as Json;
use tempfile::TempDir;

use super::corpus::Case;
use super::draw::Names;
use super::drivers::shaders::{Language, source};
use super::{USUAL_SEEDS, pipelines};

/// The keys and words that the generator leaves to other tests.
const EXEMPT: &str = concat!(
    // It names another crate, which the drivers lack; `build_script` builds with bytemuck.
    "derives ",
    // These describe shaders and no item. `drivers/copies.rs` has `import` write the table for each seed.
    "check root paths exclude include_dirs macros variants matches any_binding hlsl_api hlsl_row_major direct3d vulkan vulkan-scalar",
);

fn children(node: &Json) -> impl Iterator<Item = &Json> {
    let values = node.as_object().into_iter().flat_map(|table| table.values());
    values.chain(node.as_array().into_iter().flatten())
}

fn keys(node: &Json) -> impl Iterator<Item = String> {
    node.as_object().into_iter().flat_map(|table| table.keys().cloned())
}

/// Every key that the JSON Schema declares, and every word that it lists.
fn vocabulary(node: &Json) -> Vec<String> {
    let words =
        node["enum"].as_array().into_iter().flatten().filter_map(Json::as_str).map(String::from);
    keys(&node["properties"]).chain(words).chain(children(node).flat_map(vocabulary)).collect()
}

/// Every key and every string of a schema.
fn usage(node: &Json) -> Vec<String> {
    keys(node)
        .chain(node.as_str().map(String::from))
        .chain(children(node).flat_map(usage))
        .collect()
}

#[test]
fn the_usual_seeds_use_the_whole_language_and_reach_every_target() {
    let json_schema =
        fs::read_to_string(workspace().join("lightgen/lightgen.schema.json")).unwrap();
    let mut unused: BTreeSet<String> =
        vocabulary(&serde_json::from_str(&json_schema).unwrap()).into_iter().collect();
    let (mut reached, mut awkward, mut linked) = ([0; Language::ALL.len()], 0, 0);
    for seed in USUAL_SEEDS {
        let case = Case::new(seed, TempDir::new().unwrap().path());
        awkward += usize::from(case.schema.has_awkward_names);
        linked += usize::from(case.schema.is_linked);
        // An awkward name may be spelt like a key.
        let texts = case
            .schema
            .imported
            .iter()
            .chain([&case.schema.text])
            .filter(|_| !case.schema.has_awkward_names);
        for word in texts.flat_map(|text| usage(&toml::from_str(text).unwrap())) {
            unused.remove(&word);
        }
        for (count, language) in reached.iter_mut().zip(Language::ALL) {
            *count += case
                .samples
                .iter()
                .filter(|sample| source(&case, sample, language).is_some())
                .count();
        }
    }
    for text in pipelines::USUAL_SEEDS.flat_map(|seed| pipelines::draw(seed, Names::plain())) {
        usage(&toml::from_str(&text).unwrap()).iter().for_each(|word| _ = unused.remove(word));
    }
    assert_eq!(
        unused,
        EXEMPT.split(' ').map(String::from).collect(),
        "the generator must draw each new key and word"
    );
    let cases = USUAL_SEEDS.count();
    assert!(awkward >= cases / 2, "{awkward} cases have awkward names");
    assert!(linked >= cases / 6, "{linked} cases link a schema");
    assert!(
        reached.iter().all(|count| *count >= cases / 3),
        "{reached:?} buffers for {:?}",
        Language::ALL
    );
}
