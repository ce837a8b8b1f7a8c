//! Any name in any role gives code that compiles and means the same, or an error with a place.

mod collisions;
mod derived;
mod roles;
mod sweep;

use std::fs;

use lightgen_conformance::{Generated, Glslang, Hlsl, Tint, naga_module};

/// The common file with this extension, and then every block's.
fn all_text(generated: &Generated, extension: &str) -> String {
    let buffers = generated.layout()["buffers"].as_object().unwrap().clone();
    let blocks = buffers.keys().map(|buffer| generated.block(buffer, extension));
    let paths =
        [generated.common(extension)].into_iter().chain(blocks.filter(|path| path.exists()));
    paths.map(|path| fs::read_to_string(path).unwrap()).collect()
}

/// Fails the test unless every shader compiler accepts all of the files as one shader.
fn assert_shaders_compile(generated: &Generated) {
    let wgsl = all_text(generated, "wgsl");
    naga_module(&wgsl);
    Tint::find().inspect(|tint| assert_eq!(tint.errors(&[wgsl]), [""]));
    Hlsl::find().inspect(|hlsl| hlsl.assert_accepts(&all_text(generated, "hlsli")));
    let Some(glslang) = Glslang::find() else { return };
    let vulkan = glslang.compile(&(all_text(generated, "glsl") + "void main() {}\n"));
    vulkan.unwrap_or_else(|log| panic!("{log}"));
    glslang.check_es(&all_text(generated, "es.glsl")).unwrap_or_else(|log| panic!("{log}"));
}
