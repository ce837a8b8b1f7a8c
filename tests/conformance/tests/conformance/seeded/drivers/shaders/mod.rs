//! Running shaders, which read a case's bytes and call its functions.

mod declarations;
mod language;
mod reads;

use std::fs;

pub use declarations::Declarations;
pub use language::Language;
use language::next_lane;
use lightgen::Target;
use lightgen_conformance::{
    Gles, Glslang, Gpu, Hlsl, Input, Route, Tint, assignments, hlsl_shader,
};
use reads::Reads;

use super::{Upload, calls, judge};
use crate::hlsl::direct3d;
use crate::seeded::corpus::{Case, Packed, Sample};
use crate::seeded::model::{Scalar, Shape, Space};
use crate::seeded::oracle::{Audience, Expected};

/// More would be slow to compile, so a larger buffer is read at intervals, from its far end.
const MOST_LANES: usize = 160;
/// Each of these readings inlines a decoder and an encoder.
const MOST_REWRITTEN: usize = 5;

const WGPU_OPENGL: &str = "OpenGL";

/// Those that are installed.
pub struct Shaders {
    vulkan: Option<Gpu>,
    opengl: Option<Gpu>,
    glslang: Option<Glslang>,
    tint: Option<Tint>,
    /// By their default order of matrices: columns, and then rows.
    hlsl: [Option<Hlsl>; 2],
}

/// One value for a shader to find.
struct Check {
    expression: String,
    scalar: Scalar,
    shape: Shape,
    expected: Vec<Expected>,
    /// wgpu's OpenGL back end drops WGSL's guards on that, as the manual says.
    divides_integers: bool,
}

/// The declarations of a sample's buffer; `None` if it is not for this language, the language
/// refuses the schema, or lightgen has warned that no such block can be written.
pub fn source(case: &Case, sample: &Sample, language: Language) -> Option<String> {
    let (output, extension) = (case.output(language.target())?, language.extension());
    let directive =
        if output.warns("start the shader with `enable f16;`") { "enable f16;\n" } else { "" };
    let declarations = match &sample.unheld {
        Some(held) if output.warns(&format!("`{}` does not reach its offsets", held.name)) => None,
        Some(held) => {
            let common = output.common_text(extension);
            let holder = language
                .holder(Declarations::new(&common).record(&held.name).unwrap(), held.rule?)?;
            Some(common + &holder)
        }
        None => {
            let space = sample.buffer.space?;
            let is_targeted = if language == Language::GlslEs {
                matches!(space, Space::Uniform | Space::Loose)
            } else {
                space != Space::Loose
            };
            is_targeted.then(|| output.joined(&sample.buffer.name, extension))
        }
    };
    declarations.map(|text| format!("{directive}{text}"))
}

impl Shaders {
    pub fn find() -> Self {
        Self {
            vulkan: Gpu::vulkan(),
            opengl: Gpu::opengl(),
            glslang: Glslang::find(),
            tint: Tint::find(),
            hlsl: [false, true].map(|is_row_major| Some(Hlsl::find()?.with_order(is_row_major))),
        }
    }

    /// For each case, Tint's errors in its WGSL and in its `linked` WESL.
    pub fn refusals_of_tint(&self, cases: &[Case], linked: Vec<Vec<String>>) -> Vec<String> {
        let modules = |(case, linked): (&Case, Vec<String>)| -> Vec<String> {
            case.samples
                .iter()
                .filter_map(|sample| source(case, sample, Language::Wgsl))
                .chain(linked)
                .collect()
        };
        let modules: Vec<Vec<String>> = cases.iter().zip(linked).map(modules).collect();
        let mut errors = self.tint.iter().flat_map(|tint| tint.errors(&modules.concat()));
        modules.iter().map(|own| errors.by_ref().take(own.len()).collect()).collect()
    }

