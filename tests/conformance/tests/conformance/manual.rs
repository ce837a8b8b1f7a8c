//! The manual's examples. Those that use lightgen's own crates are doctests, or in `build_script`.

use std::fs;

use lightgen::Target;
use lightgen_conformance::{
    Dialect, Generated, Hlsl, Node, Program, Tsc, include, naga_module, workspace,
};
use serde_json::json;

const STARTER: &str = "lightgen/src/bin/lightgen/starter.toml";

fn read(path: &str) -> String {
    fs::read_to_string(workspace().join(path)).unwrap()
}

pub fn blocks(page: &str, language: &str) -> Vec<String> {
    let (text, opening) = (read(page), format!("```{language}\n"));
    text.split(&opening).skip(1).map(|rest| rest.split_once("```").unwrap().0.into()).collect()
}

fn generate(schema: &str) -> Generated {
    Generated::from_text(schema, &[]).unwrap_or_else(|error| panic!("{error}"))
}

/// Runs a page's Rust after `setting`, with the items of these schemas in scope.
fn run(page: &str, schemas: &[String], setting: &str) {
    let generated: Vec<_> = schemas.iter().map(|schema| generate(schema)).collect();
    let modules = generated.iter().enumerate().map(|(index, generated)| {
        format!(
            "mod schema{index} {{ include!({:?}); }} use schema{index}::*;",
            generated.common("rs")
        )
    });
    let mut examples = blocks(page, "rust");
    examples.retain(|example| !example.contains("lightgen::"));
    assert!(!examples.is_empty());
    let (modules, examples) = (modules.collect::<String>(), examples.concat());
    let main = format!(
        "fn main() -> Result<(), Box<dyn std::error::Error>> {{ {setting}\n{examples} Ok(()) }}"
    );
    Program::new(&format!("#![allow(unused)]\n{modules}\n{main}")).run();
}

/// The starter, and each schema of the README and the manual, made whole.
pub fn schemas() -> Vec<String> {
    let lamps = &blocks("docs/lights.md", "toml")[0];
    let entries = workspace().join("docs").read_dir().unwrap();
    let pages = entries.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    let pages = pages.filter(|page| page.ends_with(".md")).chain(["README.md".into()]);
    let examples = pages.flat_map(|page| blocks(&page, "toml"));
    let schemas = examples.filter_map(|example| match example.lines().next() {
        // `linking` has the one that needs another.
        Some("[build-dependencies]" | "[package]" | "# shading.toml" | "[check]") => None,
        _ if example.contains("serde::") => None,
        Some("[falloff.lamp]" | "[rust]" | "[cpp]") => Some(example + lamps),
        _ => Some(example),
    });
    schemas.chain([read(STARTER)]).collect()
}

#[test]
fn every_schema_generates_without_a_warning() {
    let file = tempfile::Builder::new().prefix("case").tempfile().unwrap();
    for schema in schemas() {
        fs::write(&file, &schema).unwrap();
        let output = lightgen::Builder::new().schema(&file).generate().unwrap();
        assert!(output.warnings().is_empty(), "{:?}\n{schema}", output.warnings());
    }
}

#[test]
fn the_readme_shows_its_schemas_output() {
    // These tests call the schema `case`, which WESL reserves.
    let schemas = [blocks("README.md", "toml")[0].replace("\"wesl\", ", "")];
    run("README.md", &schemas, "");
    let glsl = generate(&schemas[0]).joined("Material", "glsl");
    assert!(glsl.contains(&blocks("README.md", "glsl")[0]), "{glsl}");
}

#[test]
fn the_offsets_beside_the_rules_are_true() {
    let offsets = |schema: &str, buffer: &str| -> Vec<u64> {
        let layout = Generated::from_text(schema, &[Target::Rust]).unwrap().layout();
        layout["buffers"][buffer]["fields"]
            .as_array()
            .unwrap()
            .iter()
            .map(|own| own["offset"].as_u64().unwrap())
            .collect()
    };
    let (page, schemas) = (read("docs/layout.md"), blocks("docs/layout.md", "toml"));
    for rule in ["std140", "std430", "wgsl", "scalar", "cbuffer", "structured"] {
        let [_, b, c, d] = offsets(&schemas[0].replace("std140", rule), "Mixed")[..] else {
            panic!()
        };
        assert!(page.contains(&format!("| `{rule}` | {b} | {c} | {d} |")), "{rule}");
    }
    assert_eq!(offsets(&schemas[1], "Placed"), [0, 16, 40]);
    assert_eq!(
        offsets(&blocks("docs/schema.md", "toml")[2], "Frame"),
        [0, 4, 8, 16, 64, 96, 108, 112]
    );
}

#[test]
fn links_lead_to_files_and_headings() {
    let pages = workspace().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for page in pages
        .filter(|own| own.extension().is_some_and(|end| end == "md"))
        .chain([workspace().join("README.md")])
    {
        let text = fs::read_to_string(&page).unwrap();
        let prose = text.split("```").step_by(2).collect::<String>();
        for link in prose
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
            .filter(|own| !own.contains("://"))
        {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target =
                if file.is_empty() { page.clone() } else { page.with_file_name("").join(file) };
            let anchor = |line: &str| {
                line.trim_start_matches(['#', ' '])
                    .to_lowercase()
                    .replace(' ', "-")
                    .replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
            };
            let has_heading = || {
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|own| own.starts_with('#') && anchor(own) == heading)
            };
            assert!(
                target.exists() && (heading.is_empty() || has_heading()),
                "{}: {link}",
                page.display()
            );
        }
    }
}

