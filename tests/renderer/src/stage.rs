//! A floor, some props, a camera and an exposure that suit any lights.

use glam::{Affine3A, Quat, Vec3};

use crate::meshes::{ball, cube};
use crate::scene::{Corner, Light, Prop, PunctualLight, View, punctual_irradiance};

/// All that is drawn.
pub struct Stage {
    /// The camera.
    pub view: View,
    /// Each mesh's triangles, and its instances.
    pub meshes: [(Vec<Corner>, Vec<Prop>); 2],
    /// In world space.
    pub lights: Vec<Light>,
}

fn prop(scale: Vec3, turn: f32, center: Vec3, repeats: f32) -> Prop {
    let world_from_local =
        Affine3A::from_scale_rotation_translation(scale, Quat::from_rotation_y(turn), center);
    Prop {
        world_from_local: world_from_local.to_cols_array_2d(),
        tint: [0.85, 0.82, 0.8, 1.0],
        repeats,
    }
}

impl Stage {
    /// A stage under `lights`, for a picture of this size.
    pub fn new(lights: Vec<Light>, size: [u16; 2]) -> Self {
        let positions = lights.iter().filter_map(|light| match light {
            Light::Directional(_) => None,
            Light::Point(point) => Some(Vec3::from(point.position)),
            Light::Spot(spot) => Some(spot.position.into()),
        });
        let low = positions.clone().fold(Vec3::ZERO, Vec3::min);
        let high = positions.fold(Vec3::ZERO, Vec3::max);
        let (middle, reach) =
            (low.midpoint(high).with_y(low.y), ((high - low).max_element() / 2.0).max(1.0));

        let floor =
            prop(Vec3::new(3.0, 0.01, 3.0) * reach, 0.0, middle - Vec3::Y * 0.01 * reach, 72.0);
        let (mut cubes, mut balls) = (vec![floor], Vec::new());
        for (x, z) in (-6..=6_i8).flat_map(|x| (-6..=6_i8).map(move |z| (x, z))) {
            let (foot, radius) =
                (middle + Vec3::new(x.into(), 0.0, z.into()) * reach / 6.5, reach / 36.0);
            let height = radius * f32::from(1 + (3 * x + 5 * z).rem_euclid(3));
            match (x + z) % 2 {
                0 => cubes.push(prop(
                    Vec3::new(radius, height, radius),
                    (x * z).into(),
                    foot + Vec3::Y * height,
                    2.0,
                )),
                _ => balls.push(prop(
                    Vec3::splat(1.4 * radius),
                    0.0,
                    foot + Vec3::Y * 1.4 * radius,
                    6.0,
                )),
            }
        }

        let (size, near, far) = (size.map(f32::from), 0.1 * reach, 6.0 * reach);
        let (eye, target) =
            (middle + Vec3::new(0.2, 0.42, 1.0) * reach, middle + Vec3::Z * 0.25 * reach);
        let view = View {
            view_from_world: glam::camera::rh::view::look_at_mat4(eye, target, Vec3::Y)
                .to_cols_array_2d(),
            clip_from_view: glam::camera::rh::proj::directx::perspective(
                0.6,
                size[0] / size[1],
                near,
                far,
            )
            .to_cols_array_2d(),
            size,
            near,
            far,
            pivot: middle.into(),
            turn: 0.3,
            exposure: exposure(&lights, middle, reach),
            ..View::default()
        };
        Self { view, meshes: [(cube(), cubes), (ball(), balls)], lights }
    }
}

/// Meters the floor on the host, with the falloff that the shader will use.
fn exposure(lights: &[Light], middle: Vec3, reach: f32) -> f32 {
    const STEPS: i8 = 6;
    let packed: Vec<PunctualLight> = lights.iter().filter_map(PunctualLight::from_light).collect();
    let steps = || (-STEPS..=STEPS).map(|step| f32::from(step) * reach / f32::from(STEPS));
    let points: Vec<Vec3> =
        steps().flat_map(|x| steps().map(move |z| middle + Vec3::new(x, 0.0, z))).collect();
    let brightness = points.iter().map(|point| {
        let each = packed
            .iter()
            .map(|light| Vec3::from(punctual_irradiance(light, (*point).into(), Vec3::Y.into())));
        each.sum::<Vec3>().max_element()
    });
    0.7 * points.len() as f32 / brightness.sum::<f32>().max(1e-6)
}
