//! The parts of the light model that no shipped schema uses.

use lightgen_conformance::{
    Generated, Gles, Glslang, Input, Interpreter, Probe, Program, reference_file,
};
use serde_json::{Value, json};

use crate::decoding::{assert_shaders_read, list_probes};
use crate::scenes::*;

mod lamps {
    lightgen_derive::include_schema!("../../lightgen/tests/schemas/valid/lights.toml");
}
mod operations {
    lightgen_derive::include_schema!("schemas/operations.toml");
}
use lamps::{
    Cone, Lamp, LampBulb, LampCone, LampGlow, LampMarker, LampSun, Lamps, Loose, LooseProgram,
    PackError, Pair,
};
use operations::{
    All, Operands, OperandsDouble, OperandsMatrices, OperandsSigned, OperandsSingle,
    OperandsUnsigned,
};

const SCHEMA: &str = "lightgen/tests/schemas/valid/lights.toml";

json_structs!(Cone: [inner outer]);
json_structs!(LampBulb: [color layer casts position cookie]);
json_structs!(LampCone: [color layer casts position cone weights]);
json_structs!(LampSun: [color layer casts basis]);
json_structs!(LampGlow | LampMarker: [color layer casts]);
json_light!(Lamp: Bulb(LampBulb) Cone(LampCone) Sun(LampSun) Glow(LampGlow) Marker(LampMarker));

json_structs!(OperandsSingle | OperandsDouble: [a b c]);
json_structs!(OperandsSigned | OperandsUnsigned: [a b flag]);
json_structs!(OperandsMatrices: [m n v]);
json_light!(Operands:
    Single(OperandsSingle) Double(OperandsDouble) Signed(OperandsSigned) Unsigned(OperandsUnsigned) Matrices(OperandsMatrices)
);

#[test]
fn the_interpreter_and_the_rust_agree_on_every_operation() {
    let mut random = fastrand::Rng::with_seed(1);
    let scene: Vec<Value> = (0..1500).map(|_| Operands::random(&mut random)).collect();
    let mut compiled = vec![0; All::size_for(scene.len())];
    All {}.pack_into(lights::<Operands>(&scene), &mut compiled).unwrap();
    let interpreted = Interpreter::new("tests/conformance/schemas/operations.toml", "All")
        .pack(&json!({ "results": scene }));
    assert_eq!(compiled.len(), interpreted.len());
    for (index, (a, b)) in compiled.as_chunks().0.iter().zip(interpreted.as_chunks().0).enumerate()
    {
        let (entry, offset) = (4 * index / All::RESULTS_STRIDE, 4 * index % All::RESULTS_STRIDE);
        // Rust leaves the sign and the payload of a computed NaN open.
        let are_nan = offset < operations::Results::SIGNED_OFFSET
            && [a, b].iter().all(|word| f32::from_le_bytes(**word).is_nan());
        assert!(a == b || are_nan, "{a:?} and {b:?} at byte {offset} for {}", scene[entry]);
    }
}

fn pack(scene: &[Value], fog: Option<[f32; 3]>, cones: &Value) -> [u8; Lamps::SIZE] {
    let (bytes, _) =
        Lamps { fog, cones: Json::from_json(cones) }.pack(lights::<Lamp>(scene)).unwrap();
    Interpreter::new(SCHEMA, "Lamps")
        .assert_packs(&json!({ "all": scene, "fog": fog, "cones": cones }), &bytes);
    bytes
}

#[test]
fn the_interpreter_agrees_on_unusual_places() {
    for (scene, mut random) in random_scenes::<Lamp>(40, 6) {
        pack(&scene, random.bool().then_some([1.0, 2.0, 3.0]), &<[Cone; 2]>::random(&mut random));
    }
}

