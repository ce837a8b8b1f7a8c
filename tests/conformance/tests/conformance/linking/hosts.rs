//! Each host has one `Camera` and one error, and refuses a `view` of another version.

use std::fs;

use lightgen_conformance::{Dialect, Node, Program, Tsc, hex_bytes, include};
use serde_json::json;

use super::{Engine, frame_bytes};

const MISMATCH: &str = "was generated from another version of the schema view";

const RUST: &str = r#"
use frame::traits::{Buffer, Space};

fn upload<B: Buffer>(buffer: &B, lists: B::Lists<'_>) -> Result<Vec<u8>, frame::PackError> {
    assert_eq!(B::SPACE, Space::Uniform);
    let mut bytes = vec![0; buffer.size_with(lists)];
    buffer.pack_with(lists, &mut bytes)?;
    Ok(bytes)
}

fn main() -> Result<(), frame::PackError> {
    let mut camera = view::Camera::default();
    camera.clip_from_world[0][0] = 7.0;
    let fog = fog::Fog { eye: camera, ..Default::default() };
    let sky = sky::Sky { weather: sky::Weather::Rain };
    let mut bytes = upload(&frame::Frame { camera, fog, sky, ..Default::default() }, ())?;
    bytes.iter().for_each(|byte| print!("{byte:02x}"));
    assert_eq!(upload(&view::View { camera, time: 0.0 }, ())?[..80], bytes[..80]);
    assert_eq!(sky::Sky::unpack(&bytes[192..])?, frame::Frame::unpack(&bytes)?.sky);
    let _: view::PackError = fog::Fog::unpack(&[]).unwrap_err();
    bytes[192] = 3;
    assert_eq!(frame::Frame::unpack(&bytes), Err(frame::PackError::UnknownCode { name: "Weather", code: 3 }));
    Ok(())
}
"#;

#[test]
fn rust() {
    let program = |engine: &Engine| {
        let modules =
            ["core/view", "game/fog", "game/bounce", "game/sky", "game/frame"].map(|name| {
                format!(
                    "mod {} {{ include!({:?}); }}\n",
                    &name[5..],
                    engine.path(&format!("{name}.rs"))
                )
            });
        Program::new(&(modules.concat() + RUST))
    };
    let engine = Engine::new(4);
    assert_eq!(hex_bytes(&program(&engine).run()), frame_bytes());
    program(&engine)
        .check("clippy-driver", &["--edition=2021", "-Adead_code"])
        .unwrap_or_else(|log| panic!("{log}"));
    let log = program(&Engine::new(3)).build(&[]).unwrap_err();
    assert!(log.contains(MISMATCH), "{log}");
}

const TYPESCRIPT: &str = r#"
import { type Camera, PackError } from "./core/view.js";
import { packFrame } from "./game/frame.js";

export function run(): [Uint8Array, boolean] {
  const camera: Camera = { clipFromWorld: [7, ...new Array<number>(15).fill(0)] };
  const bytes = packFrame({ camera, fog: { eye: camera }, sky: { weather: "Rain" } });
  try {
    return [packFrame({ sky: { weather: 3 } }), false];
  } catch (error) {
    return [bytes, error instanceof PackError];
  }
}
"#;

#[test]
fn typescript() {
    let (Some(tsc), Some(node)) = (Tsc::find(), Node::find()) else { return };
    let outcomes = |engine: Engine| {
        let main = engine.path("main.ts");
        fs::write(&main, TYPESCRIPT).unwrap();
        (tsc.check(&[&main]), node.call(&main, "run", json!([])))
    };
    let (checked, found) = outcomes(Engine::new(4));
    checked.unwrap_or_else(|log| panic!("{log}"));
    let found = found.unwrap();
    assert_eq!((hex_bytes(found[0].as_str().unwrap()), &found[1]), (frame_bytes(), &json!(true)));
    let (checked, found) = outcomes(Engine::new(3));
    for log in [checked.unwrap_err(), found.unwrap_err()] {
        assert!(log.contains("LIGHTGEN_view_"), "{log}");
    }
}

const CPP: &str = r#"
#include <cstdio>
static_assert(std::is_same_v<view::Camera, frame::Camera> && std::is_same_v<view::PackError, frame::PackError>);
int main() {
  view::Camera camera;
  camera.clipFromWorld[0][0] = 7;
  frame::Frame values;
  values.camera = values.fog.eye = camera;
  values.sky.weather = sky::Weather::Rain;
  for (const auto byte : values.pack()) std::printf("%02x", static_cast<unsigned>(byte));
}
"#;

#[test]
fn cpp() {
    let Some([gcc, clang, ..]) = Dialect::find() else { return };
    let build = |dialect: Dialect, engine: Engine| {
        let source = include(&engine.path("game/frame.hpp")) + CPP;
        dialect.build(&[&source], &["-I", engine.path("").to_str().unwrap()])
    };
    let program = build(clang, Engine::new(4)).unwrap_or_else(|log| panic!("{log}"));
    assert_eq!(hex_bytes(&program.run(&[]).unwrap()), frame_bytes());
    let log = build(gcc, Engine::new(3)).err().unwrap();
    assert!(log.contains(MISMATCH), "{log}");
}
