//! A crate outside the workspace that uses lightgen as a user would.

use std::fs;
use std::path::Path;
use std::process::Command;

use lightgen::Builder;
use lightgen_conformance::{run, workspace};

const MAIN: &str = r#"
#![deny(warnings, clippy::pedantic)]
#![forbid(unsafe_code)]
mod scene {
    include!(concat!(env!("OUT_DIR"), "/scene.rs"));
}
mod macro_made {
    lightgen_derive::include_schema!("macro.toml");
}
mod bound;
fn main() {
    print!("{} {} {}", scene::Lights::SIZE, macro_made::TWICE, bound::size());
}
"#;

/// Its schema is in no other macro, so only the derive can notice that it has changed.
const BOUND: &str = r#"
#[allow(dead_code)] struct Result; #[allow(dead_code)] struct Option; #[allow(dead_code)] struct Some; mod core {}

#[derive(lightgen_derive::Pack)]
#[lightgen(schema = "bound.toml", default)]
pub enum Lamp { Bulb { power: f32 }, Off }

#[derive(lightgen_derive::Pack)]
#[lightgen(schema = "bound.toml", default)]
struct Row<'a> { lamps: &'a [Lamp], turn: [[f32; 2]; 2], gain: ::core::option::Option<f32> }

#[derive(lightgen_derive::Pack)]
#[lightgen(schema = "bound.toml", default)]
struct Weights;

pub fn size() -> usize {
    let row = Row { lamps: &[Lamp::Off, Lamp::Bulb { power: 1.0 }], turn: [[0.0; 2]; 2], gain: None };
    assert_eq!(row.pack().unwrap().1.lamps.stored, 1);
    Weights.pack().len()
}
"#;

const BOUND_SCHEMA: &str = r#"
import = ["bound_base.toml"]
light.Lamp.kinds = { Bulb.fields = ["power: f32"], Off = {} }
struct.Cell.fields = ["power: f32"]
packing.Cell = { from = "Lamp", skip = ["Off"], kinds.Bulb.slots.power.at = "power" }
struct.Weights.fields = ["all: array<f32, LENGTH>"]
buffer.Row.space = "storage"
buffer.Row.fields = ["turn: mat2x2f", "gain: option<f32>", { name = "lamps", type = "array<Cell, 2>", overflow = "error" }]
"#;

const SCENE: &str = r#"
import = ["base.toml"]
targets = ["rust", "wgsl", "glsl", "glsl-es"]
buffer.Lights = { space = "uniform", fields = ["colors: array<vec4f, COUNT>"] }
"#;

fn build_script() -> String {
    crate::manual::blocks("docs/getting-started.md", "rust")[0].replace("lights.toml", "scene.toml")
}

struct UserCrate(tempfile::TempDir);

impl UserCrate {
    fn new() -> Self {
        let user = Self(tempfile::tempdir().unwrap());
        let [library, macros] = ["lightgen", "lightgen-derive"].map(|name| workspace().join(name));
        user.write(
            "Cargo.toml",
            &format!(
                "[package]\nname = 'user'\nedition = '2021'\n[workspace]\n\
             [dependencies]\nlightgen-derive.path = {macros:?}\n\
             [build-dependencies]\nlightgen = {{ path = {library:?}, default-features = false }}\n"
            ),
        );
        // The same versions as the workspace, so that nothing need be downloaded.
        user.write("Cargo.lock", &fs::read_to_string(workspace().join("Cargo.lock")).unwrap());
        user.write("build.rs", &build_script());
        user.write("src/main.rs", MAIN);
        user.write("src/bound.rs", BOUND);
        user.write("bound.toml", BOUND_SCHEMA);
        user.write("bound_base.toml", "const.LENGTH = 1");
        user.write("scene.toml", SCENE);
        user.write("base.toml", "const.COUNT = 2");
        user.write("macro.toml", "import = ['macro_base.toml']\nconst.TWICE = '2 * ONCE'");
        user.write("macro_base.toml", "const.ONCE = 1");
        user
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn cargo(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO"));
        command.args(arguments).arg("--offline").current_dir(self.0.path());
        command
            .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("user"))
            .env("CARGO_TERM_COLOR", "never");
        command
    }

    /// What the program printed, and what Cargo did.
    fn run(&self) -> (String, String) {
        let output = self.cargo(&["run"]).output().unwrap();
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
    }
}

#[test]
fn a_users_crate_builds_and_rebuilds_exactly_when_a_schema_changes() {
    let user = UserCrate::new();
    let (printed, log) = user.run();
    assert_eq!(printed, "32 2 4", "{log}");
    let tree = run(&mut user.cargo(&["tree"])).unwrap();
    assert!(
        tree.contains("toml")
            && !["naga", "clap", "serde_json"].iter().any(|name| tree.contains(name)),
        "{tree}"
    );

    // Without the default features, the output is the same byte for byte.
    let expected = Builder::new().schema(user.0.path().join("scene.toml")).generate().unwrap();
    let missing = expected.changes(user.0.path().join("shaders")).unwrap();
    assert!(
        missing.len() == 1
            && missing[0].path().ends_with("scene.rs")
            && missing[0].found().is_none()
    );

    user.write("notes.txt", "unrelated");
    let (_, log) = user.run();
    assert!(log.contains("Finished") && !log.contains("Compiling"), "{log}");

    user.write("base.toml", "const.COUNT = 3");
    assert_eq!(user.run().0, "48 2 4");
    user.write("macro_base.toml", "const.ONCE = 4");
    assert_eq!(user.run().0, "48 8 4");
    user.write("scene.toml", &SCENE.replace("vec4f, COUNT", "mat4x4f, 100 * COUNT"));
    let (printed, log) = user.run();
    assert!(printed == "19200 8 4" && log.contains("some devices allow only 16384"), "{log}");

    user.write("scene.toml", SCENE);
    user.run();
    user.write("bound_base.toml", "const.LENGTH = 2");
    assert_eq!(user.run().0, "48 8 8");
    user.write("bound.toml", &BOUND_SCHEMA.replace("LENGTH", "3"));
    assert_eq!(user.run().0, "48 8 12");

    let manifest = fs::read_to_string(user.0.path().join("Cargo.toml")).unwrap();
    for edition in ["2021", "2024"] {
        user.write("Cargo.toml", &manifest.replace("2021", edition));
        run(&mut user.cargo(&["clippy"])).unwrap_or_else(|log| panic!("{log}"));
    }

    user.write(
        "Cargo.toml",
        &manifest
            .replace("default-features = false", "default-features = false, features = ['check']"),
    );
    user.write("build.rs", &build_script().replace(".build()", ".check(\"own\").build()"));
    user.write("own/a.frag", "uniform Lights { vec4 colors[3]; };");
    assert_eq!(user.run().0, "48 8 12");
    user.write("own/a.frag", "uniform Lights { vec4 colors[4]; };");
    assert!(user.run().1.contains("has 4 entries, but the schema has 3"));

    user.write("scene.toml", &SCENE.replace("vec4f", "vec5f"));
    let (_, log) = user.run();
    assert!(
        log.contains("error: unknown type `vec5f`") && log.contains("--> scene.toml:4:"),
        "{log}"
    );
}
