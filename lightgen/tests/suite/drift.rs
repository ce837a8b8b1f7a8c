//! What `lightgen check` calls an error, a warning and a pass.

use lightgen::commands;

use crate::scratch::Scratch;

const SCHEMA: &str = r#"
const = { COUNT = 2, GAIN = 0.1, TURN = "mat2x2f(2, 0, 0, 2)" }
enum.Mode.values = { Off = 0, On = 2 }
struct.Lamp.fields = ["position: vec3f", "range: f32", "intensity: f32", "isOn: bool"]

[buffer.Scene]
space = "uniform"
binding = 3
fields = ["turn: mat3x3f", "near: f32", "far: f32", "mode: Mode", "lamps: array<Lamp, COUNT>"]

[buffer.Loose]
space = "loose"
fields = ["fog: vec3f", "weights: array<f32, 4>"]
"#;

const SHADER: &str = "#version 450
#define COUNT 2
const float GAIN = 1.0 / 10.0;
const uint MODE_ON = 2u;
const mat2 TURN = mat2(2.0);
struct Lamp { vec3 position; float range; float intensity; bool is_on; };
layout(std140, binding = 3) uniform Scene {
    mat3 turn;
    float near; float far;
    uint mode;
    Lamp lamps[COUNT];
};
uniform float weights[4];
";

fn check(name: &str, shader: &str) -> crate::scratch::Run {
    let scratch = Scratch::with_schema(SCHEMA);
    scratch.write(name, shader);
    scratch.run(&format!("check scene.toml {name}"))
}

fn assert_each(status: i32, cases: &[(&str, &str, &str)]) {
    for (old, new, message) in cases {
        assert!(SHADER.contains(old));
        let run = check("a.frag", &SHADER.replace(old, new));
        let is_told =
            if message.is_empty() { run.stderr.is_empty() } else { run.stderr.contains(message) };
        assert!(run.status == status && is_told, "{new}: {} {}", run.status, run.stderr);
    }
}

#[test]
fn errors() {
    assert_each(
        1,
        &[
            (
                "float near; float far;",
                "float far; float near;",
                "the shader's far reads the schema's near",
            ),
            (
                "float range; float intensity;",
                "float intensity; float range;",
                "lamps[0].intensity reads the schema's lamps[0].range",
            ),
            ("uint mode", "int mode", "is `i32` in the shader, but the schema has `Mode` there"),
            (
                "lamps[COUNT]",
                "lamps[3]",
                "at byte 128: `lamps` has 3 entries in the shader, but 2 in the schema",
            ),
            ("bool is_on;", "bool is_on; vec4 pad;", "stride of 48"),
            ("lamps[COUNT];", "lamps[COUNT]; float extra;", "extra reads past the schema's end"),
            ("uint mode;", "uint mode; float extra;", "extra reads the schema's padding"),
            ("mat3 turn", "layout(row_major) mat3 turn", "row-major"),
            ("mat3 turn;", "vec3 x; vec3 y; vec3 z; float pad;", "y reads the schema's turn[1]"),
            ("10.0", "100.0", "`GAIN` is 0.01 in the shader, but 0.1"),
            ("mat2(2.0)", "mat2(2, 0, 1, 2)", "`TURN` is (2.0, 0.0, 1.0, 2.0)"),
            ("2u", "1u", "`MODE_ON` is 1"),
            ("weights[4]", "weights[5]", "`weights` is `array<f32, 5>`"),
        ],
    );
}

#[test]
fn warnings_and_passes() {
    assert_each(
        0,
        &[
            ("float far", "float back", "`back` of the shader is called `far` in the schema"),
            ("float near; float far;", "vec2 planes;", "one vector in the shader, over several"),
            ("binding = 3", "binding = 4", "at set and binding 0.4"),
            ("float near; float far;", "uvec2 _pad0;", ""),
            ("    Lamp lamps[COUNT];", "", ""),
            ("mat3 turn;\n    float near;", "layout(offset = 48) float near;", ""),
            ("uniform Scene {", "uniform SCENE_ {", ""),
        ],
    );
}

