//! Shaders and functions that write packed data. `formats` has the encoders of each format.

mod appending;
mod shipped;

use std::fs;

use lightgen_conformance::{Generated, Trial, sweep, workspace};
use serde_json::{Value, json};

use crate::agreement::TARGETS;

const SCHEMA: &str = "lightgen/tests/schemas/valid/written.toml";

/// Runs one `body` in every shader language. Besides what those spell alike, it may use
/// `new_word(name, value)`, `f32`, `float_of`, `bits_of` and WGSL's `select` under the name `choose`.
pub fn sweep_everywhere(
    generated: &Generated,
    count: usize,
    body: &str,
) -> Vec<(&'static str, Vec<u32>)> {
    let mut pieces = body.split("new_word(");
    let start = pieces.next().unwrap().to_owned();
    let wgsl = pieces.fold(start, |text, piece| text + "var " + &piece.replacen(", ", " = (", 1));
    let wgsl = wgsl
        .replace("float_of", "bitcast<f32>")
        .replace("bits_of", "bitcast<u32>")
        .replace("choose", "select");
    let macros = "#define new_word(name, value) highp uint name = value\n#define float_of uintBitsToFloat\n\
        #define f32 float\n#define bits_of floatBitsToUint\n#define choose(no, yes, holds) ((holds) ? (yes) : (no))\n";
    sweep(generated, count, &wgsl, &format!("{macros}{body}\n"))
}

/// What every shader language gives for each of the `u32` `expressions`, which must be `expected`.
fn assert_gives(generated: &Generated, cases: &[(String, u32)]) {
    let lines = cases.iter().enumerate();
    let lines = lines.map(|(index, (expression, _))| {
        format!("if (i == {index}u) {{ result = {expression}; }}\n")
    });
    let body = format!("new_word(result, 0u);\n{}return result;", lines.collect::<String>());
    for (language, results) in sweep_everywhere(generated, cases.len(), &body) {
        for ((expression, expected), found) in cases.iter().zip(results) {
            assert_eq!(found, *expected, "{expression} in {language}");
        }
    }
}

fn float(expression: &str, expected: f32) -> (String, u32) {
    (format!("bits_of({expression})"), expected.to_bits())
}

#[test]
fn a_shader_still_writes_rightly_after_a_slot_is_widened_and_fails_after_it_is_renamed() {
    let schema = |name: &str, bits: u32| {
        let text = format!(
            "light.Lamp = {{ fields = ['layer: u32', 'glow: f32'], kinds.Sun = {{}}, kinds.Bulb.fields = ['near: f32', 'far: f32'] }}
             [packing.Small]
             from = 'Lamp'
             write = true
             slots = {{ {name} = {{ value = 'layer', format = 'bits{bits}' }}, glow.format = 'f16' }}
             kinds.Sun.code = 0
             kinds.Bulb = {{ code = 1, slots = {{ near.format = 'f16', far.format = '{}' }} }}",
            if bits > 16 { "f32" } else { "f16" }
        );
        Generated::from_text(&text, &TARGETS).unwrap()
    };
    let light = "Small_with_layer(Small_from_Bulb(SmallBulb(1u, 0.5, 2.0, 8.0)), 5u)";
    let cases = [
        (format!("Small_layer({light})"), 5),
        (format!("Small_kind({light})"), 1),
        float(&format!("Small_glow({light})"), 0.5),
        float(&format!("Small_Bulb({light}).near"), 2.0),
        float(&format!("Small_Bulb({light}).far"), 8.0),
    ];
    [3, 30].into_iter().for_each(|bits| assert_gives(&schema("layer", bits), &cases));

    let renamed = fs::read_to_string(schema("zone", 3).common("wgsl")).unwrap();
    let error = naga::front::wgsl::parse_str(&format!("{renamed}fn user() {{ _ = {light}; }}"))
        .unwrap_err();
    assert!(error.message().contains("Small_with_layer"), "{error}");
}

