//! The manual's two schemas, unchanged, in two crates.

use lightgen_conformance::{naga_module, workspace};

use super::manuals;
use crate::build_script::UserCrate;

const BUILD: &str = "fn main() -> Result<(), lightgen::Error> { lightgen::Builder::new().schema(\"schema\").build() }";

const MAIN: &str = r#"
#![deny(warnings)]
use engine_core::view;
use view::traits::Buffer;

mod shading {
    include!(concat!(env!("OUT_DIR"), "/shading.rs"));
}

#[derive(lightgen_derive::Pack)]
#[lightgen(schema = "view.toml", module = engine_core::view, item = "View")]
struct Eye { camera: shading::Camera, time: f32 }

#[derive(lightgen_derive::Pack)]
#[lightgen(schema = "schema/shading.toml", module = shading, item = "Shadows")]
struct Sun { cameras: [view::Camera; 4], bias: f32 }

fn size<B: for<'a> Buffer<Lists<'a> = ()>>(buffer: &B) -> Result<usize, view::PackError> {
    Ok(buffer.pack_with((), &mut [0; 512])?.size)
}

fn main() -> Result<(), view::PackError> {
    let camera = view::Camera::default();
    let shadows = shading::Shadows { cameras: [camera; 4], bias: 0.5 };
    assert_eq!(shading::Shadows::unpack(&shadows.pack())?.bias, 0.5);
    let (eye, sun) = (Eye { camera, time: 0.0 }, Sun { cameras: [camera; 4], bias: 0.5 });
    assert_eq!([size(&view::View::default())?, size(&eye)?, size(&shadows)?, size(&sun)?], [96, 96, 336, 336]);
    print!("{}", [view::WGSL, Sun::COMMON_WGSL, Eye::WGSL, shading::Shadows::WGSL].concat());
    Ok(())
}
"#;

#[test]
fn two_crates_share_one_camera_one_error_and_one_shader() {
    let (user, [view, shading]) = (UserCrate::new("user", &[]), manuals());
    let (own, macros) = (user.manifest(), workspace().join("lightgen-derive"));
    let (_, build_dependencies) = own.split_once("[workspace]").unwrap();
    let package = &crate::manual::blocks("docs/linking.md", "toml")[2];
    user.write("core/Cargo.toml", &format!("{package}edition = '2024'\n{build_dependencies}"));
    user.write("core/build.rs", BUILD);
    user.write("core/schema/view.toml", &view);
    user.write(
        "core/src/lib.rs",
        "pub mod view { include!(concat!(env!(\"OUT_DIR\"), \"/view.rs\")); }",
    );
    let own = own.replace("'user'", "'game'");
    user.write(
        "Cargo.toml",
        &format!(
            "{own}[dependencies]\nengine-core.path = 'core'\nlightgen-derive.path = {macros:?}\n"
        ),
    );
    user.write("build.rs", BUILD);
    user.write("schema/shading.toml", &shading);
    user.write("src/main.rs", MAIN);

    let (printed, log) = user.run();
    assert!(!printed.is_empty(), "{log}");
    naga_module(&format!(
        "{printed}fn both() -> vec3f {{ return Camera_forward(view.camera) + Camera_forward(shadows.cameras[1]); }}"
    ));

    user.write("core/schema/view.toml", &view.replace("oct16", "snorm8"));
    let (edited, log) = user.run();
    assert!(!edited.is_empty() && edited != printed, "{log}");

    user.write("core/build.rs", &BUILD.replace(".build()", ".define(\"CASCADES\", 2).build()"));
    let (_, log) = user.run();
    for message in [
        "shading was generated from another version of the schema view",
        "this `module` was generated from another",
    ] {
        assert!(log.contains(message), "{log}");
    }
}
