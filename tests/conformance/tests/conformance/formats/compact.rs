//! The compact glTF light, against the lossless one.

use fastrand::Rng;
use glam::Vec3;
use lightgen_conformance::{Input, Interpreter, Probe};
use serde_json::json;

use crate::decoding::{assert_shaders_read, list_probes};
use crate::gltf::SCHEMA;
use crate::gltf::generated::*;
use crate::scenes::{lights, random_scenes};

const SAMPLES: usize = 200_000;

fn unit(random: &mut Rng) -> Vec3 {
    Vec3::from([(); 3].map(|()| random.f32() - 0.5)).normalize()
}

fn between(random: &mut Rng, least: f32, most: f32) -> f32 {
    least * (most / least).powf(random.f32())
}

/// The greatest error of any channel, as a share of what the light's brightest channel gives on
/// its axis at that distance. `cone` gives the inner and the outer angle of a spot, in degrees.
fn worst_error(cone: impl Fn(&mut Rng) -> Option<(f32, f32)>) -> f32 {
    let random = &mut Rng::with_seed(0);
    let errors = (0..SAMPLES).map(|number| {
        let brightness = between(random, 1e-3, 1.0);
        let (color, intensity) =
            ([(); 3].map(|()| brightness * random.f32()), between(random, 0.1, 1e5));
        let (origin, axis, range) =
            (10.0 * unit(random), unit(random), between(random, 1.0, 100.0));
        let (position, direction, angles) = (origin.into(), axis.into(), cone(random));
        let light: Light =
            match angles.map(|(inner, outer)| (inner.to_radians(), outer.to_radians())) {
                Some((inner_cone_angle, outer_cone_angle)) => LightSpot {
                    color,
                    intensity,
                    position,
                    direction,
                    range,
                    inner_cone_angle,
                    outer_cone_angle,
                }
                .into(),
                None if number % 2 == 0 => LightPoint { color, intensity, position, range }.into(),
                None => LightDirectional { color, intensity, direction }.into(),
            };
        // Half of the points are where the cone fades.
        let (inner, outer) =
            angles.map_or((0.0, 90.0), |(inner, outer)| (inner * (number % 2) as f32, outer));
        let (sin, cos) = (inner + 1.05 * (outer - inner) * random.f32()).to_radians().sin_cos();
        let ray = cos * axis + sin * axis.cross(unit(random)).normalize();
        let (d, normal) =
            (range * (0.05 + 0.9 * random.f32()), (0.5 * unit(random) - ray).normalize().into());

        let (whole, compact) =
            (PunctualLight::from_light(&light).unwrap(), CompactLight::from_light(&light).unwrap());
        let peak =
            Vec3::from(punctual_irradiance(&whole, (origin + d * axis).into(), (-axis).into()))
                .max_element();
        let point = (origin + d * ray).into();
        let error = Vec3::from(punctual_irradiance(&whole, point, normal))
            - Vec3::from(compact_irradiance(&compact, point, normal));
        assert!(error.is_finite() && peak > 0.0);
        error.abs().max_element() / peak
    });
    errors.fold(0.0, f32::max)
}

#[test]
fn its_irradiance_is_close_to_the_lossless_lights() {
    assert_eq!(CompactLight::SIZE, 32);
    let soft = |least, most| {
        move |random: &mut Rng| {
            let outer = between(random, least, most);
            Some((random.f32() * (outer - 1.0).max(0.0), outer))
        }
    };
    let hard = |random: &mut Rng| {
        let outer = between(random, 5.0, 90.0);
        Some((outer - between(random, 0.01, 1.0), outer))
    };
    let narrow = |random: &mut Rng| {
        let outer = between(random, 2.6, 5.0);
        Some((random.f32() * outer, outer))
    };
    let tiny = |random: &mut Rng| {
        let outer = between(random, 0.5, 2.6);
        Some((random.f32() * outer, outer))
    };
    let errors = [
        ("point and directional", worst_error(|_| None), 0.001),
        ("5 to 90 degrees, fading over 1 or more", worst_error(soft(5.0, 90.0)), 0.01),
        ("2.6 to 5 degrees", worst_error(narrow), 0.01),
        ("0.5 to 2.6 degrees", worst_error(tiny), 0.025),
        ("5 to 90 degrees, fading over less than 1", worst_error(hard), 0.1),
    ];
    for (name, error, _) in errors {
        println!("{name}: {:.2}%", 100.0 * error);
    }
    assert!(errors.iter().all(|(_, error, most)| error < most), "{errors:?}");
}

#[test]
fn shaders_decode_it_from_both_buffers() {
    let (scene, _) = random_scenes::<Light>(10, 9).last().unwrap();
    let uniform = CompactUniform {}.pack(lights::<Light>(&scene)).unwrap().0;
    let storage = &uniform[..CompactStorage::size_for(scene.len())];
    let interpreter = Interpreter::new(SCHEMA, "CompactStorage");
    interpreter.assert_packs(&json!({ "lights": scene }), storage);

    let entry = |index| format!("scene.lights[{index}]");
    let probes =
        list_probes("CompactLight", entry, &interpreter.unpack(storage)["lights"], 3, Probe::near);
    assert_shaders_read(SCHEMA, "CompactStorage", Input::Storage(0, storage), &probes);
    assert_shaders_read(SCHEMA, "CompactUniform", Input::Uniform(0, &uniform), &probes);
}
