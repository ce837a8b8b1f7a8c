//! Cases that other tools have got wrong, with the offsets that the specifications give.

use serde_json::{Value, json};

use crate::scratch::Scratch;

const STRUCTS: &str = r#"
struct.I.fields = ["x: f32"]
struct.L.fields = ["p: vec3", "r: f32", "k: u32"]
struct.Tail.fields = ["address: u64", "index: i32"]
"#;

fn layout(space: &str, rule: &str, fields: &str) -> Value {
    let schema =
        format!("{STRUCTS}[buffer.B]\nspace = '{space}'\nlayout = '{rule}'\nfields = [{fields}]");
    let printed = Scratch::with_schema(&schema).ok("layout scene.toml --json");
    serde_json::from_str::<Value>(&printed).unwrap()["buffers"]["B"].take()
}

#[test]
fn the_last_field_lands_where_each_rule_puts_it() {
    // Offsets under std140, std430, scalar and wgsl.
    let cases = [
        ("'a: vec3', 'b: f32'", [12, 12, 12, 12]),
        ("'a: array<vec3, 2>', 'b: f32'", [32, 32, 24, 32]),
        ("'a: array<f32, 3>', 'b: f32'", [48, 12, 12, 12]),
        ("'a: mat3', 'b: f32'", [48, 48, 36, 48]),
        ("'a: mat2', 'b: f32'", [32, 16, 16, 16]),
        ("'a: I', 'b: f32'", [16, 4, 4, 4]),
        ("'a: array<L, 2>', 'b: f32'", [64, 64, 40, 64]),
        ("'a: bool', 'c: bool', 'b: f32'", [8, 8, 8, 8]),
        ("'a: Tail', 'b: f32'", [16, 16, 12, 16]),
        ("'a: array<Tail, 2>', 'b: f32'", [32, 32, 28, 32]),
        ("{ name = 'a', type = 'mat4x3', row_major = true }, 'b: f32'", [48, 48, 48, 48]),
        ("'a: mat4x3', 'b: f32'", [64, 64, 48, 64]),
        ("'a: f16', { name = 'b', type = 'f32', align = 32 }", [32, 32, 32, 32]),
        ("{ name = 'a', type = 'f32', size = 10 }, 'b: f32'", [12, 12, 12, 12]),
    ];
    for (fields, offsets) in cases {
        for (rule, offset) in ["std140", "std430", "scalar", "wgsl"].into_iter().zip(offsets) {
            let layout = layout("storage", rule, fields);
            assert_eq!(
                layout["fields"].as_array().unwrap().last().unwrap()["offset"],
                offset,
                "{rule}: {fields}"
            );
        }
    }
}

#[test]
fn size_is_what_to_bind_and_data_size_is_where_data_ends() {
    let sizes =
        |layout: Value| (layout["data_size"].as_u64().unwrap(), layout["size"].as_u64().unwrap());
    assert_eq!(sizes(layout("push", "std430", "'m: mat4', 'i: u32', 'j: u32'")), (72, 80));
    assert_eq!(sizes(layout("uniform", "wgsl", "'a: f32'")), (4, 16));
    assert_eq!(sizes(layout("storage", "scalar", "'a: vec4', 'b: f32'")), (20, 20));
}

#[test]
fn json_has_the_documented_shape() {
    let expected = json!({
        "space": "storage", "layout": "std430", "size": 48, "data_size": 16,
        "fields": [
            { "name": "count", "offset": 0, "size": 4 },
            { "name": "lights", "offset": 16, "size": 0, "stride": 32, "fields": [
                { "name": "p", "offset": 0, "size": 12 },
                { "name": "r", "offset": 12, "size": 4 },
                { "name": "k", "offset": 16, "size": 4 },
            ] },
        ],
    });
    assert_eq!(layout("storage", "std430", "'count: u32', 'lights: array<L>'"), expected);
}

#[test]
fn the_table_shows_padding_and_a_smaller_order() {
    let fields = "['a: f32', 'b: vec3f', 'c: vec2f', 'd: mat3', 'e: vec2f', 'f: array<f32, 2>']";
    let table = Scratch::with_schema(&format!("[buffer.B]\nspace = 'uniform'\nfields = {fields}"))
        .ok("layout scene.toml");
    insta::assert_snapshot!(table);
}

#[test]
fn sizes_that_some_devices_refuse_warn_unless_budgeted() {
    let warnings = |space, length, budget| {
        let schema = format!(
            "targets = ['glsl']\n[buffer.B]\nspace = '{space}'\n{budget}\nfields = ['a: array<vec4, {length}>']"
        );
        let run = Scratch::with_schema(&schema).run("generate scene.toml --out out");
        assert_eq!(run.status, 0);
        run.stderr
    };
    assert_eq!(warnings("push", 8, ""), "");
    assert!(warnings("push", 9, "").contains("144 bytes, and some devices allow only 128"));
    assert_eq!(warnings("push", 9, "max_size = 256"), "");
    assert_eq!(warnings("uniform", 1024, ""), "");
    assert!(warnings("uniform", 1025, "").contains("only 16384"));
}

#[test]
fn a_scalar_buffer_that_wgsl_sees_as_larger_warns() {
    let scratch = Scratch::with_schema(
        "[buffer.B]\nspace = 'storage'\nlayout = 'scalar'\nfields = ['a: vec4', 'b: f32']",
    );
    assert!(
        scratch.run("generate scene.toml --out out").stderr.contains("20 bytes, but WGSL needs 32")
    );
}
