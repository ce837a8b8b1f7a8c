//! Options and exit statuses.

use crate::scratch::Scratch;

pub const SCENE: &str = r#"
[const]
MAX_LIGHTS = 8
GAIN = 0.5

[buffer.Lights]
space = "uniform"
fields = ["colors: array<vec4f, MAX_LIGHTS>"]
"#;

#[test]
fn check_shows_the_difference_and_writes_nothing() {
    let scratch = Scratch::with_schema(SCENE);
    let missing = scratch.run("generate scene.toml --out out --check --depfile scene.d");
    assert!(missing.status == 1 && missing.stdout.contains("scene.rs is missing"));
    assert!(!scratch.has("out") && !scratch.has("scene.d"));

    scratch.ok("generate scene.toml --out out");
    assert_eq!(scratch.ok("generate scene.toml --out out --check"), "");

    let before = scratch.read("out/scene.wgsl");
    let stale = scratch.run("generate scene.toml --out out --check --define MAX_LIGHTS=16");
    assert_eq!(stale.status, 1);
    assert!(
        stale.stdout.contains("-const MAX_LIGHTS = 8;\n+const MAX_LIGHTS = 16;"),
        "{}",
        stale.stdout
    );
    assert_eq!(scratch.read("out/scene.wgsl"), before);

    scratch.write("out/scene.wgsl", before.replace('\n', "\r\n"));
    assert!(
        scratch
            .run("generate scene.toml --out out --check")
            .stdout
            .contains("only in line endings")
    );
}

#[test]
fn a_define_changes_the_value_and_keeps_the_type() {
    let scratch = Scratch::with_schema(SCENE);
    assert!(scratch.ok("layout scene.toml --define MAX_LIGHTS=2*16").contains("512 bytes"));
    scratch.ok("generate scene.toml --out out --define GAIN=2");
    assert!(scratch.read("out/scene.rs").contains("GAIN: f32 = 2.0;"));

    scratch
        .refuses("layout scene.toml --define MAX_LIGHTS=2.5", "expected an integer, found a float");
    scratch.refuses("layout scene.toml --define MAX_LIGHT=2", "did you mean `MAX_LIGHTS`?");
    scratch.refuses("layout scene.toml --define MAX_LIGHTS=", "found nothing");
    scratch.refuses("layout scene.toml --define MAX_LIGHTS", "NAME=VALUE");
}

#[test]
fn target_replaces_the_list_and_a_buffer_narrows_it() {
    let scratch = Scratch::with_schema(&format!(
        "{SCENE}[buffer.Push]\nspace = 'push'\nfields = ['x: f32']\ntargets = ['spirv']"
    ));
    scratch.ok("generate scene.toml --out out --target glsl-es --target spirv");
    for (file, exists) in [
        ("scene.es.glsl", true),
        ("scene.spv", true),
        ("scene/Lights.es.glsl", true),
        ("scene/Push.es.glsl", false),
        ("scene.rs", false),
    ] {
        assert_eq!(scratch.has(&format!("out/{file}")), exists, "{file}");
    }
    assert!(
        scratch
            .run("generate scene.toml --out out")
            .stderr
            .contains("nothing is generated for buffer `Push`")
    );
    scratch.refuses("generate scene.toml --out out --target metal", "the targets are");
}

#[test]
fn the_depfile_lists_outputs_and_every_file_read() {
    let scratch = Scratch::with_schema(&format!("import = ['my lib/base.toml']\n{SCENE}"));
    scratch.write("my lib/base.toml", "const.A = 1");
    let inputs = "my\\ lib/base.toml scene.toml\nmy\\ lib/base.toml:\nscene.toml:\n";
    let generate = "generate scene.toml --out out --target wgsl --depfile deps/scene.d";
    scratch.ok(generate);
    assert_eq!(scratch.read("deps/scene.d"), format!("out/scene.wgsl: {inputs}"));
    scratch.ok(&format!("{generate} --depfile-for make"));
    assert_eq!(
        scratch.read("deps/scene.d"),
        format!("out/scene.wgsl out/scene/Lights.wgsl: {inputs}")
    );
    scratch.refuses("generate scene.toml --out out --depfile scene.toml", "would replace a file");
}

#[test]
fn a_folder_stands_for_its_schemas_and_one_bad_schema_stops_them_all() {
    let scratch = Scratch::with_schema(SCENE);
    scratch.write("other.toml", "const.A = 'B'");
    scratch.refuses("generate . --out out", "unknown constant `B`");
    assert!(!scratch.has("out"));

    scratch.write("other.toml", "const.A = 1");
    scratch.ok("generate . --out out --define MAX_LIGHTS=2");
    assert!(scratch.has("out/scene.rs") && scratch.has("out/other.rs"));

    scratch.write("copy/scene.toml", SCENE);
    scratch.refuses("generate . copy --out out", "would be one file");
    scratch.refuses("generate out --out out", "no `.toml` file");
    scratch.refuses("generate absent.toml --out out", "cannot read `absent.toml`");
}
