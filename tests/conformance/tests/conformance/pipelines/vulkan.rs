//! The Vulkan GLSL reflects the schema's places, and the hosts' numbers are Vulkan's own.

use std::fs;
use std::process::Command;

use lightgen_conformance::{Dialect, Generated, include, installed, run};
use serde_json::{Value as Json, json};

use super::generate;

/// Each resource's name with its set and binding, and each input's with its location.
fn places(generated: &Generated, stage: &str) -> Json {
    let (source, module) =
        (generated.folder().join(format!("main.{stage}")), generated.folder().join("main.spv"));
    fs::write(&source, "#version 450\n#include \"sparks/Draw.glsl\"\nvoid main() {}\n").unwrap();
    run(Command::new("glslc").arg(&source).arg("-o").arg(&module))
        .unwrap_or_else(|log| panic!("{log}"));
    let reflection: Json =
        run(Command::new("spirv-cross").arg(module).arg("--reflect")).unwrap().parse().unwrap();
    let sorts = ["ubos", "ssbos", "separate_images", "separate_samplers", "inputs"];
    let all = sorts.iter().filter_map(|sort| reflection[sort].as_array()).flatten();
    all.map(|own| {
        (
            own["name"].as_str().unwrap(),
            own.get("location").cloned().unwrap_or(json!([own["set"], own["binding"]])),
        )
    })
    .collect()
}

#[test]
fn a_pipeline_compiles_in_any_stage_and_reflects_its_places() {
    let Some(()) = ["glslc", "spirv-cross"].into_iter().try_for_each(installed) else { return };
    let generated = generate("sparks.toml");
    let mut expected = json!({ "Eye": [0, 0], "Sparks": [0, 1], "Coat": [1, 0], "grain": [1, 1], "grainSampler": [1, 2] });
    for stage in ["frag", "comp"] {
        assert_eq!(places(&generated, stage), expected);
    }
    let columns = ["a", "b", "c", "d"].map(|letter| format!("worldFromLocal_col_{letter}"));
    for (location, name) in ["position", "normal", "uv"]
        .into_iter()
        .chain(columns.iter().map(String::as_str))
        .enumerate()
    {
        expected[name] = location.into();
    }
    assert_eq!(places(&generated, "vert"), expected);
}

/// Vulkan's name for one of WebGPU's vertex formats, as the two specifications spell them.
fn vulkan_name(format: &str) -> String {
    if format == "unorm10-10-10-2" {
        return "VK_FORMAT_A2B10G10R10_UNORM_PACK32".into();
    }
    let (component, lanes) = format.split_once('x').unwrap_or((format, "1"));
    let (kind, bits) = component.split_at(component.find(char::is_numeric).unwrap());
    let channels: String = "RGBA"
        .chars()
        .take(lanes.parse().unwrap())
        .map(|channel| format!("{channel}{bits}"))
        .collect();
    format!("VK_FORMAT_{channels}_{}", kind.replace("float", "sfloat").to_uppercase())
}

#[test]
fn the_numbers_are_those_of_vulkans_header() {
    let Some([gcc, ..]) = Dialect::find() else { return };
    let stages = [
        "vertex",
        "tessellation_control",
        "tessellation_evaluation",
        "geometry",
        "fragment",
        "compute",
        "task",
        "mesh",
        "ray_generation",
        "any_hit",
        "closest_hit",
        "miss",
        "intersection",
        "callable",
    ];
    let types = [
        ("'sampler'", "SAMPLER"),
        ("'sampler2D'", "COMBINED_IMAGE_SAMPLER"),
        ("'texture_2d<f32>'", "SAMPLED_IMAGE"),
        ("'texture_storage_2d<r32float, read>'", "STORAGE_IMAGE"),
        ("'U'", "UNIFORM_BUFFER"),
        ("'S'", "STORAGE_BUFFER"),
        ("'U', dynamic = true", "UNIFORM_BUFFER_DYNAMIC"),
        ("'S', dynamic = true", "STORAGE_BUFFER_DYNAMIC"),
        ("'acceleration_structure'", "ACCELERATION_STRUCTURE_KHR"),
    ];
    let (mut entries, mut checks) = (String::new(), String::new());
    for (index, (stage, (ty, descriptor))) in stages.iter().zip(types.iter().cycle()).enumerate() {
        entries += &format!("{{ name = 'in_{stage}', type = {ty}, visibility = ['{stage}'] }},");
        let bit = stage.replace("ray_generation", "raygen").to_uppercase()
            + ["_BIT", "_BIT_EXT", "_BIT_KHR"][usize::from(index >= 6) + usize::from(index >= 8)];
        let entry = format!("case_::G::ENTRIES[{index}]");
        checks += &format!(
            "static_assert({entry}.vk_stage_flags == VK_SHADER_STAGE_{bit} && {entry}.vk_descriptor_type == VK_DESCRIPTOR_TYPE_{descriptor});\n"
        );
    }
    let buffers = "buffer.U = { space = 'uniform', fields = ['a: f32'] }\nbuffer.S = { space = 'storage', fields = ['a: f32'] }";
    let group = Generated::from_text(
        &format!("targets = ['cpp', 'glsl']\n{buffers}\ngroup.G.entries = [{entries}]"),
        &[],
    )
    .unwrap();
    let vertices = generate("vertices.toml");
    for (name, vertex) in vertices.layout()["vertices"].as_object().unwrap() {
        for (index, attribute) in vertex["attributes"].as_array().unwrap().iter().enumerate() {
            let format = vulkan_name(attribute["format"].as_str().unwrap());
            checks += &format!(
                "static_assert(vertices::{name}Layout::ATTRIBUTES[{index}].vk_format == {format});\n"
            );
        }
    }
    let headers = [&group, &vertices].map(|own| include(&own.common("hpp"))).concat();
    gcc.check(&format!("#include <vulkan/vulkan_core.h>\n{headers}{checks}"))
        .unwrap_or_else(|log| panic!("{log}"));
}
