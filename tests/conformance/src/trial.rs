//! Runs schema functions on many points, in the generated Rust, the interpreter and every shader
//! language.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use lightgen::commands;
use serde_json::{Value, json};

use crate::gpu::{glsl_shader, wgsl_shader};
use crate::interpreter::saved;
use crate::{
    Dialect, Executable, Generated, Gles, Glslang, Gpu, Hlsl, Input, Node, Program, Tint, Tsc,
    hex_bytes, include, numbers,
};

/// The lanes of a `mat3x4f`, which every function returns.
const LANES: usize = 12;
/// The points that one uniform block holds.
const BLOCK: usize = 80;

/// For each point it prints the result, and then the least and the greatest of each lane when every
/// input that is not a whole number is moved by up to 4 ulp.
const MAIN: &str = r#"
fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let function = FUNCTIONS[arguments[1].parse::<usize>().unwrap()];
    let evaluate = |bytes: &[u8]| function(&Case::unpack(bytes).unwrap()).concat();
    let (mut random, mut out) = (1_u64, Vec::new());
    for bytes in std::fs::read(&arguments[2]).unwrap().chunks(Case::SIZE) {
        let exact = evaluate(bytes);
        let (mut least, mut greatest) = (exact.clone(), exact.clone());
        for _ in 0..16 {
            let nudged: Vec<u8> = bytes.as_chunks().0.iter().flat_map(|word| {
                random = random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
                let value = f32::from_le_bytes(*word);
                let steps = if value.is_normal() && value.fract() != 0.0 { 8 * (random >> 63) as i32 - 4 } else { 0 };
                value.to_bits().wrapping_add_signed(steps).to_le_bytes()
            }).collect();
            for (lane, value) in evaluate(&nudged).into_iter().enumerate() {
                (least[lane], greatest[lane]) = (least[lane].min(value), greatest[lane].max(value));
            }
        }
        out.extend([exact, least, greatest].concat().into_iter().flat_map(f32::to_le_bytes));
    }
    std::io::Write::write_all(&mut std::io::stdout(), &out).unwrap();
}
"#;

/// Functions of `a: vec4f`, `b: vec4f` and perhaps a packed `light`, compiled for every target.
pub struct Trial {
    generated: Generated,
    parameters: Vec<&'static str>,
    executable: PathBuf,
    vulkan: Option<(Gpu, Glslang)>,
    gles: Option<Gles>,
    hlsl: Option<Hlsl>,
    node: Option<Node>,
    cpp: Option<Executable>,
    _program: Program,
}

