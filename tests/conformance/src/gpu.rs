//! Runs compute shaders through wgpu, on a Vulkan or an OpenGL driver.

use std::borrow::Cow;

use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{Backends, BufferBindingType, BufferUsages, Features};

use crate::glslang::Glslang;
use crate::hlsl::{Hlsl, Route, hlsl_shader};
use crate::probe::{Probe, assert_read, assignments, in_glsl, in_wgsl};
use crate::tools::available;

/// Packed bytes, and where a shader expects them. Buffers go in group 0.
#[derive(Clone, Copy)]
pub enum Input<'a> {
    /// Push constants, from offset 0.
    Push(&'a [u8]),
    /// A uniform buffer at this binding.
    Uniform(u32, &'a [u8]),
    /// A read-only storage buffer at this binding.
    Storage(u32, &'a [u8]),
    /// A storage buffer that the shader may write, at this binding.
    Writable(u32, &'a [u8]),
}

impl Input<'_> {
    /// Where SPIR-V that goes straight to the driver finds `results`.
    pub fn results_binding(self) -> u32 {
        u32::from(!matches!(self, Self::Push(_)))
    }
}

const RESULTS_BINDING: u32 = 63;

/// `body` writes `results`. `run.x` counts the runs.
pub(crate) fn wgsl_shader(declarations: &str, body: &str) -> String {
    format!(
        "{declarations}@group(0) @binding({RESULTS_BINDING}) var<storage, read_write> results: array<u32>;\n\
         @compute @workgroup_size(1) fn main(@builtin(workgroup_id) run: vec3u) {{\n{body}}}\n"
    )
}

pub(crate) fn glsl_shader(declarations: &str, input: Input<'_>, body: &str) -> String {
    let binding = input.results_binding();
    format!(
        "{declarations}layout(std430, binding = {binding}) buffer Results {{ uint results[]; }};\nvoid main() {{\n{body}}}\n"
    )
}

/// A device.
pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
}

impl Gpu {
    /// The best Vulkan device, which without a GPU is Mesa's lavapipe.
    pub fn vulkan() -> Option<Self> {
        let wide_types = Features::SHADER_F16 | Features::SHADER_F64 | Features::SHADER_INT64;
        available(
            "a Vulkan driver",
            Self::open(Backends::VULKAN, wide_types | Features::PASSTHROUGH_SHADERS),
        )
    }

    /// wgpu's OpenGL back end, which reads some valid WGSL differently.
    pub fn opengl() -> Option<Self> {
        available("an OpenGL driver", Self::open(Backends::GL, Features::empty()))
    }

    fn open(backends: Backends, features: Features) -> Result<Self, String> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends,
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|cause| cause.to_string())?;
        let request = adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: features | Features::IMMEDIATES,
            required_limits: adapter.limits(),
            ..Default::default()
        });
        let (device, queue) = pollster::block_on(request).map_err(|cause| cause.to_string())?;
        Ok(Self { device, queue })
    }

    /// For a test that makes its own pipelines.
    pub fn parts(&self) -> (&wgpu::Device, &wgpu::Queue) {
        (&self.device, &self.queue)
    }

    /// Fails the test unless a WGSL shader with these declarations reads every probe right.
    pub fn assert_wgsl_reads(&self, declarations: &str, input: Input<'_>, probes: &[Probe]) {
        assert_read(probes, &self.read_wgsl(declarations, input, &in_wgsl(probes)), declarations);
    }

    /// The value of each `u32` expression in a WGSL shader with these declarations.
    pub fn read_wgsl(
        &self,
        declarations: &str,
        input: Input<'_>,
        expressions: &[String],
    ) -> Vec<u32> {
        self.run_wgsl(
            &wgsl_shader(declarations, &assignments(expressions)),
            input,
            1,
            expressions.len(),
        )
    }

    pub(crate) fn run_wgsl(
        &self,
        source: &str,
        input: Input<'_>,
        runs: usize,
        count: usize,
    ) -> Vec<u32> {
        let source = wgpu::ShaderSource::Wgsl(Cow::Borrowed(source));
        let module =
            self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        self.dispatch(&module, input, runs, count)
    }

    /// The same for Vulkan GLSL. glslang's output goes straight to the driver, not through naga.
    /// wgpu numbers Vulkan's bindings from 0, so the declarations must put a buffer there.
    pub fn assert_glsl_reads(
        &self,
        glslang: &Glslang,
        declarations: &str,
        input: Input<'_>,
        probes: &[Probe],
    ) {
        assert_read(
            probes,
            &self.read_glsl(glslang, declarations, input, &in_glsl(probes)),
            declarations,
        );
    }

    /// The value of each `uint` expression in a Vulkan GLSL shader with these declarations.
    pub fn read_glsl(
        &self,
        glslang: &Glslang,
        declarations: &str,
        input: Input<'_>,
        expressions: &[String],
    ) -> Vec<u32> {
        let source = glsl_shader(declarations, input, &assignments(expressions));
        self.run_glsl(glslang, &source, input, 1, expressions.len())
    }

    pub(crate) fn run_glsl(
        &self,
        glslang: &Glslang,
        source: &str,
        input: Input<'_>,
        runs: usize,
        count: usize,
    ) -> Vec<u32> {
        let words = glslang.compile(source).unwrap_or_else(|log| panic!("{log}\n{source}"));
        self.run_spirv((&words, "main"), input, runs, count)
    }

    /// What a compute shader with this `body` writes, by each of the `routes`.
    pub fn run_hlsl(
        &self,
        (hlsl, routes): (&Hlsl, &[Route]),
        (declarations, body): (&str, &str),
        input: Input<'_>,
        (runs, count): (usize, usize),
    ) -> Vec<(&'static str, Vec<u32>)> {
        let source = hlsl_shader(declarations, input.results_binding(), &[("main", body)]);
        let results = routes.iter().map(|&route| {
            let modules = hlsl.spirv(route, &source, (&["main"], "compute"));
            let module = modules.unwrap_or_else(|log| panic!("{route:?}: {log}\n{source}"));
            let name = match route {
                Route::Slang => "HLSL through Slang",
                Route::Glslang => "HLSL through glslang",
                Route::Dxc => "HLSL through DXC",
            };
            (name, self.run_spirv((&module, "main"), input, runs, count))
        });
        results.collect()
    }

    /// Runs one entry point of a validated module, which writes `count` words.
    pub fn run_spirv(
        &self,
        (words, name): (&[u32], &str),
        input: Input<'_>,
        runs: usize,
        count: usize,
    ) -> Vec<u32> {
        let entry =
            wgpu::PassthroughShaderEntryPoint { name: name.into(), workgroup_size: (1, 1, 1) };
        let descriptor = wgpu::ShaderModuleDescriptorPassthrough {
            spirv: Some(words.into()),
            entry_points: vec![entry].into(),
            ..Default::default()
        };
        // SAFETY: spirv-val accepted the module, and it writes only inside `results`.
        #[allow(unsafe_code)]
        let module = unsafe { self.device.create_shader_module_passthrough(descriptor) };
        self.dispatch(&module, input, runs, count)
    }

    fn buffer(&self, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    }

    fn dispatch(
        &self,
        module: &wgpu::ShaderModule,
        input: Input<'_>,
        runs: usize,
        count: usize,
    ) -> Vec<u32> {
        let blank = vec![0xCD; 4 * count];
        let results = self.buffer(&blank, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let mut buffers = Vec::new();
        let mut pushed: &[u8] = &[];
        match input {
            Input::Push(bytes) => pushed = bytes,
            Input::Uniform(binding, bytes) => {
                buffers.push((
                    binding,
                    BufferBindingType::Uniform,
                    self.buffer(bytes, BufferUsages::UNIFORM),
                ));
            }
            Input::Storage(binding, bytes) | Input::Writable(binding, bytes) => {
                let ty =
                    BufferBindingType::Storage { read_only: matches!(input, Input::Storage(..)) };
                buffers.push((binding, ty, self.buffer(bytes, BufferUsages::STORAGE)));
            }
        }
        buffers.push((
            RESULTS_BINDING,
            BufferBindingType::Storage { read_only: false },
            results.clone(),
        ));
        let (pipeline, group) = self.pipeline(module, &buffers, pushed.len() as u32);

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        if !pushed.is_empty() {
            pass.set_immediates(0, pushed);
        }
        pass.dispatch_workgroups(runs as u32, 1, 1);
        drop(pass);
        let mapped = self.buffer(&blank, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        encoder.copy_buffer_to_buffer(&results, 0, &mapped, 0, None);
        self.queue.submit([encoder.finish()]);

        mapped.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let bytes = mapped.get_mapped_range(..).unwrap();
        bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
    }

    fn pipeline(
        &self,
        module: &wgpu::ShaderModule,
        buffers: &[(u32, BufferBindingType, wgpu::Buffer)],
        immediate_size: u32,
    ) -> (wgpu::ComputePipeline, wgpu::BindGroup) {
        let slots = buffers.iter().map(|&(binding, ty, _)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
            count: None,
        });
        let entries = &slots.collect::<Vec<_>>();
        let group_layout = self
            .device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let entries = buffers.iter().map(|(binding, _, buffer)| wgpu::BindGroupEntry {
            binding: *binding,
            resource: buffer.as_entire_binding(),
        });
        let entries = &entries.collect::<Vec<_>>();
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &group_layout,
            entries,
        });
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &[Some(&group_layout)],
            immediate_size,
        });
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&layout),
            module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        (pipeline, group)
    }
}
