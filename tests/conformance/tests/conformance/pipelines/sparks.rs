//! The manual's two pipelines: one appends three sparks, and the other draws with all that it binds.

use lightgen_conformance::{Gpu, Tsc};
use schema::{
    Coat, Draw, Emit, Emitting, EmittingResources, Eye, Material, MaterialResources, Point,
    PointBuffer, Prop, Sparks, Viewing, ViewingResources,
};
use serde_json::json;
use wgpu::{BufferUsages, TextureUsages};

use super::surface::Surface;
use super::{generate, in_chromium};

mod schema {
    lightgen_derive::include_schema!("schemas/sparks.toml");
}

const EMIT: &str = "@compute @workgroup_size(3) fn emit() { sparks.colors[atomicAdd(&sparks.count, 1u)] = vec4f(0.2); }";

/// The point is on the screen only if both matrices arrive.
const DRAW: &str = "
struct Varying { @builtin(position) clip: vec4f, @location(0) value: vec2f }

@vertex fn place(point: Point, prop: Prop) -> Varying {
    let world = Prop_worldFromLocal(prop) * vec4f(point.position, 1.0);
    return Varying(eye.clipFromWorld * vec4f(world, 1.0), vec2f(point.uv.y, Point_normal(point).x));
}

@fragment fn paint(in: Varying) -> @location(0) vec4f {
    let texel = textureSample(grain, grainSampler, vec2f(0.5));
    return vec4f(in.value.x * in.value.y, f32(sparks.count) * sparks.colors[2].x, coat.tint.z, texel.w);
}";

const PIXEL: [u8; 4] = [102, 153, 204, 77];

#[test]
fn the_schema_is_the_manuals() {
    let text = std::fs::read_to_string(super::schema("sparks.toml")).unwrap();
    assert!(text.ends_with(&crate::manual::blocks("docs/pipelines.md", "toml")[0]));
}

#[test]
fn through_wgpu() {
    let Some(gpu) = Gpu::vulkan() else { return };
    let surface @ Surface { device, queue } = Surface::new(&gpu);
    let [emitting, viewing, material] = [Emitting::LAYOUT, Viewing::LAYOUT, Material::LAYOUT]
        .map(|own| device.create_bind_group_layout(&own));
    let sparks = surface.buffer(&vec![0; Sparks::size_for(3)], BufferUsages::STORAGE);
    let emitting = EmittingResources { sparks: sparks.as_entire_buffer_binding() }
        .bind_group(device, &emitting);
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&Emit::layout(device)),
        module: &surface.module(&[Emit::WGSL, EMIT].concat()),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(Emitting::INDEX, &emitting, &[]);
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    queue.submit([encoder.finish()]);

    let clip_from_world = glam::Mat4::from_translation(-5.0 * glam::Vec3::X).to_cols_array_2d();
    let eye = surface.buffer(&Eye { clip_from_world }.pack(), BufferUsages::UNIFORM);
    let viewing = ViewingResources {
        eye: eye.as_entire_buffer_binding(),
        sparks: sparks.as_entire_buffer_binding(),
    }
    .bind_group(device, &viewing);
    let coats = surface
        .buffer(&[&[0; 256][..], &Coat { tint: [0.8; 4] }.pack()].concat(), BufferUsages::UNIFORM);
    let grain =
        &surface.texture([77; 4], TextureUsages::TEXTURE_BINDING).create_view(&Default::default());
    let grain_sampler = &device.create_sampler(&Default::default());
    let material =
        MaterialResources { coat: coats.as_entire_buffer_binding(), grain, grain_sampler }
            .bind_group(device, &material);
    let mut points = vec![0; PointBuffer::size_for(1)];
    PointBuffer::default()
        .pack_into(
            &[Point { position: [0.0, 2.0, 0.0], normal: [1.0, 0.0, 0.0], uv: [0.0, 0.4] }],
            &mut points,
        )
        .unwrap();
    let prop =
        Prop { world_from_local: [[0.0; 3], [2.0, 0.0, 0.0], [0.0; 3], [1.0, 0.0, 0.5]] }.pack();
    let pixel = surface.draw(
        &[Draw::WGSL, DRAW].concat(),
        (&Draw::layout(device), &Draw::VERTEX_LAYOUTS),
        |pass| {
            pass.set_bind_group(Viewing::INDEX, &viewing, &[]);
            pass.set_bind_group(Material::INDEX, &material, &[256]);
            pass.set_vertex_buffer(0, surface.buffer(&points, BufferUsages::VERTEX).slice(..));
            pass.set_vertex_buffer(1, surface.buffer(&prop, BufferUsages::VERTEX).slice(..));
            pass.draw(0..1, 0..1);
        },
    );
    assert_eq!(pixel, PIXEL);
}

