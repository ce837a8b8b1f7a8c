//! The CPU time of a minimal crate's first debug build, and what that adds to a renderer's.

use std::fs;
use std::process::Command;

use crate::process::{cost, workspace};

const SCHEMA: &str = "[buffer.Tint]\nspace = 'uniform'\nfields = ['color: vec4f']";

/// The peers' build scripts are empty, which flatters them: their output would need wgpu too.
const NOTHING: &str = "fn main() {}";

fn build(dependencies: &str, Way { manifest, build_script, main, .. }: &Way) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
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
    let nothing = Way { name: "", manifest: String::new(), build_script: None, main: NOTHING };
    let engine = build(ENGINE, &nothing);
    println!("wgpu and serde take {engine:.0} s.\n");
    println!("| Through | Alone | Added to wgpu and serde |\n|-|-|-|");
    for way in ways() {
        // Both builds are from nothing. A new dependency can turn on features of `syn`, and on top
        // of the engine's build it would then be charged for building wgpu a second time.
        let (alone, added) = (build("[dependencies]\n", &way), build(ENGINE, &way) - engine);
        println!("| {} | {alone:.0} s | {added:.0} s |", way.name);
    }
}
