//! SPIR-V from HLSL compilers and Slang, and SPIR-V that no compiler writes.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use lightgen::{Builder, commands};

use super::{Bench, imported_constants};

const SCENE: &str = "[buffer.Scene]
    space = 'uniform'
    fields = ['view: mat4x4f', 'bones: array<mat4x3f, 2>', 'isOn: bool']";

/// Whether it has drifted, and all that is said of it.
fn check(bench: &Bench, schema: &str, module: &Path) -> (bool, String) {
    let builder = Builder::new().schema(bench.write("scene.toml", schema)).check(module);
    let checked = commands::check(&builder, commands::Style::Summary).unwrap();
    assert!(!checked.is_incomplete, "{:?}", checked.diagnostics);
    (checked.has_drift, format!("{:?}", checked.diagnostics))
}

fn passes() -> (bool, String) {
    (false, "[]".into())
}

#[test]
fn hlsls_matrices_have_the_order_of_their_source() {
    let Some(bench) = Bench::with(&["glslc"]) else { return };
    let compile = |order: &str, options: &str| {
        let source = format!(
            "[[vk::binding(0)]] cbuffer Scene {{ {order} float4x4 view; float3x4 bones[2]; bool isOn; }};
            float4 main(float4 p : P) : SV_Position {{ return mul(view, p); }}"
        );
        bench.compile(
            &format!("glslc -x hlsl -fshader-stage=vert {options}"),
            &bench.write("a.hlsl", &source),
        )
    };
    assert_eq!(check(&bench, SCENE, &compile("", "-O0")), passes());
    let (has_drift, report) = check(&bench, SCENE, &compile("row_major", "-O0"));
    assert!(has_drift && report.contains("`view` is row-major in the shader"), "{report}");
    let (_, report) = check(&bench, SCENE, &compile("", "-O"));
    assert!(report.contains("does not name its language"), "{report}");
}

#[test]
fn a_structured_buffer_is_matched_and_its_struct_is_compared() {
    let Some(bench) = Bench::with(&["glslc"]) else { return };
    let source = "struct Lamp { float3 tint; float reach; };
        [[vk::binding(0)]] StructuredBuffer<Lamp> lamps;
        float4 main() : SV_Position { return lamps[0].reach; }";
    let module = bench.compile("glslc -x hlsl -fshader-stage=vert", &bench.write("a.hlsl", source));
    let lamp = "struct.Lamp.fields = ['tint: vec3f', 'reach: f32']\n";
    let buffer = "buffer.Lamps = { space = 'storage', fields = ['all: array<Lamp>'] }";
    assert_eq!(check(&bench, &format!("{lamp}{buffer}"), &module), passes());
    assert_eq!(check(&bench, lamp, &module), passes());
    assert!(check(&bench, &lamp.replace("f32", "u32"), &module).0);
}

/// A module whose uniform at binding 0 has the type `%block`.
fn assemble(bench: &Bench, annotations: &str, types: &str) -> PathBuf {
    let text = format!(
        "OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %main \"main\"
        {annotations}
        OpDecorate %block Block
        OpDecorate %variable Binding 0
        %void = OpTypeVoid
        %function = OpTypeFunction %void
        %float = OpTypeFloat 32
        %int = OpTypeInt 32 1
        {types}
        %pointer = OpTypePointer Uniform %block
        %variable = OpVariable %pointer Uniform
        %main = OpFunction %void None %function
        %start = OpLabel
        OpReturn
        OpFunctionEnd"
    );
    bench.compile("spirv-as", &bench.write("a.spvasm", &text))
}

/// The names, the wrapped array and the `int` for a `bool` are those that Slang 2026.14 writes.
#[test]
fn slangs_names_and_wrappers_are_seen_through() {
    let Some(bench) = Bench::with(&["spirv-as"]) else { return };
    let annotations = r#"OpSource !11 1
        OpName %block "BLOCK"
        OpName %variable "g"
        OpMemberName %block 0 "view"
        OpMemberName %block 1 "bones"
        OpMemberName %block 2 "isOn"
        OpName %wrapper "_Array_std140_matrix<float,3,4>2"
        OpMemberName %wrapper 0 "data"
        OpDecorate %array ArrayStride 64
        OpMemberDecorate %wrapper 0 Offset 0
        OpMemberDecorate %wrapper 0 RowMajor
        OpMemberDecorate %wrapper 0 MatrixStride 16
        OpMemberDecorate %block 0 Offset 0
        OpMemberDecorate %block 0 ORDER
        OpMemberDecorate %block 0 MatrixStride 16
        OpMemberDecorate %block 1 Offset 64
        OpMemberDecorate %block 2 Offset 192"#;
    let types = "%two = OpConstant %int 2
        %vector = OpTypeVector %float 4
        %square = OpTypeMatrix %vector 4
        %bone = OpTypeMatrix %vector 3
        %array = OpTypeArray %bone %two
        %wrapper = OpTypeStruct %array
        %block = OpTypeStruct %square %wrapper %int";
    let verdict = |name: &str, order: &str| {
        let annotations = annotations.replace("BLOCK", name).replace("ORDER", order);
        check(&bench, SCENE, &assemble(&bench, &annotations, types))
    };
    assert_eq!(verdict("Scene_std140", "RowMajor"), passes());
    assert_eq!(verdict("SLANG_ParameterGroup_Scene_std140", "RowMajor"), passes());
    assert!(verdict("Scene_std140", "ColMajor").0);
}

#[test]
fn types_that_hold_themselves_or_nest_without_end_are_refused() {
    let Some(bench) = Bench::with(&["spirv-as"]) else { return };
    let (mut offsets, mut chain) = (String::new(), "%s0 = OpTypeFloat 32\n".to_owned());
    for level in 1..=20_000 {
        writeln!(offsets, "OpMemberDecorate %s{level} 0 Offset 0").unwrap();
        writeln!(chain, "%s{level} = OpTypeStruct %s{}", level - 1).unwrap();
    }
    for (types, message) in [
        ("%block = OpTypeStruct %block", "missing"),
        ("%s1 = OpTypeRuntimeArray %block\n%block = OpTypeStruct %s1", "missing"),
        (&format!("{chain}%block = OpTypeStruct %s20000"), "nests more than 32"),
    ] {
        let error = commands::import(&Builder::new(), &assemble(&bench, &offsets, types))
            .map(drop)
            .unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}

#[test]
fn operations_on_specialisation_constants_are_worked_out() {
    let Some(bench) = Bench::with(&["glslangValidator"]) else { return };
    let source = "#version 450
        layout(constant_id = 0) const int K = -7;
        layout(local_size_x = 4, local_size_x_id = 1) in;
        const int NEGATED = -K, INVERTED = ~K, HALF = K / 2, SHIFTED = K >> 1;
        const uint UNSIGNED = uint(K) >> 28, WIDTH = gl_WorkGroupSize.x * 2u;
        const bool IS_POSITIVE = !(K < 0);
        shared int sum;
        void main() { sum = NEGATED + INVERTED + HALF + SHIFTED + int(UNSIGNED + WIDTH) + int(IS_POSITIVE); }";
    let constants =
        imported_constants(&bench.compile("glslangValidator -V", &bench.write("a.comp", source)));
    let names = ["NEGATED", "INVERTED", "HALF", "SHIFTED", "UNSIGNED", "WIDTH", "IS_POSITIVE"];
    assert_eq!(names.map(|name| constants[name]), [7.0, 6.0, -3.0, -4.0, 15.0, 8.0, 0.0]);
}
