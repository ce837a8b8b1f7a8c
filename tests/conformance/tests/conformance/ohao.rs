//! The shipped OHAO schema: packed by its committed Rust, and read by running shaders.

use lightgen::Builder;
use lightgen_conformance::{Input, Interpreter, Probe, hex_bytes, workspace};
use serde_json::{Value, json};

use crate::decoding::{assert_shaders_read, list_probes};
use crate::replay::{self, Replay};
use crate::scenes::*;

mod generated {
    include!("../../../../generated/ohao.rs");
}

use generated::*;

const SCHEMA: &str = "schema/ohao.toml";

json_structs!(LightSphere | LightDirectional | LightSpot | LightEmissiveProxy | LightFallbackSun: [
    position direction color intensity range radius inner_cone_angle outer_cone_angle shadow_index
    light_space_matrix
]);
json_structs!(LightAreaRect: [
    position direction color intensity range radius inner_cone_angle outer_cone_angle shadow_index
    light_space_matrix edge1 edge2
]);
json_structs!(LightBuffer: [env_map_tex_idx env_intensity]);
json_light!(Light:
    Sphere(LightSphere) Directional(LightDirectional) Spot(LightSpot) AreaRect(LightAreaRect)
    EmissiveProxy(LightEmissiveProxy) FallbackSun(LightFallbackSun)
);

fn matrix(first: f32) -> [[f32; 4]; 4] {
    [0.0, 4.0, 8.0, 12.0].map(|column| vector(first + column))
}

fn vector(first: f32) -> [f32; 4] {
    [first, first + 1.0, first + 2.0, first + 3.0]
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
    assert_shaders_read(SCHEMA, "ForwardPush", Input::Push(&push.pack()), &probes);
}

/// The raster block from the generated Rust, which the interpreter must agree with.
fn raster(scene: &[Value]) -> [u8; 1040] {
    let (bytes, _) = LightUniformBuffer::default().pack(lights::<Light>(scene)).unwrap();
    Interpreter::new(SCHEMA, "LightUniformBuffer")
        .assert_packs(&json!({ "lights": scene }), &bytes);
    bytes
}

fn traced(mut header: Value, scene: &[Value]) -> Vec<u8> {
    let mut bytes = vec![0xAA; LightBuffer::size_for(scene.len())];
    let report =
        LightBuffer::from_json(&header).pack_into(lights::<Light>(scene), &mut bytes).unwrap();
    bytes.truncate(report.size);
    header["lights"] = scene.into();
    Interpreter::new(SCHEMA, "LightBuffer").assert_packs(&header, &bytes);
    bytes
}

/// A golden case's lights, or else `sun`, with the shadow that the engine gave one of them.
fn engine_scene(case: &Value, sun: Option<Value>) -> Vec<Value> {
    let keys = [
        "position",
        "direction",
        "color",
        "intensity",
        "range",
        "radius",
        "innerConeAngle",
        "outerConeAngle",
        "edge1",
        "edge2",
    ];
    let authored = entries(&case["input"]["lights"]).iter().map(|light| {
        let kind = light["lightType"].as_str().unwrap();
        renamed(kind, light, &keys[..if kind == "AreaRect" { 10 } else { 8 }])
    });
    let derived = &case["engine_derived"];
    let proxies = entries(&derived["emissiveProxies"]).iter();
    let proxies = proxies.map(|proxy| {
        renamed("EmissiveProxy", proxy, &["position=center", "color", "intensity", "radius"])
    });
    let mut scene: Vec<Value> = authored.chain(proxies).collect();
    scene.extend(sun.filter(|_| scene.is_empty()));
    if let Some(caster) =
        derived["shadowSlot"].as_u64().and_then(|slot| scene.get_mut(slot as usize))
    {
        caster["shadowIndex"] = 0.into();
        caster["lightSpaceMatrix"] = columns(&derived["lightSpaceMatrix"]);
    }
    scene
}