const PAGE: &str = r#"
import * as schema from "./sparks.js";

export async function run(): Promise<number[]> {
  const device = await helpers.openDevice();
  const layout = (own: GPUBindGroupLayoutDescriptor) => device.createBindGroupLayout(own);
  const layouts = (all: readonly GPUBindGroupLayoutDescriptor[]) => device.createPipelineLayout({ bindGroupLayouts: all.map(layout) });
  const group = (own: GPUBindGroupLayoutDescriptor, entries: GPUBindGroupEntry[]) => device.createBindGroup({ layout: layout(own), entries });
  const sparks = helpers.upload(device, new Uint8Array(schema.Sparks.sizeFor(3)));
  const compute = { module: device.createShaderModule({ code: schema.EMIT_WGSL + EMIT }) };
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(device.createComputePipeline({ layout: layouts(schema.Emit.groupLayouts), compute }));
  pass.setBindGroup(schema.Emitting.INDEX, group(schema.Emitting.layout, schema.bindEmitting({ sparks })));
  pass.dispatchWorkgroups(1);
  pass.end();
  device.queue.submit([encoder.finish()]);

  const eye = helpers.upload(device, schema.packEye({ clipFromWorld: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -5, 0, 0, 1] }));
  const coat = helpers.upload(device, new Uint8Array([...new Uint8Array(256), ...schema.packCoat({ tint: [0, 0, 0.8, 0] })]));
  const material = schema.bindMaterial({ coat, grain: helpers.texel(device, 77).createView(), grainSampler: device.createSampler() });
  const points = schema.packPointBuffer({ vertices: [{ position: [0, 2, 0], normal: [1, 0, 0], uv: [0, 0.4] }] });
  const prop = schema.packProp({ worldFromLocal: [0, 0, 0, 2, 0, 0, 0, 0, 0, 1, 0, 0.5] });
  return helpers.drawInWebGpu(device, schema.DRAW_WGSL + DRAW, layouts(schema.Draw.groupLayouts), schema.Draw.vertexLayouts, (pass) => {
    pass.setBindGroup(schema.Viewing.INDEX, group(schema.Viewing.layout, schema.bindViewing({ eye, sparks: { buffer: sparks } })));
    pass.setBindGroup(schema.Material.INDEX, group(schema.Material.layout, material), [256]);
    [points, prop].forEach((bytes, slot) => pass.setVertexBuffer(slot, helpers.upload(device, bytes)));
    pass.draw(1);
  });
}
"#;

#[test]
fn in_webgpu() {
    let (Some(tsc), generated) = (Tsc::find(), generate("sparks.toml")) else { return };
    let script = format!("const [EMIT, DRAW] = [{}, {}];\n{PAGE}", json!(EMIT), json!(DRAW));
    let Some(pixel) = in_chromium(&generated, &script) else { return };
    assert_eq!(pixel, json!(PIXEL));

    let page = generated.folder().join("page.ts");
    tsc.check_for_browsers(&page).unwrap_or_else(|log| panic!("{log}"));
    let text = std::fs::read_to_string(&page).unwrap();
    for (old, new) in [
        ("{ eye, sparks: { buffer: sparks } }", "{ eye }"),
        ("{ coat, grain:", "{ coat: device.createSampler(), grain:"),
    ] {
        std::fs::write(&page, text.replace(old, new)).unwrap();
        assert!(tsc.check_for_browsers(&page).is_err(), "{new}");
    }
}
