//! The writers. Each prints what the layout and the plan decided, and does no offset arithmetic.

pub(crate) mod host;
mod job;
mod precedence;
mod preprocessor;
mod shader;
mod text;
mod unbindable;

pub(crate) use job::{Job, ShaderText};

use crate::diagnostic::Diagnostics;
use crate::keyword::Keyword;
use crate::output::File;
use crate::targets::Target;

pub(crate) fn emit(job: &Job<'_>, diagnostics: &mut Diagnostics) -> Vec<File> {
    let errors_before = diagnostics.error_count();
    let shaders = shader_texts(job, diagnostics);
    // A module is of no use as a string, so no host quotes it.
    #[cfg(feature = "wesl")]
    let modules = job
        .targets
        .contains(&Target::Wesl)
        .then(|| shader::wgsl::wesl::emit(job, diagnostics))
        .flatten();
    #[cfg(not(feature = "wesl"))]
    let modules = None;
    let mut files = Vec::new();
    for &target in wanted(job) {
        let own_text = |target| shaders.iter().chain(&modules).find(|text| text.target == target);
        let common = match target {
            Target::Rust => host::rust::emit(job, &shaders, diagnostics).map(String::into_bytes),
            #[cfg(feature = "typescript")]
            Target::TypeScript => {
                host::typescript::emit(job, &shaders, diagnostics).map(String::into_bytes)
            }
            // The job has no target whose feature is missing.
            #[cfg(not(feature = "typescript"))]
            Target::TypeScript => None,
            #[cfg(feature = "cpp")]
            Target::Cpp => host::cpp::emit(job, &shaders, diagnostics).map(String::into_bytes),
            #[cfg(not(feature = "cpp"))]
            Target::Cpp => None,
            Target::Wgsl | Target::Wesl | Target::Glsl | Target::GlslEs | Target::Hlsl => {
                own_text(target).map(|text| text.common.clone().into_bytes())
            }
            // It would only repeat the errors of the WGSL that it is made from.
            Target::Spirv
                if job.targets.contains(&Target::Wgsl) && own_text(Target::Wgsl).is_none() =>
            {
                None
            }
            Target::Spirv => shader::spirv::emit(job, diagnostics),
        };
        files.extend(common.map(|bytes| job.origin.file(target, None, bytes)));
        for (buffer, text) in own_text(target).iter().flat_map(|text| &text.blocks) {
            files.push(job.origin.file(target, Some(buffer), text.clone().into_bytes()));
        }
    }
    if diagnostics.error_count() > errors_before { Vec::new() } else { files }
}

/// The schema in each of the job's shader languages that hosts quote, and that can express it.
pub(crate) fn shader_texts(job: &Job<'_>, diagnostics: &mut Diagnostics) -> Vec<ShaderText> {
    let texts = wanted(job).filter_map(|target| match target {
        Target::Wgsl => shader::wgsl::emit(job, diagnostics),
        Target::Glsl => shader::glsl::emit_vulkan(job, diagnostics),
        Target::GlslEs => shader::glsl::emit_es(job, diagnostics),
        #[cfg(feature = "hlsl")]
        Target::Hlsl => shader::hlsl::emit(job, diagnostics),
        #[cfg(not(feature = "hlsl"))]
        Target::Hlsl => None,
        Target::Rust | Target::Wesl | Target::Spirv | Target::TypeScript | Target::Cpp => None,
    });
    texts.collect()
}

/// Each once, and in the same order however the schema lists them.
fn wanted(job: &Job<'_>) -> impl Iterator<Item = &'static Target> {
    Target::ALL.iter().filter(|target| job.targets.contains(target))
}
