//! A glTF file's lights, in world space.

use glam::{Mat4, Vec3};
use gltf::khr_lights_punctual::Kind;

use crate::Result;
use crate::scene::{Light, LightDirectional, LightPoint, LightSpot};

/// A spot, two points and a directional light.
pub const DEFAULT_SCENE: &[u8] = include_bytes!("../lights.gltf");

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
