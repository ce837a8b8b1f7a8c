//! The generated TypeScript as its users meet it. Each export of `tests/typescript/uses.ts` is a test.

use std::process::Command;

use lightgen::Builder;
use lightgen_conformance::{Node, run, workspace};
use serde_json::json;

#[test]
fn untyped_callers_get_right_bytes_or_an_error_that_names_the_field() {
    let Some(node) = Node::find() else { return };
    let tests = workspace().join("tests");
    let output = Builder::new().schema(tests.join("typescript/uses.toml")).generate().unwrap();
    output.write_to(tests.join("generated")).unwrap();
    let file = tests.join("typescript/uses.ts");
    let source = std::fs::read_to_string(&file).unwrap();
    let names =
        source.lines().filter_map(|line| line.strip_prefix("export function ")?.split('(').next());
    let outcomes: Vec<_> = names.map(|name| node.call(&file, name, json!([]))).collect();
    let failures: Vec<&str> =
        outcomes.iter().filter_map(|own| Some(own.as_ref().err()?.as_str())).collect();
    assert!(outcomes.len() > 5 && failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn a_bundle_that_packs_one_light_buffer_is_under_three_kilobytes() {
    let Some(()) = lightgen_conformance::node_package("esbuild").map(drop) else { return };
    for (schema, packer) in [
        ("gltf", "packLightStorageInto"),
        ("gltf", "packCompactUniformInto"),
        ("babylon_lite", "packLightsUniformsInto"),
    ] {
        let mut command = Command::new("node");
        command.arg(workspace().join("tests/typescript/bundle-size.mjs"));
        let printed =
            run(command.arg(workspace().join(format!("generated/{schema}.ts"))).arg(packer));
        let size: usize = printed.unwrap().trim().parse().unwrap();
        assert!((500..3000).contains(&size), "{packer} takes {size} bytes");
    }
}
