//! Every vertex format, drawn and read back.
//!
//! Each buffer holds zeros and then the schema's defaults. The last point has the second of each, and
//! its red is the number of the last lane that was wrong.

use std::fs;

use lightgen::commands;
use lightgen_conformance::{Dialect, Gpu, Node, hex_bytes, include};
use serde_json::{Value as Json, json};
use wgpu::BufferUsages;

use super::surface::Surface;
use super::{generate, in_chromium};

mod schema {
    lightgen_derive::include_schema!("schemas/vertices.toml");
}

const RIGHT: [u8; 4] = [0, 255, 0, 255];

fn document() -> Json {
    toml::from_str(&fs::read_to_string(super::schema("vertices.toml")).unwrap()).unwrap()
}

fn vertices_of(pipeline: &str) -> Vec<String> {
    serde_json::from_value(document()["pipeline"][pipeline]["vertex"].clone()).unwrap()
}

fn lanes(path: &str, value: &Json) -> Vec<(String, f64)> {
    match value.as_array() {
        Some(parts) => parts
            .iter()
            .enumerate()
            .flat_map(|(index, part)| lanes(&format!("{path}[{index}]"), part))
            .collect(),
        None => vec![(path.into(), value.as_f64().unwrap())],
    }
}

/// The statements that set `wrong`.
fn comparisons(pipeline: &str, is_wgsl: bool) -> String {
    let (document, mut all) = (document(), Vec::new());
    for vertex in vertices_of(pipeline) {
        for field in document["vertex"][&vertex]["fields"].as_array().unwrap() {
            let (name, variable) = (field["name"].as_str().unwrap(), vertex.to_lowercase());
            let is_raw =
                ["oct16", "rgb9e5", "unorm12"].iter().any(|format| field["format"] == *format);
            let path = match (is_raw || field["type"].as_str().unwrap().starts_with("mat"), is_wgsl)
            {
                (true, true) => format!("{vertex}_{name}({variable})"),
                (true, false) => format!("{vertex}_{name}()"),
                (false, true) => format!("{variable}.{name}"),
                (false, false) => name.into(),
            };
            all.extend(lanes(&path, &field["default"]));
        }
    }
    let float = if is_wgsl { "f32" } else { "float" };
    // Half a step of `snorm8` is just under 0.004.
    let each = (1..).zip(all).map(|(number, (lane, value))| {
        format!("if (abs({float}({lane}) - ({value:?})) > 0.004) {{ wrong = {number}.0; }}\n")
    });
    each.collect()
}

fn wgsl(pipeline: &str) -> String {
    let parameters: Vec<_> =
        vertices_of(pipeline).iter().map(|own| format!("{}: {own}", own.to_lowercase())).collect();
    format!(
        "struct Varying {{ @builtin(position) clip: vec4f, @location(0) color: vec4f }}
        @vertex fn place({}) -> Varying {{
            var wrong = 0.0;
            {}
            return Varying(vec4f(0, 0, 0, 1), vec4f(wrong / 255.0, 1, 0, 1));
        }}
        @fragment fn paint(in: Varying) -> @location(0) vec4f {{ return in.color; }}",
        parameters.join(", "),
        comparisons(pipeline, true)
    )
}

macro_rules! bytes {
    ($($vertex:ident),+) => { [$((stringify!($vertex), schema::$vertex::default().pack().to_vec())),+] };
}

#[test]
fn through_wgpu() {
    for gpu in [Gpu::vulkan(), Gpu::opengl()].into_iter().flatten() {
        let surface = Surface::new(&gpu);
        macro_rules! draw {
            ($pipeline:ident: $($vertex:ident),+) => {
                let code = schema::$pipeline::WGSL.to_owned() + &wgsl(stringify!($pipeline));
                let layouts = (&schema::$pipeline::layout(surface.device), &schema::$pipeline::VERTEX_LAYOUTS[..]);
                let pixel = surface.draw(&code, layouts, |pass| {
                    for (slot, (_, bytes)) in (0..).zip(bytes!($($vertex),+)) {
                        let buffer = surface.buffer(&[vec![0; bytes.len()], bytes].concat(), BufferUsages::VERTEX);
                        pass.set_vertex_buffer(slot, buffer.slice(..));
                    }
                    pass.draw(0..2, 0..2);
                });
                assert_eq!(pixel, RIGHT, "{code}");
            };
        }
        draw!(OfWords: Words);
        draw!(OfFloats: Floats);
        draw!(OfShorts: Shorts);
        draw!(OfIntegers: Integers);
        draw!(OfOthers: Others, Placed);
    }
}

