//! The CPU time of a minimal crate's first debug build.

use std::fs;
use std::process::Command;

use crate::process::{cost, workspace};

const SCHEMA: &str = "[buffer.Tint]\nspace = 'uniform'\nfields = ['color: vec4f']";

/// The peers' build scripts are empty, which flatters them: their output would need wgpu too.
const NOTHING: &str = "fn main() {}";

fn build(dependencies: &str, build_script: Option<&str>, main: &str) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let manifest = format!(
        "[package]\nname = 'user'\nedition = '2024'\n[[bin]]\nname = 'user'\npath = 'main.rs'\n{dependencies}"
    );
    let files = [("Cargo.toml", manifest.as_str()), ("main.rs", main), ("tint.toml", SCHEMA)];
    for (name, text) in files.into_iter().chain(build_script.map(|text| ("build.rs", text))) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let cargo = |verb| {
        let mut command = Command::new(env!("CARGO"));
        command.args([verb, "--quiet"]).current_dir(folder.path()).env_remove("CARGO_TARGET_DIR");
        // Cargo builds a published crate so, and lightgen is here a path.
        cost(command.env("CARGO_INCREMENTAL", "0"))
    };
    cargo("fetch");
    cargo("build").cpu_seconds
}

pub fn run() {
    let [library, macros] = ["lightgen", "lightgen-derive"].map(|name| workspace().join(name));
    let script = build(
        &format!(
            "[build-dependencies]\nlightgen = {{ path = {library:?}, default-features = false }}"
        ),
        Some(r#"fn main() { lightgen::Builder::new().schema("tint.toml").build().unwrap() }"#),
        r#"include!(concat!(env!("OUT_DIR"), "/tint.rs")); fn main() { Tint::default().pack(); }"#,
    );
    let derive = build(
        &format!("[dependencies]\nlightgen-derive.path = {macros:?}"),
        None,
        r#"#[derive(lightgen_derive::Pack)] #[lightgen(schema = "tint.toml")] pub struct Tint { color: [f32; 4] } fn main() {}"#,
    );
    let encase = "#[derive(encase::ShaderType)] pub struct Tint { pub red: f32 } fn main() {}";
    let rows = [
        (
            "build.rs",
            script,
            "wgsl_to_wgpu 0.19",
            build("[build-dependencies]\nwgsl_to_wgpu = '0.19'", Some(NOTHING), NOTHING),
        ),
        (
            "build.rs",
            script,
            "wgsl_bindgen 0.23",
            build("[build-dependencies]\nwgsl_bindgen = '0.23'", Some(NOTHING), NOTHING),
        ),
        (
            "The derive",
            derive,
            "encase 0.13",
            build("[dependencies]\nencase = '0.13'", None, encase),
        ),
    ];
    println!("| Through | CPU time | Peer | Its CPU time | Ratio |\n|-|-|-|-|-|");
    for (way, own, peer, theirs) in rows {
        println!("| {way} | {own:.0} s | {peer} | {theirs:.0} s | {:.2} |", own / theirs);
    }
}
