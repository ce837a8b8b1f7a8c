//! Reading GLSL, as `lightgen import` shows it.

use crate::scratch::Scratch;

fn with_shader(text: &str) -> Scratch {
    let scratch = Scratch::with_schema("");
    scratch.write("a.frag", text);
    scratch
}

#[test]
fn a_shader_becomes_a_schema_that_it_passes_against() {
    let scratch = with_shader(
        "\u{feff}#version 460\r
        #include <sizes.glsl>
        #define FIELD(type, name) type u_ ## name; \\\r
            /* still the macro */
        #if defined(SHADOWS) && SHADOWS > 1 || 0 && 1 / 0
        const uint CASCADES = SHADOWS + (TILE.x >> 3);
        #elif 1
        #error no shadows
        #endif
        layout(row_major) uniform;
        struct Bone { mat3x4 pose; float[2] weights; };
        layout(buffer_reference) buffer Node;
        layout(buffer_reference, scalar) readonly buffer Node { Node next; vec3 point; };
        layout(set = 1, binding = TILE.y) uniform Skin { Bone bones[CASCADES]; layout(column_major) mat2 flat_; mat4x3 view; } skin[2];
        layout(binding = 1) coherent buffer Pose { FIELD(uint, count) Bone bones[]; };
        layout(push_constant) uniform Push { layout(offset = 16) float gains[3]; layout(align = 32) bool isOn; };
        layout(binding = 2) uniform sampler2D maps[];
        in Varyings { vec2 uv; } varyings;
        float helper(float x);
        [[nodiscard]] vec3[2] pair() { struct Local { int x; }; }",
    );
    scratch.write(
        "include/sizes.glsl",
        b"#pragma once\n#include \"sizes.glsl\"\n// caf\xe9\nconst ivec2 TILE = ivec2(8, 010);",
    );
    scratch.refuses("import a.frag -D SHADOWS=2", "cannot find `sizes.glsl`");
    let schema = scratch.ok("import a.frag -I include -D SHADOWS=2");
    scratch.write("scene.toml", &schema);
    scratch.ok("generate scene.toml --out out");
    let run = scratch.run("check scene.toml a.frag -Iinclude -DSHADOWS=2");
    assert!(run.status == 0 && run.stderr.is_empty(), "{}", run.stderr);
    insta::assert_snapshot!(schema);
}

#[test]
fn text_that_never_ends_is_refused() {
    let doubling: String =
        (1..40).map(|level| format!("#define M{level} M{0} M{0}\n", level - 1)).collect();
    let cases = [
        ("#include \"a.frag\"\n", "includes form a cycle"),
        (&format!("{doubling}M39"), "expands to over"),
        ("#define A B\n#define B A\nuniform U { float x[A]; };", "expands to itself"),
        (&format!("#define F(x) x\n{}1{}", "F(".repeat(200), ")".repeat(200)), "macros nest"),
        (&format!("uniform U {{ float x[{}1]; }};", "-".repeat(9999)), "levels deep"),
        ("struct S { S s; }; uniform U { S s; };", "holds itself"),
        ("uniform U { mat4 x[4000000000][4000000000]; };", "over 1 GiB"),
        ("/* open", "never ends"),
        ("#if 1\n", "no `#endif`"),
    ];
    for (text, message) in cases {
        with_shader(text).refuses("import a.frag", message);
    }
}
