//! A floor, some spheres, a camera and an exposure that suit any lights.

use glam::{Mat3, Vec3};

use crate::scene::{Light, PunctualLight, Sphere, Stage, punctual_irradiance};

/// Each sphere's x, z and radius, as shares of the stage's half-width.
const SPHERES: [[f32; 3]; 5] = [
    [0.0, 0.0, 0.22],
    [0.5, -0.2, 0.16],
    [-0.55, -0.3, 0.15],
    [0.3, 0.45, 0.1],
    [-0.32, 0.36, 0.08],
];

/// A stage under `lights`, for a picture of this size.
pub fn stage_for(lights: &[Light], size: [u32; 2]) -> Stage {
    let positions = lights.iter().filter_map(|light| match light {
        Light::Directional(_) => None,
        Light::Point(point) => Some(Vec3::from(point.position)),
        Light::Spot(spot) => Some(spot.position.into()),
    });
    let low = positions.clone().fold(Vec3::ZERO, Vec3::min);
    let high = positions.fold(Vec3::ZERO, Vec3::max);
    let reach = ((high - low).max_element() * 0.6).max(1.0);
    let middle = low.midpoint(high).with_y(low.y);

    let eye = middle + Vec3::new(0.0, 1.1, 1.9) * reach;
    let forward = (middle + Vec3::Y * 0.05 * reach - eye).normalize();
    let [width, height] = size.map(|pixels| pixels as f32);
    let (right, down) = (Vec3::X * 1.2 / width, forward.cross(Vec3::X) * 1.2 / width);
    let corner = forward - (right * (width - 1.0) + down * (height - 1.0)) / 2.0;

    let spheres = SPHERES.map(|[x, z, radius]| Sphere {
        center: (middle + Vec3::new(x, radius, z) * reach).into(),
        radius: radius * reach,
        albedo: [0.85; 3],
    });
    Stage {
        eye: eye.into(),
        exposure: exposure(lights, middle, reach),
        rays: Mat3::from_cols(right, down, corner).to_cols_array_2d(),
        size,
        floor_height: middle.y,
        spheres,
        ..Stage::default()
    }
}

/// Meters the floor on the host, with the falloff that the shader will use.
fn exposure(lights: &[Light], middle: Vec3, reach: f32) -> f32 {
    let packed: Vec<PunctualLight> = lights.iter().filter_map(PunctualLight::from_light).collect();
    let steps = || (-10..=10_i8).map(|step| f32::from(step) * reach / 10.0);
    let points = steps().flat_map(|x| steps().map(move |z| middle + Vec3::new(x, 0.0, z)));
    let brightness = points.map(|point| {
        let each = packed
            .iter()
            .map(|light| Vec3::from(punctual_irradiance(light, point.into(), Vec3::Y.into())));
        each.sum::<Vec3>().max_element()
    });
    5.0 / brightness.fold(1e-6, f32::max)
}
