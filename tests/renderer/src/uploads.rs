//! A stage's buffers, textures and groups.

use wgpu::util::{BufferInitDescriptor, DeviceExt, TextureDataOrder};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use crate::gpu::{COLOR, DEPTH, Renderer};
use crate::meshes::{TILE_SIDE, tile_texel};
use crate::scene::{self, traits};
use crate::{Result, Stage};

/// A stage on the device. Its lights move with each frame.
pub struct Uploads {
    pub(crate) culling: wgpu::BindGroup,
    pub(crate) shading: wgpu::BindGroup,
    /// Each mesh's corners and instances, with how many there are.
    pub(crate) meshes: Vec<[(wgpu::Buffer, u32); 2]>,
    pub(crate) light_count: u32,
    pub(crate) color: wgpu::Texture,
    pub(crate) depth: wgpu::Texture,
}

/// It serves every buffer of the schema.
fn upload<B: traits::Buffer>(
    device: &wgpu::Device,
    buffer: &B,
    lists: B::Lists<'_>,
) -> Result<wgpu::Buffer> {
    let mut contents = vec![0; buffer.size_with(lists)];
    buffer.pack_with(lists, &mut contents)?;
    let usage = match B::SPACE {
        traits::Space::Vertex => BufferUsages::VERTEX,
        traits::Space::Storage => BufferUsages::STORAGE,
        _ => BufferUsages::UNIFORM,
    };
    Ok(device.create_buffer_init(&BufferInitDescriptor {
        label: Some(B::NAME),
        contents: &contents,
        usage,
    }))
}

fn texture(
    [width, height]: [u32; 2],
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

impl Uploads {
    /// Packs all of it.
    pub fn new(
        Renderer { device, queue, culling, shading, .. }: &Renderer,
        stage: &Stage,
    ) -> Result<Self> {
        let view = upload(device, &stage.view, ())?;
        let full = upload(device, &scene::LightStorage {}, &stage.lights)?;
        let slim = upload(device, &scene::CompactStorage {}, &stage.lights)?;
        let bounds = upload(device, &scene::Bounds {}, &vec![[0.0; 4]; stage.lights.len()])?;
        let clusters = upload(device, &scene::Clusters {}, &[])?;
        let [view, full, slim, bounds, clusters] =
            [&view, &full, &slim, &bounds, &clusters].map(wgpu::Buffer::as_entire_buffer_binding);

        let texels: Vec<u8> = (0..TILE_SIDE)
            .flat_map(|y| (0..TILE_SIDE).flat_map(move |x| tile_texel(x, y)))
            .collect();
        let tiles = texture(
            [TILE_SIDE.into(); 2],
            TextureFormat::Rgba8Unorm,
            TextureUsages::TEXTURE_BINDING,
        );
        let tiles = &device
            .create_texture_with_data(queue, &tiles, TextureDataOrder::LayerMajor, &texels)
            .create_view(&Default::default());
        let tile_sampler = &device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });

        let meshes = stage.meshes.iter().map(|(corners, props)| {
            Ok([
                (upload(device, &scene::CornerBuffer {}, corners)?, corners.len().try_into()?),
                (upload(device, &scene::PropBuffer {}, props)?, props.len().try_into()?),
            ])
        });
        let (size, usage) =
            (stage.view.size.map(|pixels| pixels as u32), TextureUsages::RENDER_ATTACHMENT);
        Ok(Self {
            culling: scene::CullingResources {
                view: view.clone(),
                full: full.clone(),
                slim: slim.clone(),
                bounds,
                clusters: clusters.clone(),
            }
            .bind_group(device, culling),
            shading: scene::ShadingResources { view, full, slim, clusters, tiles, tile_sampler }
                .bind_group(device, shading),
            meshes: meshes.collect::<Result<_>>()?,
            light_count: stage.lights.len().try_into()?,
            color: device.create_texture(&texture(size, COLOR, usage | TextureUsages::COPY_SRC)),
            depth: device.create_texture(&texture(size, DEPTH, usage)),
        })
    }
}
