//! The CPU time of a minimal crate's first debug build, and what that adds to a renderer's.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::process::{cost, workspace};

const SCHEMA: &str = "[buffer.Tint]\nspace = 'uniform'\nfields = ['color: vec4f']";

/// The peers' build scripts are empty, which flatters them: their output would need wgpu too.
const NOTHING: &str = "fn main() {}";

fn build(folder: &Path, dependencies: &str, Way { manifest, build_script, main, .. }: &Way) -> f64 {
    let manifest = format!(
        "[package]\nname = 'user'\nedition = '2024'\n[[bin]]\nname = 'user'\npath = 'main.rs'\n{dependencies}{manifest}"
    );
    let files = [("Cargo.toml", manifest.as_str()), ("main.rs", main), ("tint.toml", SCHEMA)];
    for (name, text) in files.into_iter().chain(build_script.map(|text| ("build.rs", text))) {
        fs::write(folder.join(name), text).unwrap();
    }
    let cargo = |verb| {
        let mut command = Command::new(env!("CARGO"));
        command.args([verb, "--quiet"]).current_dir(folder).env_remove("CARGO_TARGET_DIR");
        // Cargo builds a published crate so, and lightgen is here a path.
        cost(command.env("CARGO_INCREMENTAL", "0"))
    };
    cargo("fetch");
    cargo("build").cpu_seconds
}

/// What a renderer builds anyway.
const ENGINE: &str =
    "[dependencies]\nwgpu = '31'\nserde = { version = '1', features = ['derive'] }\n";

/// A minimal crate with one way of describing a buffer.
struct Way {
    name: &'static str,
    /// Lines of the manifest, which go on from `[dependencies]`.
    manifest: String,
    build_script: Option<&'static str>,
    main: &'static str,
}

fn ways() -> [Way; 5] {
    let [library, macros] = ["lightgen", "lightgen-derive"].map(|name| workspace().join(name));
    let peer = |name, line: &str| Way {
        name,
        manifest: format!("[build-dependencies]\n{line}"),
        build_script: Some(NOTHING),
        main: NOTHING,
    };
    [
        Way {
            name: "lightgen's `build.rs`",
            manifest: format!(
                "[build-dependencies]\nlightgen = {{ path = {library:?}, default-features = false }}"
            ),
            build_script: Some(
                r#"fn main() { lightgen::Builder::new().schema("tint.toml").build().unwrap() }"#,
            ),
            main: r#"include!(concat!(env!("OUT_DIR"), "/tint.rs")); fn main() { Tint::default().pack(); }"#,
        },
        Way {
            name: "lightgen's derive",
            manifest: format!("lightgen-derive.path = {macros:?}"),
            build_script: None,
            main: r#"#[derive(lightgen_derive::Pack)] #[lightgen(schema = "tint.toml")] pub struct Tint { color: [f32; 4] } fn main() {}"#,
        },
        peer("wgsl_to_wgpu 0.19", "wgsl_to_wgpu = '0.19'"),
        peer("wgsl_bindgen 0.23", "wgsl_bindgen = '0.23'"),
        Way {
            name: "encase 0.13",
            manifest: "encase = '0.13'".into(),
            build_script: None,
            main: "#[derive(encase::ShaderType)] pub struct Tint { pub red: f32 } fn main() {}",
        },
    ]
}

pub fn run() {
    let engine = tempfile::tempdir().unwrap();
    let nothing = Way { name: "", manifest: String::new(), build_script: None, main: NOTHING };
    let base = build(engine.path(), ENGINE, &nothing);
    println!(
        "wgpu and serde take {base:.0} s.\n\n| Through | Alone | Added to wgpu and serde |\n|-|-|-|"
    );
    for way in ways() {
        let [alone, added] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        // Each starts from the engine's build, with its files' times.
        cost(Command::new("cp").arg("-a").arg(engine.path().join(".")).arg(added.path()));
        let (alone, added) =
            (build(alone.path(), "[dependencies]\n", &way), build(added.path(), ENGINE, &way));
        println!("| {} | {alone:.0} s | {added:.0} s |", way.name);
    }
}
