//! Draws points on one pixel, through wgpu.

use lightgen_conformance::Gpu;
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

const PIXEL: wgpu::Extent3d = wgpu::Extent3d { width: 1, height: 1, depth_or_array_layers: 1 };

pub struct Surface<'a> {
    pub device: &'a wgpu::Device,
    pub queue: &'a wgpu::Queue,
}

impl<'a> Surface<'a> {
    pub fn new(gpu: &'a Gpu) -> Self {
        let (device, queue) = gpu.parts();
        Self { device, queue }
    }

    pub fn buffer(&self, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
    }

    pub fn texture(&self, texel: [u8; 4], usage: TextureUsages) -> wgpu::Texture {
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: PIXEL,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: TextureFormat::Rgba8Unorm,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        self.device.create_texture_with_data(self.queue, &descriptor, Default::default(), &texel)
    }

    pub fn module(&self, code: &str) -> wgpu::ShaderModule {
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(code.into()),
        })
    }

    /// The pixel after `record` has drawn with this pipeline.
    pub fn draw(
        &self,
        code: &str,
        (layout, buffers): (&wgpu::PipelineLayout, &[Option<wgpu::VertexBufferLayout<'_>>]),
        record: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) -> [u8; 4] {
        let module = &self.module(code);
        let targets = &[Some(TextureFormat::Rgba8Unorm.into())];
        let pipeline = self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets,
            }),
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::PointList,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let target =
            self.texture([0; 4], TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC);
        let (view, mut encoder) = (
            &target.create_view(&Default::default()),
            self.device.create_command_encoder(&Default::default()),
        );
        let color_attachments = &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })];
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments,
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        record(&mut pass);
        drop(pass);
        let buffer = &self.buffer(&[0; 4], BufferUsages::COPY_DST | BufferUsages::MAP_READ);
        encoder.copy_texture_to_buffer(
            target.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout: Default::default() },
            PIXEL,
        );
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        buffer.get_mapped_range(..).unwrap()[..].try_into().unwrap()
    }
}
