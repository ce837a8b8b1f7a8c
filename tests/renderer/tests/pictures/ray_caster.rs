//! The picture by other means: a ray for each pixel, every light, and no cluster.

use glam::{Affine3A, Mat4, Quat, Vec2, Vec3};
use lightgen_renderer::scene::{self, CompactLight, Corner, Light, Prop, PunctualLight};
use lightgen_renderer::{Stage, TILE_SIDE, tile_texel};

pub struct RayCaster<'a> {
    stage: &'a Stage,
    full: Vec<PunctualLight>,
    compact: Vec<CompactLight>,
}

struct Hit<'a> {
    distance: f32,
    prop: &'a Prop,
    triangle: &'a [Corner],
    /// The share of each corner.
    weights: [f32; 3],
}

/// It moves the authored light, where the shader moves the packed one.
fn moved(mut light: Light, pivot: Vec3, turn: Quat) -> Light {
    let around = |position: [f32; 3]| (pivot + turn * (Vec3::from(position) - pivot)).into();
    match &mut light {
        Light::Directional(_) => {}
        Light::Point(point) => point.position = around(point.position),
        Light::Spot(spot) => {
            (spot.position, spot.direction) =
                (around(spot.position), (turn * Vec3::from(spot.direction)).into())
        }
    }
    light
}

/// Solves `origin + distance * ray = a + u * (b - a) + v * (c - a)`.
fn intersection(triangle: &[Corner], origin: Vec3, ray: Vec3) -> Option<(f32, [f32; 3])> {
    let [a, b, c] = [0, 1, 2].map(|index| Vec3::from(triangle[index].position));
    let matrix = glam::Mat3::from_cols(-ray, b - a, c - a);
    let [distance, u, v] = (matrix.try_inverse()? * (origin - a)).into();
    (distance > 0.0 && u >= 0.0 && v >= 0.0 && u + v <= 1.0)
        .then_some((distance, [1.0 - u - v, u, v]))
}

fn filtered_tile(uv: Vec2) -> f32 {
    let texel = uv * f32::from(TILE_SIDE) - 0.5;
    let share = texel - texel.floor();
    let grey = |step: Vec2| {
        let [x, y] =
            (texel.floor() + step).to_array().map(|own| own.rem_euclid(TILE_SIDE.into()) as u16);
        let weight = (1.0 - step - share).abs();
        f32::from(tile_texel(x, y)[0]) / 255.0 * weight.x * weight.y
    };
    [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(grey).iter().sum()
}

impl<'a> RayCaster<'a> {
    pub fn new(stage: &'a Stage) -> Self {
        let (pivot, turn) = (stage.view.pivot.into(), Quat::from_rotation_y(stage.view.turn));
        let lights: Vec<Light> =
            stage.lights.iter().map(|light| moved(*light, pivot, turn)).collect();
        Self {
            stage,
            full: lights.iter().filter_map(PunctualLight::from_light).collect(),
            compact: lights.iter().filter_map(CompactLight::from_light).collect(),
        }
    }

    fn hit(&self, pixel: Vec2) -> Option<Hit<'a>> {
        let view = &self.stage.view;
        let world_from_clip = (Mat4::from_cols_array_2d(&view.clip_from_view)
            * Mat4::from_cols_array_2d(&view.view_from_world))
        .inverse();
        let clip = (pixel / Vec2::from(view.size) * 2.0 - 1.0) * Vec2::new(1.0, -1.0);
        let [near, far] =
            [0.0, 1.0].map(|depth| world_from_clip.project_point3(clip.extend(depth)));
        let props = self
            .stage
            .meshes
            .iter()
            .flat_map(|(corners, props)| props.iter().map(move |prop| (corners, prop)));
        let hits = props.flat_map(|(corners, prop)| {
            let local = Affine3A::from_cols_array_2d(&prop.world_from_local).inverse();
            let (origin, ray) = (local.transform_point3(near), local.transform_vector3(far - near));
            // No mesh leaves the cube from -1 to 1.
            let triangles =
                if origin.reject_from(ray).length_squared() <= 3.0 { &corners[..] } else { &[] };
            triangles.chunks(3).filter_map(move |triangle| {
                let (distance, weights) = intersection(triangle, origin, ray)?;
                Some(Hit { distance, prop, triangle, weights })
            })
        });
        hits.filter(|hit| hit.distance <= 1.0).min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// `None` at the edge of a triangle, where a rasteriser may choose the neighbour, and in the sky.
    pub fn color(&self, x: u16, y: u16) -> Option<[f32; 3]> {
        let center = Vec2::new(x.into(), y.into()) + 0.5;
        let Hit { prop, triangle, weights, .. } = self.hit(center)?;
        for step in [Vec2::ONE, Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)] {
            self.hit(center + 0.02 * step).filter(|own| {
                std::ptr::eq(own.prop, prop) && std::ptr::eq(own.triangle, triangle)
            })?;
        }
        let world = Affine3A::from_cols_array_2d(&prop.world_from_local);
        let blend = |value: &dyn Fn(&Corner) -> Vec3| {
            triangle.iter().zip(weights).map(|(own, weight)| value(own) * weight).sum::<Vec3>()
        };
        let position = blend(&|own| world.transform_point3(own.position.into())).into();
        let normal =
            blend(&|own| world.transform_vector3(own.normal.into()).normalize()).normalize().into();
        let uv = blend(&|own| Vec2::from(own.uv).extend(0.0)).truncate() * prop.repeats;
        let irradiance: Vec3 = match self.stage.view.is_compact {
            true => self
                .compact
                .iter()
                .map(|own| Vec3::from(scene::compact_irradiance(own, position, normal)))
                .sum(),
            false => self
                .full
                .iter()
                .map(|own| Vec3::from(scene::punctual_irradiance(own, position, normal)))
                .sum(),
        };
        let albedo = Vec3::from_slice(&prop.tint) * filtered_tile(uv);
        Some(scene::display(irradiance.into(), albedo.into(), self.stage.view.exposure))
    }
}
