//! Hand-written HLSL and Slang. The offsets are those of Direct3D's rules in docs/layout.md.

use super::Verdict::{Drift, Pass, Refusal, Warning};
use super::assert_each;
use crate::scratch::Scratch;

const FOG: &str = "buffer.Fog = { space = 'uniform', layout = 'cbuffer', fields = ['density: f32', 'tint: vec3f'] }";
const VIEW: &str = "buffer.View = { space = 'uniform', fields = ['to_clip: mat4x4f'] }";

#[test]
fn typedefs_namespaces_and_packoffset_are_followed() {
    assert_each(
        FOG,
        "a.hlsl",
        &[
            ("typedef float3 Rgb; cbuffer Fog { float density; Rgb tint; };", Pass),
            (
                "typedef float4 Rgb; cbuffer Fog { float density; Rgb tint; };",
                Drift("`tint` is at byte 16"),
            ),
            (
                "namespace sky { struct Fog { float density; float3 tint; }; } ConstantBuffer<sky::Fog> fog;",
                Pass,
            ),
            (
                "cbuffer Fog { float3 tint : packoffset(c0.y); float density : packoffset(c0.x); };",
                Pass,
            ),
            (
                "cbuffer Fog { float density : packoffset(c0); float3 tint : packoffset(c1); };",
                Drift("at byte 16"),
            ),
            ("cbuffer Fog { float density; Rgb tint; };", Refusal("unknown type `Rgb`")),
        ],
    );
}

#[test]
fn the_order_of_a_matrix_comes_from_its_keyword_or_the_pragma() {
    assert_each(
        VIEW,
        "a.hlsl",
        &[
            ("cbuffer View { float4x4 to_clip; };", Pass),
            ("cbuffer View { row_major float4x4 to_clip; };", Drift("row-major")),
            (
                "#pragma pack_matrix(row_major)\ncbuffer View { float4x4 to_clip; };",
                Drift("row-major"),
            ),
            (
                "#pragma pack_matrix(row_major)\ncbuffer View { column_major float4x4 to_clip; };",
                Pass,
            ),
        ],
    );
}

#[test]
fn a_shared_header_is_read_as_the_shader_sees_it() {
    let header = "#ifdef __cplusplus\n#include <engine/maths.h>\n#endif\ncbuffer Fog { float density; float3 tint; };";
    assert_each(FOG, "fog.h", &[(header, Pass)]);
}

#[test]
fn slang_takes_a_struct_from_its_module() {
    let scratch = Scratch::with_schema(FOG);
    scratch.write("main.slang", "import sky.fog;\nConstantBuffer<Fog> fog;");
    scratch
        .write("sky/fog.slang", "public struct Fog { public float density; public float3 tint; };");
    Pass.assert(&scratch.run("check scene.toml main.slang --hlsl-api direct3d"), "Direct3D");
    Drift("`tint` is at byte 16")
        .assert(&scratch.run("check scene.toml main.slang --hlsl-api vulkan"), "Vulkan");
}

#[test]
fn unreadable_hlsl_does_not_fail_a_folder_that_passed() {
    let scratch = Scratch::with_schema(VIEW);
    scratch
        .write("own/a.vert", "#version 450\nlayout(binding = 0) uniform View { mat4 to_clip; };");
    scratch.write("own/b.hlsl", "#include \"absent.hlsli\"");
    Warning("this file was not checked")
        .assert(&scratch.run("check scene.toml own"), "in a folder");
    Refusal("cannot find").assert(&scratch.run("check scene.toml own own/b.hlsl"), "by name");
}

#[test]
fn what_hlsl_cannot_declare_is_refused() {
    for (items, message) in [
        ("group.G = { index = 0, entries = ['maps: sampler2D'] }", "sampler2D"),
        (
            "group.G = { index = 0, entries = [{ name = 'a', type = 'sampler', count = 2 }, 'b: sampler'] }",
            "register",
        ),
        ("buffer.L = { space = 'loose', fields = ['x: f32'] }", "loose"),
    ] {
        Scratch::with_schema(&format!("targets = ['hlsl']\n{items}"))
            .refuses("generate scene.toml --out out", message);
    }
}

#[test]
fn only_an_interface_may_be_an_unknown_base_and_slangs_words_may_name_types() {
    assert_each(
        FOG,
        "a.hlsl",
        &[
            (
                "struct Fog : Base { float density; float3 tint; }; ConstantBuffer<Fog> fog;",
                Refusal("unknown type `Base`"),
            ),
            (
                "interface Hazy {} struct Fog : Hazy, IDifferentiable { float density; float3 tint; }; ConstantBuffer<Fog> fog;",
                Pass,
            ),
            (
                "struct module { float4 x; }; cbuffer Fog { module first; float density; float3 tint; };",
                Drift("`density` is at byte 16"),
            ),
        ],
    );
}