    pub fn check(&self, case: &Case, uploads: &[Vec<Upload>]) {
        for language in Language::ALL {
            // The first shader calls the functions too.
            let mut calls = calls(case);
            for (sample, uploads) in case.samples.iter().zip(uploads) {
                let (Some(source), Some(packed)) = (source(case, sample, language), &sample.packed)
                else {
                    continue;
                };
                let name = format!("{}.{}", sample.buffer.name, language.extension());
                fs::write(case.folder.join(&name), &source).unwrap();
                let reads = Reads {
                    declarations: Declarations::new(&source),
                    language,
                    has_wide_scalars: case.schema.has_wide_scalars(),
                };
                let mut checks = readings(&reads, sample, packed);
                checks.extend(rewritten(&reads, sample, packed));
                checks.extend(calls.by_ref().map(|call| {
                    let (scalar, shape) = (call.function.returns, call.function.shape);
                    Check {
                        expression: reads.call(&call),
                        scalar,
                        shape,
                        expected: call.expected(),
                        divides_integers: call.constant.is_none()
                            && call.function.divides_integers(),
                    }
                }));
                let shader = Shader {
                    case,
                    sample,
                    bytes: &packed.bytes,
                    uploads,
                    source: &source,
                    language,
                };
                for (driver, words) in self.run(&shader, &checks) {
                    let mut words = words.into_iter();
                    for Check { expression, scalar, shape, expected, divides_integers } in &checks {
                        let found: Vec<_> =
                            (0..shape.lanes()).map(|_| next_lane(&mut words, *scalar)).collect();
                        if !(*divides_integers && driver == WGPU_OPENGL) {
                            judge(&format!("{name} on {driver}"), expression, &found, expected);
                        }
                    }
                }
            }
        }
        if let (Some(glslang), Some(output)) = (&self.glslang, case.output(Target::Spirv)) {
            let module = Some(output.common("spv")).filter(|module| module.exists());
            module.map(|module| {
                glslang.reflect_module(&module).unwrap_or_else(|log| panic!("{log}"))
            });
        }
    }

    /// The words that each driver finds.
    fn run(&self, shader: &Shader<'_>, checks: &[Check]) -> Vec<(&'static str, Vec<u32>)> {
        let &Shader { case, sample, bytes, source, language, .. } = shader;
        let expressions: Vec<String> =
            checks.iter().flat_map(|check| check.words(language)).collect();
        // lightgen has warned that WGSL must bind such a buffer larger than it is.
        let is_rounded = language == Language::Wgsl && case.schema.has_tight_rule();
        let mut bytes = bytes.to_vec();
        bytes.resize(bytes.len().next_multiple_of(if is_rounded { 16 } else { 1 }), 0);
        let input = match sample.buffer.space {
            Some(Space::Push) => Input::Push(&bytes),
            Some(Space::Storage { is_written: true }) => Input::Writable(0, &bytes),
            Some(Space::Storage { is_written: false }) => Input::Storage(0, &bytes),
            _ => Input::Uniform(0, &bytes),
        };
        match language {
            _ if expressions.is_empty() => Vec::new(),
            Language::Wgsl => {
                // wgpu's OpenGL back end has no f16, and holds push constants in loose uniforms.
                let suits_opengl =
                    !source.contains("enable f16") && !matches!(input, Input::Push(_));
                let opengl =
                    self.opengl.iter().filter(|_| suits_opengl).map(|gpu| (WGPU_OPENGL, gpu));
                let gpus = self.vulkan.iter().map(|gpu| ("Vulkan", gpu)).chain(opengl);
                gpus.map(|(driver, gpu)| (driver, gpu.read_wgsl(source, input, &expressions)))
                    .collect()
            }
            Language::Glsl => {
                let tools = self.vulkan.iter().zip(&self.glslang);
                tools
                    .map(|(gpu, glslang)| {
                        ("Vulkan", gpu.read_glsl(glslang, source, input, &expressions))
                    })
                    .collect()
            }
            Language::Hlsl => self.run_hlsl(shader, input, &expressions),
            Language::GlslEs => Gles::find()
                .iter()
                .map(|gles| ("OpenGL ES", shader.read_in_es(gles, &expressions)))
                .collect(),
        }
    }

