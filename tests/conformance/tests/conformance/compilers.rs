//! Every sample schema and every shipped one, through each language's real compilers.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use lightgen::Target;
use lightgen_conformance::{
    Dialect, Generated, Glslang, Program, Tint, Tsc, include, naga_module, workspace,
};
use serde_json::Value;

use crate::reflection::{self, assert_agree};

fn samples() -> impl Iterator<Item = Generated> {
    let folders = ["schema", "lightgen/tests/schemas/valid"]
        .map(|folder| fs::read_dir(workspace().join(folder)).unwrap());
    let paths: Vec<PathBuf> = folders
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file())
        .collect();
    paths.into_iter().map(|path| Generated::from_file(&path, &[]).unwrap())
}

/// The buffers that have a file with this extension, with their layouts.
fn buffers(generated: &Generated, extension: &str) -> Vec<(String, Value)> {
    let all = generated.layout()["buffers"].as_object().unwrap().clone();
    all.into_iter().filter(|(name, _)| generated.block(name, extension).exists()).collect()
}

#[test]
fn rust_is_clean_in_any_surroundings() {
    let mut source =
        String::from("//! A user's crate.\n#![forbid(unsafe_code)]\n#![warn(missing_docs)]\n");
    let samples: Vec<Generated> = samples().collect();
    for (index, generated) in samples.iter().enumerate() {
        let path = generated.common("rs");
        let shadows =
            "#[allow(dead_code)] struct Result; #[allow(dead_code)] struct Option; mod core {}";
        writeln!(
            source,
            "/// Included.\npub mod included_{index} {{ {shadows} include!({path:?}); }}"
        )
        .unwrap();
        writeln!(source, "#[path = {path:?}]\nmod private_{index};").unwrap();
    }
    let program = Program::new(&source);
    for edition in ["--edition=2021", "--edition=2024"] {
        program.check("rustc", &[edition]).unwrap_or_else(|log| panic!("{log}"));
    }
    if lightgen_conformance::installed("clippy-driver").is_some() {
        program
            .check("clippy-driver", &["--edition=2024", "-Wclippy::pedantic"])
            .unwrap_or_else(|log| panic!("{log}"));
    }
    program.rustdoc(&[]).unwrap_or_else(|log| panic!("{log}"));
    assert!(program.rustdoc(&["--test"]).unwrap().contains("running 0 tests"));
}

#[test]
fn typescript_passes_the_strictest_checks() {
    let Some(tsc) = Tsc::find() else { return };
    let samples: Vec<Generated> = samples().collect();
    let files: Vec<PathBuf> = samples.iter().map(|generated| generated.common("ts")).collect();
    tsc.check(&files).unwrap_or_else(|log| panic!("{log}"));
}

#[test]
fn cpp_is_clean_in_every_dialect() {
    let samples: Vec<Generated> = samples().collect();
    let Some([first, others @ ..]) = Dialect::find() else { return };
    let sources: Vec<String> =
        samples.iter().map(|generated| include(&generated.common("hpp"))).collect();
    // Alone, a header cannot lean on another's includes.
    let alone = sources.iter().map(|source| first.check(source));
    for outcome in alone.chain(others.map(|dialect| dialect.check(&sources.concat()))) {
        outcome.unwrap_or_else(|log| panic!("{log}"));
    }
}

#[test]
fn naga_and_tint_accept_the_wgsl_and_naga_keeps_its_names() {
    let mut modules = Vec::new();
    for generated in samples() {
        for (name, layout) in buffers(&generated, "wgsl") {
            let source = generated.joined(&name, "wgsl");
            let offsets = reflection::of_naga(&naga_module(&source));
            assert_agree(&reflection::of_layout(&layout), &offsets, &name);
            // naga_oil refuses names that naga would change, so none may be of our making.
            let members = offsets.keys().filter_map(|path| path.rsplit('.').next());
            for member in
                members.filter(|member| !layout.to_string().contains(&format!("\"{member}\"")))
            {
                assert_eq!(naga::proc::Namer::default().call(member), member);
            }
            modules.push(source);
        }
    }
    if let Some(tint) = Tint::find() {
        tint.assert_accepts(&modules);
        assert!(tint.errors(&["struct S { x: boolean }".into()])[0].contains("boolean"));
    }
}

