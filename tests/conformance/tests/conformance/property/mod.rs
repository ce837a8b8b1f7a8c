//! Random schemas and random values: packed by the compiled generated Rust, and read back member
//! by member in running shaders. No offset appears in this test.
//!
//! `LIGHTGEN_SEEDS=1000..2000` tries other cases.

mod schema;
mod values;

use std::fmt::Write;

use lightgen::Target;
use lightgen_conformance::{Generated, Gles, Glslang, Gpu, Input, Program, Tint, hex_bytes};
use schema::{Buffer, Schema};
use values::{Node, Reader};

/// The least that Vulkan guarantees.
const PUSH_LIMIT: u64 = 128;

struct Case {
    schema: Schema,
    text: String,
    /// One value for each buffer.
    values: Vec<Node>,
}

impl Case {
    fn new(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        loop {
            let schema = Schema::random(&mut random);
            let text = format!("# seed {seed}\n{schema}");
            let layout = match Generated::from_text(&text, &[Target::Rust]) {
                Ok(generated) => generated.layout(),
                Err(error) if error.to_string().contains("would have two layouts") => continue,
                Err(error)
                    if error.to_string().contains("twin cannot express")
                        && schema.has_scalar_rule() =>
                {
                    continue;
                }
                Err(error) => panic!("{error}\n{text}"),
            };
            let size =
                |buffer: &Buffer| layout["buffers"][&buffer.record.name]["size"].as_u64().unwrap();
            if schema.buffers.iter().all(|buffer| {
                size(buffer) <= if buffer.space == "push" { PUSH_LIMIT } else { 4096 }
            }) {
                let values = schema
                    .buffers
                    .iter()
                    .map(|buffer| Node::record(&buffer.record, &mut random))
                    .collect();
                return Self { schema, text, values };
            }
        }
    }

    /// `None` if the target refuses the schema, which it may only where the schema allows a reason.
    fn generate(&self, target: Target) -> Option<Generated> {
        Generated::from_text(&self.text, &[target])
            .inspect_err(|error| {
                let is_refusal = error.to_string().contains("cannot express");
                assert!(is_refusal && !self.schema.surely_suits(target), "{error}\n{}", self.text);
            })
            .ok()
    }

    fn buffers<'a>(
        &'a self,
        bytes: &'a [Vec<u8>],
    ) -> impl Iterator<Item = (&'a Buffer, &'a Node, &'a [u8])> {
        self.schema
            .buffers
            .iter()
            .zip(&self.values)
            .zip(bytes)
            .map(|((buffer, value), bytes)| (buffer, value, &bytes[..]))
    }
}

fn seeds() -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("LIGHTGEN_SEEDS") else { return 0..160 };
    let (start, end) = range.split_once("..").expect("LIGHTGEN_SEEDS is a range such as 0..100");
    start.parse().unwrap()..end.parse().unwrap()
}

/// For each case, the bytes of each buffer.
fn pack_in_rust(cases: &[Case]) -> Vec<Vec<Vec<u8>>> {
    let (mut program, mut calls) = (String::new(), String::new());
    for (index, case) in cases.iter().enumerate() {
        let rust =
            std::fs::read_to_string(case.generate(Target::Rust).unwrap().common("rs")).unwrap();
        let checks = case
            .schema
            .buffers
            .iter()
            .zip(&case.values)
            .map(|(buffer, value)| values::rust_check(&case.schema, buffer, value));
        let checks: String = checks.collect();
        writeln!(program, "mod case_{index} {{\n{rust}\npub fn run() {{\n{checks}}}\n}}").unwrap();
        writeln!(calls, "case_{index}::run();").unwrap();
    }
    let printed = Program::new(&format!("{program}fn main() {{\n{calls}}}\n")).run();
    let mut lines = printed.lines().map(hex_bytes);
    cases.iter().map(|case| lines.by_ref().take(case.values.len()).collect()).collect()
}

fn input<'a>(buffer: &Buffer, bytes: &'a [u8]) -> Input<'a> {
    match buffer.space {
        "push" => Input::Push(bytes),
        "uniform" => Input::Uniform(0, bytes),
        _ => Input::Storage(0, bytes),
    }
}

#[test]
fn random_values_read_back_in_every_shader_language() {
    let cases: Vec<Case> = seeds().map(Case::new).collect();
    let packed = pack_in_rust(&cases);
    let cases = || cases.iter().zip(&packed).inspect(|(case, _)| println!("{}", case.text));
    let (vulkan, opengl, glslang) = (Gpu::vulkan(), Gpu::opengl(), Glslang::find());

    let mut modules = Vec::new();
    for (case, bytes) in cases() {
        let Some(generated) = case.generate(Target::Wgsl) else { continue };
        for (buffer, value, bytes) in case.buffers(bytes) {
            let source = generated.joined(&buffer.record.name, "wgsl");
            let probes = Reader::probes(&source, buffer, value);
            // The generator has warned that such a buffer must be bound larger than it is.
            let rounded =
                [bytes, &[0; 16][..bytes.len().next_multiple_of(16) - bytes.len()]].concat();
            let bytes = if case.schema.has_scalar_rule() { &rounded } else { bytes };
            // wgpu's OpenGL back end has no f16, and holds push constants in loose uniforms.
            let suits_opengl = !source.contains("enable f16") && buffer.space != "push";
            for gpu in vulkan.iter().chain(opengl.iter().filter(|_| suits_opengl)) {
                gpu.assert_wgsl_reads(&source, input(buffer, bytes), &probes);
            }
            modules.push(source);
        }
    }
    println!("WGSL: {} buffers", modules.len());
    assert!(modules.len() >= packed.len() / 2);
    Tint::find().inspect(|tint| tint.assert_accepts(&modules));

    if let (Some(gpu), Some(glslang)) = (&vulkan, &glslang) {
        let mut count = 0;
        for (case, bytes) in cases() {
            let Some(generated) = case.generate(Target::Glsl) else { continue };
            for (buffer, value, bytes) in case.buffers(bytes) {
                let source = generated.joined(&buffer.record.name, "glsl");
                gpu.assert_glsl_reads(
                    glslang,
                    &source,
                    input(buffer, bytes),
                    &Reader::probes(&source, buffer, value),
                );
                count += 1;
            }
        }
        println!("GLSL: {count} buffers");
        assert!(count >= packed.len());
    }

    if let Some(gles) = Gles::find() {
        let mut count = 0;
        for (case, bytes) in cases() {
            let Some(generated) = case.generate(Target::GlslEs) else { continue };
            for (buffer, value, bytes) in
                case.buffers(bytes).filter(|(buffer, ..)| buffer.space == "uniform")
            {
                let source = generated.joined(&buffer.record.name, "es.glsl");
                gles.assert_reads(&source, bytes, &Reader::probes(&source, buffer, value));
                count += 1;
            }
        }
        println!("GLSL ES: {count} buffers");
        assert!(count >= packed.len() / 8);
    }
}
