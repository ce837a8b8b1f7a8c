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
    crate::manual::blocks("docs/start-rust.md", "rust")[0].replace("lights.toml", "scene.toml")
}

pub struct UserCrate {
    folder: tempfile::TempDir,
    /// Cargo locks a target folder, so tests that are to run at once each need their own.
    target: &'static str,
}

impl UserCrate {
    /// Its build script generates `scene.toml`, with these `features` of lightgen.
    pub fn new(target: &'static str, features: &[&str]) -> Self {
        let user = Self { folder: tempfile::tempdir().unwrap(), target };
        let library = workspace().join("lightgen");
        let manifest = format!(
            "[package]\nname = 'user'\nedition = '2021'\n[workspace]\n[build-dependencies]\n\
             lightgen = {{ path = {library:?}, default-features = false, features = {features:?} }}\n"
        );
        user.write("Cargo.toml", &manifest);
        // The same versions as the workspace, so that nothing need be downloaded.
        user.write("Cargo.lock", &fs::read_to_string(workspace().join("Cargo.lock")).unwrap());
        user.write("build.rs", &build_script());
        user.write("src/main.rs", "fn main() { print!(\"built\"); }");
        user.write("scene.toml", SCENE);
        user.write("base.toml", "const.COUNT = 2");
        user
    }

    /// Makes it use both macros too.
    fn with_macros(self) -> Self {
        let macros = workspace().join("lightgen-derive");
        let dependencies = format!("[dependencies]\nlightgen-derive.path = {macros:?}\n");
        self.write("Cargo.toml", &(self.manifest() + &dependencies));
        self.write("src/main.rs", MAIN);
        self.write("src/bound.rs", BOUND);
        self.write("bound.toml", BOUND_SCHEMA);
        self.write("bound_base.toml", "const.LENGTH = 1");
        self.write("macro.toml", "import = ['macro_base.toml']\nconst.TWICE = '2 * ONCE'");
        self.write("macro_base.toml", "const.ONCE = 1");
        self
    }

    pub fn manifest(&self) -> String {
        fs::read_to_string(self.folder.path().join("Cargo.toml")).unwrap()
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn cargo(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO"));
        command.args(arguments).arg("--offline").current_dir(self.folder.path());
        command
            .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join(self.target))
            .env("CARGO_INCREMENTAL", "0")
            .env("CARGO_TERM_COLOR", "never");
        command
    }

    /// What the program printed, and what Cargo did.
    pub fn run(&self) -> (String, String) {
        let output = self.cargo(&["run"]).output().unwrap();
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
    }
}

#[test]
fn a_users_crate_builds_and_rebuilds_exactly_when_a_schema_changes() {
    let user = UserCrate::new("user", &[]).with_macros();
    let (printed, log) = user.run();
    assert_eq!(printed, "32 2 4", "{log}");
    let tree = run(&mut user.cargo(&["tree"])).unwrap();
    assert!(
        tree.contains("toml")
            && !["naga", "clap", "serde_json"].iter().any(|name| tree.contains(name)),
        "{tree}"
    );

    // Without the default features, the output is the same byte for byte.
    let expected = Builder::new().schema(user.folder.path().join("scene.toml")).generate().unwrap();
    let missing = expected.changes(user.folder.path().join("shaders")).unwrap();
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

    let manifest = user.manifest();
    for edition in ["2021", "2024"] {
        user.write("Cargo.toml", &manifest.replace("2021", edition));
        run(&mut user.cargo(&["clippy"])).unwrap_or_else(|log| panic!("{log}"));
    }
}

#[test]
fn a_build_script_reports_removals_drift_and_errors() {
    let user = UserCrate::new("user-with-check", &["check"]);
    user.write("build.rs", &build_script().replace(".build()", ".check(\"own\").build()"));
    user.write("base.toml", "const.COUNT = 3");
    user.write("own/a.frag", "uniform Lights { vec4 colors[3]; };");
    user.write(
        "scene.toml",
        &format!("{SCENE}buffer.Old = {{ space = 'uniform', fields = ['a: f32'] }}"),
    );
    let (printed, log) = user.run();
    assert_eq!(printed, "built", "{log}");
    user.write("scene.toml", SCENE);
    let (_, log) = user.run();
    assert!(log.contains("removed `shaders/scene/Old.wgsl`"), "{log}");

    user.write("own/a.frag", "uniform Lights { vec4 colors[4]; };");
    assert!(user.run().1.contains("has 4 entries in the shader, but 3 in the schema"));

    user.write("scene.toml", &SCENE.replace("vec4f", "vec5f"));
    let (_, log) = user.run();
    assert!(
        log.contains("error: unknown type `vec5f`") && log.contains("--> scene.toml:4:"),
        "{log}"
    );
}