#[test]
fn in_webgl_and_webgpu() {
    let document = document();
    let draws = document["pipeline"].as_object().unwrap().keys().map(|name| {
        let buffers: Vec<_> = vertices_of(name).iter().map(|own| format!("second(schema.pack{own}({{}}))")).collect();
        let (buffers, constant) = (buffers.join(", "), format!("schema.OF_{}", name[2..].to_uppercase()));
        let main = json!(format!(
            "flat out vec4 color; void main() {{ float wrong = 0.0; {} color = vec4(wrong / 255.0, 1, 0, 1); gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1.0; }}",
            comparisons(name, false)
        ));
        format!(
            "helpers.drawInWebGl(START + {constant}_GLSL_ES + {main}, schema.{name}, [{buffers}]),
            await inWebGpu({constant}_WGSL + {}, schema.{name}.vertexLayouts, [{buffers}]),\n",
            json!(wgsl(name))
        )
    });
    let script = format!(
        "import * as schema from './vertices.js';
        const START = '#version 300 es\\n#define LIGHTGEN_VERTEX_SHADER\\n';
        const second = (bytes) => new Uint8Array([...new Uint8Array(bytes.length), ...bytes]);
        async function inWebGpu(code, layouts, buffers) {{
            const device = await helpers.openDevice();
            return helpers.drawInWebGpu(device, code, device.createPipelineLayout({{ bindGroupLayouts: [] }}), layouts, (pass) => {{
                buffers.forEach((bytes, slot) => pass.setVertexBuffer(slot, helpers.upload(device, bytes)));
                pass.draw(2, 2);
            }});
        }}
        export async function run() {{ return [{}]; }}",
        draws.collect::<String>()
    );
    let Some(pixels) = in_chromium(&generate("vertices.toml"), &script) else { return };
    assert_eq!(pixels, json!(vec![RIGHT; 10]));
}

#[test]
fn every_host_packs_the_same_bytes_and_unpacks_them() {
    let (Some(node), Some([gcc, ..]), generated) =
        (Node::find(), Dialect::find(), generate("vertices.toml"))
    else {
        return;
    };
    let all = bytes!(Words, Floats, Shorts, Integers, Others, Placed);
    let shows = all.each_ref().map(|(name, _)| {
        format!("{{ auto packed = vertices::{name}{{}}.pack(); for (auto byte : vertices::{name}::unpack(packed.data(), packed.size())->pack()) std::printf(\"%02x\", unsigned{{byte}}); }}\n")
    });
    let source = format!(
        "{}#include <cstdio>\nint main() {{\n{}}}",
        include(&generated.common("hpp")),
        shows.concat()
    );
    let program = gcc.build(&[&source], &[]).unwrap_or_else(|log| panic!("{log}"));
    assert_eq!(
        hex_bytes(&program.run(&[]).unwrap()),
        all.each_ref().map(|(_, bytes)| bytes.as_slice()).concat()
    );

    let (module, file) = (generated.common("ts"), generated.folder().join("values"));
    for (name, bytes) in all {
        fs::write(&file, "[{}, {}]").unwrap();
        let packed = commands::pack(&generated.builder(), name, &file).unwrap().content;
        assert_eq!(packed, bytes.repeat(2), "{name}");
        fs::write(&file, packed).unwrap();
        let values: Json = commands::unpack(&generated.builder(), name, &file)
            .unwrap()
            .content
            .to_string()
            .parse()
            .unwrap();
        assert_eq!(
            node.pack(&module, &format!("pack{name}Buffer"), &values),
            bytes.repeat(2),
            "{name}"
        );
    }
    let floats = schema::Floats::default().pack();
    assert_eq!(schema::Floats::unpack(&floats).unwrap().pack(), floats);
    fs::write(file.with_extension("ts"), "import * as s from './vertices.js'; export const again = () => s.packFloats(s.unpackFloats(s.packFloats({})));").unwrap();
    assert_eq!(
        hex_bytes(
            node.call(&file.with_extension("ts"), "again", json!([])).unwrap().as_str().unwrap()
        ),
        floats
    );
}
