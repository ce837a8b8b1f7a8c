//! The lights against glTF-Transform's, and the picture against one that the CPU makes.

mod bounds;
mod ray_caster;

use std::process::Command;

use lightgen_conformance::{assert_is_first_picture, available, reference_file, workspace};
use lightgen_renderer::scene::Light;
use lightgen_renderer::{Renderer, Stage, Uploads, default_lights, load_lights};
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

const SIZE: [u16; 2] = [220, 100];

fn renderer() -> Option<Renderer> {
    available("a wgpu adapter", Renderer::new().map_err(|cause| cause.to_string()))
}

fn picture(renderer: &Renderer, stage: &Stage) -> Vec<[u8; 4]> {
    renderer.frame(&Uploads::new(renderer, stage).unwrap()).unwrap()
}

/// The reference scenes, and a swarm with each size of light.
fn stages() -> impl Iterator<Item = Stage> {
    let scenes = SCENES.into_iter().filter_map(reference_lights).map(|own| (own, false));
    let swarms = [false, true].map(|is_compact| (default_lights(2048).unwrap(), is_compact));
    scenes.chain(swarms).map(|(lights, is_compact)| {
        let mut stage = Stage::new(lights, SIZE);
        stage.view.is_compact = is_compact;
        stage
    })
}

#[test]
fn the_picture_is_the_one_that_the_cpu_gives() {
    /// Every pixel would take minutes in a debug build. This is no factor of the width.
    const STEP: usize = 43;
    let Some(renderer) = renderer() else { return };
    for stage in stages() {
        let (pixels, caster) = (picture(&renderer, &stage), ray_caster::RayCaster::new(&stage));
        let mut compared = Vec::new();
        for (index, pixel) in (0_u16..).zip(&pixels).step_by(STEP) {
            let (x, y) = (index % SIZE[0], index / SIZE[0]);
            let Some(color) = caster.color(x, y) else { continue };
            let is_near = |(byte, lane): (&u8, f32)| (f32::from(*byte) - lane * 255.0).abs() <= 4.0;
            assert!(pixel.iter().zip(color).all(is_near), "{pixel:?}, not {color:?}, at {x}, {y}");
            compared.push(pixel);
        }
        let shades = std::collections::BTreeSet::from_iter(&compared).len();
        assert!(
            compared.len() > pixels.len() / STEP * 4 / 5 && shades > 20,
            "{} {shades}",
            compared.len()
        );
    }
}

#[test]
fn culling_changes_no_pixel() {
    let Some(renderer) = renderer() else { return };
    // So many lights in one place fill their clusters.
    let mut crowd = default_lights(300).unwrap();
    crowd.extend(vec![crowd[5]; 300]);
    for mut stage in stages().chain([Stage::new(crowd, SIZE)]) {
        let culled = picture(&renderer, &stage);
        stage.view.is_culled = false;
        assert!(culled == picture(&renderer, &stage));
    }
}

#[test]
fn the_manuals_first_program_draws_the_floor() {
    let Some(_) = renderer() else { return };
    let page = std::fs::read_to_string(workspace().join("docs/start-rust.md")).unwrap();
    let program =
        include_str!("../../src/bin/first-picture.rs").replace("/starter.rs", "/lights.rs");
    assert!(page.contains(&program), "the page must have the program:\n{program}");
    let folder = tempfile::tempdir().unwrap();
    assert!(
        Command::new(env!("CARGO_BIN_EXE_first-picture"))
            .current_dir(&folder)
            .status()
            .unwrap()
            .success()
    );
    assert_is_first_picture(&std::fs::read(folder.path().join("floor.ppm")).unwrap());
}
