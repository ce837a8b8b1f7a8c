//! Two engines' hand-packed lights. The expected words follow the layouts in their sources, which
//! each schema names.

use std::f32::consts::PI;

use lightgen_conformance::{Input, Interpreter, Probe};
use serde_json::{Value, json};

use crate::decoding::{assert_shaders_read, list_probes};

fn assert_stored(engine: &str, packing: &str, scene: &Value, expected: &[Vec<u32>]) {
    let schema = format!("tests/conformance/schemas/{engine}.toml");
    let interpreter = Interpreter::new(&schema, "Lights");
    let bytes = interpreter.pack(&json!({ "data": scene }));
    let words = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes);
    assert_eq!(words.take(expected.concat().len()).collect::<Vec<_>>(), expected.concat());

    let entries = &interpreter.unpack(&bytes)["data"];
    let probes = list_probes(
        packing,
        |index| format!("lights.data[{index}]"),
        entries,
        expected.len(),
        Probe::float,
    );
    assert_shaders_read(&schema, "Lights", Input::Uniform(0, &bytes), &probes);
}

fn floats(values: &[f32]) -> Vec<u32> {
    values.iter().copied().map(f32::to_bits).collect()
}

fn cone(inner: f32, outer: f32) -> [f32; 2] {
    let scale = 1.0 / (inner.cos() - outer.cos());
    [scale, -outer.cos() * scale]
}

#[test]
fn bevy() {
    let scene = json!([
        { "kind": "Point", "position": [1, 2, 3], "lumens": 4.0 * PI, "color": [1, 0.5, 0.25], "range": 4, "radius": 0.5,
          "projection": [5, 6, 7, 8], "shadows": true, "lightmapped": true, "depthBias": 9, "normalBias": 10,
          "softShadowSize": 11, "nearZ": 12, "decal": 13 },
        { "kind": "Spot", "direction": [0.5, -0.5, 0.25], "inner": 0.25, "outer": 0.5, "range": 2, "volumetric": true },
        { "kind": "Rect", "rotation": [1, 2, 3, 4], "size": [5, 6], "contactShadows": true },
    ]);
    let light = |vectors: [[f32; 4]; 3], flags: u32, shadow: [f32; 5], decal: u32, range: f32| {
        [floats(&vectors.concat()), vec![flags], floats(&shadow), vec![decal, range.to_bits()]]
            .concat()
    };
    let [scale, offset] = cone(0.25, 0.5);
    let expected = [
        light(
            [[5.0, 6.0, 7.0, 8.0], [1.0, 0.5, 0.25, 0.0625], [1.0, 2.0, 3.0, 0.5]],
            0b000_1001,
            [9.0, 10.0, 0.0, 11.0, 12.0],
            13,
            4.0,
        ),
        light(
            [[0.5, 0.25, scale, offset], [0.0, 0.0, 0.0, 0.25], [0.0; 4]],
            0b010_0110,
            [0.0, 0.0, 0.5_f32.tan(), 0.0, 0.0],
            !0,
            2.0,
        ),
        light(
            [[1.0, 2.0, 3.0, 4.0], [0.0, 0.0, 0.0, 6.0], [0.0, 0.0, 0.0, 5.0]],
            0b101_0000,
            [0.0; 5],
            !0,
            20.0,
        ),
    ];
    assert_stored("bevy", "ClusteredLight", &scene, &expected);
}

#[test]
fn filament() {
    let scene = json!([
        { "kind": "Point", "position": [1, 2, 3], "range": 4, "color": [1, 0.5, 0.25], "ies": 2, "lumens": 8.0 * PI,
          "contactShadows": true, "shadowIndex": 0xAB, "channels": 5, "castsShadows": true },
        { "kind": "Spot", "direction": [5, 6, 7], "inner": 0.25, "outer": 0.5, "lumens": 4.0 * PI, "shadowIndex": 1 },
    ]);
    let expected = [
        [
            floats(&[1.0, 2.0, 3.0, 0.0625, 0.0, 0.0, 0.0, 0.0]),
            vec![0x3800_3C00, 0x4000_3400],
            floats(&[0.0, 0.0, 0.0, 2.0]),
            vec![0xAB10, 0x1_0005],
        ]
        .concat(),
        [
            floats(&[0.0, 0.0, 0.0, 1.0, 5.0, 6.0, 7.0, 0.0]),
            vec![0x3C00_3C00, 0x3C00],
            floats(&cone(0.25, 0.5)),
            floats(&[0.0, 4.0]),
            vec![0x0101, 1],
        ]
        .concat(),
    ];
    assert_stored("filament", "Packed", &scene, &expected);
}
