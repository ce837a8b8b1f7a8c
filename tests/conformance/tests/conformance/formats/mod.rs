//! Formats, ranges of bits and designed structs.

mod codes;
pub mod colors;
mod compact;
mod engines;

use lightgen_conformance::{Input, Interpreter, Probe, reference_file};
use sample::*;
use serde_json::{Value, json};

use crate::decoding::{assert_shaders_read, lanes, list_probes};
use crate::scenes::{Json, json_light, json_structs, lights, random_scenes};

mod sample {
    lightgen_derive::include_schema!("../../lightgen/tests/schemas/valid/formats.toml");
}

const SCHEMA: &str = "lightgen/tests/schemas/valid/formats.toml";

json_structs!(Surface: [normal albedo bounce glow offset sides]);
json_structs!(LampBulb: [layer casts color cookie size]);
json_structs!(LampSun: [layer casts direction basis]);
json_light!(Lamp: Bulb(LampBulb) Sun(LampSun));

fn pack(scene: &[Value], random: &mut fastrand::Rng) -> [u8; Scene::SIZE] {
    let (surface, weights) = (Surface::random(random), <[f32; 2]>::random(random));
    let fields =
        Scene { surface: Json::from_json(&surface), weights: Json::from_json(&weights), fog: None };
    let (bytes, _) = fields.pack(lights::<Lamp>(scene)).unwrap();
    let values =
        json!({ "surface": surface, "weights": weights, "placed": scene, "designed": scene });
    Interpreter::new(SCHEMA, "Scene").assert_packs(&values, &bytes);
    bytes
}

#[test]
fn the_interpreter_agrees_on_random_scenes() {
    for (scene, mut random) in random_scenes::<Lamp>(60, 8) {
        let bytes = pack(&scene, &mut random);
        let (fields, ..) = Scene::unpack(&bytes).unwrap();
        assert_eq!(fields.pack(lights::<Lamp>(&scene)).unwrap().0, bytes);
    }
}

#[test]
fn shaders_decode_fields_ranges_and_a_designed_struct() {
    let (scene, mut random) = random_scenes::<Lamp>(9, 8).last().unwrap();
    let bytes = pack(&scene, &mut random);
    let values = Interpreter::new(SCHEMA, "Scene").unpack(&bytes);
    let mut probes = lanes("Scene_weights(1)", &values["weights"][1], Probe::near);
    for field in ["normal", "albedo", "bounce", "glow", "offset", "sides"] {
        probes.extend(lanes(
            &format!("Surface_{field}(scene.surface)"),
            &values["surface"][field],
            Probe::near,
        ));
    }
    for (packing, list) in [("Placed", "placed"), ("Designed", "designed")] {
        probes.extend(list_probes(
            packing,
            |index| format!("scene.{list}[{index}]"),
            &values[list],
            2,
            Probe::near,
        ));
    }
    assert_shaders_read(SCHEMA, "Scene", Input::Uniform(0, &bytes), &probes);
}

