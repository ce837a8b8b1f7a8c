//! The `[check]` table, as people write it.

use super::{assert_has, messages, with_files};
use crate::scratch::Scratch;

const FOG: &str =
    "buffer.Fog = { space = 'uniform', fields = ['tint: vec3f', 'density: f32'] }\n[check]\n";
const RIGHT: &str = "#version 450\nlayout(binding = 0) uniform Fog { vec3 tint; float density; };";
const WRONG: &str = "#version 450\nlayout(binding = 0) uniform Fog { float density; vec3 tint; };";

fn with_table(table: &str, files: &[(&str, &str)]) -> Scratch {
    with_files(&format!("{FOG}{table}"), files)
}

#[test]
fn paths_and_exclusions_are_globs() {
    let files = [("own/a.frag", RIGHT), ("own/old/b.frag", WRONG), ("own/old/c.inc", WRONG)];
    for (table, status) in [
        ("paths = ['own']", 1),
        ("paths = ['own/*.frag']", 0),
        ("paths = ['own/**/*.frag']", 1),
        ("paths = ['own/a.frag', 'own/*/*.inc']", 1),
        ("paths = ['own']\nexclude = ['own/old']", 0),
        ("paths = ['own']\nexclude = ['own\\old\\']", 0),
        ("paths = ['own']\nexclude = ['b.*']", 0),
        ("paths = ['own']\nexclude = ['**/old']", 0),
        ("root = 'own'\npaths = ['.']\nexclude = ['o*/*']", 0),
    ] {
        assert_eq!(with_table(table, &files).run("check scene.toml").status, status, "{table}");
    }
}

#[test]
fn flags_add_to_it() {
    let scratch = with_table("paths = ['own']", &[("own/a.frag", RIGHT), ("more/b.frag", WRONG)]);
    assert_has(&scratch.ok("check scene.toml"), &["1 block in 1 file"]);
    messages(&scratch, "check scene.toml more", 1);
    assert_has(&scratch.ok("check scene.toml more --exclude b.*"), &["1 block in 1 file"]);
    assert_has(
        &messages(&scratch, "check scene.toml --exclude absent", 0),
        &["`absent` matches no file"],
    );
}

#[test]
fn the_builder_uses_it_only_when_asked_to_check() {
    let scratch = with_table("paths = ['own']", &[("own/a.frag", RIGHT), ("own/b.frag", WRONG)]);
    let builder = lightgen::Builder::new().schema(scratch.path("scene.toml"));
    builder.generate().unwrap();
    assert_has(
        &builder.clone().check_listed().generate().unwrap_err().to_string(),
        &["differs from the schema's `Fog`"],
    );
    let output = builder.check_listed().exclude("b.*").generate().unwrap();
    assert!(output.inputs().iter().any(|input| input.ends_with("own")));
}

#[test]
fn each_variant_is_checked_and_a_finding_names_its_macros() {
    let shader = "uniform Fog {\nvec3 tint;\n#if MODE == 2 && defined(DEEP)\nuint density;\n#else\nfloat density;\n#endif\n};";
    let scratch = with_table(
        "paths = ['a.frag']\nvariants = [[], ['MODE=2'], ['MODE = 2', 'DEEP']]",
        &[("a.frag", shader)],
    );
    assert_has(&messages(&scratch, "check scene.toml", 1), &["with the macros `MODE=2`, `DEEP`"]);
    messages(&scratch, "check scene.toml -D MODE=1", 0);
}

#[test]
fn the_closest_glob_decides() {
    let shader = "layout(binding = 0) uniform Haze { vec3 tint; TYPE density; };";
    let files = [("own/a.frag", shader), ("own/b.frag", shader)];
    let table = "paths = ['own']\nmatches = ['Haze=Fog']\n[check.macros]\n'own' = ['TYPE=float']\n'own/b.frag' = ['TYPE=int']";
    let found = messages(&with_table(table, &files), "check scene.toml", 1);
    assert!(found.contains("own/b.frag") && !found.contains("own/a.frag"), "{found}");
    let table = table.replace(
        "matches = ['Haze=Fog']",
        "matches = { '**' = ['Haze=Fog'], 'own/b.*' = ['Haze='] }",
    );
    messages(&with_table(&table, &files), "check scene.toml", 0);
}

#[test]
fn what_it_says_in_vain_is_a_warning() {
    let table =
        "paths = ['a.frag']\nvariants.'gone.frag' = [['A']]\nmatches.'a.frag' = ['Mist=Fog']";
    let scratch = with_table(table, &[("a.frag", RIGHT)]);
    assert_has(
        &messages(&scratch, "check scene.toml", 0),
        &["`gone.frag` matches no file", "no shader there has a `Mist`"],
    );
    messages(&scratch, "check scene.toml --strict", 1);
}

