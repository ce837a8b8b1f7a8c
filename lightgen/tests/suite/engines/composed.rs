//! WGSL with imports and conditions.

use super::{assert_has, messages, with_files};

const SCHEMA: &str = "buffer.Lamp = { space = 'uniform', fields = ['tint: vec3f', 'reach: f32'] }";
const RIGHT: &str = "struct Lamp { tint: vec3f, reach: f32 }";
const BINDING: &str = "@group(0) @binding(0) var<uniform> lamp";

/// The first file must pass, and fail at the line of `Lamp` once that has drifted.
#[track_caller]
fn assert_followed(files: &[(&str, &str)], flags: &str) {
    let arguments = format!("check scene.toml {} {flags}", files[0].0);
    for (lamp, status) in [(RIGHT, 0), (&RIGHT.replace("f32", "u32")[..], 1)] {
        let scratch = with_files(SCHEMA, &[]);
        files.iter().for_each(|(name, text)| {
            scratch.write(name, text.replace("LAMP", lamp).replace("BIND", BINDING))
        });
        let found = messages(&scratch, arguments.trim(), status);
        let (home, _) = files.iter().find(|(_, text)| text.contains("LAMP")).unwrap();
        assert!(
            if status == 0 { found.is_empty() } else { found.contains(&format!("--> {home}:")) },
            "{found}"
        );
    }
}

#[test]
fn wesl_imports() {
    let types = ("src/lib/types.wesl", "LAMP");
    for main in [
        "import package::lib::types::Lamp; BIND: Lamp;",
        "import package::lib::{types::{Lamp as Bulb}, absent::noise,}; BIND: Bulb;",
        "import super::super::lib::types; BIND: types::Lamp;",
        "import package::lib::types::*; BIND: Lamp;",
        "BIND: package::lib::types::Lamp;",
    ] {
        assert_followed(&[("src/passes/main.wesl", main), types], "");
    }
    let main = ("game/src/main.wesl", "import core_gpu::types::Lamp; BIND: Lamp;");
    assert_followed(&[main, ("core-gpu/src/types.wesl", "LAMP")], "");
    assert_followed(&[main, ("vendor/core_gpu/types.wgsl", "LAMP")], "-I vendor");
}

#[test]
fn an_imported_variable_is_checked_where_a_function_uses_it() {
    let main = "import package::bindings; fn reach() -> f32 { return bindings::lamp.reach; }";
    assert_followed(&[("main.wesl", main), ("bindings.wesl", "LAMP BIND: Lamp;")], "");
}

#[test]
fn modules_keep_their_own_names_apart() {
    let main = "import package::types::Lamp; alias Real = u32; BIND: Lamp;";
    let scratch = with_files(
        SCHEMA,
        &[
            ("main.wesl", &main.replace("BIND", BINDING)),
            (
                "types.wesl",
                "import package::main; alias Real = f32; struct Lamp { tint: vec3f, reach: Real }",
            ),
        ],
    );
    scratch.ok("check scene.toml main.wesl --strict");
}

#[test]
fn naga_oil_and_simpler_imports() {
    let declared = ("shaders/deep/any_name.wgsl", "#define_import_path engine::lamps\nLAMP");
    for main in [
        "#import engine::lamps::Lamp\nBIND: Lamp;",
        "#import engine::{\n  lamps,\n  absent::noise\n};\nBIND: lamps::Lamp;",
        "#import engine::lamps as all\nBIND: all::Lamp;",
        "#import engine::lamps Other, Lamp\nBIND: Lamp;",
        "#import engine::lamps\nBIND: Lamp;",
        "#import \"shaders/deep/any_name.wgsl\"::Lamp\nBIND: Lamp;",
        "#import ./deep/any_name.wgsl\nBIND: Lamp;",
        "#include \"deep/any_name.wgsl\"\n#include <deep/any_name>\nBIND: Lamp;",
    ] {
        assert_followed(&[("shaders/main.wgsl", main), declared], "");
    }
    assert_followed(&[("main.wgsl", "#import types\nBIND: Lamp;"), ("types.wgsl", "LAMP")], "");
}

#[test]
fn conditions_choose_as_the_macros_say() {
    let wesl = "struct Lamp { tint: vec3f, @if(A && !B) reach: i32, @elif(A || C) reach: f32, @else reach: u32 }";
    let oil = "struct Lamp { tint: vec3f,\n#ifdef A\n#ifndef B\nreach: i32,\n#else\nreach: f32,\n#endif\n#else if C >= 1\nreach: f32,\n#else\nreach: u32,\n#endif\n}";
    for shader in [wesl, oil] {
        let scratch = with_files(SCHEMA, &[("a.wgsl", &format!("{shader}\n{BINDING}: Lamp;"))]);
        assert_has(&messages(&scratch, "check scene.toml a.wgsl", 1), &["is `u32` in the shader"]);
        assert_has(
            &messages(&scratch, "check scene.toml a.wgsl -D A", 1),
            &["is `i32` in the shader"],
        );
        messages(&scratch, "check scene.toml a.wgsl -D C=false", 1);
        scratch.ok("check scene.toml a.wgsl -D A -D B");
        scratch.ok("check scene.toml a.wgsl -D C=true");
    }
}