#[test]
fn every_word_that_naga_reserves_is_escaped() {
    let fields: Vec<String> =
        naga::keywords::wgsl::RESERVED.iter().map(|word| format!("'{word}: f32'")).collect();
    let generated = Generated::from_text(
        &format!("struct.S.fields = [{}]", fields.join(", ")),
        &[Target::Wgsl],
    )
    .unwrap();
    let module = fs::read_to_string(generated.common("wgsl")).unwrap();
    naga_module(&module);
    Tint::find().inspect(|tint| tint.assert_accepts(&[module]));
}

#[test]
fn glslang_accepts_the_glsl_and_reflects_the_layout() {
    let Some(glslang) = Glslang::find() else { return };
    for generated in samples() {
        for (name, layout) in buffers(&generated, "glsl") {
            let reflected = glslang
                .reflect_source(&generated.glsl_include(&name))
                .unwrap_or_else(|log| panic!("{log}"));
            assert_agree(
                &reflection::of_layout(&layout),
                &reflection::of_spirv_cross(&reflected, &name),
                &name,
            );
        }
        for (name, _) in buffers(&generated, "es.glsl") {
            glslang
                .check_es(&generated.joined(&name, "es.glsl"))
                .unwrap_or_else(|log| panic!("{log}"));
        }
        if generated.common("spv").exists() {
            let reflected = glslang
                .reflect_module(&generated.common("spv"))
                .unwrap_or_else(|log| panic!("{log}"));
            for (name, layout) in buffers(&generated, "wgsl") {
                assert_agree(
                    &reflection::of_layout(&layout),
                    &reflection::of_spirv_cross(&reflected, &name),
                    &name,
                );
            }
        }
    }
}

#[test]
fn glsl_from_schemas_that_share_an_import_can_be_included_together() {
    let Some(glslang) = Glslang::find() else { return };
    let folder = tempfile::tempdir().unwrap();
    let schema = |name: &str, text: &str| {
        fs::write(folder.path().join(name), text).unwrap();
        Generated::from_file(&folder.path().join(name), &[Target::Glsl]).unwrap()
    };
    let base = schema(
        "base.toml",
        "const.N = 2\nstruct.Fixed = { layout = 'std140', fields = ['x: array<f32, N>'] }\n\
         struct.Short = { layout = 'std140', fields = ['range: f32'] }",
    );
    let web = schema(
        "web.toml",
        "import = ['base.toml']\nbuffer.Web = { space = 'uniform', fields = ['f: Fixed', 's: Short'] }\n\
         buffer.Web_ = { space = 'uniform', binding = 7, fields = ['x: f32'] }",
    );
    let desktop = schema(
        "desktop.toml",
        "import = ['base.toml']\nbuffer.Desktop = { space = 'storage', fields = ['f: Fixed'] }",
    );
    let dense = schema(
        "dense.toml",
        "import = ['base.toml']\nbuffer.Dense = { space = 'storage', binding = 1, fields = ['s: Short', 'x: array<f32>'] }",
    );
    let others = web.glsl_include("Web_") + &dense.glsl_include("Dense");
    let [web, desktop] = [web.glsl_include("Web"), desktop.glsl_include("Desktop")];
    let base = format!("#include {:?}\n", base.common("glsl"));

    for includes in [format!("{web}{desktop}{base}{web}"), format!("{base}{desktop}{web}")] {
        let source = format!(
            "#define LIGHTGEN_WEB_SET 2\n#define LIGHTGEN_WEB_BINDING 5\n{includes}{others}"
        );
        let reflected = glslang.reflect_source(&source).unwrap_or_else(|log| panic!("{log}"));
        assert_eq!([&reflected["ubos"][0]["set"], &reflected["ubos"][0]["binding"]], [2, 5]);
        assert_eq!(reflected["ubos"][1]["binding"], 7);
    }

    // Copies that differ must not hide each other.
    let drifted = schema(
        "drifted.toml",
        "const.N = 3\nbuffer.Drifted = { space = 'uniform', fields = ['x: array<vec4, N>'] }",
    );
    assert!(
        glslang
            .reflect_source(&format!("{web}{}", drifted.glsl_include("Drifted")))
            .unwrap_err()
            .contains("redefinition")
    );
}