#[test]
fn directions_survive_oct16() {
    let stored =
        |normal| Surface::unpack(&Surface { normal, ..Default::default() }.pack()).unwrap().normal;
    let mut probes = Vec::new();
    let axes = (0..6).map(|axis| {
        [0, 1, 2].map(|lane| if lane == axis % 3 { [1.0, -1.0][axis / 3] } else { 0.0 })
    });
    let nowhere =
        [[0.0; 3], [f32::NAN; 3], [f32::INFINITY, 0.0, 0.0]].map(|v| (v, [0.0, 0.0, 1.0]));
    let cases: Vec<_> = axes.map(|axis| (axis, axis)).chain(nowhere).collect();
    for (given, expected) in &cases {
        assert_eq!(
            (stored(*given), stored(given.map(|lane| lane * 1e-40))),
            (*expected, *expected)
        );
    }
    let suns = cases[..8]
        .iter()
        .map(|&(direction, _)| Lamp::from(LampSun { direction, ..Default::default() }));
    for (index, (_, expected)) in cases[..8].iter().enumerate() {
        probes.extend(lanes(
            &format!("Designed_Sun(scene.designed[{index}]).direction"),
            &json!(expected),
            Probe::near,
        ));
    }
    assert_shaders_read(
        SCHEMA,
        "Scene",
        Input::Uniform(0, &Scene::default().pack(suns).unwrap().0),
        &probes,
    );

    // Half a step of each code moves a point by 3^0.5 * 2^0.5 / 65534 at most, where the octahedron is
    // 3^-0.5 from its centre: 0.0037 degrees.
    let mut random = fastrand::Rng::with_seed(0);
    for _ in 0..100_000 {
        let given = glam::Vec3::from([(); 3].map(|()| random.f32() - 0.5));
        let error = given
            .as_dvec3()
            .normalize()
            .distance(glam::Vec3::from(stored(given.into())).as_dvec3());
        assert!(error.to_degrees() < 0.004, "{given}");
    }
}

#[test]
fn the_reference_example_of_two_packings_reads_back() {
    let Some(text) = reference_file("../examples/dual_packing.toml") else { return };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("dual_packing.toml");
    std::fs::write(&path, text).unwrap();
    let schema = path.to_str().unwrap();
    let generated = lightgen_conformance::Generated::from_file(&path, &[]).unwrap();
    let main = r#"fn main() {
        let scene: [Lamp; 4] = [
            LampSphere { position: [1.0, 2.0, 3.0], intensity: 4.0, ..Default::default() }.into(),
            LampSun { direction: [3.0, 0.0, -4.0], ..Default::default() }.into(),
            LampSpot { position: [5.0, 6.0, 7.0], inner: 36.0, outer: 60.0, ..Default::default() }.into(),
            LampPanel { corner: [1.0; 3], edge_a: [2.0, 0.0, 0.0], edge_b: [0.0, 0.0, 3.0], ..Default::default() }.into(),
        ];
        let mut traced = vec![0; TracedLights::size_for(4)];
        TracedLights::default().pack_into(&scene, &mut traced).unwrap();
        for bytes in [&RasterLights::default().pack(&scene).unwrap().0[..], &traced] {
            println!("{}", bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>());
        }
    }"#;
    let printed = lightgen_conformance::Program::new(&format!(
        "include!({:?});{main}",
        generated.common("rs")
    ))
    .run();
    let [raster, traced] =
        [0, 1].map(|line| lightgen_conformance::hex_bytes(printed.lines().nth(line).unwrap()));

    let values = Interpreter::new(schema, "TracedLights").unpack(&traced);
    let entry = |index| format!("traced_lights.lights[{index}]");
    let mut probes = list_probes("TracedLight", entry, &values["lights"], 4, Probe::near);
    probes.extend([
        Probe::float(&format!("TracedLight_color({}).y", entry(0)), 4.0),
        Probe::integer(&format!("abs(TracedLight_Sun({}).direction.z + 0.8) < 1e-4", entry(1)), 1),
        Probe::near(&format!("TracedLight_Spot({}).cone.x", entry(2)), 0.2),
        Probe::float(&format!("TracedLight_Panel({}).area", entry(3)), 6.0),
    ]);
    assert_shaders_read(schema, "TracedLights", Input::Storage(11, &traced), &probes);

    let values = Interpreter::new(schema, "RasterLights").unpack(&raster);
    let mut probes = list_probes(
        "RasterLight",
        |index| format!("lighting.lights[{index}]"),
        &values["lights"],
        3,
        Probe::float,
    );
    probes
        .extend(Probe::vector("RasterLight_Sphere(lighting.lights[3]).position", &[2.0, 1.0, 2.5]));
    assert_shaders_read(schema, "RasterLights", Input::Uniform(1, &raster), &probes);
}
