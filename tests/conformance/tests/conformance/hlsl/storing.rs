//! What shaders store through setters must be the bytes that a host packs for the same values.

use std::fs;

use lightgen::{Target, commands};
use lightgen_conformance::{Generated, Gpu, Hlsl, Input};
use serde_json::{Value, json};

const SCHEMA: &str = "
struct.Inner.fields = ['a: vec3<i8>', 'b: array<u16, 3>', 'c: vec3h', 'on: vec2<bool>', 'd: u32']
struct.Thing.fields = [
  'place: vec3f', 'count: i32', 'inner: array<Inner, 2>', 'turn: mat2x3f', 'WIDE: u32',
  { name = 'rows', type = 'array<mat3x2f, 2>', row_major = true },
  { name = 'tint', type = 'vec4f', format = 'unorm8' },
  { name = 'dense', type = 'array<i32, 5>', dense = true },
]
[buffer.Store]
space = 'storage'
layout = 'RULE'
fields = [
  'total: atomic<u32>', 'byte: i8', 'half: f16',
  { name = 'tone', type = 'vec2f', format = 'snorm16' },
  { name = 'id', type = 'u32', format = 'float_bits' },
  'things: array<Thing>',
]";

fn thing(seed: i32, wide: &Value) -> Value {
    let inner = json!({ "a": [seed, -seed, 7], "b": [seed, 65535, 9], "c": [0.5, seed, -6.0e-8], "on": [seed == 1, true], "d": seed });
    let rows = json!([[seed, 2], [3, 4], [5, 6]]);
    json!({
        "place": [seed, 2, 3], "count": -seed, "inner": [inner, {}], "turn": [[1, seed, 3], [4, 5, 6]],
        "WIDE": if seed == 1 { wide.clone() } else { json!(null) }, "rows": [rows, rows], "tint": [0.2, 0.4, 1, seed % 2], "dense": [1, 2, 3, 4, -seed],
    })
}

fn packed(generated: &Generated, mut values: Value) -> Vec<u8> {
    for thing in values["things"].as_array_mut().unwrap() {
        thing.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    }
    let file = generated.folder().join("values.json");
    fs::write(&file, values.to_string()).unwrap();
    commands::pack(&generated.builder(), "Store", &file)
        .unwrap_or_else(|error| panic!("{error}"))
        .content
}

#[test]
fn setters_give_the_bytes_of_the_host() {
    let (Some(hlsl), Some(gpu)) = (Hlsl::find(), Gpu::vulkan()) else { return };
    let wide = [
        ("std430", "u32", json!(7)),
        ("structured", "vec2<f64>", json!([0.1, -3e200])),
        ("cbuffer", "vec2<i64>", json!([-5, 1_i64 << 40])),
    ];
    for (rule, ty, wide) in wide {
        let schema = SCHEMA.replace("RULE", rule).replace("WIDE: u32", &format!("WIDE: {ty}"));
        let generated = Generated::from_text(&schema, &[Target::Hlsl])
            .unwrap_or_else(|error| panic!("{error}"));
        let before = packed(
            &generated,
            json!({ "total": 40, "byte": 3, "things": [thing(1, &wide), thing(2, &wide)] }),
        );
        let after = json!({ "total": 42, "byte": -100, "half": 1.5, "tone": [-1, 0.25], "id": 77, "things": [thing(2, &wide), thing(1, &wide)] });
        let after = packed(&generated, after);
        let body = format!(
            "Thing first = Store_things(0);
            Store_set_things(0, Store_things(1));
            Store_set_things(1, first);
            Store_set_byte(-100); Store_set_half(1.5); Store_set_tone(float2(-1, 0.25)); Store_set_id(77);
            #ifdef GL_GOOGLE_include_directive
            #define Store_things_length() 2u
            #endif
            store.InterlockedAdd(Store_total_address(), Store_things_length());
            for (uint i = 0; i < {}; i++) results[i] = store.Load(4 * i);\n",
            after.len() / 4
        );
        let source = generated.joined("Store", "hlsli");
        for (route, words) in gpu.run_hlsl(
            (&hlsl, &hlsl.routes(&source)),
            (&source, &body),
            Input::Writable(0, &before),
            (1, after.len() / 4),
        ) {
            assert_eq!(
                words.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>(),
                after,
                "{rule} in {route}"
            );
        }
    }
}