/// Each list has every lane of every point's result.
pub struct Outcome {
    /// From the generated Rust, which the interpreter has matched bit for bit.
    pub host: Vec<f32>,
    /// The least and the greatest that the Rust gives when its inputs move by up to 4 ulp.
    pub envelope: Vec<(f32, f32)>,
    /// Empty without Node.js. It is within 1e-5 of the Rust, or of its envelope.
    pub typescript: Vec<f32>,
    /// By language, for those whose drivers are present.
    pub shaders: Vec<(&'static str, Vec<f32>)>,
}

impl Trial {
    /// `preamble` opens the schema, and each of the `bodies` returns a `mat3x4f`.
    pub fn new(preamble: &str, packing: Option<&str>, bodies: &[String]) -> Self {
        let light = packing.map(|packing| format!("'light: {packing}', ")).unwrap_or_default();
        let fields = format!("[{light}'a: vec4f', 'b: vec4f']");
        let mut schema = format!(
            "targets = ['rust', 'typescript', 'cpp', 'wgsl', 'glsl', 'glsl-es', 'hlsl']\n{preamble}\n\
             [struct.Case]\nlayout = 'std140'\nfields = {fields}\n\
             [buffer.Cases]\nspace = 'storage'\ntargets = ['rust', 'typescript', 'cpp', 'wgsl', 'glsl', 'hlsl']\nfields = ['all: array<Case>']\n\
             [buffer.Block]\nspace = 'uniform'\ntargets = ['glsl-es']\nfields = ['all: array<Case, {BLOCK}>']\n"
        );
        let (borrowed, mut table) =
            (if packing.is_some() { "&case.light, " } else { "" }, String::new());
        for (index, body) in bodies.iter().enumerate() {
            _ = writeln!(
                schema,
                "[function.trial{index}]\nparams = {fields}\nreturns = 'mat3x4f'\nbody = '''{body}'''"
            );
            _ = write!(table, "|case| trial{index}({borrowed}case.a, case.b), ");
        }
        let generated =
            Generated::from_text(&schema, &[]).unwrap_or_else(|error| panic!("{error}"));
        let program = Program::new(&format!(
            "include!({:?});\nconst FUNCTIONS: &[fn(&Case) -> [[f32; 4]; 3]] = &[{table}];\n{MAIN}",
            generated.common("rs")
        ));
        Tint::find().inspect(|tint| {
            tint.assert_accepts(&[fs::read_to_string(generated.common("wgsl")).unwrap()])
        });
        Tsc::find().inspect(|tsc| {
            tsc.check(&[generated.common("ts")]).unwrap_or_else(|log| panic!("{log}"))
        });
        let cpp = Dialect::find()
            .map(|[gcc, ..]| build_cpp(gcc, &generated, packing.is_some(), bodies.len()));
        Self {
            cpp,
            generated,
            parameters: packing.map(|_| "light").into_iter().chain(["a", "b"]).collect(),
            executable: program.build(&["-Copt-level=1"]).unwrap_or_else(|log| panic!("{log}")),
            vulkan: Gpu::vulkan().zip(Glslang::find()),
            gles: Gles::find(),
            hlsl: Hlsl::find(),
            node: Node::find(),
            _program: program,
        }
    }

    /// Each of the `points` is an object of the parameters, as `lightgen pack` reads them.
    pub fn run(&self, function: usize, points: &[Value]) -> Outcome {
        let values = saved(json!({ "all": points }).to_string().as_bytes());
        let bytes =
            commands::pack(&self.generated.builder(), "Cases", values.path()).unwrap().content;
        let printed = Command::new(&self.executable)
            .arg(function.to_string())
            .arg(saved(&bytes).path())
            .output()
            .unwrap();
        let floats: Vec<f32> =
            printed.stdout.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        let rows = floats.as_chunks::<LANES>().0.as_chunks::<3>().0;
        assert_eq!(rows.len(), points.len());
        let host: Vec<f32> = rows.iter().flat_map(|[exact, ..]| *exact).collect();
        let arguments =
            |point: &Value| self.parameters.iter().map(|name| point[name].clone()).collect();
        let calls: Vec<Value> = points.iter().map(arguments).collect();
        self.assert_interpreted(function, &calls, &host);

        self.assert_cpp(function, &bytes, &calls, &host);
        let envelope: Vec<_> = rows
            .iter()
            .flat_map(|[_, least, greatest]| least.iter().copied().zip(*greatest))
            .collect();
        let typescript = self.run_typescript(function, &calls, &host, &envelope);
        let shaders = self.run_shaders(function, bytes, points.len()).into_iter();
        let shaders = shaders.map(|(name, words)| {
            (name, words.into_iter().take(host.len()).map(f32::from_bits).collect())
        });
        Outcome { shaders: shaders.collect(), host, envelope, typescript }
    }

    fn assert_cpp(&self, function: usize, bytes: &[u8], calls: &[Value], host: &[f32]) {
        let Some(program) = &self.cpp else { return };
        let printed =
            program.run(&[&function.to_string(), saved(bytes).path().to_str().unwrap()]).unwrap();
        let values = hex_bytes(&printed.replace('\n', ""));
        assert_eq!(values.len(), 4 * host.len());
        for (index, (value, host)) in
            values.as_chunks().0.iter().copied().map(f32::from_le_bytes).zip(host).enumerate()
        {
            let is_same = value.to_bits() == host.to_bits() || (value.is_nan() && host.is_nan());
            assert!(
                is_same,
                "trial{function} in C++ gives {value}, not {host}, at {}",
                calls[index / LANES]
            );
        }
    }

