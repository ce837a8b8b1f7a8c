//! Constant expressions, against the values that the WGSL specification defines.

use crate::scratch::Scratch;

const CASES: [(&str, &str); 36] = [
    ("1 + 2 * 3 - 4", " = 3"),
    ("(N + 3) / 4", " = 2"),
    ("-N % 4", " = -2"),
    ("1 << 4 | 3 & 2", " = 18"),
    ("256 >> 2u", " = 64"),
    ("~0u", ": u32 = 4294967295u"),
    ("u32(ceil(N / 4.0))", ": u32 = 2u"),
    ("i32(-2.7)", ": i32 = -2"),
    ("1.0 / 1024", ": f32 = 0.0009765625"),
    ("16777216f + 1 + 1", ": f32 = 16777216.0"),
    ("16777216.0 + 1 + 1", ": f32 = 16777218.0"),
    ("-7.5 % 2", ": f32 = -1.5"),
    ("round(2.5) + round(3.5)", ": f32 = 6.0"),
    ("sign(0.0) + sign(-3)", ": f32 = -1.0"),
    ("fract(-0.25)", ": f32 = 0.75"),
    ("clamp(N, 1, 4)", " = 4"),
    ("abs(-N) + max(1, 2)", " = 8"),
    ("saturate(1.5)", ": f32 = 1.0"),
    ("mix(2, 4, 0.25)", ": f32 = 2.5"),
    ("step(1, 1)", ": f32 = 1.0"),
    ("smoothstep(0, 2, 0.5)", ": f32 = 0.15625"),
    ("pow(2, 10) * exp2(-1)", ": f32 = 512.0"),
    ("degrees(atan2(1, 1))", ": f32 = 45.0"),
    ("cos(radians(60))", ": f32 = 0.5"),
    ("1000 / (4 * pi)", ": f32 = 79.57747"),
    ("select(1, 2, N >= 6 && !false)", " = 2"),
    ("any(vec2(1, 2) == vec2(0, 2))", ": bool = true"),
    ("all(vec2(1, 2) < vec2(2, 2))", ": bool = false"),
    ("distance(vec2f(1, 1), vec2f(4, 5))", ": f32 = 5.0"),
    ("cross(vec3f(1, 0, 0), vec3<f32>(0, 1, 0))", " = vec3f(0.0, 0.0, 1.0)"),
    ("normalize(vec2f(0, 2))", " = vec2f(0.0, 1.0)"),
    ("normalize_or_zero(vec2f())", " = vec2f(0.0)"),
    ("vec4u(vec2u(1, 2).yx, 3, N) * 2", " = vec4u(4u, 2u, 6u, 12u)"),
    ("mat2x2f(1, 2, 3, 4)[1].r", ": f32 = 3.0"),
    ("Kind.Spot + 1", ": u32 = 5u"),
    ("1_000 + .5e1", ": f32 = 1005.0"),
];

#[test]
fn expressions_fold_to_their_specified_values() {
    let constants = CASES
        .iter()
        .enumerate()
        .map(|(index, (expression, _))| format!("C{index} = '{expression}'\n"));
    let schema =
        format!("enum.Kind.values.Spot = 4\n[const]\nN = 6\n{}", constants.collect::<String>());
    let scratch = Scratch::with_schema(&schema);
    scratch.ok("generate scene.toml --out out");
    let wgsl = scratch.read("out/scene.wgsl");
    for (index, (expression, folded)) in CASES.iter().enumerate() {
        assert!(wgsl.contains(&format!("const C{index}{folded};")), "{expression} in {wgsl}");
    }
}
