//! The lights against glTF-Transform's, and the picture against one made by the generated Rust.

use glam::{Mat3, Vec3};
use lightgen_conformance::{available, reference_file};
use lightgen_renderer::scene::{Light, PunctualLight, Stage, display, punctual_irradiance};
use lightgen_renderer::{DEFAULT_SCENE, Renderer, load_lights, stage_for};
use serde_json::{Value, json};

const SCENES: [&str; 4] = ["LightsDirectional", "LightsSpot", "lightCulling", "spotLightTest"];

fn reference_lights(scene: &str) -> Option<Vec<Light>> {
    Some(load_lights(reference_file(&format!("gltf/{scene}.gltf"))?.as_bytes()).unwrap())
}

fn numbers(value: &Value) -> Vec<f64> {
    value.as_array().map_or_else(
        || Vec::from_iter(value.as_f64()),
        |lanes| lanes.iter().flat_map(numbers).collect(),
    )
}

#[test]
fn the_lights_are_the_recorded_ones() {
    for scene in SCENES {
        let Some(lights) = reference_lights(scene) else { return };
        let recorded: Value =
            serde_json::from_str(&reference_file(&format!("gltf/{scene}.lights.json")).unwrap())
                .unwrap();
        let recorded = recorded["lights"].as_array().unwrap();
        assert_eq!(lights.len(), recorded.len(), "{scene}");
        for (light, recorded) in lights.iter().zip(recorded) {
            // An infinite range becomes `null`, as in the record.
            let (kind, ours) = match light {
                Light::Directional(l) => (
                    "directional",
                    json!({ "color": l.color, "intensity": l.intensity, "direction": l.direction }),
                ),
                Light::Point(l) => (
                    "point",
                    json!({ "color": l.color, "intensity": l.intensity, "position": l.position, "range": l.range }),
                ),
                Light::Spot(l) => (
                    "spot",
                    json!({
                        "color": l.color, "intensity": l.intensity, "position": l.position, "range": l.range, "direction": l.direction,
                        "inner_cone_angle": l.inner_cone_angle, "outer_cone_angle": l.outer_cone_angle,
                    }),
                ),
            };
            assert_eq!(recorded["type"], kind);
            for (key, value) in ours.as_object().unwrap() {
                let (ours, theirs) = (numbers(value), numbers(&recorded[key]));
                let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-5 * b.abs().max(1.0);
                assert!(
                    ours.len() == theirs.len() && ours.iter().zip(&theirs).all(is_near),
                    "{scene}, {key}: {ours:?}, not {theirs:?}"
                );
            }
        }
    }
}

/// Which object a pixel shows, and its colour.
fn shade(stage: &Stage, lights: &[PunctualLight], x: f32, y: f32) -> (usize, [f32; 3]) {
    let (eye, ray) = (
        Vec3::from(stage.eye),
        (Mat3::from_cols_array_2d(&stage.rays) * Vec3::new(x, y, 1.0)).normalize(),
    );
    let spheres = stage.spheres.iter().enumerate().filter_map(|(index, sphere)| {
        let center = Vec3::from(sphere.center);
        let inside =
            sphere.radius.powi(2) - (center - eye).reject_from_normalized(ray).length_squared();
        let depth = (center - eye).dot(ray) - inside.sqrt();
        (inside > 0.0)
            .then(|| (depth, index + 1, (eye + ray * depth - center).normalize(), sphere.albedo))
    });
    let floor = (
        if ray.y < 0.0 { (stage.floor_height - eye.y) / ray.y } else { 1e6 },
        0,
        Vec3::Y,
        stage.floor_albedo,
    );
    let (depth, object, normal, albedo) = spheres.fold(floor, |a, b| if b.0 < a.0 { b } else { a });
    let each = lights.iter().map(|light| {
        Vec3::from(punctual_irradiance(light, (eye + ray * depth).into(), normal.into()))
    });
    (object, display(each.sum::<Vec3>().into(), albedo, stage.exposure))
}

#[test]
fn the_picture_is_the_one_that_the_generated_rust_gives() {
    const WIDTH: u16 = 220;
    let Some(renderer) =
        available("a wgpu adapter", Renderer::new().map_err(|cause| cause.to_string()))
    else {
        return;
    };
    for lights in
        SCENES.into_iter().filter_map(reference_lights).chain([load_lights(DEFAULT_SCENE).unwrap()])
    {
        let stage = stage_for(&lights, [WIDTH.into(), 100]);
        let packed: Vec<PunctualLight> =
            lights.iter().filter_map(PunctualLight::from_light).collect();
        let pixels = renderer.render(&stage, &lights).unwrap();
        let mut silhouettes = 0;
        for (index, pixel) in (0..).zip(&pixels) {
            let (x, y) = (f32::from(index % WIDTH), f32::from(index / WIDTH));
            let (object, color) = shade(&stage, &packed, x, y);
            let corners = [(-0.05, -0.05), (-0.05, 0.05), (0.05, -0.05), (0.05, 0.05)];
            if corners.iter().any(|(dx, dy)| shade(&stage, &[], x + dx, y + dy).0 != object) {
                silhouettes += 1;
                continue;
            }
            let is_near =
                |(byte, lane): (&u8, f32)| (f32::from(*byte) - (lane * 255.0).round()).abs() <= 1.0;
            assert!(pixel.iter().zip(color).all(is_near), "{pixel:?}, not {color:?}, at {x}, {y}");
        }
        let shades: std::collections::BTreeSet<_> = pixels.iter().collect();
        assert!(
            silhouettes < pixels.len() / 100 && shades.len() > 100,
            "{silhouettes} {}",
            shades.len()
        );
    }
}
