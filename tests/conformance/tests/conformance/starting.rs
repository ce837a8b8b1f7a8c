//! The getting-started pages for TypeScript and C++, followed to their picture. `tests/renderer` has Rust's.

use std::fs;
use std::process::Command;

use lightgen::{Builder, Target};
use lightgen_conformance::{
    assert_is_first_picture, available, installed, node_package, numbers, run, workspace,
};

use crate::browser::Chromium;
use crate::build_tools::Project;
use crate::manual::blocks;

#[test]
fn typescript_draws_the_floor_in_a_browser() {
    let Some((chromium, esbuild)) = Chromium::find().zip(node_package("esbuild")) else { return };
    let (page, site) = ("docs/start-typescript.md", tempfile::tempdir().unwrap());
    let path = |name: &str| site.path().join(name);
    fs::copy(workspace().join("lightgen/src/bin/lightgen/starter.toml"), path("lights.toml"))
        .unwrap();
    let builder = Builder::new()
        .schema(path("lights.toml"))
        .target(Target::TypeScript)
        .target(Target::GlslEs);
    builder.generate().unwrap().write_to(path("generated")).unwrap();
    fs::write(path("main.ts"), &blocks(page, "ts")[0]).unwrap();
    fs::write(path("index.html"), &blocks(page, "html")[0]).unwrap();
    let mut bundle = Command::new(esbuild.join("bin/esbuild"));
    run(bundle.args(["main.ts", "--bundle", "--outfile=main.js"]).current_dir(&site)).unwrap();

    let (url, script) =
        (format!("file://{}", path("index.html").display()), "tests/browser/first-picture.ts");
    let pixels = numbers(&chromium.visit(&url, &workspace().join(script), false));
    let mut file = b"P6 256 256 255\n".to_vec();
    file.extend(pixels.into_iter().map(|byte| byte as u8));
    assert_is_first_picture(&file);
}

#[test]
fn cpp_draws_the_floor_with_opengl_es() {
    let headers = available(
        "the OpenGL ES headers",
        fs::metadata("/usr/include/GLES3/gl3.h").map_err(|own| own.to_string()),
    );
    let Some(project) = headers.and(installed("make")).and(Project::new("cmake")) else { return };
    let page = "docs/start-cpp.md";
    project.run("lightgen", &["init", "--host", "cpp"]).unwrap();
    project.write("Lightgen.cmake", &project.run("lightgen", &["cmake"]).unwrap());
    project.write("CMakeLists.txt", &blocks(page, "cmake")[0]);
    project.write("main.cpp", &blocks(page, "cpp")[0]);
    for arguments in [["-B", "build"], ["--build", "build"]] {
        project.run("cmake", &arguments).unwrap_or_else(|log| panic!("{log}"));
    }
    project.run(project.path("build/floor"), &[]).unwrap();
    assert_is_first_picture(&fs::read(project.path("floor.ppm")).unwrap());
}
