//! The shipped Babylon Lite schema.

use lightgen::{Builder, Target};
use lightgen_conformance::{Input, Interpreter, Probe, Program, hex_bytes, workspace};
use serde_json::{Value, json};

use crate::decoding::{assert_shaders_read, list_probes};
use crate::replay::{self, Replay};
use crate::scenes::*;

mod generated {
    include!("../../../../generated/babylon_lite.rs");
}
use generated::*;

const SCHEMA: &str = "schema/babylon_lite.toml";

json_structs!(LightPoint: [intensity diffuse specular position range]);
json_structs!(LightDirectional: [intensity diffuse specular direction]);
json_structs!(LightSpot: [intensity diffuse specular position direction range angle exponent]);
json_structs!(LightHemispheric: [intensity diffuse specular direction ground_color]);
json_light!(Light: Point(LightPoint) Directional(LightDirectional) Spot(LightSpot) Hemispheric(LightHemispheric));

/// The lights block, and the mesh block of each selection, from the generated Rust.
fn pack(scene: &[Value], selections: &[Vec<u32>], capacity: usize) -> Vec<Vec<u8>> {
    if capacity == MAX_LIGHTS {
        let block = LightsUniforms {}.pack(lights::<Light>(scene)).unwrap().0.to_vec();
        let meshes = selections
            .iter()
            .map(|indices| MeshUniforms::default().pack(indices).unwrap().0.to_vec());
        return [block].into_iter().chain(meshes).collect();
    }
    let builder = Builder::new().schema(workspace().join(SCHEMA)).define("MAX_LIGHTS", capacity);
    let output = builder.target(Target::Rust).generate().unwrap();
    let scene: String = lights::<Light>(scene).map(|light| format!("Light::{light:?},")).collect();
    let program = format!(
        "{}fn show(bytes: &[u8]) {{ bytes.iter().for_each(|byte| print!(\"{{byte:02x}}\")); println!(); }}
         fn main() {{
             show(&LightsUniforms {{}}.pack([{}]).unwrap().0);
             {selections:?}.iter().for_each(|indices| show(&MeshUniforms::default().pack(indices).unwrap().0));
         }}",
        output.files().next().unwrap().text().unwrap(),
        scene.replace(": inf", ": f64::INFINITY"),
    );
    Program::new(&program).run().lines().map(hex_bytes).collect()
}

/// The engine's precedence. The golden cases name meshes by id in all four lists.
fn reaches(light: &Value, mesh: &Value) -> bool {
    let keys = ["includedOnlyMeshes", "excludedMeshes", "includedOnlyMeshIds", "excludedMeshIds"];
    let [only, excluded, only_ids, excluded_ids] = keys.map(|key| entries(&light[key]));
    match () {
        () if excluded.contains(mesh) => false,
        () if !only.is_empty() => only.contains(mesh),
        () if !only_ids.is_empty() => only_ids.contains(mesh),
        () => !excluded_ids.contains(mesh),
    }
}

#[test]
fn both_blocks_match_the_engines_bytes() {
    let keys = [
        "intensity",
        "position",
        "direction",
        "range",
        "angle",
        "exponent",
        "groundColor",
        "diffuse",
        "specular",
        "diffuse=diffuseColor",
        "specular=specularColor",
    ];
    let (mut meshes_checked, mut cpp) = (0, Replay::default());
    for case in golden_cases(include_str!("../../golden/babylon_lite.json")) {
        let (name, input, output) = (&case["name"], &case["input"], &case["output"]);
        let capacity = input["maxLights"].as_u64().map_or(MAX_LIGHTS, |most| most as usize);
        let (authored, meshes) = (entries(&input["lights"]), entries(&input["meshIds"]));
        let scene: Vec<Value> = authored
            .iter()
            .map(|light| renamed(light["lightType"].as_str().unwrap(), light, &keys))
            .collect();
        let select = |mesh| {
            (0..)
                .zip(authored)
                .take(capacity)
                .filter(|(_, light)| reaches(light, mesh))
                .map(|(index, _)| index)
                .collect()
        };
        let selections: Vec<Vec<u32>> = meshes.iter().map(select).collect();
        let packed = pack(&scene, &selections, capacity);

        let interpreter = |buffer| Interpreter::new(SCHEMA, buffer).define("MAX_LIGHTS", capacity);
        let schema = Builder::new().schema(workspace().join(SCHEMA)).define("MAX_LIGHTS", capacity);
        let typescript = Shipped::with(schema.clone());
        let is_cosine = |offset| offset > 16 && (offset - 16) % 64 == 60;
        let values = json!({ "lights": scene });
        interpreter("lightsUniforms").assert_packs(&values, &packed[0]);
        cpp.expect(
            &schema,
            "lightsUniforms",
            &[replay::Input::Lights("lights")],
            &values,
            &packed[0],
        );
        for bytes in typescript.beside(&packed[0], "packLightsUniforms", &values) {
            assert_golden(&bytes, &output["lights_ubo"], is_cosine, name);
        }
        for ((mesh, indices), bytes) in meshes.iter().zip(&selections).zip(&packed[1..]) {
            let (values, expected) =
                (json!({ "li": indices }), &output["mesh_selection"][mesh.as_str().unwrap()]);
            interpreter("MeshUniforms").assert_packs(&values, bytes);
            cpp.expect(&schema, "MeshUniforms", &[replay::Input::Indices("li")], &values, bytes);
            for bytes in typescript.beside(bytes, "packMeshUniforms", &values) {
                assert_golden(&bytes[64..], expected, |_| false, name);
            }
            meshes_checked += 1;
        }
    }
    assert!(meshes_checked >= 4);
    cpp.verify();
}

#[test]
fn the_interpreter_agrees_on_random_scenes() {
    for (scene, _) in random_scenes::<Light>(40, 19) {
        Interpreter::new(SCHEMA, "lightsUniforms")
            .assert_packs(&json!({ "lights": scene }), &pack(&scene, &[], MAX_LIGHTS)[0]);
    }
}

#[test]
fn shaders_decode_the_lights_and_a_meshs_indices() {
    let (scene, _) = random_scenes::<Light>(17, 16).last().unwrap();
    let indices = [1, 2, 3, 5, 8, 13];
    let packed = pack(&scene, &[indices.into()], MAX_LIGHTS);
    let values = Interpreter::new(SCHEMA, "lightsUniforms").unpack(&packed[0]);
    let mut probes = list_probes(
        "LightEntry",
        |index| format!("lights.lights[{index}]"),
        &values["lights"],
        4,
        Probe::float,
    );
    probes.push(Probe::integer("lights.count", 16));
    assert_shaders_read(
        SCHEMA,
        "lightsUniforms",
        Input::Uniform(LightsUniforms::BINDING, &packed[0]),
        &probes,
    );

    let mut probes = vec![Probe::integer("mesh.lc", 6), Probe::integer("mesh.li[1][1]", 13)];
    probes.extend(
        (0..).zip(indices).map(|(position, index)| {
            Probe::integer(&format!("MeshUniforms_li({position})"), index)
        }),
    );
    assert_shaders_read(
        SCHEMA,
        "MeshUniforms",
        Input::Uniform(MeshUniforms::BINDING, &packed[1]),
        &probes,
    );
}