#[test]
fn a_struct_is_compared_even_in_no_block() {
    assert_eq!(
        check("a.glsl", "struct Lamp { vec3 position; float range, intensity; uint isOn; };")
            .status,
        0
    );
    assert_eq!(check("a.glsl", "struct Lamp { vec3 position; float range; };").status, 1);
}

#[test]
fn wgsl_is_read_and_its_hazards_are_named() {
    let shader = "const COUNT = HALF * 2; const HALF = 1;
        struct Scene { turn: mat3x3<f32>, @size(8) near: f32, mode: u32 }
        @group(0) @binding(3) var<uniform> scene: Scene;
        fn main() { in_another_file(); }";
    let run = check("a.wgsl", shader);
    assert!(
        run.status == 0 && run.stderr.contains("do not all honour the shader's `@size`"),
        "{}",
        run.stderr
    );
    assert!(
        check("a.wgsl", &shader.replace("HALF = 1", "HALF = 2")).stderr.contains("`COUNT` is 4")
    );
    assert!(check("a.wgsl", &shader.replace("mat3x3", "mat3x2")).stderr.contains("two-row matrix"));
    assert_eq!(check("a.wgsl", "const COUNT: vec2<u32>= vec2u(2);").status, 1);
    let run = check("a.wgsl", "#template mesh\n");
    assert!(run.status == 2 && run.stderr.contains("needs a preprocessor"));
}

#[test]
fn a_report_has_both_lines_the_byte_and_what_is_read() {
    let scratch = Scratch::with_schema(&std::fs::read_to_string("../schema/ohao.toml").unwrap());
    scratch.write("forward.vert", std::fs::read("tests/shaders/forward.vert").unwrap());
    let command = "check scene.toml forward.vert --match push=ObjectPushConstants";
    let run = scratch.run(command);
    insta::assert_snapshot!(format!(
        "{}{}{}",
        run.stderr,
        run.stdout,
        scratch.run(&format!("{command} --json")).stdout
    ));
}

#[test]
fn what_is_not_read_or_not_matched_never_passes() {
    let scratch = Scratch::with_schema(SCHEMA);
    scratch.write("shaders/a.frag", "uniform Other { float x; };\n#define COUNT 2");
    scratch.refuses("check scene.toml shaders", "nothing in these shaders matches");
    scratch.refuses("check scene.toml shaders --match Other=Sceen", "did you mean `Scene`?");
    scratch.refuses("check scene.toml shaders --match Othr=Scene", "no shader has a block `Othr`");
    scratch.write("shaders/deep/b.vert", SHADER);
    scratch.refuses("check scene.toml shaders --match Othr=", "no shader has a block `Othr`");
    assert!(scratch.ok("check scene.toml shaders").starts_with("compared 2 blocks in 2 files"));
    scratch.write("shaders/own.frag", "uniform Scene { int x; } own;");
    assert_eq!(scratch.run("check scene.toml shaders").status, 1);
    scratch.ok("check scene.toml shaders --match own=");
    std::fs::remove_file(scratch.path("shaders/own.frag")).unwrap();
    scratch.write("shaders/c.comp", "uniform Broken {");
    let run = scratch.run("check scene.toml shaders");
    assert!(
        run.status == 2
            && run.stderr.contains("never closed")
            && run.stdout.starts_with("compared 2 blocks")
    );
}

#[test]
fn lightgens_own_output_passes() {
    for entry in ["../schema", "tests/schemas/valid"]
        .into_iter()
        .flat_map(|folder| std::fs::read_dir(folder).unwrap())
    {
        let (schema, scratch) = (entry.unwrap().path(), Scratch::with_schema(""));
        let builder = lightgen::Builder::new().schema(&schema);
        builder.generate().unwrap().write_to(scratch.path("out")).unwrap();
        let checked =
            commands::check(&builder.check(scratch.path("out")), commands::Style::Summary).unwrap();
        assert!(checked.diagnostics.is_empty(), "{}: {:?}", schema.display(), checked.diagnostics);
    }
}