#[test]
fn shaders_decode_unusual_places() {
    let scene = [
        json!({ "kind": "Marker" }),
        json!({ "kind": "Bulb", "color": [1, 2, 3], "layer": -7, "casts": true, "position": [4, 5, 6], "cookie": 9 }),
        json!({ "kind": "Cone", "position": [7, 8, 9], "cone": { "inner": 0.25 }, "weights": [3, 4] }),
        json!({ "kind": "Sun", "basis": [[1, 2], [3, 4]] }),
        json!({ "kind": "Glow" }),
    ];
    let bytes = pack(&scene, None, &json!([{ "inner": 0.125 }, { "outer": 2 }]));
    let values = Interpreter::new(SCHEMA, "Lamps").unpack(&bytes);
    let mut probes = list_probes(
        "Entry",
        |index| format!("lamps.all[{index}]"),
        &values["all"],
        3,
        Probe::float,
    );
    probes.extend(Probe::vector("lamps.all[0].data[0]", &[3.0, 2.0, 1.0, -7.0]));
    probes.extend(Probe::vector("Entry_Bulb(lamps.all[0]).position", &[4.0, 5.0, 6.0]));
    probes.extend([
        Probe::float("lamps.count", 4.0),
        Probe::integer("Entry_Bulb(lamps.all[0]).cookie", 0x4000_0009),
        Probe::float("Entry_Cone(lamps.all[1]).weight", 6.0),
        Probe::float("Entry_Sun(lamps.all[2]).basis[1][0]", 3.0),
        Probe::integer("lamps.hasFog", 0),
        Probe::float("lamps.fog.y", 0.5),
        Probe::float("Lamps_cones(0).outer", 0.75),
        Probe::float("Lamps_cones(1).outer", 2.0),
    ]);
    assert_shaders_read(SCHEMA, "Lamps", Input::Uniform(0, &bytes), &probes);
}

#[test]
fn skipped_kinds_go_first_then_overflow_and_then_when_empty() {
    let (marker, glow) = (Lamp::from(LampMarker::default()), Lamp::from(LampGlow::default()));
    let fallback = LampCone { cone: Cone { inner: 0.5, outer: 0.75 }, ..Default::default() };
    let pack = |scene: &[Lamp]| Lamps::default().pack(scene);
    assert_eq!(pack(&[marker; 9]), pack(&[fallback.into()]));
    assert_eq!(pack(&[[marker; 6], [glow; 6]].concat()), pack(&[glow; 6]));
    assert_eq!(
        pack(&[glow; 7]).err(),
        Some(PackError::TooManyEntries { list: "all", capacity: 6, len: 7 })
    );
}

#[test]
fn loose_structs_matrices_and_dense_arrays_reach_a_real_program() {
    let pair =
        [Pair { sample: 1.0, tint: [2.0, 3.0, 4.0] }, Pair { sample: 5.0, tint: [6.0, 7.0, 8.0] }];
    let (bytes, _) =
        Loose { warp: [[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]], pair }.pack(&[9, 8, 7, 6, 5]).unwrap();
    let mut probes = vec![
        Probe::float("warp[2][0]", 5.0),
        Probe::integer("picked", 5),
        Probe::integer("Loose_picks(4)", 5),
    ];
    for (index, entry) in pair.iter().enumerate() {
        probes.push(Probe::float(&format!("pair[{index}]._sample"), entry.sample));
        probes.extend(Probe::vector(&format!("pair[{index}].tint"), &entry.tint));
    }
    let Some(gles) = Gles::find() else { return };
    let program = gles.link(&[lamps::GLSL_ES, Loose::GLSL_ES].concat(), &probes);
    for (uniform, data) in LooseProgram::default().calls(&bytes) {
        program.set_uniform(uniform.name, uniform.gl_type, uniform.entries, data);
    }
    program.assert_reads(&probes);
}

#[test]
fn a_falloff_of_one_tagged_sun_compiles_without_warnings() {
    let schema = "light.Lamp.kinds.Sun.fields = ['color: vec3f', 'direction: vec3f']
        packing.Entry = { from = 'Lamp', tag = {}, slots = { color = 'color', direction = 'direction' }, kinds.Sun.code = 1 }
        falloff.lit = { of = 'Entry', shape = 'directional' }";
    let generated = Generated::from_text(schema, &[]).unwrap();
    let program = Program::new(&format!("include!({:?});", generated.common("rs")));
    program.check("rustc", &["--edition=2021"]).unwrap_or_else(|log| panic!("{log}"));
}

#[test]
fn the_reference_example_of_loose_uniforms_compiles() {
    let Some(schema) = reference_file("../examples/loose_uniforms.toml") else { return };
    let generated = Generated::from_text(&schema, &[]).unwrap();
    let program = Program::new(&format!("include!({:?});", generated.common("rs")));
    program.check("rustc", &["--edition=2021"]).unwrap_or_else(|log| panic!("{log}"));
    let Some(glslang) = Glslang::find() else { return };
    for buffer in ["Scene", "Mesh"] {
        glslang
            .check_es(&generated.joined(buffer, "es.glsl"))
            .unwrap_or_else(|log| panic!("{log}"));
    }
}