#[test]
fn both_light_buffers_match_the_engines_bytes() {
    let is_cosine = |offset| offset < 1024 && [48, 52].contains(&(offset % 128));
    let sun = |color: [f32; 3], intensity: f32| json!({ "kind": "FallbackSun", "position": [0, 5, 5], "direction": [0.5, -1, -0.5], "range": 100, "color": color, "intensity": intensity });
    let (typescript, mut cpp) = (Shipped::new("ohao"), Replay::default());
    let (schema, lights) =
        (Builder::new().schema(workspace().join(SCHEMA)), [replay::Input::Lights("lights")]);
    for case in golden_cases(include_str!("../../golden/ohao.json")) {
        let (name, input, output) = (&case["name"], &case["input"], &case["output"]);
        // Without shadows, the immediate upload's sun is the schema's own `when_empty`.
        let casting_sun = (input["shadowsEnabled"] != false)
            .then(|| sun([1.0, 0.98, 0.95], std::f32::consts::PI));
        let (immediate, scene) =
            (engine_scene(&case, casting_sun), engine_scene(&case, Some(sun([1.0; 3], 1.0))));
        for (key, scene) in [("raster_ubo_immediate", &immediate), ("raster_ubo_per_frame", &scene)]
        {
            let values = json!({ "lights": scene });
            cpp.expect(&schema, "LightUniformBuffer", &lights, &values, &raster(scene));
            for bytes in typescript.beside(&raster(scene), "packLightUniformBuffer", &values) {
                assert_golden(&bytes, &output[key], is_cosine, name);
            }
        }

        let header = [("envMapTexIdx", "envMapTexIdx"), ("envIntensity", "envIntensityScale")];
        let header = header
            .into_iter()
            .filter_map(|(ours, theirs)| Some((ours, input.get(theirs)?.clone())));
        let mut values: Value = header.collect();
        let bytes = traced(values.clone(), &scene);
        values["lights"] = scene.into();
        cpp.expect(&schema, "LightBuffer", &lights, &values, &bytes);
        for bytes in typescript.beside(&bytes, "packLightBuffer", &values) {
            match &output["rt_ssbo"] {
                Value::Null => assert_eq!(bytes[..4], [0; 4], "{name}"),
                expected => assert_golden(&bytes, expected, |_| false, name),
            }
        }
    }
    cpp.verify();
}

#[test]
fn the_interpreter_agrees_on_random_scenes() {
    for (scene, mut random) in random_scenes::<Light>(40, 11) {
        raster(&scene);
        traced(LightBuffer::random(&mut random), &scene);
    }
}

fn one_of_each_kind() -> Vec<Value> {
    let kinds = ["Sphere", "Directional", "Spot", "AreaRect", "EmissiveProxy", "FallbackSun"];
    let light = |(index, kind): (usize, &str)| {
        let [x, y, z, w] = vector(10.0 * index as f32 + 1.0);
        json!({ "kind": kind, "position": [x, y, z], "direction": [z, x, y], "color": [w, z, y], "radius": w, "lightSpaceMatrix": matrix(x) })
    };
    kinds.into_iter().enumerate().map(light).collect()
}

#[test]
fn shaders_decode_the_raster_lights() {
    let bytes = raster(&one_of_each_kind());
    let values = Interpreter::new(SCHEMA, "LightUniformBuffer").unpack(&bytes);
    let mut probes = list_probes(
        "LightData",
        |index| format!("lighting.lights[{index}]"),
        &values["lights"],
        3,
        Probe::float,
    );
    probes.extend([
        Probe::integer("lighting.numLights", 6),
        Probe::float("lighting.ambientIntensity", 0.35),
        Probe::float("lighting.shadowBias", 0.005),
        Probe::float("lighting.shadowStrength", 0.7),
        Probe::integer("LightData_kind(lighting.lights[0])", 1),
        Probe::integer("LightData_kind(lighting.lights[3])", 2),
        Probe::integer("LightData_shadowIndex(lighting.lights[2]) == -1", 1),
        Probe::float("LightData_range(lighting.lights[4])", 440.0),
    ]);
    assert_shaders_read(
        SCHEMA,
        "LightUniformBuffer",
        Input::Uniform(LightUniformBuffer::BINDING, &bytes),
        &probes,
    );
}

