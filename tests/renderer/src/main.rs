//! `lightgen-renderer OUT.png [SCENE.gltf]`

use std::fs;
use std::process::ExitCode;

use lightgen_renderer::{DEFAULT_SCENE, Renderer, Result, load_lights, stage_for};

const SIZE: [u32; 2] = [880, 400];

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("error: {error}")).map_or(2.into(), |()| ExitCode::SUCCESS)
}

fn run() -> Result<()> {
    let mut arguments = std::env::args_os().skip(1);
    let out = arguments.next().filter(|out| !out.as_encoded_bytes().starts_with(b"-"));
    let out = out.ok_or("usage: lightgen-renderer OUT.png [SCENE.gltf]")?;
    let lights = load_lights(&arguments.next().map_or(Ok(DEFAULT_SCENE.into()), fs::read)?)?;
    let pixels = Renderer::new()?.render(&stage_for(&lights, SIZE), &lights)?;

    let mut image = Vec::new();
    let mut encoder = png::Encoder::new(&mut image, SIZE[0], SIZE[1]);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(pixels.as_flattened())?;
    Ok(fs::write(out, image)?)
}
