//! A glTF file's lights, in world space, and a swarm of small ones.

use glam::{Mat4, Vec2, Vec3};
use gltf::khr_lights_punctual::Kind;

use crate::Result;
use crate::scene::{Light, LightDirectional, LightPoint, LightSpot};

/// The four lights of `lights.gltf`, among this many small points and spots.
pub fn default_lights(count: u16) -> Result<Vec<Light>> {
    let swarm = (0..count).map(|index| {
        // Each is a golden angle further round than the one before, so that they spread evenly.
        let (number, hue) = (f32::from(index), f32::from(index) * 2.1);
        let [x, z] =
            (Vec2::from_angle(2.399_963 * number) * 16.0 * (number / f32::from(count)).sqrt())
                .into();
        let color =
            [0.0, 2.1, 4.2].map(|phase: f32| (0.5 + 0.5 * (hue / 7.0 + phase).cos()).powi(2));
        match index % 4 {
            0 => {
                let (position, direction) = ([x, 1.2, z], [0.3, -1.0, 0.0]);
                LightSpot {
                    color,
                    intensity: 6.0,
                    position,
                    direction,
                    range: 1.8,
                    inner_cone_angle: 0.15,
                    outer_cone_angle: 0.3,
                }
                .into()
            }
            _ => LightPoint {
                color,
                intensity: 0.16,
                position: [x, 0.2 + 0.1 * f32::from(index % 5), z],
                range: 0.9,
            }
            .into(),
        }
    });
    Ok(load_lights(include_bytes!("../lights.gltf"))?.into_iter().chain(swarm).collect())
}

/// The lights of the default scene in a `.gltf` or a `.glb`, in the order of their nodes.
pub fn load_lights(file: &[u8]) -> Result<Vec<Light>> {
    let document = gltf::Gltf::from_slice(file)?;
    let scene =
        document.default_scene().or(document.scenes().next()).ok_or("the file has no scene")?;
    let mut waiting: Vec<_> = scene.nodes().map(|node| (node, Mat4::IDENTITY)).collect();
    let mut visited = std::collections::BTreeMap::new();
    while let Some((node, parent)) = waiting.pop() {
        let world = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        if visited.insert(node.index(), node.light().map(|light| placed(&light, world))).is_some() {
            return Err(format!("node {} has two parents", node.index()).into());
        }
        waiting.extend(node.children().map(|child| (child, world)));
    }
    let lights: Vec<Light> = visited.into_values().flatten().collect();
    lights.iter().try_for_each(Light::validate)?;
    Ok(lights)
}

fn placed(light: &gltf::khr_lights_punctual::Light<'_>, world: Mat4) -> Light {
    let (color, intensity, range) =
        (light.color(), light.intensity(), light.range().unwrap_or(f32::INFINITY));
    let position = world.transform_point3(Vec3::ZERO).into();
    let direction = world.transform_vector3(Vec3::NEG_Z).normalize_or_zero().into();
    match light.kind() {
        Kind::Directional => LightDirectional { color, intensity, direction }.into(),
        Kind::Point => LightPoint { color, intensity, position, range }.into(),
        Kind::Spot { inner_cone_angle, outer_cone_angle } => LightSpot {
            color,
            intensity,
            position,
            direction,
            range,
            inner_cone_angle,
            outer_cone_angle,
        }
        .into(),
    }
}
