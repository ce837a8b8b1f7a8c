//! Groups and vertices in HLSL: their registers in Direct3D, and their places on Vulkan.

use std::fs;

use lightgen::{HlslApi, Target, commands};
use lightgen_conformance::{Generated, Hlsl};
use serde_json::json;

const SCHEMA: &str = "
buffer.View = { space = 'uniform', instance = false, fields = ['to_clip: mat4x4f'] }
buffer.Paint = { space = 'uniform', fields = ['tint: vec4f'] }
buffer.Lamps = { space = 'storage', access = 'read_write', memory = ['coherent'], fields = ['all: array<vec4f>'] }
buffer.Step = { space = 'push', fields = ['scale: f32'] }
group.Frame.entries = ['view: View', { name = 'lamps', type = 'Lamps', access = 'read' }, 'sums: Lamps']
vertex.Corner.fields = ['place: vec3f', { name = 'normal', type = 'vec3f', format = 'oct16' }]
vertex.Instance = { step = 'instance', first_location = 4, fields = ['turn: mat2x3f', 'kind: u8'] }
pipeline.Forward = { groups = ['Frame', 'Surface'], vertex = ['Corner', 'Instance'], push = 'Step' }
[group.Surface]
index = 2
entries = [
  { name = 'paints', type = 'Paint', count = 2 },
  { name = 'albedo', type = 'texture_2d<f32>', binding = 3 },
  'shadow: texture_depth_2d_array',
  'ids: texture_multisampled_2d<u32>',
  'smooth: sampler',
  'compare: sampler_comparison',
  'marks: texture_storage_2d<rgba32float, write>',
]";

const MAIN: &str = "
float4 main(ForwardInput given) : SV_Position {
    Corner corner = ForwardInput_Corner(given);
    Instance each = ForwardInput_Instance(given);
    sums[0] = lamps[each.kind] + paints[1].tint + albedo.SampleLevel(smooth, 0, 0) + ids.Load(int2(0, 0), 1);
    marks[uint2(0, 0)] = shadow.SampleCmpLevelZero(compare, corner.place, 0.5);
    return mul(to_clip, float4(corner.place + mul(Instance_turn(each), Corner_normal(corner).xy), step_data.scale));
}";

#[test]
fn a_pipeline_has_its_registers_and_its_bindings() {
    let Some(hlsl) = Hlsl::find() else { return };
    let schema = SCHEMA.replace("space = 'push',", "space = 'push', instance = 'step_data',");
    let generated =
        Generated::from_text(&schema, &[Target::Hlsl]).unwrap_or_else(|error| panic!("{error}"));
    let source = fs::read_to_string(generated.block("Forward", "hlsli")).unwrap() + MAIN;
    let parameters =
        hlsl.reflect_direct3d(&source, (&["main"], "vertex")).unwrap_or_else(|log| panic!("{log}"));
    let registers = parameters.iter().map(|own| {
        let place = &own["binding"];
        json!([own["name"], place["kind"], place["index"], place["space"].as_u64().unwrap_or(0)])
    });
    let expected = json!([
        ["View", "constantBuffer", 0, 0],
        ["lamps", "shaderResource", 1, 0],
        ["sums", "unorderedAccess", 2, 0],
        ["paints", "constantBuffer", 0, 2],
        ["albedo", "shaderResource", 3, 2],
        ["shadow", "shaderResource", 4, 2],
        ["ids", "shaderResource", 5, 2],
        ["smooth", "samplerState", 6, 2],
        ["compare", "samplerState", 7, 2],
        ["marks", "unorderedAccess", 8, 2],
        ["step_data", "constantBuffer", 13, 0],
    ]);
    assert_eq!(json!(registers.collect::<Vec<_>>()), expected);

    let file = generated.folder().join("forward.hlsl");
    fs::write(&file, &source).unwrap();
    let mut checks = vec![
        generated.builder().check(&file),
        generated.builder().hlsl_api(HlslApi::Vulkan).check(&file),
    ];
    for route in hlsl.routes(&source) {
        let words = hlsl
            .spirv(route, &source, (&["main"], "vertex"))
            .unwrap_or_else(|log| panic!("{route:?}: {log}"));
        let file = generated.folder().join(format!("{route:?}.spv"));
        fs::write(&file, words.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>()).unwrap();
        checks.push(generated.builder().check(&file));
    }
    for builder in checks {
        let checked = commands::check(&builder, commands::Style::Summary).unwrap();
        let summary = "compared 5 blocks in 1 file: 0 differences; 6 resources compared; 5 vertex inputs compared";
        assert!(
            checked.content.starts_with(summary),
            "{builder:?}: {} {:#?}",
            checked.content,
            checked.diagnostics
        );
    }
}

#[test]
fn every_compiler_accepts_every_kind_of_entry() {
    let Some(hlsl) = Hlsl::find() else { return };
    let formats = [
        "rgba8unorm",
        "rg16snorm",
        "r32uint",
        "rgba16sint",
        "rg11b10ufloat",
        "rgb10a2unorm",
        "rgb10a2uint",
        "r16float",
    ];
    let storage = formats.map(|format| format!("texture_storage_3d<{format}, read_write>"));
    let others = [
        "texture_1d<i32>",
        "texture_cube_array<f32>",
        "texture_depth_cube",
        "texture_depth_multisampled_2d",
        "texture_storage_2d_array<bgra8unorm, write>",
    ];
    let types = storage.iter().map(String::as_str).chain(others).enumerate();
    let entries: Vec<_> = types.map(|(index, ty)| format!("entry{index}: {ty}")).collect();
    let generated =
        Generated::from_text(&format!("group.All.entries = {entries:?}"), &[Target::Hlsl]).unwrap();
    hlsl.assert_accepts(&generated.joined("All", "hlsli"));
}
