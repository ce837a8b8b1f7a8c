//! Findings that share a cause, and SARIF.

use serde_json::{Value, json};

use super::{assert_has, messages, with_files};
use crate::scratch::Scratch;

const SCHEMA: &str = "struct.Lamp.fields = ['tint: vec3f', 'reach: f32']
buffer.Near = { space = 'uniform', fields = ['lamp: Lamp'] }
buffer.Far = { space = 'uniform', fields = ['lamp: Lamp'] }";
const LAMP: &str = "struct Lamp {\n  vec3 tint;\n  /* é */ int reach;\n};\n";

/// One header has drifted. Three shaders include it, and a fourth has a copy.
fn drifted() -> Scratch {
    let block =
        |name: &str| format!("layout(std140, binding = 0) uniform {name} {{ Lamp lamp; }};");
    with_files(
        SCHEMA,
        &[
            ("own/my lamp.h", LAMP),
            ("own/a.frag", &format!("#include \"my lamp.h\"\n{}", block("Near"))),
            ("own/b.frag", &format!("#include \"my lamp.h\"\n{}", block("Far"))),
            ("own/post/c.frag", &format!("#include \"../my lamp.h\"\n{}", block("Near"))),
            ("own/post/copy.frag", &format!("{LAMP}{}", block("Near"))),
        ],
    )
}

#[test]
fn one_drift_is_one_finding_with_its_places() {
    let run = drifted().run("check scene.toml own");
    assert_eq!((run.status, run.stderr.matches("error:").count()), (1, 1), "{}", run.stderr);
    assert_has(
        &run.stderr,
        &[
            "--> own/my lamp.h:3",
            "also at `own/post/copy.frag:3`",
            "it affects `Far`, `Near`",
            "in `own/a.frag`, `own/b.frag`, `own/post/c.frag`",
        ],
    );
    assert_has(&run.stdout, &["4 blocks in 4 files: 1 difference"]);
}

#[test]
fn json_keeps_a_finding_for_each_shader_and_numbers_their_group() {
    let report: Value =
        serde_json::from_str(&drifted().run("check scene.toml own --json").stdout).unwrap();
    let groups: Vec<_> =
        report["findings"].as_array().unwrap().iter().map(|own| &own["group"]).collect();
    assert_eq!(json!(groups), json!([0, 0, 0, 0]));
}

#[test]
fn an_unreadable_file_has_the_way_out_and_hides_no_finding() {
    let scratch = drifted();
    scratch.write("own/0.frag", "#error unrelated");
    assert_has(
        &messages(&scratch, "check scene.toml own", 2),
        &["differs from the schema's", "`-D NAME=VALUE`", "`--exclude`"],
    );
    messages(&scratch, "check scene.toml own --exclude own/0.frag", 1);
}

/// The names and the meanings of these properties are those of SARIF 2.1.0, sections 3.27 to 3.30.
#[test]
fn sarif_has_a_result_for_each_line_that_must_change() {
    let scratch = drifted();
    scratch.write("own/0.frag", "\n#error unrelated");
    let log: Value =
        serde_json::from_str(&scratch.run("check scene.toml own --sarif").stdout).unwrap();
    assert_eq!(log["version"], "2.1.0");
    let results = log["runs"][0]["results"].as_array().unwrap();
    let places = results.iter().map(|own| {
        let place = &own["locations"][0]["physicalLocation"];
        json!([
            own["ruleId"],
            own["level"],
            place["artifactLocation"]["uri"],
            place["region"]["startLine"],
            place["region"]["startColumn"]
        ])
    });
    assert_eq!(
        places.collect::<Value>(),
        json!([
            ["drift", "error", "own/my%20lamp.h", 3, 15],
            ["drift", "error", "own/post/copy.frag", 3, 15],
            ["unreadable", "error", "own/0.frag", 2, 2],
        ])
    );
    assert_eq!(
        results[0]["relatedLocations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "scene.toml"
    );
}

#[test]
fn sarif_is_printed_when_the_schema_is_at_fault() {
    let run = with_files("\n[check", &[]).run("check scene.toml --sarif");
    assert!(run.status == 2 && run.stderr.contains("invalid TOML"), "{}", run.stderr);
    let log = &serde_json::from_str::<Value>(&run.stdout).unwrap()["runs"][0];
    assert_eq!(log["invocations"][0]["executionSuccessful"], false);
    assert_eq!(log["results"][0]["ruleId"], "schema");
    assert_eq!(log["results"][0]["locations"][0]["physicalLocation"]["region"]["startLine"], 2);
}
