//! A CMake project outside the checkout.

use std::fs;

use lightgen_conformance::{installed, workspace};

use crate::build_tools::Project;

const SCHEMA: &str = "targets = ['cpp', 'wgsl', 'glsl']\nimport = ['IMPORT']\n\
                      buffer.B = { space = 'uniform', fields = ['a: array<vec4f, N>'] }";
const MAIN: &str = "#include <cstdio>\n#include <lights.hpp>\nint main() { std::printf(\"%zu\", lights::B::SIZE); }";

fn shader(length: u32) -> String {
    format!(
        "#version 450\nlayout(std140, binding = 0) uniform B {{ vec4 a[{length}]; }};\nvoid main() {{}}\n"
    )
}

fn follows_the_schema(generator: &str) {
    let Some(project) = installed("ninja").and(Project::new("cmake")) else { return };
    project.write(
        "Lightgen.cmake",
        &fs::read_to_string(workspace().join("lightgen/cmake/Lightgen.cmake")).unwrap(),
    );
    let opening = "cmake_minimum_required(VERSION 3.21)\nproject(engine CXX)\nadd_executable(engine main.cpp)\n";
    project.write(
        "CMakeLists.txt",
        &(opening.to_owned() + &crate::manual::blocks("docs/cpp.md", "cmake")[0]),
    );
    project.write("main.cpp", MAIN);
    project.write("shaders/lit.frag", &shader(2));
    project.write("lights.toml", &SCHEMA.replace("IMPORT", "a b/common.toml"));
    project.write("a b/common.toml", "const.N = 2");
    project.run("cmake", &["-G", generator, "-B", "build"]).unwrap();

    let builds = |size: &str| {
        let logs = [(); 2].map(|()| {
            project.run("cmake", &["--build", "build"]).unwrap_or_else(|log| panic!("{log}"))
        });
        assert!(logs[0].contains("Generating lights.hpp"), "{logs:?}");
        assert!(
            !["Generating", "Building", "Linking"].iter().any(|word| logs[1].contains(word)),
            "{logs:?}"
        );
        assert_eq!(project.run(project.path("build/engine"), &[]).unwrap(), size);
    };
    builds("32");
    project.run("ctest", &["--test-dir", "build", "--no-tests=error"]).unwrap();
    project.write("a b/common.toml", "const.N = 3");
    builds("48");
    assert!(project.run("ctest", &["--test-dir", "build"]).is_err());
    project.write("a b/common.toml", "const.N = 3 # The output stays the same.");
    builds("48");
    fs::rename(project.path("a b/common.toml"), project.path("renamed.toml")).unwrap();
    project.write("lights.toml", &SCHEMA.replace("IMPORT", "renamed.toml"));
    builds("48");

    project.write("lights.toml", "const.N = 1");
    assert!(
        project
            .run("cmake", &["--build", "build"])
            .unwrap_err()
            .contains("lights.hpp` is not generated")
    );
}

#[test]
fn ninja_rebuilds_for_a_change_and_otherwise_rests() {
    follows_the_schema("Ninja");
}

#[test]
fn make_rebuilds_for_a_change_and_otherwise_rests() {
    follows_the_schema("Unix Makefiles");
}
