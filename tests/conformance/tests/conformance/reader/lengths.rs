//! A block that is imported from GLSL has the offsets of glslang's SPIR-V.

use lightgen::{Builder, commands};

use super::Bench;

const BLOCK: &str = "layout(std140, binding = 0) uniform B { vec4 a[N]; float z; } u;";

#[test]
fn blocks_are_laid_out_as_glslang_lays_them_out() {
    let Some(bench) = Bench::with(&["glslangValidator"]) else { return };
    let either =
        |name: &str| format!("#ifdef {name}\n#define N 2\n#else\n#define N 3\n#endif\n{BLOCK}");
    let sized = |start: &str, length: &str| format!("{start}\n{}", BLOCK.replace('N', length));
    let aligned =
        "B { vec2 a; layout(align = 32) vec4 b; layout(offset = 80, align = 64) float c; };";
    for (name, version, text) in [
        ("a.frag", "310 es\nprecision highp float;", either("GL_ARB_separate_shader_objects")),
        ("a.frag", "450", either("GL_FRAGMENT_SHADER")),
        ("a.comp", "450", sized("layout(local_size_x = 4) in;", "gl_WorkGroupSize.x")),
        ("a.frag", "450", sized("#define COUNT 1\\\n2", "COUNT")),
        ("a.frag", "450", sized("", "(0x80000000 >> 30) + 4")),
        ("a.frag", "450", sized("const int K[3] = int[](1, 2, 3);", "K[1]")),
        ("a.frag", "450", sized("", "int(exp2(3.0)) + int(log2(8.0)) + int(pow(10.0, 2.0))")),
        ("a.frag", "450", sized("layout(constant_id = 0) const int K = 3;", "K")),
        ("a.frag", "450", format!("layout(binding = 0) buffer {aligned}")),
        ("a.frag", "450", format!("layout(std140) uniform; layout(binding = 0) uniform {aligned}")),
        ("a.frag", "450", format!("layout(std430, binding = 0) buffer {aligned}")),
        ("a.frag", "450", format!("layout(push_constant) uniform {aligned}")),
    ] {
        let shader = bench.write(name, &format!("#version {version}\n{text}\nvoid main() {{}}\n"));
        let schema =
            bench.write("scene.toml", &commands::import(&Builder::new(), &shader).unwrap().content);
        let module = bench.compile("glslangValidator -V", &shader);
        let checked =
            commands::check(&Builder::new().schema(schema).check(module), commands::Style::Summary)
                .unwrap();
        assert!(
            !checked.has_drift && checked.content.starts_with("compared 1 block"),
            "{text}\n{:?}",
            checked.diagnostics
        );
    }
}