    fn run_typescript(
        &self,
        function: usize,
        calls: &[Value],
        host: &[f32],
        envelope: &[(f32, f32)],
    ) -> Vec<f32> {
        let Some(node) = &self.node else { return Vec::new() };
        let results =
            node.call_each(&self.generated.common("ts"), &format!("trial{function}"), calls);
        let results = Value::from(results.unwrap_or_else(|error| panic!("{error}")));
        let values: Vec<f32> = numbers(&results).into_iter().map(|value| value as f32).collect();
        assert_eq!(values.len(), host.len());
        for (index, ((&value, &host), (least, greatest))) in
            values.iter().zip(host).zip(envelope).enumerate()
        {
            let is_same = value == host || (value.is_nan() && host.is_nan());
            let is_near = (value - host).abs() <= 1e-5 * host.abs() + (greatest - least);
            assert!(
                is_same || is_near,
                "trial{function} gives {value}, not {host}, at {}",
                calls[index / LANES]
            );
        }
        values
    }

    fn assert_interpreted(&self, function: usize, points: &[Value], host: &[f32]) {
        let calls = saved(json!(points).to_string().as_bytes());
        let results = commands::call_function(
            &self.generated.builder(),
            &format!("trial{function}"),
            calls.path(),
        )
        .unwrap()
        .content;
        for ((interpreted, compiled), point) in results.iter().zip(host.chunks(LANES)).zip(points) {
            let is_same = |(a, b): (&f64, &f32)| {
                (*a as f32).to_bits() == b.to_bits() || (a.is_nan() && b.is_nan())
            };
            assert!(
                interpreted.iter().zip(compiled).all(is_same),
                "trial{function} at {point}:\n{interpreted:?}\n{compiled:?}"
            );
        }
    }