#[test]
fn a_name_is_matched_as_a_whole_before_its_parts() {
    // The schema's fields, the block's members, and the status.
    let cases = [
        ("'view: mat4', 'previous: Camera'", "Camera previous; mat4 view;", 1),
        ("'view: mat4', 'previous: Camera'", "Camera now; Camera previous;", 0),
        ("'colA: vec4', 'colB: vec4'", "vec4 colB; vec4 colA;", 1),
        ("'color: vec4', 'colorFlat: vec4'", "vec4 colorFlat; vec4 color;", 1),
        ("'normal: mat4'", "mat4 invTransposed;", 0),
        ("'normal: mat4'", "mat4 normalTransposed;", 1),
        ("'padX: u32', 'padY: u32'", "uint padY; uint padX;", 1),
        (
            "'view_transposed: mat4', 'previous: Camera'",
            "layout(row_major) mat4 view; Camera previous;",
            0,
        ),
        ("'padA: u32'", "uint padA; uint pad_a;", 0),
        ("'r: f32', 'R_1: f32'", "float r; float R;", 0),
    ];
    for (fields, members, status) in cases {
        let scratch = Scratch::with_schema(&format!(
            "struct.Camera.fields = ['view: mat4']\nbuffer.U = {{ space = 'uniform', fields = [{fields}] }}"
        ));
        scratch
            .write("a.frag", format!("struct Camera {{ mat4 view; }}; uniform U {{ {members} }};"));
        let run = scratch.run("check scene.toml a.frag");
        assert_eq!(run.status, status, "{members}: {}", run.stderr);
    }
}

#[test]
fn a_loose_uniform_goes_to_the_buffer_that_its_shader_is_most_like() {
    let scratch = Scratch::with_schema(
        "struct.Lamp.fields = ['power: f32']
        buffer.A = { space = 'loose', fields = ['color: vec3', 'time: f32', 'lamp: Lamp'] }
        buffer.B = { space = 'loose', fields = ['color: vec4', 'radius: f32'] }",
    );
    for (shader, status) in [
        ("uniform vec3 color; uniform float time;", 0),
        ("uniform vec4 color; uniform float time;", 1),
        ("uniform vec4 color;", 0),
        ("struct Other { float power; }; uniform Other lamp[4];", 1),
    ] {
        scratch.write("a.frag", shader);
        assert_eq!(scratch.run("check scene.toml a.frag").status, status, "{shader}");
    }
}

#[test]
fn a_header_is_judged_with_the_macros_of_its_includer() {
    let scratch =
        Scratch::with_schema("buffer.U = { space = 'uniform', fields = ['a: array<vec4, 8>'] }");
    scratch.write("own/u.glsl", "#ifndef N\n#define N 4\n#endif\nuniform U { vec4 a[N]; };");
    scratch.write("own/a.frag", "#define N 8\n#include \"u.glsl\"");
    scratch.ok("check scene.toml own");
    scratch.write("own/a.frag", "#include \"u.glsl\"");
    assert_eq!(scratch.run("check scene.toml own").status, 1);
}

#[test]
fn a_check_that_is_asked_for_also_runs_in_memory() {
    let scratch = Scratch::with_schema("buffer.U = { space = 'uniform', fields = ['a: f32'] }");
    let builder =
        lightgen::Builder::new().schema(scratch.path("scene.toml")).check(scratch.path("a.frag"));
    scratch.write("a.frag", "uniform U { float a; };");
    assert!(builder.generate().unwrap().inputs().contains(&scratch.path("a.frag")));
    scratch.write("a.frag", "uniform U { int a; };");
    assert!(builder.generate().unwrap_err().to_string().contains("differs from the schema's `U`"));
}