#[test]
fn a_buffer_may_be_bound_anywhere() {
    let files = [("a.frag", &RIGHT.replace("binding = 0", "binding = 3")[..])];
    messages(&with_table("paths = ['a.frag']", &files), "check scene.toml --strict", 1);
    messages(
        &with_table("paths = ['a.frag']\nany_binding = ['Fog']", &files),
        "check scene.toml --strict",
        0,
    );
}

#[test]
fn mistakes_are_named() {
    for (table, message) in [
        ("", "there is no shader to check"),
        ("paths = ['absent']", "there is no shader at `absent`"),
        ("paths = ['*.vert']", "there is no shader at"),
        ("paths = 'a.frag'", "expected an array"),
        ("path = ['a.frag']", "did you mean `paths`?"),
        ("paths = ['a.frag']\nexclude = ['a**']", "is no glob"),
        (
            "paths = ['a.frag']\nmacros = { A = 1 }",
            "write `macros = [\"SHADOWS\", \"MAX_LIGHTS=8\"]`",
        ),
        ("paths = ['a.frag']\nmacros = ['A B']", "`A B` is no macro"),
        ("paths = ['a.frag']\nvariants = ['A']", "write `variants = [[]"),
        ("paths = ['a.frag']\nmatches = ['Fog']", "write `BLOCK=BUFFER`"),
        ("paths = ['a.frag']\nmatches = ['Fog=Fogg']", "did you mean `Fog`?"),
        ("paths = ['a.frag']\nany_binding = ['Mist']", "the schema has no buffer `Mist`"),
        ("paths = ['a.frag']\nhlsl_api = 'vulcan'", "did you mean `vulkan`?"),
    ] {
        with_table(table, &[("a.frag", RIGHT)]).refuses("check scene.toml", message);
    }
}

#[test]
fn hlsl_that_it_lists_must_be_readable_and_has_its_own_settings() {
    let shader = "cbuffer Fog { float3 tint; float density; };";
    let scratch = with_table(
        "paths = ['own']\nhlsl_api.'own/*' = 'vulkan'\nhlsl_row_major = true",
        &[("own/a.hlsl", shader)],
    );
    scratch.ok("check scene.toml --strict");
    scratch.write("own/b.hlsl", "#error");
    scratch.refuses("check scene.toml", "the shader stops here");
}

#[test]
fn what_the_folders_above_the_root_are_called_changes_nothing() {
    let shader = format!("#ifdef BAD\n{}\n#else\n{}\n#endif", &WRONG[13..], &RIGHT[13..]);
    for (table, status) in [
        ("macros.'*debug*' = ['BAD']", 0),
        ("macros.'*blur*' = ['BAD']", 1),
        ("exclude = ['*debug*']", 0),
        ("variants = { post = [[]], 'gaussian_*.frag' = [['BAD']] }", 1),
        ("variants = { post = [[]], 'g*' = [['BAD']] }", 0),
    ] {
        let schema = format!("{FOG}paths = ['post']\n{table}");
        let files = [
            ("a_debug_checkout/own.toml", &schema[..]),
            ("a_debug_checkout/post/gaussian_blur.frag", &shader),
        ];
        messages(&with_files("", &files), "check a_debug_checkout/own.toml", status);
    }
}

#[test]
fn a_glob_tells_of_what_it_matches_and_does_not_read() {
    let scratch = with_table("paths = ['own/*']", &[("own/a.frag", RIGHT), ("own/b.in", WRONG)]);
    assert_has(&messages(&scratch, "check scene.toml --strict", 1), &["not read", "own/b.in"]);
    scratch.ok("check scene.toml --strict --exclude own/b.in");
    let builder = lightgen::Builder::new().schema(scratch.path("scene.toml")).check_listed();
    assert!(builder.generate().unwrap().inputs().iter().any(|input| input.ends_with("own")));
}

#[test]
fn an_included_shader_is_judged_alone_too_if_it_is_whole_or_has_variants() {
    let header = format!("#ifdef ALT\n{}\n#else\n{}\n#endif\n", &RIGHT[13..], &WRONG[13..]);
    for (name, end, table, status) in [
        ("base.frag", "void main() {}", "", 1),
        ("base.frag", "", "", 0),
        ("base.glsl", "void main() {}", "", 0),
        ("base.glsl", "", "variants.'own/base.glsl' = [[]]", 1),
        ("base.frag", "#ifndef ALT\n#error\n#endif\nvoid main() {}", "", 0),
    ] {
        let scratch = with_table(&format!("paths = ['own']\n{table}"), &[]);
        scratch.write(&format!("own/{name}"), format!("{header}{end}"));
        scratch.write("own/alt.frag", format!("#define ALT\n#include \"{name}\""));
        messages(&scratch, "check scene.toml", status);
    }
}
