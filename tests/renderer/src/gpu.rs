//! The device, its pipelines, and the passes of a frame.

use crate::scene::{CLUSTER_COUNT, Cull, Culling, Draw, Shading, WORKGROUP_SIZE};
use crate::{Result, Uploads};

pub(crate) const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub(crate) const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// A device with no window, and the pipelines.
pub struct Renderer {
    /// The adapter's name.
    pub name: String,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) culling: wgpu::BindGroupLayout,
    pub(crate) shading: wgpu::BindGroupLayout,
    move_lights: wgpu::ComputePipeline,
    fill_clusters: wgpu::ComputePipeline,
    draw: wgpu::RenderPipeline,
}

fn shader(device: &wgpu::Device, generated: &str, own: &str) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl([generated, own].concat().into());
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
}

fn draw_pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = &shader(device, Draw::WGSL, include_str!("draw.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&Draw::layout(device)),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &Draw::VERTEX_LAYOUTS,
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(COLOR.into())],
        }),
        primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

impl Renderer {
    /// Takes any adapter, a software one included.
    pub fn new() -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let (module, layout) =
            (shader(&device, Cull::WGSL, include_str!("cull.wgsl")), Cull::layout(&device));
        let [move_lights, fill_clusters] = ["move_lights", "fill_clusters"].map(|name| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(name),
                layout: Some(&layout),
                module: &module,
                entry_point: Some(name),
                compilation_options: Default::default(),
                cache: None,
            })
        });
        Ok(Self {
            name: adapter.get_info().name,
            culling: device.create_bind_group_layout(&Culling::LAYOUT),
            shading: device.create_bind_group_layout(&Shading::LAYOUT),
            move_lights,
            fill_clusters,
            draw: draw_pipeline(&device),
            device,
            queue,
        })
    }

    /// Moves the lights on by one frame, draws, and gives the picture.
    pub fn frame(&self, uploads: &Uploads) -> Result<Vec<[u8; 4]>> {
        self.move_and_cull(uploads)?;
        self.draw(uploads)?;
        self.read(&uploads.color)
    }

    fn run(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result<()> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }

    /// The compute pass. It returns once the device has finished.
    pub fn move_and_cull(&self, uploads: &Uploads) -> Result<()> {
        self.run(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_bind_group(Culling::INDEX, &uploads.culling, &[]);
            for (pipeline, count) in
                [(&self.move_lights, uploads.light_count), (&self.fill_clusters, CLUSTER_COUNT)]
            {
                pass.set_pipeline(pipeline);
                pass.dispatch_workgroups(count.div_ceil(WORKGROUP_SIZE), 1, 1);
            }
        })
    }

    /// The render pass. It returns once the device has finished.
    pub fn draw(&self, uploads: &Uploads) -> Result<()> {
        let [color, depth] =
            [&uploads.color, &uploads.depth].map(|own| own.create_view(&Default::default()));
        self.run(|encoder| {
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: &color,
                    depth_slice: None,
                    resolve_target: None,
                    ops: wgpu::Operations {
                        load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                        store: wgpu::StoreOp::Store,
                    },
                })],
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: &depth,
                    depth_ops: Some(wgpu::Operations {
                        load: wgpu::LoadOp::Clear(1.0),
                        store: wgpu::StoreOp::Discard,
                    }),
                    stencil_ops: None,
                }),
                ..Default::default()
            });
            pass.set_pipeline(&self.draw);
            pass.set_bind_group(Shading::INDEX, &uploads.shading, &[]);
            for mesh @ [(_, corners), (_, props)] in &uploads.meshes {
                (0..)
                    .zip(mesh)
                    .for_each(|(slot, (buffer, _))| pass.set_vertex_buffer(slot, buffer.slice(..)));
                pass.draw(0..*corners, 0..*props);
            }
        })
    }

    /// RGBA, row by row from the top.
    fn read(&self, picture: &wgpu::Texture) -> Result<Vec<[u8; 4]>> {
        let row_size = (4 * picture.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (row_size * picture.height()).into(),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_size), ..Default::default() };
        self.run(|encoder| {
            encoder.copy_texture_to_buffer(
                picture.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                picture.size(),
            );
            // A failure to map shows when the range is asked for.
            encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
        })?;
        let bytes = buffer.get_mapped_range(..)?;
        let rows = bytes
            .chunks(row_size as usize)
            .map(|row| &row.as_chunks().0[..picture.width() as usize]);
        Ok(rows.flatten().copied().collect())
    }
}
