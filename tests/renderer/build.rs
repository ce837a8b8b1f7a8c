//! Generates the buffers, the light and its falloff, for the host and for the shader.

fn main() -> Result<(), lightgen::Error> {
    lightgen::Builder::new().schema("scene.toml").build()
}
