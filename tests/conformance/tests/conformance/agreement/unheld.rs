//! A struct that no buffer holds reaches its offsets when a hand-written block holds it.

use std::fs;

use lightgen::{Builder, Target, commands};
use lightgen_conformance::{Generated, Glslang, naga_module};

use crate::reflection::{self, Offsets, assert_agree};

/// Each has a struct `Outer` with the named rule, around structs that a buffer holds.
const SCHEMAS: [(&str, &str); 4] = [
    (
        "std430",
        "struct.Inner = { layout = 'std140', fields = ['a: array<f32, 2>', 'b: vec4f'] }
         struct.Outer = { layout = 'std430', fields = ['v: array<vec2f, 2>', 'i: Inner', 'z: f32'] }
         buffer.Bb = { space = 'uniform', fields = ['i: Inner'] }",
    ),
    (
        "std430",
        "struct.Inner = { layout = 'std140', fields = ['m: mat2x2f', 'b: f32'] }
         struct.Middle = { layout = 'std140', fields = ['x: f32', 'all: array<Inner, 2>'] }
         struct.Outer = { layout = 'std430', fields = ['y: f32', 'middle: Middle', 'z: f32'] }
         buffer.Bb = { space = 'uniform', fields = ['i: Inner'] }",
    ),
    (
        "scalar",
        "struct.Inner = { layout = 'std430', fields = ['a: f32', 'b: array<vec3f, 2>'] }
         struct.Outer = { layout = 'scalar', fields = ['v: vec4f', 'i: Inner', 'z: f32'] }
         buffer.Bb = { space = 'storage', fields = ['i: Inner'] }",
    ),
    (
        "std140",
        "struct.Inner = { layout = 'std430', fields = ['a: vec4f', 'b: f32'] }
         struct.Outer = { layout = 'std140', fields = ['v: array<f32, 2>', 'i: Inner', 'z: f32'] }
         buffer.Bb = { space = 'storage', fields = ['i: Inner'] }",
    ),
];

/// The layout of a buffer that holds one `Outer`, which is where the Rust puts its fields.
fn host_offsets(schema: &str, rule: &str) -> Offsets {
    let holder =
        format!("buffer.Own = {{ space = 'storage', layout = '{rule}', fields = ['o: Outer'] }}");
    let generated = Generated::from_text(&format!("{schema}\n{holder}"), &[Target::Rust]).unwrap();
    reflection::of_layout(&generated.layout()["buffers"]["Own"])
}

#[test]
fn compilers_find_the_hosts_offsets() {
    for (rule, schema) in SCHEMAS {
        let generated = Generated::from_text(schema, &[Target::Wgsl, Target::Glsl]).unwrap();
        let common = |extension| fs::read_to_string(generated.common(extension)).unwrap();
        let expected = host_offsets(schema, rule);

        let block = "struct Own { o: Outer }\n@group(0) @binding(0) var<storage> own: Own;";
        assert_agree(
            &expected,
            &reflection::of_naga(&naga_module(&(common("wgsl") + block))),
            schema,
        );

        let Some(glslang) = Glslang::find() else { continue };
        let source = format!(
            "#extension GL_EXT_scalar_block_layout : require\n{}\
             layout({rule}, binding = 0) buffer Own {{ Outer o; }};\n",
            common("glsl")
        );
        let reflected = glslang.reflect_source(&source).unwrap_or_else(|log| panic!("{log}"));
        assert_agree(&expected, &reflection::of_spirv_cross(&reflected, "Own"), &source);
    }
}

#[test]
fn check_accepts_the_generated_files() {
    for (_, schema) in SCHEMAS {
        let generated = Generated::from_text(schema, &[Target::Wgsl, Target::Glsl]).unwrap();
        for extension in ["wgsl", "glsl"] {
            for file in [generated.common(extension), generated.block("Bb", extension)] {
                let builder = Builder::new().schema(generated.common("toml")).check(file);
                let report = commands::check(&builder, commands::Style::Summary).unwrap();
                assert!(!report.has_drift, "{:?}", report.diagnostics);
            }
        }
    }
}
