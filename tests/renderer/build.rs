//! Generates the buffers, the light and its falloff, for the host and for the shader.

fn main() -> Result<(), lightgen::Error> {
    // The second is what `lightgen init` writes, for the program that the manual starts with.
    lightgen::Builder::new()
        .schema("scene.toml")
        .schema("../../lightgen/src/bin/lightgen/starter.toml")
        .build()
}
