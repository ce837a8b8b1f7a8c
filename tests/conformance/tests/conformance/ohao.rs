//! The shipped OHAO schema: packed by its committed Rust, and read by running shaders.

use lightgen_conformance::{Gles, Glslang, Gpu, Input, Probe, hex_bytes};
use serde_json::Value;

mod generated {
    include!("../../../../generated/ohao.rs");
}

use generated::*;

fn matrix(first: f32) -> [[f32; 4]; 4] {
    [0.0, 4.0, 8.0, 12.0].map(|column| vector(first + column))
}

fn vector(first: f32) -> [f32; 4] {
    [first, first + 1.0, first + 2.0, first + 3.0]
}

fn assert_read(wgsl: &str, glsl: &str, input: Input<'_>, probes: &[Probe]) {
    let Some(gpu) = Gpu::vulkan() else { return };
    gpu.assert_wgsl_reads(&[WGSL, wgsl].concat(), input, probes);
    let bindings = "#define LIGHTGEN_LIGHT_BUFFER_BINDING 0\n#define LIGHTGEN_LIGHT_UNIFORM_BUFFER_BINDING 0\n";
    Glslang::find().inspect(|glslang| {
        gpu.assert_glsl_reads(glslang, &[bindings, GLSL, glsl].concat(), input, probes)
    });
}

#[test]
fn the_forward_block_reads_back_as_push_constants() {
    use ForwardPush as P;
    let offsets = [
        P::MODEL_OFFSET,
        P::BASE_COLOR_OFFSET,
        P::METALLIC_OFFSET,
        P::ROUGHNESS_OFFSET,
        P::AO_OFFSET,
        P::ALBEDO_TEX_IDX_OFFSET,
        P::NORMAL_TEX_IDX_OFFSET,
    ];
    assert_eq!((offsets, P::PUSH_RANGE), ([0, 64, 76, 80, 84, 88, 92], 0..96));

    // As floats, these two indices are a denormal and a NaN.
    let push = P {
        model: matrix(1.0),
        base_color: [0.1, 0.2, 0.3],
        metallic: 0.25,
        albedo_tex_idx: 5,
        ..P::default()
    };
    let mut probes = [
        Probe::matrix("material.model", &push.model),
        Probe::vector("material.baseColor", &push.base_color),
    ]
    .concat();
    probes.extend([
        Probe::float("material.metallic", 0.25),
        Probe::float("material.roughness", 0.5),
        Probe::float("material.ao", 1.0),
        Probe::integer("ForwardPush_albedoTexIdx()", 5),
        Probe::integer("ForwardPush_normalTexIdx()", 0xFFFF_FFFF),
    ]);
    assert_read(P::WGSL, P::GLSL, Input::Push(&push.pack()), &probes);
}

#[test]
fn the_raster_lights_read_back_as_a_uniform() {
    let light = |first: f32| LightData {
        position: vector(first),
        direction: vector(first + 4.0),
        color: vector(first + 8.0),
        params: vector(first + 12.0),
        light_space_matrix: matrix(first + 16.0),
    };
    let lights = [100.0, 200.0, 300.0].map(light);
    let (bytes, _) = LightUniformBuffer::default().pack(&lights).unwrap();
    assert_eq!(bytes.len(), 1040);

    let mut probes = vec![
        Probe::integer("lighting.numLights", 3),
        Probe::float("lighting.ambientIntensity", 0.35),
        Probe::float("lighting.shadowBias", 0.005),
        Probe::float("lighting.shadowStrength", 0.7),
    ];
    for (index, light) in lights.iter().chain([&LightData::default()]).enumerate() {
        let vectors = [
            ("position", light.position),
            ("direction", light.direction),
            ("color", light.color),
            ("params", light.params),
        ];
        probes.extend(vectors.iter().flat_map(|(name, lanes)| {
            Probe::vector(&format!("lighting.lights[{index}].{name}"), lanes)
        }));
        probes.extend(Probe::matrix(
            &format!("lighting.lights[{index}].lightSpaceMatrix"),
            &light.light_space_matrix,
        ));
    }
    let input = Input::Uniform(LightUniformBuffer::BINDING, &bytes);
    assert_read(LightUniformBuffer::WGSL, LightUniformBuffer::GLSL, input, &probes);
    Gles::find().inspect(|gles| {
        gles.assert_reads(&[GLSL_ES, LightUniformBuffer::GLSL_ES].concat(), &bytes, &probes)
    });
}

#[test]
fn the_traced_lights_read_back_as_storage() {
    let light = |first: f32| GpuLight {
        position_and_type: vector(first),
        color_and_intensity: vector(first + 4.0),
        dir_and_param: vector(first + 8.0),
        extra: vector(first + 12.0),
        extra2: vector(first + 16.0),
    };
    let lights = [100.0, 200.0].map(light);
    let mut bytes = [0; 16 + 2 * 80];
    LightBuffer { env_map_tex_idx: 7, ..Default::default() }
        .pack_into(&lights, &mut bytes)
        .unwrap();

    let mut probes = vec![
        Probe::integer("lightBuf.lightCount", 2),
        Probe::integer("lightBuf.envMapTexIdx", 7),
        Probe::float("lightBuf.envIntensity", 1.0),
    ];
    for (index, light) in lights.iter().enumerate() {
        let names = ["positionAndType", "colorAndIntensity", "dirAndParam", "extra", "extra2"];
        let vectors = [
            light.position_and_type,
            light.color_and_intensity,
            light.dir_and_param,
            light.extra,
            light.extra2,
        ];
        probes.extend(names.iter().zip(&vectors).flat_map(|(name, lanes)| {
            Probe::vector(&format!("lightBuf.lights[{index}].{name}"), lanes)
        }));
    }
    assert_read(
        LightBuffer::WGSL,
        LightBuffer::GLSL,
        Input::Storage(LightBuffer::BINDING, &bytes),
        &probes,
    );
}

#[test]
fn the_host_push_block_matches_the_engines_bytes() {
    let golden: Value = serde_json::from_str(include_str!("../../golden/ohao.json")).unwrap();
    let cases = golden["push_constant_cases"].as_array().unwrap();
    assert!(!cases.is_empty());
    for case in cases {
        let input = &case["input"];
        let float = |value: &Value| value.as_f64().unwrap() as f32;
        let index = |name: &str| input[name].as_u64().unwrap() as u32;
        let matrix = |name: &str| {
            [0, 4, 8, 12].map(|column| [0, 1, 2, 3].map(|row| float(&input[name][column + row])))
        };
        let push = ObjectPushConstants {
            model: matrix("model"),
            view_proj: matrix("viewProj"),
            prev_mvp: matrix("prevMVP"),
            metallic: float(&input["metallic"]),
            roughness: float(&input["roughness"]),
            rough_metal_tex_idx: index("roughMetalTexIdx"),
            albedo_tex_idx: index("albedoTexIdx"),
            base_color: [0, 1, 2].map(|lane| float(&input["baseColor"][lane])),
            normal_tex_idx: index("normalTexIdx"),
            emissive_tex_idx: index("emissiveTexIdx"),
            emissive_strength: float(&input["emissiveStrength"]),
            ..Default::default()
        };
        assert_eq!(
            push.pack()[..],
            hex_bytes(case["output"]["ObjectPushConstants"].as_str().unwrap())
        );
    }
}