#[test]
fn hlsl() {
    let page = "docs/hlsl.md";
    let generated = generate(&blocks(page, "toml")[0]);
    let mut source = fs::read_to_string(generated.common("hlsli")).unwrap();
    for line in blocks(page, "hlsl")[0].lines() {
        let name =
            line.strip_prefix("#include \"scene/").and_then(|own| own.strip_suffix(".hlsli\""));
        source += &name.map_or(format!("{line}\n"), |name| {
            fs::read_to_string(generated.block(name, "hlsli")).unwrap()
        });
    }
    Hlsl::find().inspect(|hlsl| hlsl.assert_accepts(&source));
    let layout = generate(&blocks(page, "toml")[1]).layout();
    assert_eq!(layout["buffers"]["Fog"]["fields"][3]["offset"], 52);
}

#[test]
fn lights() {
    let (page, schemas) = ("docs/lights.md", blocks("docs/lights.md", "toml"));
    run(page, &schemas, "");
    let common = generate(&schemas[0]).joined("Lamps", "wgsl");
    naga_module(&format!("{common}fn example(light: Entry) {{ {} }}", blocks(page, "wgsl")[0]));
}

#[test]
fn generated_rust() {
    let particles =
        "buffer.Particles = { space = 'storage', fields = ['particles: array<vec4f>'] }";
    let setting = "let (mut mapped, particles, locations) = ([0; 256], [[0.0; 4]; 3], [0; 64]);
        use schema0::{PackError, traits};
        let scene: [schema1::Light; 0] = [];
        fn set_uniform(_: i32, _: u32, _: usize, _: &[u8]) {}";
    run(
        "docs/rust.md",
        &[read("schema/ohao.toml"), read("schema/fourjs.toml"), particles.into()],
        setting,
    );
}

#[test]
fn typescript() {
    let Some((tsc, node)) = Tsc::find().zip(Node::find()) else { return };
    let targets = [Target::TypeScript, Target::Wgsl];
    let generated = Generated::from_text(&read(STARTER), &targets).unwrap();
    let examples = blocks("docs/typescript.md", "ts").concat().replace("generated/lights", "case");
    let (file, page) = (generated.folder().join("page.ts"), read("docs/typescript.md"));
    let setting = "const console = { log(..._: unknown[]): void {} };";
    let ending = "export const run = () => [shader, offset, size, red, green, blue];";
    fs::write(&file, format!("{setting}\n{examples}{ending}")).unwrap();
    tsc.check(&[&file]).unwrap_or_else(|log| panic!("{log}"));
    assert!(node.call(&file, "run", json!([])).unwrap()[3].as_f64() > Some(0.0));

    let sun = json!({ "kind": "Sun" });
    for lights in [vec![sun.clone(), json!({ "kind": "Point", "position": [0, 2] })], vec![sun; 17]]
    {
        let error = node.call(&generated.common("ts"), "packScene", json!([{ "lights": lights }]));
        let error = error.unwrap_err();
        assert!(
            page.contains(error.lines().next().unwrap().split_once("Error: ").unwrap().1),
            "{error}"
        );
    }
}

#[test]
fn cpp() {
    let Some([gcc, ..]) = Dialect::find() else { return };
    let schema = read(STARTER) + &blocks("docs/cpp.md", "toml")[0] + "namespace = 'lights'";
    let generated = Generated::from_text(&schema, &[Target::Cpp]).unwrap();
    let (header, examples) =
        (include(&generated.common("hpp")), blocks("docs/cpp.md", "cpp").concat());
    let source =
        format!("#include <cstdio>\n#include <vector>\n{header}int main() {{\n{examples}}}");
    let printed = gcc.build(&[&source], &[]).and_then(|program| program.run(&[]));
    assert!(printed.unwrap_or_else(|log| panic!("{log}")).ends_with("2 lights\nrange 10\n"));
}

#[test]
fn the_page_on_drift_names_real_tests() {
    let folders = ["tests/conformance/tests/conformance", "lightgen/tests/suite"];
    let files = folders.iter().flat_map(|folder| workspace().join(folder).read_dir().unwrap());
    let tests: String =
        files.filter_map(|entry| fs::read_to_string(entry.unwrap().path()).ok()).collect();
    let page = read("docs/drift.md");
    let names: Vec<_> =
        page.lines().filter_map(|row| row.strip_suffix("` |")?.rsplit(['`', ':']).next()).collect();
    assert!(names.len() > 10);
    assert_eq!(names.iter().find(|name| !tests.contains(&format!("#[test]\nfn {name}()"))), None);
}

#[test]
fn the_architecture_shows_real_output_and_names_real_files() {
    let page = "docs/architecture.md";
    let rust = fs::read_to_string(generate(&blocks(page, "toml")[0]).common("rs")).unwrap();
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    for excerpt in blocks(page, "text") {
        assert!(words(&rust).contains(&words(&excerpt)), "{excerpt}");
    }

    let text = read(page);
    let quoted = text.split('`').filter(|piece| piece.contains('/') && !piece.contains(' '));
    let files: Vec<_> = quoted.filter(|piece| piece.ends_with(".rs")).collect();
    assert!(files.len() > 20);
    let folders =
        ["", "lightgen/src", "lightgen/src/emit/host", "tests/conformance/tests/conformance"];
    for file in files {
        assert!(
            folders.iter().any(|folder| workspace().join(folder).join(file).exists()),
            "{file}"
        );
    }
}

#[test]
fn the_shader_that_writes_compiles() {
    let declarations = generate(&blocks("docs/writing.md", "toml")[0]).joined("Visible", "wgsl");
    let statements = &blocks("docs/writing.md", "wgsl")[0];
    naga_module(&format!("{declarations}fn example(light: GpuLamp) {{\n{statements}}}"));
}
