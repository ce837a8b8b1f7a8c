//! Evaluates one function on every number below a count, in every shader language.

use std::fs;

use crate::gpu::{glsl_shader, wgsl_shader};
use crate::{Generated, Gles, Glslang, Gpu, Input};

/// The numbers that one invocation, or one row of pixels, takes.
const BATCH: usize = 4096;

/// `wgsl` and `glsl` are bodies that return a `u32` for the `u32` called `i`, and may use the
/// common file. The results are by language, for those whose drivers are present.
pub fn sweep(
    generated: &Generated,
    count: usize,
    wgsl: &str,
    glsl: &str,
) -> Vec<(&'static str, Vec<u32>)> {
    let common = |extension| fs::read_to_string(generated.common(extension)).unwrap();
    let (runs, glsl) =
        (count.div_ceil(BATCH), format!("highp uint probe(highp uint i) {{\n{glsl}}}\n"));
    let mut results = Vec::new();
    if let Some((gpu, glslang)) = Gpu::vulkan().zip(Glslang::find()) {
        let input = Input::Push(&[]);
        let source = wgsl_shader(
            &format!("{}fn probe(i: u32) -> u32 {{\n{wgsl}}}\n", common("wgsl")),
            &format!(
                "for (var i = run.x * {BATCH}; i < (run.x + 1) * {BATCH}; i++) {{ results[i] = probe(i); }}\n"
            ),
        );
        // Unlike wgpu, this shows where a test's own text is wrong.
        crate::naga_module(&source);
        results.push(("WGSL", gpu.run_wgsl(&source, input, runs, runs * BATCH)));
        let body = format!(
            "for (uint i = 0u, first = gl_WorkGroupID.x * {BATCH}u; i < {BATCH}u; i++) results[first + i] = probe(first + i);\n"
        );
        let source = glsl_shader(&(common("glsl") + &glsl), input, &body);
        results.push(("GLSL", gpu.run_glsl(&glslang, &source, input, runs, runs * BATCH)));
    }
    if let Some(gles) = Gles::find() {
        let declarations = format!(
            "{}{glsl}layout(std140) uniform First {{ highp uvec4 first; }};\n",
            common("es.glsl")
        );
        let firsts: Vec<u8> =
            (0..runs).flat_map(|run| ((run * BATCH) as u128).to_le_bytes()).collect();
        let body = "pixel = uvec4(probe(first.x + uint(x)));\n";
        results.push(("GLSL ES", gles.run(&declarations, body, firsts.chunks(16), BATCH)));
    }
    results.iter_mut().for_each(|(_, values)| values.truncate(count));
    results
}