    /// slangc is slow to start, so it gets a share of the cases, and what glslc cannot compile.
    fn run_hlsl<'a>(
        &self,
        shader: &Shader<'a>,
        mut input: Input<'a>,
        expressions: &[String],
    ) -> Vec<(&'static str, Vec<u32>)> {
        let &Shader { case, sample, source, bytes, .. } = shader;
        let (Some(gpu), Some(hlsl)) = (&self.vulkan, &self.hlsl[case.seed as usize / 8 % 2]) else {
            return Vec::new();
        };
        if source.contains("cbuffer Holder :") && sample.unheld.is_some() {
            input = Input::Uniform(0, bytes);
        }
        let body = assignments(expressions);
        let declarations = format!("{source}{}", Language::Hlsl.helpers(&body));
        let mut routes = hlsl.routes(&declarations);
        let wants_all = case.seed % 5 == 0 || std::env::var_os("LIGHTGEN_EVERY_DIALECT").is_some();
        if wants_all {
            let whole = hlsl_shader(&declarations, 1, &[("main", &body)]);
            let parameters = hlsl
                .reflect_direct3d(&whole, (&["main"], "compute"))
                .unwrap_or_else(|log| panic!("{log}"));
            let layout: serde_json::Value = serde_json::from_str(
                &lightgen::commands::layout_report(&sample.builder, true).unwrap().content,
            )
            .unwrap();
            direct3d::assert_reflected(&layout["buffers"][&sample.buffer.name], &parameters[0]);
        } else if routes.contains(&Route::Glslang) {
            routes.retain(|route| *route != Route::Slang);
        }
        gpu.run_hlsl((hlsl, &routes), (&declarations, &body), input, (1, expressions.len()))
    }
}

struct Shader<'a> {
    case: &'a Case,
    sample: &'a Sample,
    bytes: &'a [u8],
    uploads: &'a [Upload],
    source: &'a str,
    language: Language,
}

impl Shader<'_> {
    fn read_in_es(&self, gles: &Gles, expressions: &[String]) -> Vec<u32> {
        let program = gles.link_expressions(self.source, expressions);
        if self.sample.buffer.space != Some(Space::Loose) {
            program.bind_block(self.bytes);
        }
        for Upload { name, gl_type, entries, data } in self.uploads {
            if let Some((_, active)) = program.active_uniform(name) {
                program.set_uniform(name, *gl_type, active, &data[..data.len() / entries * active]);
            }
        }
        program.read(expressions.len())
    }
}

fn readings<'a>(reads: &Reads<'a>, sample: &'a Sample, packed: &Packed) -> Vec<Check> {
    let readings = packed.readings.iter().filter(|reading| reading.audience != Audience::Hosts);
    let lanes: usize = readings.clone().map(|reading| reading.expected.len()).sum();
    let checks = readings.rev().step_by(lanes / MOST_LANES + 1).filter_map(|reading| {
        let (expression, (scalar, shape)) =
            (reads.reading(&sample.buffer, reading)?, reading.ty.lanes());
        Some(Check {
            expression,
            scalar,
            shape,
            expected: reading.expected.clone(),
            divides_integers: false,
        })
    });
    checks.collect()
}

/// Values that go through the encoders once more must still be what they were.
fn rewritten<'a>(reads: &Reads<'a>, sample: &'a Sample, packed: &Packed) -> Vec<Check> {
    let readings = packed.readings.iter().filter(|reading| reading.audience != Audience::Hosts);
    let checks = readings.filter_map(|reading| {
        let (expression, (scalar, shape)) =
            (reads.rewritten(&sample.buffer, reading)?, reading.ty.lanes());
        let expected = reading.expected.iter().copied().map(Expected::encoded_again);
        Some(Check {
            expression,
            scalar,
            shape,
            expected: expected.collect(),
            divides_integers: false,
        })
    });
    let checks: Vec<Check> = checks.filter(|check| check.shape.lanes() <= 4).collect();
    let interval = checks.len() / MOST_REWRITTEN + 1;
    checks.into_iter().step_by(interval).collect()
}

impl Check {
    fn words(&self, language: Language) -> Vec<String> {
        let lanes = language.lanes(&self.expression, self.shape);
        lanes.iter().flat_map(|lane| language.words(lane, self.scalar)).collect()
    }
}