#[test]
fn arguments_follow_the_fields_whatever_the_order_of_the_table() {
    let mut slots = [
        "wide = 'pairs[1]'",
        "seven = '7.0'",
        "far = 'range.y'",
        "near = 'range.x'",
        "alike = 'twice'",
        "both = 'pairs'",
    ];
    for _ in 0..2 {
        let text = format!(
            "struct.Pair.fields = ['low: f32', 'high: f32']
             struct.Source.fields = ['range: vec2f', 'gain: f32', 'pairs: array<Pair, 2>']
             packing.P = {{ from = 'Source', write = true, let = ['twice = 2 * gain'], slots = {{ {} }} }}
             function.widened = {{ params = ['p: P'], returns = 'P', body = 'P_with_wide(p, p.both[0])' }}",
            slots.join(", ")
        );
        let generated =
            Generated::from_text(&text, &TARGETS).unwrap_or_else(|error| panic!("{error}"));
        let wgsl = fs::read_to_string(generated.common("wgsl")).unwrap();
        let (_, parameters) = wgsl.split_once("fn P_pack(").unwrap();
        let at = |name: &str| parameters.find(&format!("{name}: ")).unwrap();
        assert!(["near", "far", "alike", "both", "wide", "seven"].map(at).is_sorted(), "{wgsl}");
        slots.reverse();
    }
}

#[test]
fn a_struct_with_reshaped_fields_is_made_and_changed_by_its_encoders() {
    let generated = Generated::from_file(&workspace().join(SCHEMA), &[]).unwrap();
    let texel =
        "Texel_pack(vec3(0.0, -3.0, 0.0), vec3(1.0, 2.0, 4.0), mat2x2(1.0, 2.0, 3.0, 4.0), true)";
    let changed = format!("Texel_with_glow({texel}, vec3(0.5))");
    let cases = [
        float(&format!("Texel_normal({texel}).y"), -1.0),
        float(&format!("Texel_glow({texel}).z"), 4.0),
        float(&format!("Texel_glow({changed}).z"), 0.5),
        float(&format!("Texel_normal({changed}).y"), -1.0),
        float(&format!("Texel_normal(mirrored({texel}, vec3(0.0, 1.0, 0.0))).y"), 1.0),
    ];
    assert_gives(&generated, &cases);
}

#[test]
fn functions_make_packed_structs_alike_everywhere() {
    // A trial has targets and buffers of its own.
    let text = fs::read_to_string(workspace().join(SCHEMA)).unwrap();
    let schema = &text[text.find("enum.").unwrap()..text.find("[struct.Bin]").unwrap()];
    let sun = json!({ "kind": "Sun", "color": [1, 2, 4], "bias": { "slope": 0.25, "kernel": "Soft" },
        "direction": [0, -1, 0], "splits": [0, 0, 0, 1] });
    let panel = json!({ "kind": "Panel", "color": [1, 2, 4], "center": [0, 3, 0], "area": 0.5 });
    let points: Vec<Value> = [sun, panel]
        .map(|light| json!({ "light": light, "a": [0, 1, 0, 0.5], "b": [1, 2, 3, 4] }))
        .into();
    let dimmed = "vec4f(lamp_irradiance(dimmed(light, a.w), vec3f(0), a.xyz), 0)";
    let bias = "vec4f(dimmed(light, a.w).bias.slope, f32(light.bias.kernel), 0, 0)";
    let remade = "vec4f(lamp_irradiance(GpuLamp_from_Panel(light.color, light.bias, b.xyz, b.w), vec3f(0), a.xyz), 0)";
    let texel = "let t = mirrored(Texel(a.xyz, b.xyz + 1e-4, mat2x2f(b.xy, b.zw), true), a.xyz);
        mat3x4f(vec4f(t.normal, f32(t.is_lit)), vec4f(t.glow, 0), vec4f(t.basis[0], t.basis[1]))";
    let trial = Trial::new(
        schema,
        Some("GpuLamp"),
        &[format!("mat3x4f({dimmed}, {bias}, {remade})"), texel.into()],
    );

    let lights = trial.run(0, &points);
    assert_eq!(lights.at(0), [0.5, 1.0, 2.0, 0.0, 0.25, 2.0, 0.0, 0.0, 8.0, 16.0, 32.0, 0.0]);
    assert_eq!(lights.at(1), [0.75, 1.5, 3.0, 0.0, 0.0, 0.0, 0.0, 0.0, 8.0, 16.0, 32.0, 0.0]);
    lights.assert_agreement("lights", &points, 1e-6);
    // The colour is rounded to its format at once, on the hosts too.
    let texels = trial.run(1, &points);
    assert_eq!(texels.at(0), [0.0, -1.0, 0.0, 1.0, 1.0, 2.0, 3.0, 0.0, 1.0, 3.0, 2.0, 4.0]);
    texels.assert_agreement("texels", &points, 1e-6);
}
