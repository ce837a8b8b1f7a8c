//! `import` says what it leaves out.

use crate::scratch::Scratch;

/// Each case has a shader, and what the warnings or the schema's comments must say of it.
#[track_caller]
fn assert_told(name: &str, cases: &[(&str, &str)]) {
    for (shader, message) in cases {
        let scratch = Scratch::with_schema("");
        scratch.write(name, shader);
        let run = scratch.run(&format!("import {name}"));
        let comments: String = run.stdout.lines().filter(|line| line.starts_with('#')).collect();
        let told = run.stderr + &comments;
        assert!(run.status == 0 && told.contains(message), "{shader}\n{told}");
    }
}

#[test]
fn what_glsl_has_and_a_schema_cannot_is_named() {
    assert_told(
        "a.comp",
        &[
            ("struct S { Other a; };", "struct `S` is left out: unknown type"),
            ("struct S { int a; }; uniform U { int b; };", "no block holds are left out: `S`"),
            ("const mat2 TURN = mat2(1);", "`TURN` is left out: it is a matrix"),
            ("const int TAPS[2] = int[](1, 2);", "`TAPS` is left out: this is an array"),
            ("const double FAR = 1.0lf;", "`FAR` is left out"),
            ("const float HUGE = 1.0 / 0.0;", "`HUGE` is left out"),
            ("const int N = elsewhere();", "`N` is left out"),
            ("const int a_b = 1, aB = 2;", "`aB` is left out: its name is taken"),
            ("#define SAMPLE texture(a, b)", "no numbers are left out: `SAMPLE`"),
            ("layout(constant_id = 3) const int N = 1;", "have their defaults: `N`"),
            ("buffer B { int a; } b[2][2];", "an array of arrays of blocks"),
            ("uniform sampler2D map;", "with no binding are left out: `map`"),
            ("layout(binding = 0) uniform sampler2D maps[];", "`count` must be a number"),
            (
                "layout(binding = 0) uniform sampler a, b;",
                "`b` is left out: another has its binding",
            ),
            ("layout(binding = 0) uniform writeonly image2D a;", "exactly `writeonly image2D`"),
            ("buffer B { writeonly int a; int c; } b;", "`writeonly` on `a`"),
            ("layout(shaderRecordEXT) buffer B { int a; };", "`shaderRecordEXT`"),
            ("uniform U { int a_b, aB; } u;", "member `aB` is called"),
            ("struct S { mediump float a; }; uniform U { S s; } u;", "`mediump` on `a`"),
            ("uniform float gain = 2.0;", "the initial value of `gain`"),
            ("struct S { sampler2D map; int a; }; uniform S s;", "`map` as a `sampler2D`"),
        ],
    );
}

#[test]
fn what_wgsl_has_and_a_schema_cannot_is_named() {
    assert_told(
        "a.wgsl",
        &[
            ("override GAIN: f32;", "`GAIN` is left out"),
            ("const BIG = 1 << 40;", "`BIG` is left out"),
            ("struct S { a: array<mat4x4f, 20000000> }", "struct `S` is left out"),
            ("struct S { @location(0) a: f32 }", "laid out as in a buffer: `S`"),
        ],
    );
}
