//! `check` compares textures, samplers and vertex inputs, and `import` writes them.

use crate::scratch::Scratch;

const SCHEMA: &str = "
buffer.Eye = { space = 'uniform', fields = ['at: vec4f'] }
vertex.Point.fields = ['position: vec3f', { name = 'color', type = 'vec4f', format = 'unorm8' }, 'turn: mat2x2f', 'id: u32']
[group.Pass]
index = 1
entries = ['eye: Eye', 'grain: texture_2d<f32>', 'nearest: sampler', 'canvas: texture_storage_2d<rgba8unorm, write>']
";

const GLSL: &str = "#version 450
layout(set = 1, binding = 0) uniform Eye { vec4 at; } eye;
layout(set = 1, binding = 1) uniform texture2D grain;
layout(set = 1, binding = 2) uniform sampler anyName;
layout(set = 1, binding = 3, rgba8) uniform writeonly image2D canvas;
layout(location = 0) in vec4 inPosition;
layout(location = 1) in vec4 tint;
layout(location = 2) in mat2 turn;
layout(location = 4) in uint id;
void main() {}";

const WGSL: &str = "
struct Eye { at: vec4f }
alias Grain = texture_2d<f32>;
const FIRST = 0;
@group(1) @binding(0) var<uniform> eye: Eye;
@group(1) @binding(1) var grain: Grain;
@group(1) @binding(2) var anyName: sampler;
@group(1) @binding(3) var canvas: texture_storage_2d<rgba8unorm, write>;
struct Input { @location(FIRST) position: vec3<f32>, @location(1) tint: vec4f }
@vertex fn main(in: Input, @builtin(vertex_index) index: u32, @location(4) id: u32) -> @builtin(position) vec4f { return elsewhere(); }
@fragment fn paint(@location(0) id: f32) {}";

/// Each change is an old text, a new one, and what the error must say.
#[track_caller]
fn assert_drifts(name: &str, shader: &str, counts: &str, changes: &[(&str, &str, &str)]) {
    let scratch = Scratch::with_schema(SCHEMA);
    let check = |text: &str| {
        scratch.write(name, text);
        scratch.run(&format!("check scene.toml {name} --strict"))
    };
    let run = check(shader);
    assert!(run.status == 0 && run.stdout.contains(counts), "{}{}", run.stderr, run.stdout);
    for (old, new, message) in changes {
        let run = check(&shader.replace(old, new));
        assert!(run.status == 1 && run.stderr.contains(message), "{new}: {}", run.stderr);
    }

    check(shader);
    scratch.write("imported.toml", scratch.run(&format!("import {name}")).stdout);
    assert!(scratch.ok(&format!("check imported.toml {name}")).contains(counts));
    assert_eq!(scratch.run("generate imported.toml --out out").status, 0);
}

#[test]
fn in_glsl() {
    assert_drifts(
        "a.vert",
        GLSL,
        "3 resources compared; 4 vertex inputs compared",
        &[
            ("binding = 1", "binding = 5", "1.5, but the schema's `Pass.grain` is at 1.1"),
            ("binding = 0", "binding = 7", "1.7, but the schema's `Eye` is at 1.0"),
            ("set = 1, binding = 0", "binding = 0", "0.0, but the schema's `Eye` is at 1.0"),
            ("texture2D", "utexture2D", "`utexture2D`, but the schema's `Pass.grain`"),
            ("texture2D", "sampler2D", "`sampler2D`, but"),
            ("grain;", "grain[2];", "an array of 2"),
            ("sampler anyName", "texture3D anyName", "`Pass.nearest` is `sampler`"),
            ("sampler anyName", "Other { int a; }", "`Other` is a buffer"),
            ("writeonly ", "", "`layout(rgba8) image2D`"),
            ("rgba8", "rgba16f", "`layout(rgba16f) writeonly image2D`"),
            (
                "location = 0",
                "location = 9",
                "at location 9, but the schema's `Point.position` is at 0",
            ),
            ("vec4 tint", "uvec4 tint", "`vec4u`, but the schema's `Point.color` is `vec4f`"),
            ("mat2", "mat3", "`mat3x3f`"),
            ("2) in mat2", "8) in vec2", "at location 8, but the schema's `Point.turn` is at 2"),
        ],
    );
}

#[test]
fn in_wgsl() {
    assert_drifts(
        "a.wgsl",
        WGSL,
        "3 resources compared; 3 vertex inputs compared",
        &[
            ("@group(1) @binding(1)", "@group(2) @binding(1)", "at set and binding 2.1"),
            ("texture_2d<f32>", "texture_depth_2d", "`texture_depth_2d`, but"),
            (": sampler", ": sampler_comparison", "`sampler_comparison`, but"),
            ("write>", "read_write>", "read_write>`, but"),
            ("FIRST = 0", "FIRST = 6", "at location 6"),
            ("id: u32", "id: i32", "`i32`, but the schema's `Point.id` is `u32`"),
        ],
    );
}

#[test]
fn what_belongs_to_no_group_is_named_and_another_stages_inputs_are_no_vertex() {
    let scratch = Scratch::with_schema(SCHEMA);
    let other = "layout(set = 5, binding = 1) uniform sampler2D sky;\nvoid main";
    scratch.write("a.frag", GLSL.replace("uint id", "float id").replace("void main", other));
    let run = scratch.run("check scene.toml a.frag");
    assert!(run.status == 0 && !run.stdout.contains("vertex input"), "{}", run.stderr);
    assert!((run.stderr + &run.stdout).contains("compared with the shaders' `sky`"));
}

#[test]
fn each_entry_point_has_its_own_vertex() {
    let scratch = Scratch::with_schema("");
    scratch.write("a.wgsl", "@vertex fn lit(@location(0) at: vec3f, @location(1) uv: vec2f) {}\n@vertex fn flat(@location(0) xy: vec2u) {}");
    let schema = scratch.ok("import a.wgsl");
    assert!(
        schema.contains("[vertex.LitInput]\nfields = [\n  \"at: vec3f\",\n  \"uv: vec2f\","),
        "{schema}"
    );
}

#[test]
fn a_block_of_another_name_is_matched_by_its_place_in_a_group_that_is_used() {
    let scratch = Scratch::with_schema(SCHEMA);
    let renamed = GLSL.replace("Eye { vec4 at; } eye", "Viewer { TYPE at; } viewer");
    scratch.write("a.vert", renamed);
    scratch.ok("check scene.toml a.vert --strict -D TYPE=vec4");
    let run = scratch.run("check scene.toml a.vert -D TYPE=uvec4");
    assert!(run.status == 1 && run.stderr.contains("only its set and binding"), "{}", run.stderr);
    scratch.ok("check scene.toml a.vert -D TYPE=uvec4 --match Viewer=");
}
