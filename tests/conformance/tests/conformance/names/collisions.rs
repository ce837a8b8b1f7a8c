//! Names that collide only with something else in their schema.

use std::fs;

use lightgen::Target;
use lightgen_conformance::{Generated, Glslang, Program, naga_module};

use super::{all_text, assert_shaders_compile};
use crate::agreement::TARGETS;

fn generate(schema: &str) -> Generated {
    Generated::from_text(schema, &[&TARGETS[..], &[Target::Hlsl]].concat())
        .unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn names_may_be_those_of_the_generated_macros() {
    const BLOCK: &str = "const.N = 1\nbuffer.Bb = { space = 'uniform', fields = ['x: f32', MORE] }";
    let first = all_text(&generate(&BLOCK.replace("MORE", "")), "glsl");
    let defined = first.lines().filter_map(|line| line.strip_prefix("#define ")?.split(' ').next());
    let macros: Vec<&str> = defined.collect();
    assert_eq!(macros.len(), 6, "{first}");

    let fields: Vec<String> = macros.iter().map(|name| format!("'{name}: u32'")).collect();
    let constants: Vec<String> = macros.iter().map(|name| format!("const.{name} = 2\n")).collect();
    assert_shaders_compile(&generate(
        &(constants.concat() + &BLOCK.replace("MORE", &fields.join(", "))),
    ));
}

#[test]
fn structs_may_be_named_after_layout_qualifiers() {
    let qualifiers = "offset set binding push_constant row_major std140 std430 scalar".split(' ');
    let structs: Vec<_> =
        qualifiers.map(|name| format!("struct.{name}.fields = ['a: vec4f']\n")).collect();
    let blocks = "
        buffer.Rows = { space = 'uniform', fields = [{ name = 'm', type = 'mat4x4f', row_major = true }] }
        buffer.Pushed = { space = 'push', targets = ['glsl'], fields = ['a: array<f32, 2>'] }
        buffer.Tight = { space = 'storage', layout = 'scalar', targets = ['glsl'], fields = ['a: f32', 'b: vec3f'] }";
    assert_shaders_compile(&generate(&(structs.concat() + blocks)));
}

#[test]
fn buffers_whose_macros_are_equal_keep_their_own_bindings() {
    let Some(glslang) = Glslang::find() else { return };
    let schema = "targets = ['glsl']
        buffer.LightData = { space = 'uniform', binding = 1, fields = ['x: f32'] }
        buffer.light_Data = { space = 'uniform', binding = 2, fields = ['x: f32'] }
        buffer.Web_ = { space = 'uniform', binding = 3, fields = ['x: f32'] }
        buffer.Webx5F = { space = 'uniform', binding = 4, fields = ['x: f32'] }";
    let text = all_text(&Generated::from_text(schema, &[]).unwrap(), "glsl");
    let reflected =
        glslang.reflect_source(&format!("#define LIGHTGEN_LIGHT_DATA_SET 7\n{text}")).unwrap();
    let blocks = reflected["ubos"].as_array().unwrap().iter();
    let mut places: Vec<_> = blocks
        .map(|block| [&block["binding"], &block["set"]].map(|n| n.as_u64().unwrap()))
        .collect();
    places.sort_unstable();
    assert_eq!(places, [[1, 7], [2, 7], [3, 0], [4, 0]]);
}

#[test]
fn helpers_of_long_names_stay_within_glsls_limit() {
    let name = |letter: char| letter.to_string().repeat(200);
    let mut schema = format!(
        "targets = ['glsl']\nstruct.{} = {{ layout = 'std140', fields = ['x: array<f32, 2>'] }}\n",
        name('A')
    );
    for (inner, outer) in ('A'..='F').zip('B'..) {
        let (inner, outer) = (name(inner), name(outer));
        let rule = if outer.starts_with('G') { "std430" } else { "std140" };
        schema +=
            &format!("struct.{outer} = {{ layout = '{rule}', fields = ['{inner}: {inner}'] }}\n");
    }
    schema += &format!("buffer.Held = {{ space = 'uniform', fields = ['f: {}'] }}", name('F'));
    let text = all_text(&Generated::from_text(&schema, &[]).unwrap(), "glsl");
    let words =
        text.split(|character: char| !character.is_ascii_alphanumeric() && character != '_');
    assert!(words.map(str::len).max() > Some(900), "the schema no longer needs long helpers");
    Glslang::find().inspect(|glslang| _ = glslang.reflect_source(&text).unwrap());
}

/// naga is the judge of its own numbers: it folds each name that lightgen has left alone.
#[test]
fn ray_flags_keep_their_names_where_naga_has_the_same_numbers() {
    let schema = "
        const.RAY_FLAG_NONE = { type = 'u32', value = 0 }
        enum.RayQueryIntersection.values = { None = 0, Triangle = 1, Generated = 2, Aabb = 3 }
        [flags.RayFlag.bits]
        ForceOpaque = 0\nForceNoOpaque = 1\nTerminateOnFirstHit = 2\nSkipClosestHitShader = 3
        CullBackFacing = 4\nCullFrontFacing = 5\nCullOpaque = 6\nCullNoOpaque = 7
        SkipTriangles = 8\nSkipAabbs = 9";
    let text = all_text(&generate(schema), "wgsl");
    let constants = text.lines().filter_map(|line| line.strip_prefix("const RAY_"));
    let assertions: Vec<String> = constants
        .map(|constant| format!("const_assert RAY_{}\n", constant.replace(": u32 =", " ==")))
        .collect();
    assert_eq!(assertions.len(), 15, "{text}");
    naga_module(&assertions.concat());
}

fn assert_rust_is_clean(attribute: &str, schema: &str) {
    let generated = Generated::from_text(schema, &[Target::Rust]).unwrap();
    let program = Program::new(&format!("{attribute} include!({:?});", generated.common("rs")));
    program.check("rustc", &["--edition=2024"]).unwrap_or_else(|log| panic!("{log}"));
}

#[test]
fn rustc_warns_of_no_joined_name() {
    let schema = "rust.repr_c = true
        struct.Source.fields = ['__mix: f32']
        packing.Packed = { from = 'Source', slots.__mix.format = 'unorm8' }
        struct.Small = { layout = 'std430', fields = ['x: f32'] }
        buffer.Scene_ = { space = 'uniform', fields = ['all: array<Small, 2>'] }";
    assert_rust_is_clean("", schema);
}

#[test]
fn a_crate_may_forbid_the_naming_lints() {
    let schema = "rust.repr_c = true\nstruct.Scene_.fields = ['__pad: f32', 'baseColor: f32']";
    assert_rust_is_clean("#![forbid(non_camel_case_types, non_snake_case)]", schema);
}

#[test]
fn any_file_name_will_do() {
    let folder = tempfile::tempdir().unwrap();
    let long = "-".repeat(240);
    for stem in ["2d", "self", "_", "a__b", "gl_x", "é 光", "it's #1 {a}", "a.b", &long] {
        let path = folder.path().join(format!("{stem}.toml"));
        fs::write(&path, "buffer.Bb = { space = 'uniform', fields = ['x: f32'] }").unwrap();
        let generated = Generated::from_file(&path, &TARGETS).unwrap();
        let program = Program::new(&format!("include!({:?});", generated.common("rs")));
        program.check("rustc", &["--edition=2024"]).unwrap_or_else(|log| panic!("{log}"));
        let Some(glslang) = Glslang::find() else { continue };
        glslang.reflect_source(&generated.glsl_include("Bb")).unwrap_or_else(|log| panic!("{log}"));
    }
}
