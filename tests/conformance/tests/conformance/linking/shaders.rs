//! One shader holds every output, and refuses a `view` of another version.

use lightgen_conformance::{Glslang, Gpu, Input, Probe, Tint, Wesl};

use super::{Engine, frame_bytes};

const FILES: [&str; 7] = [
    "core/view",
    "game/fog",
    "game/bounce",
    "game/sky",
    "game/frame",
    "game/frame/Frame",
    "core/view/View",
];

fn joined(engine: &Engine, extension: &str) -> String {
    FILES.map(|name| engine.read(&format!("{name}.{extension}"))).concat()
}

/// An oct16 of zeros is +Z.
fn probes() -> Vec<Probe> {
    vec![
        Probe::float("frame.fog.eye.clipFromWorld[0][0]", 7.0),
        Probe::near("Camera_forward(frame.camera).z", 1.0),
        Probe::float("Fog_tint(frame.fog).x + Bounce_tint(frame.bounce).x", 0.0),
        Probe::integer("frame.sky.weather == WEATHER_RAIN", 1),
    ]
}

#[test]
fn wgsl() {
    let (Some(gpu), Some(tint)) = (Gpu::vulkan(), Tint::find()) else { return };
    let [same, other] = [4, 3].map(|cascades| joined(&Engine::new(cascades), "wgsl"));
    gpu.assert_wgsl_reads(&same, Input::Uniform(0, &frame_bytes()), &probes());
    assert!(naga::front::wgsl::parse_str(&other).unwrap_err().message().contains("LIGHTGEN_view_"));
    let errors = tint.errors(&[same, other]);
    assert!(errors[0].is_empty() && errors[1].contains("LIGHTGEN_view_"), "{errors:?}");
}

#[test]
fn glsl() {
    let (Some(gpu), Some(glslang)) = (Gpu::vulkan(), Glslang::find()) else { return };
    let includes = |engine: &Engine| {
        ["core/view.glsl", "game/frame/Frame.glsl"]
            .map(|name| format!("#include {:?}\n", engine.path(name)))
            .concat()
    };
    let (same, other) = (Engine::new(4), Engine::new(3));
    gpu.assert_glsl_reads(&glslang, &includes(&same), Input::Uniform(0, &frame_bytes()), &probes());
    glslang.check_es(&joined(&same, "es.glsl")).unwrap_or_else(|log| panic!("{log}"));
    let logs = [
        glslang.reflect_source(&includes(&other)).err(),
        glslang.check_es(&joined(&other, "es.glsl")).err(),
    ];
    for log in logs.map(Option::unwrap) {
        assert!(log.contains("another version of the schema view"), "{log}");
    }
}

const MAIN: &str = "
import package::core::view::Camera_forward;
import package::game::{bounce::Bounce_tint, fog::Fog_tint, sky::WEATHER_RAIN};
import package::game::frame::Frame::frame;

fn uses() -> vec3f {
    return Camera_forward(frame.camera) + Fog_tint(frame.fog) + Bounce_tint(frame.bounce) + f32(WEATHER_RAIN);
}
";

#[test]
fn wesl() {
    let (Some(gpu), Some(wesl)) = (Gpu::vulkan(), Wesl::find()) else { return };
    let link = |engine: Engine| {
        let files = FILES.map(|name| format!("{name}.wesl")).map(|name| (engine.read(&name), name));
        let files = files.iter().map(|(text, name)| (name.as_str(), text.as_str()));
        wesl.link(files.chain([("main.wesl", MAIN)]), "main.wesl")
    };
    let linked = link(Engine::new(4)).unwrap_or_else(|error| panic!("{error}"));
    gpu.assert_wgsl_reads(&linked, Input::Uniform(0, &frame_bytes()), &probes());
    let error = link(Engine::new(3)).unwrap_err();
    assert!(error.contains("LIGHTGEN_Camera_"), "{error}");
}
