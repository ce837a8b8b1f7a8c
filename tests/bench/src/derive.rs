//! What eleven derives over one schema expand to, and how long a crate of them takes to check again.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::process::{binary, cost, median, workspace};

const ROUNDS: usize = 15;

/// Each struct's name, and its fields with their types in the schema. The last is a buffer.
const ITEMS: [(&str, &str); 11] = [
    ("Camera", "clip_from_world:mat4x4f position:vec3f near:f32 far:f32"),
    ("Sun", "direction:vec3f lux:f32 color:vec3f cascades:u32"),
    ("Bulb", "position:vec3f range:f32 color:vec3f radius:f32"),
    ("Spot", "bulb:Bulb direction:vec3f inner:f32 outer:f32"),
    ("Cascade", "clip_from_world:mat4x4f texel:f32 far:f32"),
    ("Fog", "color:vec4f density:f32 falloff:f32"),
    ("Material", "color:vec4f emissive:vec3f roughness:f32 metallic:f32 flags:u32"),
    ("Instance", "world_from_local:mat4x4f material:u32 tag:u32"),
    ("Probe", "position:vec3f weight:f32 extent:vec3f"),
    ("Cluster", "offset:u32 count:u32 depth:vec2f"),
    ("Frame", "camera:Camera sun:Sun fog:Fog time:f32"),
];

fn fields(list: &str) -> impl Iterator<Item = (&str, &str)> {
    list.split(' ').filter_map(|field| field.split_once(':'))
}

fn schema() -> String {
    let items = ITEMS.map(|(name, list)| {
        let head = if name == "Frame" {
            "[buffer.Frame]\nspace = 'storage'".into()
        } else {
            format!("[struct.{name}]")
        };
        format!(
            "{head}\nfields = {:?}\n",
            fields(list).map(|(name, ty)| format!("{name}: {ty}")).collect::<Vec<_>>()
        )
    });
    items.concat()
}

fn source(attributes: &str) -> String {
    let rust_type = |ty| match ty {
        "vec2f" => "glam::Vec2",
        "vec3f" => "glam::Vec3",
        "vec4f" => "glam::Vec4",
        "mat4x4f" => "glam::Mat4",
        other => other,
    };
    let items = ITEMS.map(|(name, list)| {
        let members = fields(list).map(|(name, ty)| format!("pub {name}: {},\n", rust_type(ty)));
        format!("{attributes}\npub struct {name} {{\n{}}}\n", members.collect::<String>())
    });
    items.concat()
}

fn cargo(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command
        .arg("--quiet")
        .args(arguments)
        .current_dir(folder)
        .env_remove("CARGO_TARGET_DIR")
        .env("CARGO_INCREMENTAL", "0");
    command
}

pub fn run() {
    let (folder, macros) = (tempfile::tempdir().unwrap(), workspace().join("lightgen-derive"));
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("scene.toml", &schema());
    cost(
        Command::new(binary())
            .args(["generate", "scene.toml", "--out", "."])
            .current_dir(folder.path()),
    );
    // The library is the module, which a user would have with or without the derives.
    write(
        "Cargo.toml",
        &format!(
            "[package]\nname = 'scene'\nedition = '2024'\n[lib]\npath = 'scene.rs'\n[[bin]]\nname = 'user'\npath = 'main.rs'\n\
         [dependencies]\nlightgen-derive.path = {macros:?}\nencase = '0.13'\nglam = {{ version = '0.34', features = ['encase-013'] }}\n"
        ),
    );
    let derive = "#[derive(lightgen_derive::Pack)] #[lightgen(schema = \"scene.toml\"";
    let rows = [
        ("encase 0.13", source("#[derive(encase::ShaderType)]")),
        ("`Pack`, with `module`", source(&format!("{derive}, module = scene)]"))),
        ("`Pack`, by itself", source(&format!("{derive})]"))),
    ];
    let choose = |source: &str| write("main.rs", &format!("{source}fn main() {{}}\n"));
    let check = |source: &str| {
        choose(source);
        cost(&mut cargo(folder.path(), &["check", "--bin", "user"])).cpu_seconds
    };
    rows.iter().for_each(|(_, source)| _ = check(source));
    let rounds: Vec<_> =
        (0..ROUNDS).map(|_| rows.each_ref().map(|(_, source)| check(source))).collect();
    println!("| Derive | Lines | CPU time of `cargo check` | To encase |\n|-|-|-|-|");
    for (index, (name, source)) in rows.iter().enumerate() {
        choose(source);
        let mut expand = cargo(
            folder.path(),
            &["rustc", "--bin", "user", "--profile", "check", "--", "-Zunpretty=expanded"],
        );
        let lines =
            String::from_utf8(expand.env("RUSTC_BOOTSTRAP", "user").output().unwrap().stdout)
                .unwrap()
                .lines()
                .count();
        let (time, ratio) = (
            median(rounds.iter().map(|own| own[index])),
            median(rounds.iter().map(|own| own[index] / own[0])),
        );
        println!("| {name} | {lines} | {time:.2} s | {ratio:.2} |");
    }
}