    fn run_shaders(
        &self,
        function: usize,
        mut bytes: Vec<u8>,
        count: usize,
    ) -> Vec<(&'static str, Vec<u32>)> {
        let call = |case: &str| {
            let arguments: Vec<String> =
                self.parameters.iter().map(|name| format!("{case}.{name}")).collect();
            format!("trial{function}({})", arguments.join(", "))
        };
        let stores = |run: &str, bits: &str| -> String {
            let store = |lane| {
                format!(
                    "results[{run} * {LANES}u + {lane}u] = {bits}(m[{}][{}]);\n",
                    lane / 4,
                    lane % 4
                )
            };
            (0..LANES).map(store).collect()
        };
        let mut results = Vec::new();
        if let Some((gpu, glslang)) = &self.vulkan {
            let input = Input::Storage(0, &bytes);
            let body = format!(
                "let m = {};\n{}",
                call("cases.all[run.x]"),
                stores("run.x", "bitcast<u32>")
            );
            let source = wgsl_shader(&self.generated.joined("Cases", "wgsl"), &body);
            results.push(("WGSL", gpu.run_wgsl(&source, input, count, count * LANES)));
            let run = "gl_WorkGroupID.x";
            let body = format!(
                "mat3x4 m = {};\n{}",
                call(&format!("cases.all[{run}]")),
                stores(run, "floatBitsToUint")
            );
            let source = glsl_shader(&self.generated.glsl_include("Cases"), input, &body);
            results.push(("GLSL", gpu.run_glsl(glslang, &source, input, count, count * LANES)));
            if let Some(hlsl) = &self.hlsl {
                let body = format!(
                    "float3x4 m = transpose({});\n{}",
                    call("cases[run.x]"),
                    stores("run.x", "asuint")
                );
                let source = self.generated.joined("Cases", "hlsli");
                results.extend(gpu.run_hlsl(
                    (hlsl, &hlsl.routes(&source)),
                    (&source, &body),
                    input,
                    (count, count * LANES),
                ));
            }
        }
        if let Some(gles) = &self.gles {
            let block_size = bytes.len() / count * BLOCK;
            bytes.resize(bytes.len().next_multiple_of(block_size), 0);
            let value = call(&format!("block.all[x / {LANES}]"));
            let body = format!(
                "mat3x4 m = {value};\npixel = uvec4(floatBitsToUint(m[x % {LANES} / 4][x % 4]));\n"
            );
            let declarations = self.generated.joined("Block", "es.glsl");
            results.push((
                "GLSL ES",
                gles.run(&declarations, &body, bytes.chunks(block_size), BLOCK * LANES),
            ));
        }
        results
    }
}

/// With this CPU's own instructions, among which GCC would fuse products and sums.
fn build_cpp(gcc: Dialect, generated: &Generated, has_light: bool, count: usize) -> Executable {
    let (light, header) =
        (if has_light { "own.light, " } else { "" }, include(&generated.common("hpp")));
    let table: String = (0..count).map(|index| format!("case_::trial{index}, ")).collect();
    let source = format!(
        r#"#include "prelude.hpp"
        {header}const std::array functions{{{table}}};
        int main(int, char** arguments) {{
          std::FILE* const file = std::fopen(arguments[2], "rb");
          for (unsigned char bytes[case_::Case::SIZE]; std::fread(bytes, sizeof bytes, 1, file) == 1;) {{
            const auto own = *case_::Case::unpack(bytes, sizeof bytes);
            const auto result = functions[std::strtoul(arguments[1], nullptr, 10)]({light}own.a, own.b);
            prelude::show_bytes(&result, sizeof result);
          }}
        }}"#
    );
    gcc.build(&[&source], &["-O2", "-march=native"]).unwrap_or_else(|log| panic!("{log}"))
}

impl Outcome {
    /// The lanes of one point's result.
    pub fn at(&self, point: usize) -> &[f32] {
        &self.host[point * LANES..][..LANES]
    }

    /// Fails the test unless every shader is within `floor` plus 1e-5 of the Rust, or of its
    /// envelope. Returns the share of the points that needed the envelope, in the worst language.
    pub fn assert_agreement(&self, name: &str, points: &[Value], floor: f32) -> f64 {
        let shares = self.shaders.iter().map(|(language, values)| {
            assert_eq!(values.len(), self.host.len());
            let mut sensitive = std::collections::BTreeSet::new();
            for (index, ((&value, &host), &(least, greatest))) in values.iter().zip(&self.host).zip(&self.envelope).enumerate() {
                // A GPU may flush to zero what is too small for a normal `f32`.
                let slack = 1e-5 * host.abs() + floor.max(1e-30);
                if (value - host).abs() > slack || value.is_nan() || host.is_nan() {
                    let (point, lane) = (&points[index / LANES], index % LANES);
                    // The envelope comes from a sample of the inputs nearby, so it is too narrow.
                    let slack = slack + (greatest - least);
                    let is_inside = (least - slack..=greatest + slack).contains(&value);
                    assert!(is_inside, "{name} in {language}, lane {lane}: {value}, not {host} ({least} to {greatest}), at {point}");
                    sensitive.insert(index / LANES);
                }
            }
            sensitive.len() as f64 / points.len() as f64
        });
        shares.fold(0.0, f64::max)
    }

    /// Forgets the first points.
    pub fn skip(&mut self, points: usize) {
        self.host.drain(..points * LANES);
        self.envelope.drain(..points * LANES);
        self.shaders.iter_mut().for_each(|(_, values)| _ = values.drain(..points * LANES));
    }

    /// Every value, from the host and from the shaders.
    pub fn everywhere(&self) -> impl Iterator<Item = &[f32]> {
        [&self.host]
            .into_iter()
            .chain(self.shaders.iter().map(|(_, values)| values))
            .flat_map(|values| values.chunks(LANES))
    }
}
