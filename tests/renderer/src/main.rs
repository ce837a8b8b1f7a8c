//! `lightgen-renderer OUT.png [SCENE.gltf]`

use std::fs;
use std::process::ExitCode;

use lightgen_renderer::{Renderer, Result, Stage, Uploads, default_lights, load_lights};

const SIZE: [u16; 2] = [1320, 600];
const SMALL_LIGHTS: u16 = 4096;

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("error: {error}")).map_or(2.into(), |()| ExitCode::SUCCESS)
}

fn run() -> Result<()> {
    let mut arguments = std::env::args_os().skip(1);
    let out = arguments.next().filter(|out| !out.as_encoded_bytes().starts_with(b"-"));
    let out = out.ok_or("usage: lightgen-renderer OUT.png [SCENE.gltf]")?;
    let lights = match arguments.next() {
        Some(file) => load_lights(&fs::read(file)?)?,
        None => default_lights(SMALL_LIGHTS)?,
    };
    let renderer = Renderer::new()?;
    let pixels = renderer.frame(&Uploads::new(&renderer, &Stage::new(lights, SIZE))?)?;

    let mut image = Vec::new();
    let mut encoder = png::Encoder::new(&mut image, SIZE[0].into(), SIZE[1].into());
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(pixels.as_flattened())?;
    Ok(fs::write(out, image)?)
}
