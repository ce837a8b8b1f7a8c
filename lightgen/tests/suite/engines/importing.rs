//! `import` of several shaders.

use super::{ENGINE, assert_has, copy_of, messages, with_files};
use crate::scratch::Scratch;

fn imported(scratch: &Scratch, arguments: &str) -> String {
    let schema = scratch.ok(&format!("import {arguments}"));
    scratch.write("scene.toml", &schema);
    schema
}

fn block(name: &str, members: &str) -> String {
    format!("#version 450\nlayout(binding = 0) uniform {name} {{ {members} }} own;\n")
}

#[test]
fn an_engine_becomes_a_schema_that_it_passes_strictly_and_that_generates() {
    let scratch = copy_of(ENGINE, "shaders");
    let run = scratch.run("import shaders");
    insta::assert_snapshot!(format!("{}\n==> warnings\n{}", run.stdout, run.stderr));
    scratch.write("scene.toml", run.stdout);
    assert_eq!(messages(&scratch, "check scene.toml --strict", 0), "");
    scratch.ok("generate scene.toml --out generated");
}

#[test]
fn windows_line_ends_and_byte_order_marks_change_nothing() {
    let scratch = copy_of(ENGINE, "shaders");
    let clean = scratch.ok("import shaders");
    for (path, bytes) in scratch.contents() {
        let Some(text) = bytes.and_then(|own| String::from_utf8(own).ok()) else { continue };
        scratch.write(path.to_str().unwrap(), format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    assert_eq!(scratch.ok("import shaders"), clean);
}

#[test]
fn it_can_be_limited_to_names_or_to_what_is_shared() {
    let scratch = copy_of(ENGINE, "shaders");
    let headers = |schema: String| -> Vec<String> {
        let lines = schema
            .lines()
            .filter(|line| line.starts_with("[buffer") || line.starts_with("[struct"));
        lines.map(String::from).collect()
    };
    for (flags, expected) in [
        (
            "--only Sky,Lamp*",
            &["[struct.Lamp]", "[buffer.Lamps]", "[struct.ToneLamp]", "[buffer.Sky]"][..],
        ),
        ("--shared", &["[struct.Lamp]", "[buffer.Frame]", "[buffer.Lamps]", "[buffer.Args]"]),
    ] {
        assert_eq!(headers(imported(&scratch, &format!("shaders {flags}"))), expected);
        assert_eq!(messages(&scratch, "check scene.toml", 0), "");
    }
    scratch.refuses(
        "import shaders --only Absent",
        "no shader has a block, a struct or a constant `Absent`",
    );
}

#[test]
fn given_macros_folders_and_exclusions_reach_the_table() {
    let scratch = with_files(
        "",
        &[
            ("own/a.frag", "#include <sizes.h>\nuniform Taps { vec4 taps[TAPS * WIDTH]; };"),
            ("own/old/b.frag", "#error gone"),
            ("shared/sizes.h", "#define WIDTH 3"),
        ],
    );
    scratch.ok("import own -I shared -D TAPS=5 --exclude own/old --out config/scene.toml");
    assert_has(
        &scratch.read("config/scene.toml"),
        &[
            "array<vec4f, TAPS * WIDTH>",
            "size = 240",
            "root = \"../own\"",
            "exclude = [\"old\"]",
            "include_dirs = [\"../shared\"]",
            "macros = [\"TAPS=5\"]",
        ],
    );
    assert_eq!(messages(&scratch, "check config/scene.toml --strict", 0), "");
}

#[test]
fn a_schema_that_was_sent_to_another_folder_says_so_and_still_checks() {
    let scratch = with_files("", &[("own/a.frag", &block("A", "float x;"))]);
    scratch.write("config/scene.toml", scratch.ok("import own"));
    assert_has(
        &messages(&scratch, "check config/scene.toml", 0),
        &["`root` was taken from the current folder"],
    );
}

#[test]
fn a_file_that_cannot_be_read_is_excluded_aloud() {
    let scratch = with_files(
        "",
        &[("own/a.frag", &block("A", "float x;")), ("own/b [old].frag", "#include \"absent.h\"")],
    );
    assert_has(
        &messages(&scratch, "import own", 0),
        &["`own/b [old].frag` is left out: cannot find `absent.h`", "-I DIR"],
    );
    assert_has(&imported(&scratch, "own"), &["# - `b [old].frag` is excluded"]);
    assert_eq!(messages(&scratch, "check scene.toml --strict", 0), "");
    scratch.refuses("import own absent", "cannot read `absent`");
}

#[test]
fn a_branch_that_cannot_be_read_is_named() {
    let shader = block("A", "float x;") + "#ifdef FOG\nuniform Fog { Unknown y; };\n#endif";
    let scratch = with_files("", &[("own/a.frag", &shader)]);
    assert_has(
        &messages(&scratch, "import own", 0),
        &["this branch can be read, so it is not checked", "own/a.frag:3"],
    );
}

#[test]
fn a_header_that_nothing_includes_is_read_too() {
    let scratch = with_files(
        "",
        &[
            ("own/a.frag", &block("A", "float x;")),
            ("own/debug.h", "layout(binding = 9) buffer Log { uint words[]; };"),
        ],
    );
    assert_has(&imported(&scratch, "own"), &["[buffer.Log]", "paths = [\".\", \"debug.h\"]"]);
}

#[test]
fn a_new_shader_is_not_taken_for_one_of_the_blocks_that_share_its_names() {
    let scratch = with_files(
        "",
        &[("own/a.frag", &block("Args", "float x;")), ("own/b.frag", &block("Args", "uint y;"))],
    );
    imported(&scratch, "own");
    scratch.write("own/c.frag", block("Args", "vec4 z;"));
    assert_has(&scratch.ok("check scene.toml"), &["0 differences; 1 block not in the schema"]);
    // One copy does not pass for being like the other.
    scratch.write("own/a.frag", block("Args", "uint y;"));
    messages(&scratch, "check scene.toml", 1);
}

#[test]
fn one_pipelines_shaders_keep_their_group_and_their_vertex() {
    let scratch = with_files(
        "",
        &[
            ("own/a.vert", &(block("View", "mat4 m;") + "layout(location = 0) in vec3 position;")),
            ("own/a.frag", "#version 450\nlayout(binding = 1) uniform sampler2D albedo;"),
        ],
    );
    assert_has(
        &imported(&scratch, "own"),
        &["\"own: View\",\n  \"albedo: sampler2D\"", "\"position: vec3f\""],
    );
    scratch.write("own/b.frag", "#version 450\nlayout(binding = 1) uniform samplerCube sky;");
    let schema = imported(&scratch, "own");
    assert!(!schema.contains("[group") && schema.contains("have no group: `0`"), "{schema}");
}

#[test]
fn loose_uniforms_of_one_name_may_differ_between_shaders() {
    let scratch = with_files(
        "",
        &[
            ("own/a.frag", "uniform float gain; uniform vec2 size;"),
            ("own/b.frag", "uniform vec3 gain;"),
        ],
    );
    assert_has(&imported(&scratch, "own"), &["\"a.frag\" = [\"loose=AUniforms\"]"]);
    assert_eq!(messages(&scratch, "check scene.toml --strict", 0), "");
    scratch.write("own/b.frag", "uniform float gain;");
    messages(&scratch, "check scene.toml", 1);
}

#[test]
fn a_length_keeps_its_expression_only_where_the_schema_gives_it_the_same_value() {
    let shader = "#define N 8\n#define SUM 2 + 2\n#define HALF(x) ((x) / 2)\n\
        buffer B { uint a[(N + 3u) / 4]; uint b[1 << N]; uint c[SUM * 3]; uint d[HALF(N)]; uint e[int(N)]; };";
    assert_has(
        &with_files("", &[("a.comp", shader)]).ok("import a.comp"),
        &[
            "a: array<u32, (N + 3) / 4>",
            "b: array<u32, (1 << N)>",
            "c: array<u32, 8>",
            "d: array<u32, 4>",
            "e: array<u32, N>",
        ],
    );
}

#[test]
fn defaults_and_macros_that_other_macros_set_do_not_hide_a_block() {
    let shader = "#ifndef TEMPORAL\n#define TEMPORAL 0\n#endif\n#if TEMPORAL\nuniform Past { float x; };\n#endif
        #if QUALITY == 3\n#define TAPS 1\n#else\n#define TAPS 0\n#endif\n#if TAPS\nuniform Taps { float y; };\n#endif
        #if 0\nuniform Dead { float z; };\n#endif";
    let scratch = with_files("", &[("own/a.frag", &format!("#version 450\n{shader}"))]);
    assert_eq!(messages(&scratch, "import own", 0), "");
    assert_has(
        &imported(&scratch, "own"),
        &["[buffer.Past]", "[buffer.Taps]", "[[], [\"TEMPORAL\"], [\"QUALITY=3\"]]"],
    );
}

#[test]
fn include_folders_and_modules_are_found_among_the_shaders() {
    let scratch = with_files(
        "",
        &[
            ("own/post/a.frag", "#version 450\n#include \"common/fog.h\""),
            ("own/lib/common/fog.h", "layout(binding = 0) uniform Fog { float x; };"),
            ("own/b.wgsl", "#import config\n@group(0) @binding(1) var<uniform> config: Config;"),
            ("own/shared/config.wgsl", "struct Config { y: u32 }"),
        ],
    );
    assert_has(
        &imported(&scratch, "own"),
        &["[buffer.Fog]", "[buffer.Config]", "include_dirs = [\"lib\"]"],
    );
    assert_eq!(messages(&scratch, "check scene.toml --strict", 0), "");
}

#[test]
fn blocks_that_hosts_would_name_alike_still_generate() {
    let scratch = with_files(
        "",
        &[
            ("own/a.comp", "buffer Cells { uint a[]; };"),
            ("own/b.comp", "buffer Cells_ { float b[]; };"),
        ],
    );
    imported(&scratch, "own");
    scratch.ok("generate scene.toml --out generated");
}

#[test]
fn each_variant_is_held_to_its_own_buffer() {
    for (name, shader, (old, new)) in [
        (
            "a.frag",
            "uniform Frame {\n#ifdef SK\nvec4 bones;\n#endif\nvec4 z; };",
            ("ifdef", "ifndef"),
        ),
        (
            "a.frag",
            "#ifdef HIGH\n#define N 16\n#else\n#define N 4\n#endif\nuniform Frame { vec4 a[N]; };",
            ("16", "4"),
        ),
        (
            "a.hlsl",
            "#if WIDE\ntypedef float4 T;\n#else\ntypedef float T;\n#endif\ncbuffer Frame { T a; };",
            ("float4", "int4"),
        ),
        (
            "a.wesl",
            "@if(H) const N = 8;\n@else const N = 2;\n@group(0) @binding(0) var<storage> a: array<f32, N>;",
            ("8", "9"),
        ),
    ] {
        let (scratch, path) = (with_files("", &[]), format!("own/{name}"));
        scratch.write(&path, shader);
        assert_has(&imported(&scratch, "own"), &[" if "]);
        assert_eq!(messages(&scratch, "check scene.toml --strict", 0), "");
        scratch.write(&path, shader.replace(old, new));
        assert_has(&messages(&scratch, "check scene.toml", 1), &["differs from the schema's"]);
    }
}

#[test]
fn a_constant_gives_way_to_another_shaders_global() {
    let constant = "#version 450\nconst float gamma = 2.2;";
    let scratch = with_files(
        "",
        &[
            ("own/a.frag", "uniform Tone { float gamma; };"),
            ("own/b.frag", constant),
            ("own/c.frag", constant),
        ],
    );
    imported(&scratch, "own");
    scratch.ok("generate scene.toml --out generated");
}

#[test]
fn no_schema_is_written_over_a_shader() {
    let scratch = with_files("", &[("own/a.frag", &block("A", "float x;")), ("own/b.frag", "")]);
    let before = scratch.contents();
    scratch.refuses("import --out own/a.frag own/b.frag", "is a shader's name");
    assert_eq!(scratch.contents(), before);
}

#[cfg(unix)]
#[test]
fn a_link_to_a_folder_is_named() {
    let scratch = with_files(
        "",
        &[("own/a.frag", &block("A", "float x;")), ("lib/b.frag", &block("B", "float y;"))],
    );
    std::os::unix::fs::symlink("../lib", scratch.path("own/linked")).unwrap();
    assert_has(&messages(&scratch, "import own", 0), &["`own/linked` is a link to a folder"]);
    assert_has(&imported(&scratch, "own own/linked"), &["[buffer.B]"]);
}

#[test]
fn a_style_of_names_splits_no_block_and_a_swap_of_members_is_a_warning() {
    let wgsl = |members: &str| {
        format!("struct Frame {{ {members} }} @group(0) @binding(0) var<uniform> own: Frame;")
    };
    let glsl = block("Frame", "float nearPlane; float farPlane;");
    let scratch = with_files("", &[("own/a.frag", &glsl)]);
    scratch.write("own/b.wgsl", wgsl("near_plane: f32, far_plane: f32"));
    assert_eq!(imported(&scratch, "own").matches("[buffer.").count(), 1);
    assert_has(&scratch.ok("check scene.toml --strict"), &["2 blocks in 2 files"]);

    scratch.write("own/b.wgsl", wgsl("far_plane: f32, near_plane: f32"));
    assert_has(
        &messages(&scratch, "import own", 0),
        &["two blocks called `Frame` have the same members", "own/a.frag:2", "own/b.wgsl:1"],
    );
}

#[test]
fn a_whole_shader_that_another_includes_keeps_its_own_block() {
    let base = "#ifdef ALT\nuniform Fog { uint a; };\n#else\nuniform Fog { vec2 b; };\n#endif\nvoid main() {}";
    let files = [("own/base.frag", base), ("own/alt.frag", "#define ALT\n#include \"base.frag\"")];
    let scratch = with_files("", &files);
    assert_has(&imported(&scratch, "own"), &["a: u32", "b: vec2f"]);
    messages(&scratch, "check scene.toml", 0);
    scratch.write("own/base.frag", base.replace("vec2", "uvec2"));
    messages(&scratch, "check scene.toml", 1);
}
