//! glTF lights of mixed kinds, as their author sets them.

use std::hint::black_box;

use glam::Vec3;
use lightgen_derive::Pack;

use super::{floats, put, race};
use generated::{Light, LightDirectional, LightPoint, LightSpot, LightStorage};

mod generated {
    lightgen_derive::include_schema!("../../schema/gltf.toml");
}

#[derive(Pack)]
#[lightgen(schema = "../../schema/gltf.toml", item = "Light")]
enum Lamp {
    Directional {
        color: Vec3,
        intensity: f32,
        direction: Vec3,
    },
    Point {
        color: Vec3,
        intensity: f32,
        position: Vec3,
        range: f32,
    },
    Spot {
        color: Vec3,
        intensity: f32,
        position: Vec3,
        direction: Vec3,
        range: f32,
        inner_cone_angle: f32,
        outer_cone_angle: f32,
    },
}

#[derive(Pack)]
#[lightgen(schema = "../../schema/gltf.toml", item = "LightStorage")]
struct Scene<'a> {
    lights: &'a [Lamp],
}

fn random_light(random: &mut fastrand::Rng) -> (Light, Lamp) {
    let ([intensity, range, inner_cone_angle, fade], vectors) =
        (floats(random), [(); 3].map(|()| floats::<3>(random)));
    let outer_cone_angle = inner_cone_angle + fade / 2.0;
    let [color, position, direction] = vectors;
    let light = match random.u8(..3) {
        0 => LightDirectional { color, intensity, direction }.into(),
        1 => LightPoint { color, intensity, position, range }.into(),
        _ => LightSpot {
            color,
            intensity,
            position,
            direction,
            range,
            inner_cone_angle,
            outer_cone_angle,
        }
        .into(),
    };
    let [color, position, direction] = vectors.map(Vec3::from);
    let lamp = match light {
        Light::Directional(_) => Lamp::Directional { color, intensity, direction },
        Light::Point(_) => Lamp::Point { color, intensity, position, range },
        Light::Spot(_) => Lamp::Spot {
            color,
            intensity,
            position,
            direction,
            range,
            inner_cone_angle,
            outer_cone_angle,
        },
    };
    (light, lamp)
}

fn by_hand(lights: &[Light], out: &mut [u8]) {
    let (header, entries) = out.split_at_mut(16);
    header.copy_from_slice(&(lights.len() as u128).to_le_bytes());
    let reach = |range: f32| if range == f32::INFINITY { 0.0 } else { range };
    let axis = |direction: [f32; 3]| Vec3::from(direction).normalize_or_zero().to_array();
    for (light, out) in lights.iter().zip(entries.chunks_exact_mut(64)) {
        let none = [0.0; 3];
        let (kind, position, range, direction, color, intensity, cone): (u32, _, _, _, _, _, _) =
            match light {
                Light::Directional(sun) => {
                    (0, none, 0.0, axis(sun.direction), sun.color, sun.intensity, [0.0; 2])
                }
                Light::Point(point) => (
                    1,
                    point.position,
                    reach(point.range),
                    none,
                    point.color,
                    point.intensity,
                    [0.0; 2],
                ),
                Light::Spot(spot) => {
                    let edge = spot.outer_cone_angle.cos();
                    let scale = 1.0 / (spot.inner_cone_angle.cos() - edge).max(0.001);
                    let cone = [scale, -edge * scale];
                    (
                        2,
                        spot.position,
                        reach(spot.range),
                        axis(spot.direction),
                        spot.color,
                        spot.intensity,
                        cone,
                    )
                }
            };
        put(out, 0, position);
        put(out, 12, [range]);
        put(out, 16, direction);
        out[28..32].copy_from_slice(&kind.to_le_bytes());
        put(out, 32, color);
        put(out, 44, [intensity, cone[0], cone[1], 0.0, 0.0]);
    }
}

pub fn mixed(count: usize) {
    let random = &mut fastrand::Rng::with_seed(0);
    let (lights, lamps): (Vec<_>, Vec<_>) = (0..count).map(|_| random_light(random)).unzip();
    race(
        "lights",
        count,
        LightStorage::size_for(count),
        &[
            &|out| _ = LightStorage {}.pack_into(black_box(&lights), out).unwrap(),
            &|out| _ = Scene { lights: black_box(&lamps) }.pack_into(out).unwrap(),
            &|out| by_hand(black_box(&lights), out),
        ],
    );
}
