//! `import` and `check` on hand-written HLSL, against recorded offsets and real compilers.

use std::fs;
use std::path::Path;

use lightgen::{Builder, HlslApi, Target, commands};
use lightgen_conformance::{Generated, Hlsl, Route};

use crate::corpus::blocks_of;
use crate::reflection;

fn imported(builder: &Builder, shader: &Path) -> (String, Generated) {
    let schema =
        commands::import(builder, shader).unwrap_or_else(|error| panic!("{error}")).content;
    let generated =
        Generated::from_text(&schema, &[]).unwrap_or_else(|error| panic!("{error}\n{schema}"));
    (schema, generated)
}

fn assert_no_drift(builder: &Builder, context: &str) {
    let checked = commands::check(builder, commands::Style::Summary).unwrap();
    assert!(!checked.has_drift && !checked.is_incomplete, "{context}: {:#?}", checked.diagnostics);
}

#[test]
fn the_recorded_blocks_import_with_their_offsets_and_pass_the_check() {
    let folder = tempfile::tempdir().unwrap();
    let shader = folder.path().join("block.hlsl");
    let files = ["layouts-d3d.jsonl", "layouts-d3d-disputed.jsonl"];
    for block in files.into_iter().filter_map(blocks_of).flatten() {
        fs::write(&shader, block.record["hlsl"].as_str().unwrap()).unwrap();
        let (schema, generated) = imported(&Builder::new(), &shader);
        let layout = generated.layout();
        let buffer = layout["buffers"].as_object().unwrap().values().next().unwrap();
        assert_eq!(reflection::of_layout(buffer), block.offsets, "{}: {schema}", block.id);
        assert_eq!(buffer["data_size"], block.record["size"], "{}", block.id);
        assert_no_drift(&generated.builder().check(&shader).strict(), &block.id);
    }
}

const SCENE: &str = "
struct Lamp { float radius; float3 position; float2 cone; float4x3 basis; row_major float2x4 rows; };
struct Camera { float near; float3 eye; float2 sizes[2]; float far; Lamp lamp; int count; };
[[vk::binding(0, 1)]] ConstantBuffer<Camera> camera;
[[vk::binding(1, 1)]] cbuffer Fog { float density; float2 range; float3 color; };
struct Spark { float4 place; float age; float2 drift; };
[[vk::binding(2, 1)]] StructuredBuffer<Spark> sparks;
[[vk::binding(3, 1)]] RWStructuredBuffer<float4> sums;
struct Push { float scale; float3 shift; };
[[vk::push_constant]] ConstantBuffer<Push> push;
float exposure;
[numthreads(1, 1, 1)] void main() {
    sums[0] = camera.far + camera.lamp.basis[1][2] + density + sparks[1].age + push.scale + exposure;
}
";

/// A schema from the source must describe the compiled module, and one from the module the source.
#[test]
fn vulkan_offsets_are_those_of_each_compiler_and_its_made_up_names_are_dropped() {
    let Some(hlsl) = Hlsl::find() else { return };
    let folder = tempfile::tempdir().unwrap();
    for route in hlsl.routes(SCENE) {
        let source =
            folder.path().join(if route == Route::Slang { "scene.slang" } else { "scene.hlsl" });
        let module = folder.path().join("scene.spv");
        let words =
            hlsl.spirv(route, SCENE, (&["main"], "compute")).unwrap_or_else(|log| panic!("{log}"));
        fs::write(&module, words.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>())
            .unwrap();
        fs::write(&source, SCENE).unwrap();
        for (from, other) in [(&source, &module), (&module, &source)] {
            let (schema, generated) = imported(&Builder::new().hlsl_api(HlslApi::Vulkan), from);
            let buffers = generated.layout()["buffers"]
                .as_object()
                .unwrap()
                .keys()
                .cloned()
                .collect::<Vec<_>>();
            assert_eq!(
                buffers,
                ["Camera", "Fog", "Globals", "Push", "Sparks", "Sums"],
                "{route:?}: {schema}"
            );
            for made_up in [
                "SLANG",
                "_std",
                "_natural",
                "StructuredBuffer",
                "Params",
                "_Array",
                "member0",
                "at_0",
            ] {
                assert!(!schema.contains(made_up), "{route:?}: {schema}");
            }
            // glslang has a layout of its own, which only its modules show.
            if route == Route::Glslang {
                continue;
            }
            let builder = generated.builder().hlsl_api(HlslApi::Vulkan).check(other);
            let checked = commands::check(&builder, commands::Style::Summary).unwrap();
            assert!(
                checked.content.starts_with("compared 6 blocks in 1 file: 0 diff"),
                "{route:?}: {} {:#?}",
                checked.content,
                checked.diagnostics
            );
            let for_direct3d = generated.builder().hlsl_api(HlslApi::Direct3d).check(&source);
            assert!(commands::check(&for_direct3d, commands::Style::Summary).unwrap().has_drift);
        }
    }
}

#[test]
fn generated_hlsl_and_what_it_compiles_to_pass_the_check() {
    let Some(hlsl) = Hlsl::find() else { return };
    let schema = "struct.Point.fields = ['place: vec3f', 'normal: vec3f', 'uv: vec2f']
        struct.Point.layout = 'structured'
        buffer.Mesh = { space = 'storage', fields = ['points: array<Point>'] }
        buffer.Tally = { space = 'storage', binding = 1, fields = ['count: u32', 'all: array<vec2f>'] }
        buffer.View = { space = 'uniform', binding = 2, layout = 'cbuffer', fields = ['a: f32', 'b: vec3f', 'c: mat3x3f', 'd: f32'] }
        buffer.Tail = { space = 'uniform', binding = 3, layout = 'cbuffer', fields = ['a: array<f32, 2>', 'b: f32'] }
        buffer.Whole = { space = 'storage', binding = 4, fields = ['a: f32', 'b: array<mat2x4f, 2>'] }
        buffer.Step = { space = 'push', fields = ['a: array<f32, 2>'] }";
    let generated = Generated::from_text(schema, &[Target::Hlsl]).unwrap();
    let includes = ["Mesh", "Tally", "View", "Tail", "Whole", "Step"]
        .map(|name| format!("#include {:?}\n", generated.block(name, "hlsli")));
    let body = "results[0] = asuint(Point_normal(mesh[1]).x + Tally_all(1).x + view.d + Tail_b() + whole[0].a + Step_a(run.x));";
    let source = lightgen_conformance::hlsl_shader(&includes.concat(), 9, &[("main", body)]);
    let file = generated.folder().join("shader.hlsl");
    fs::write(&file, &source).unwrap();
    for api in [HlslApi::Direct3d, HlslApi::Vulkan] {
        assert_no_drift(&generated.builder().hlsl_api(api).check(&file).strict(), "the source");
    }
    for route in hlsl.routes(&source) {
        let words = hlsl
            .spirv(route, &source, (&["main"], "compute"))
            .unwrap_or_else(|log| panic!("{log}"));
        let file = file.with_extension("spv");
        fs::write(&file, words.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>()).unwrap();
        let checked =
            commands::check(&generated.builder().check(&file), commands::Style::Summary).unwrap();
        assert!(
            checked.content.starts_with("compared 6 blocks in 1 file: 0 diff"),
            "{route:?}: {} {:#?}",
            checked.content,
            checked.diagnostics
        );
    }
}
