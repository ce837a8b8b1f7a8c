//! Draws a floor from above, under three lights, to `floor.ppm`.

use wgpu::BufferUsages;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

#[allow(dead_code)]
mod lights {
    include!(concat!(env!("OUT_DIR"), "/starter.rs"));
}
use lights::{Light, LightPoint, LightSun, Scene};

const SHADER: &str = "
@group(1) @binding(0) var<storage, read_write> pixels: array<array<u32, 256>, 256>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) pixel: vec3u) {
    let point = (vec2f(pixel.xy) + 0.5) / 32 - 4;
    var sum = scene.ambient;
    for (var i = 0u; i < scene.count; i++) {
        sum += lighting_irradiance(scene.lights[i], vec3f(point.x, 0, point.y), vec3f(0, 1, 0));
    }
    pixels[pixel.y][pixel.x] = pack4x8unorm(vec4f(sqrt(sum), 1));
}";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let lights: [Light; 3] = [
        LightSun { color: [0.0, 0.02, 0.0], ..Default::default() }.into(),
        LightPoint { color: [1.0, 0.4, 0.1], position: [-1.5, 1.0, 0.0], ..Default::default() }
            .into(),
        LightPoint { color: [0.1, 0.4, 1.0], position: [1.5, 1.0, 0.0], ..Default::default() }
            .into(),
    ];
    let (bytes, _report) = Scene::default().pack(lights)?;
    let source = [lights::WGSL, Scene::WGSL, SHADER].concat();

    // The rest is plain wgpu.
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let source = wgpu::ShaderSource::Wgsl(source.into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let buffer = |contents: &[u8], usage| {
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    };
    let scene = buffer(&bytes, BufferUsages::UNIFORM);
    let pixels = buffer(&[0; 4 * 256 * 256], BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    let mapped = buffer(&[0; 4 * 256 * 256], BufferUsages::MAP_READ | BufferUsages::COPY_DST);

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    for (group, binding, buffer) in [(Scene::GROUP, Scene::BINDING, &scene), (1, 0, &pixels)] {
        let entries = &[wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() }];
        let layout = &pipeline.get_bind_group_layout(group);
        pass.set_bind_group(
            group,
            &device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }),
            &[],
        );
    }
    pass.dispatch_workgroups(32, 32, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&pixels, 0, &mapped, 0, None);
    encoder.map_buffer_on_submit(&mapped, wgpu::MapMode::Read, .., drop);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;

    let mut picture = b"P6 256 256 255\n".to_vec();
    mapped.get_mapped_range(..)?.chunks(4).for_each(|rgba| picture.extend(&rgba[..3]));
    Ok(std::fs::write("floor.ppm", picture)?)
}
