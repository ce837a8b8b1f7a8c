//! The shipped glTF schema.

use lightgen_conformance::{Input, Interpreter, Probe};
use serde_json::{Value, json};

use crate::decoding::{assert_shaders_read, list_probes};
use crate::scenes::*;

pub mod generated {
    include!("../../../../generated/gltf.rs");
}
use generated::*;

pub const SCHEMA: &str = "schema/gltf.toml";

json_structs!(LightDirectional: [color intensity direction]);
json_structs!(LightPoint: [color intensity position range]);
json_structs!(LightSpot: [color intensity position direction range inner_cone_angle outer_cone_angle]);
json_light!(Light: Directional(LightDirectional) Point(LightPoint) Spot(LightSpot));

/// The storage buffer and the uniform, from the generated Rust.
fn pack(scene: &[Value]) -> (Vec<u8>, Vec<u8>) {
    let mut storage = vec![0xAA; LightStorage::size_for(scene.len())];
    LightStorage {}.pack_into(lights::<Light>(scene), &mut storage).unwrap();
    (storage, LightUniform {}.pack(lights::<Light>(scene)).unwrap().0.into())
}

#[test]
fn defaults_and_conditions_are_the_extensions() {
    let spot = LightSpot::default();
    assert_eq!((spot.color, spot.intensity, spot.range), ([1.0; 3], 1.0, f32::INFINITY));
    assert_eq!((spot.inner_cone_angle, spot.outer_cone_angle), (0.0, std::f32::consts::FRAC_PI_4));

    let unmet = |light: LightSpot| match Light::from(light).validate() {
        Err(PackError::Unmet { kind: "Spot", condition }) => condition,
        other => other.map(|()| "").unwrap(),
    };
    assert_eq!(unmet(LightSpot { outer_cone_angle: std::f32::consts::FRAC_PI_2, ..spot }), "");
    assert_eq!(unmet(LightSpot { outer_cone_angle: 1.6, ..spot }), "outerConeAngle <= pi / 2");
    assert_eq!(
        unmet(LightSpot { inner_cone_angle: spot.outer_cone_angle, ..spot }),
        "innerConeAngle < outerConeAngle"
    );
    assert_eq!(unmet(LightSpot { range: 0.0, ..spot }), "range > 0");
    assert_eq!(unmet(LightSpot { intensity: f32::NAN, ..spot }), "intensity >= 0");
}

#[test]
fn the_cone_is_the_extensions_scale_and_offset() {
    let spot = LightSpot {
        inner_cone_angle: 30_f32.to_radians(),
        outer_cone_angle: 45_f32.to_radians(),
        ..Default::default()
    };
    let packed = PunctualLight::from_light(&spot.into()).unwrap();
    assert!(
        (packed.cone_scale - 6.292_529).abs() < 1e-5
            && (packed.cone_offset + 4.449_49).abs() < 1e-5
    );
    assert_eq!((packed.kind, packed.range), (2, 0.0));
}

#[test]
fn the_interpreter_agrees_on_random_scenes() {
    for (scene, _) in random_scenes::<Light>(20, 9) {
        let ((storage, uniform), values) = (pack(&scene), json!({ "lights": scene }));
        Interpreter::new(SCHEMA, "LightStorage").assert_packs(&values, &storage);
        Interpreter::new(SCHEMA, "LightUniform").assert_packs(&values, &uniform);
    }
}

#[test]
fn shaders_decode_the_same_entries_from_both_buffers() {
    let (scene, _) = random_scenes::<Light>(10, 9).last().unwrap();
    let (storage, uniform) = pack(&scene);
    assert!(uniform.len() <= 16 << 10 && uniform.starts_with(&storage));
    let values = Interpreter::new(SCHEMA, "LightStorage").unpack(&storage);
    let mut probes = list_probes(
        "PunctualLight",
        |index| format!("scene.lights[{index}]"),
        &values["lights"],
        3,
        Probe::float,
    );
    probes.push(Probe::integer("scene.count", 9));
    assert_shaders_read(SCHEMA, "LightStorage", Input::Storage(0, &storage), &probes);
    assert_shaders_read(SCHEMA, "LightUniform", Input::Uniform(0, &uniform), &probes);
}
