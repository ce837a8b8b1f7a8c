//! Casts one ray for each pixel, in a compute shader.

use wgpu::BufferUsages;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use crate::Result;
use crate::scene::{self, Light, Lights, Stage};

const PIXELS_BINDING: u32 = 2;

/// A device with no window, and the pipeline.
pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::ComputePipeline,
}

impl Renderer {
    /// Takes any adapter, a software one included.
    pub fn new() -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let source = [scene::WGSL, Stage::WGSL, Lights::WGSL, include_str!("shade.wgsl")].concat();
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &device
                .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        Ok(Self { device, queue, pipeline })
    }

    /// RGBA, row by row from the top.
    pub fn render(&self, stage: &Stage, lights: &[Light]) -> Result<Vec<[u8; 4]>> {
        let mut packed = vec![0; Lights::size_for(lights.len())];
        Lights {}.pack_into(lights, &mut packed)?;

        let buffer = |contents: &[u8], usage| {
            self.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
        };
        let [width, height] = stage.size;
        let blank = vec![0; 4 * width as usize * height as usize];
        let pixels = buffer(&blank, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let mapped = buffer(&blank, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let bound = [
            (Stage::BINDING, &buffer(&stage.pack(), BufferUsages::UNIFORM)),
            (Lights::BINDING, &buffer(&packed, BufferUsages::STORAGE)),
            (PIXELS_BINDING, &pixels),
        ];
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.pipeline.get_bind_group_layout(Stage::GROUP),
            entries: &bound.map(|(binding, buffer)| wgpu::BindGroupEntry {
                binding,
                resource: buffer.as_entire_binding(),
            }),
        });

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(Stage::GROUP, &group, &[]);
        pass.dispatch_workgroups(width.div_ceil(8), height.div_ceil(8), 1);
        drop(pass);
        encoder.copy_buffer_to_buffer(&pixels, 0, &mapped, 0, None);
        self.queue.submit([encoder.finish()]);

        // A failure to map shows when the range is asked for.
        mapped.map_async(wgpu::MapMode::Read, .., drop);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(mapped.get_mapped_range(..)?.as_chunks().0.to_vec())
    }
}