#[test]
fn shaders_decode_the_traced_lights() {
    let bytes = traced(json!({ "envMapTexIdx": 7 }), &one_of_each_kind());
    let values = Interpreter::new(SCHEMA, "LightBuffer").unpack(&bytes);
    let mut probes = list_probes(
        "GPULight",
        |index| format!("lightBuf.lights[{index}]"),
        &values["lights"],
        4,
        Probe::float,
    );
    probes.extend([
        Probe::integer("lightBuf.lightCount", 5),
        Probe::integer("lightBuf.envMapTexIdx", 7),
        Probe::float("lightBuf.envIntensity", 1.0),
        Probe::integer("GPULight_kind(lightBuf.lights[0])", 0),
        Probe::float("GPULight_Sphere(lightBuf.lights[0]).radius", 4.0),
        Probe::float("GPULight_Spot(lightBuf.lights[2]).innerConeAngle", 30.0),
        Probe::float("GPULight_AreaRect(lightBuf.lights[3]).area", 1.0),
    ]);
    assert_shaders_read(
        SCHEMA,
        "LightBuffer",
        Input::Storage(LightBuffer::BINDING, &bytes),
        &probes,
    );
}

#[test]
fn one_light_or_the_header_is_rewritten_alone() {
    let mut scene = one_of_each_kind();
    scene.rotate_right(1);
    let mut bytes = traced(json!({ "envMapTexIdx": 7 }), &scene);
    let entries: Vec<_> = LightBuffer::entries_of_lights(lights::<Light>(&scene)).collect();
    assert_eq!(entries, [None, Some(0), Some(1), Some(2), Some(3), Some(4)]);

    scene[3]["position"] = json!([9, 8, 7]);
    assert_eq!(
        LightBuffer::update_lights(2, &Light::from_json(&scene[3]), &mut bytes),
        Ok(176..256)
    );
    assert_eq!(bytes, traced(json!({ "envMapTexIdx": 7 }), &scene));

    let header = json!({ "envMapTexIdx": 9, "envIntensity": 2 });
    assert_eq!(LightBuffer::from_json(&header).update_fields(&mut bytes), Ok(4..16));
    assert_eq!(bytes, traced(header, &scene));

    let [sun, lamp] = [0, 1].map(|index| Light::from_json(&scene[index]));
    assert_eq!(
        LightBuffer::update_lights(0, &sun, &mut bytes),
        Err(PackError::Skipped { list: "lights" })
    );
    assert_eq!(
        LightBuffer::update_lights(5, &lamp, &mut bytes),
        Err(PackError::ShortSlice { needed: 496, len: 416 })
    );
    assert_eq!(
        LightUniformBuffer::update_lights(8, &lamp, &mut [0; 1040]),
        Err(PackError::NoSuchEntry { list: "lights", index: 8 })
    );
}

#[test]
fn any_iterator_packs_without_allocating_and_the_ninth_light_is_reported() {
    let (spot, mut out) = (Light::from(LightSpot::default()), [0; 1040]);
    let allocations = crate::packing::allocations_in(|| {
        let report = LightUniformBuffer::default()
            .pack_into(std::iter::repeat_n(spot, 9), &mut out)
            .unwrap();
        assert_eq!(report.lights, ListReport { stored: 8, dropped: 1 });
        let report = LightBuffer::default().pack_into([&spot; 12], &mut out).unwrap();
        assert_eq!((report.size, report.lights), (976, ListReport { stored: 12, dropped: 0 }));
    });
    assert_eq!(allocations, 0);

    // An iterator's length is known only afterwards, so the buffer is left whole with what fits.
    let short = LightBuffer::default().pack_into([spot; 3], &mut out[..200]);
    assert_eq!(short, Err(PackError::ShortSlice { needed: 256, len: 200 }));
    assert_eq!(LightBuffer::unpack(&out[..200]).unwrap().1.len(), 2);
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