#[test]
fn macros_give_lengths() {
    let schema = "buffer.Taps = { space = 'uniform', fields = ['taps: array<vec4f, 4>'] }";
    for length in ["#{TAPS}", "#{TAPS}u", "#TAPS", "TAPS", "u32(constants::TAPS)"] {
        let shader = format!("struct Taps {{ taps: array<vec4f, {length}> }}\n{BINDING}: Taps;");
        let scratch = with_files(schema, &[("a.wgsl", &shader)]);
        scratch.ok("check scene.toml a.wgsl -D TAPS=4");
        assert_has(&messages(&scratch, "check scene.toml a.wgsl -D TAPS=5", 1), &["has 5 entries"]);
        scratch.refuses("check scene.toml a.wgsl", "`TAPS`");
    }
}

#[test]
fn what_no_buffer_needs_may_be_missing_and_is_named_if_the_schema_has_it() {
    let shader = format!(
        "import absent::Tint;\nstruct Glow {{ tint: Tint }}\nstruct Out {{ glow: Glow }}\n{RIGHT}\n{BINDING}: Lamp;"
    );
    let scratch = with_files(SCHEMA, &[("a.wesl", &shader)]);
    scratch.ok("check scene.toml a.wesl --strict");
    scratch.write("scene.toml", format!("{SCHEMA}\nstruct.Out.fields = ['x: f32']"));
    assert_has(
        &messages(&scratch, "check scene.toml a.wesl", 0),
        &["struct `Out` was not compared", "cannot find the module `absent`"],
    );
}

#[test]
fn faults_come_with_the_way_out() {
    const UNWRAP: &str = "give the text that it composes";
    for (name, shader, message) in [
        ("a.wesl", "import package::absent::Lamp; BIND: Lamp;", "-I DIR"),
        ("a.wesl", "import package::a::Absent; BIND: Absent;", "has no `Absent`"),
        (
            "a.wesl",
            "@if(A) const B = 1; const C = 1; @else BIND: f32;",
            "this `@else` has no `@if`",
        ),
        ("a.wgsl", "#ifdef A\nBIND: f32;", "this has no `#endif`"),
        ("a.wgsl", "#template Lamp\nBIND: f32;", UNWRAP),
        ("a.wgsl", "struct Lamp { tints: array<vec4f, ${count}> }", UNWRAP),
        ("a.wgsl", "uniform tint: vec3f;\nvarying uv: vec2f;", UNWRAP),
        ("a.wgsl", "export default `\nBIND: f32;`;", UNWRAP),
        ("a.glsl", "#[vertex]\n#version 450\nuniform Lamp { vec3 tint; };", UNWRAP),
        ("a.glsl", "@vs vs\nuniform Lamp { vec3 tint; };\n@end", UNWRAP),
        ("a.glsl", "$input v_uv\nuniform vec4 tint;", UNWRAP),
        ("a.gdshader", "shader_type spatial;\nuniform vec3 tint : source_color;", UNWRAP),
        (
            "a.shader",
            "Shader \"Lit\" { SubShader { Pass { HLSLPROGRAM\ncbuffer Lamp { float3 tint; };\nENDHLSL } } }",
            UNWRAP,
        ),
    ] {
        let scratch = with_files(SCHEMA, &[(name, &shader.replace("BIND", BINDING))]);
        scratch.refuses(&format!("check scene.toml {name}"), message);
    }
}

/// The lengths are those that C's preprocessor gives.
#[test]
fn a_macro_is_replaced_as_it_stands_where_it_is_used() {
    for (before, length, after, expected) in [
        ("#define N 4", "N", "#undef N\n#define N 8", 4),
        ("#define N 4", "#{N}", "#undef N", 4),
        ("#define A 8\n#define N A", "N", "", 8),
        (
            "#define A 8\n#define N A\n#if N > 4\nconst L = 2;\n#else\nconst L = 1;\n#endif",
            "L",
            "",
            2,
        ),
        ("#define N 2 + 1", "N * 2", "", 4),
        ("#define N (2 + 1)", "N * 2", "", 6),
    ] {
        let schema = format!(
            "buffer.Lamp = {{ space = 'uniform', fields = ['rows: array<vec4f, {expected}>', 'last: f32'] }}"
        );
        let shader = format!(
            "{before}\nstruct Lamp {{ rows: array<vec4f, {length}>, last: f32 }}\n{after}\n{BINDING}: Lamp;"
        );
        messages(
            &with_files(&schema, &[("a.wgsl", &shader)]),
            "check scene.toml a.wgsl --strict",
            0,
        );
    }
}

#[test]
fn macros_that_multiply_are_refused() {
    let doubling = (0..40).map(|n| format!("#define M{n} M{0} M{0}\n", n + 1));
    let scratch =
        with_files(SCHEMA, &[("a.wgsl", &(String::from_iter(doubling) + "const A = M0;"))]);
    scratch.refuses("check scene.toml a.wgsl", "expands to over");
}

#[test]
fn two_modules_may_include_one_file() {
    let main = "#import first::A\n#import second::B\nconst N = 1;\nstruct Both { a: A, b: B }\n\
        @group(0) @binding(0) var<uniform> both: Both;";
    let module =
        |name| format!("#include \"count.wgsl\"\nstruct {name} {{ rows: array<vec4f, N> }}");
    let (first, second) = (module("A"), module("B"));
    let files = [
        ("main.wgsl", main),
        ("first.wgsl", &first),
        ("second.wgsl", &second),
        ("count.wgsl", "const N = 4;"),
    ];
    assert_has(&with_files("", &files).ok("import main.wgsl"), &["size = 128"]);
}
