//! What was not compared, and `--strict`.

use lightgen::Builder;
use serde_json::{Value, json};

use super::Verdict::{Drift, Pass, Warning};
use crate::scratch::Scratch;

const LAMPS: &str = "layout(binding = 0) uniform Lamps { vec3 tint; float reach; };";

/// A folder in which everything is compared.
fn complete() -> Scratch {
    let scratch = Scratch::with_schema(
        "const.SLOTS = 8
        struct.Lamp.fields = ['reach: f32', 'tint: vec3f']
        buffer.Lamps = { space = 'uniform', fields = ['tint: vec3f', 'reach: f32'] }
        buffer.Clock = { space = 'uniform', binding = 1, fields = ['seconds: f32'] }",
    );
    scratch.write("own/clock.frag", "#include \"clock.h\"\nuniform Other { int x; };");
    scratch.write("own/clock.h", "layout(binding = 1) uniform Clock { float seconds; };");
    scratch.write("own/lamps.frag", LAMPS);
    scratch.write("own/README.md", "");
    scratch
}

fn report(scratch: &Scratch) -> Value {
    serde_json::from_str(&scratch.ok("check scene.toml own --json")).unwrap()
}

fn builder(scratch: &Scratch) -> Builder {
    Builder::new().schema(scratch.path("scene.toml")).check(scratch.path("own"))
}

#[track_caller]
fn assert_only_strictness_fails(scratch: &Scratch, message: &str) {
    let run = scratch.run("check scene.toml own");
    assert!(run.status == 0 && run.stderr.contains(message), "{}", run.stderr);
    Drift(message).assert(&scratch.run("check scene.toml own --strict"), "strict");
    builder(scratch).generate().unwrap();
    let error = builder(scratch).strict().generate().unwrap_err().to_string();
    assert!(error.contains(message), "{error}");
}

#[test]
fn a_check_that_compares_everything_passes_strictly() {
    let scratch = complete();
    let run = scratch.run("check scene.toml own --strict");
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
    builder(&scratch).strict().generate().unwrap();
    for key in ["unmet", "skipped", "unread"] {
        assert_eq!(report(&scratch)[key], json!([]));
    }
}

#[test]
fn a_buffer_that_no_shader_has_is_named() {
    let scratch = complete();
    for shader in [
        LAMPS.replace("Lamps", "SceneLamps"),
        format!("#ifdef LIT\n{LAMPS}\n#endif"),
        "#define UNLIT\n#include \"lamps.glsl\"".into(),
    ] {
        if shader.contains("include") {
            scratch.write("own/lamps.glsl", format!("#ifndef UNLIT\n{LAMPS}\n#endif"));
        }
        scratch.write("own/lamps.frag", shader);
        assert_only_strictness_fails(&scratch, "no shader has the schema's `Lamps`");
        assert_eq!(report(&scratch)["unmet"], json!(["Lamps"]));
    }
}

#[test]
fn a_file_that_is_skipped_is_named() {
    let scratch = complete();
    scratch.write("own/water.metal", "");
    assert_only_strictness_fails(&scratch, "water.metal`");
    assert_eq!(report(&scratch)["skipped"].as_array().unwrap().len(), 1);
    assert!(scratch.ok("check scene.toml own").ends_with("; 1 file skipped\n"));
}

#[test]
fn a_struct_that_cannot_be_read_is_named() {
    let scratch = complete();
    scratch.write("own/lamp.glsl", "#define SLOTS 8\nstruct Lamp { float3 tint; float reach; };");
    assert_only_strictness_fails(&scratch, "struct `Lamp` was not compared");
    let unread = &report(&scratch)["unread"][0];
    assert_eq!(
        [&unread["kind"], &unread["name"], &unread["message"]],
        ["struct", "Lamp", "unknown type `float3`"]
    );
    Warning("struct `Lamp` is left out").assert(&scratch.run("import own/lamp.glsl"), "import");
}

#[test]
fn a_warning_fails_a_strict_check() {
    let scratch = complete();
    scratch.write("own/lamps.frag", LAMPS.replace("reach", "range"));
    assert_only_strictness_fails(&scratch, "is called `reach` in the schema");
}

#[test]
fn files_that_only_include_each_other_are_still_judged() {
    let scratch = complete();
    let guarded = |own: &str, other: &str, text: &str| {
        let text =
            format!("#ifndef {own}\n#define {own}\n#include \"{other}.glsl\"\n{text}\n#endif");
        scratch.write(&format!("own/{own}.glsl"), text);
    };
    guarded("a", "b", "");
    guarded("b", "a", "const int SLOTS = 8;");
    Pass.assert(&scratch.run("check scene.toml own"), "8");
    guarded("b", "a", "const int SLOTS = 9;");
    Drift("`SLOTS` is 9").assert(&scratch.run("check scene.toml own"), "9");
}
