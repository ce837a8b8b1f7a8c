//! Reads shaders that lightgen did not write into one description of what they bind.

mod constant;
mod glsl;
mod hlsl;
mod language;
mod preprocessor;
mod resources;
mod shader;
mod spirv;
mod tokens;
mod types;
#[cfg(feature = "naga")]
mod wgsl;

use std::path::{Path, PathBuf};

pub(crate) use constant::{Kind, Lane, Number};
use language::Language;
pub(crate) use language::{has_shader_extension, is_one_of, is_probably_hlsl};
pub use preprocessor::HlslApi;
pub(crate) use preprocessor::Preprocessing;
pub(crate) use resources::{Handle, Input};
pub(crate) use shader::{Block, Constant, Doubt, Shader, Sort, Unread};
use tokens::Result;
pub(crate) use types::{LaneType, ShaderMember, Struct, Ty};

use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::output::{is_generated, preceding_files};
use crate::source::{Source, Span, read_at_most};

/// `included` gets the other files that it opens, even if it fails.
pub(crate) fn read(
    path: &Path,
    options: &Preprocessing,
    included: &mut Vec<PathBuf>,
) -> Result<Shader> {
    let bytes = read_bytes(path)?;
    let unreadable =
        |cause: &str| Diagnostic::error(format!("cannot read `{}`: {cause}", path.display()));
    if is_one_of(path, "spv") || bytes.starts_with(&rspirv::spirv::MAGIC_NUMBER.to_le_bytes()) {
        return spirv::read(&bytes).map_err(|cause| unreadable(&cause));
    }
    if is_one_of(path, "metal") {
        return Err(unreadable("only WGSL, GLSL, HLSL, Slang and SPIR-V are understood")
            .help("compile it to SPIR-V, and give that"));
    }
    let (mut sources, own) = (Vec::new(), text(path, &bytes)?);
    let language = Language::of(path, own.text(), options.hlsl_api.is_some());
    for earlier in preceding_files(path, own.text()) {
        sources.push((text(&earlier, &read_bytes(&earlier)?)?, earlier));
    }
    sources.push((own, path.to_owned()));
    match language {
        Language::Glsl => glsl::read(path, &sources, options, included),
        Language::Hlsl | Language::Slang => {
            hlsl::read(&sources, language == Language::Slang, options, included)
        }
        #[cfg(feature = "naga")]
        Language::Wgsl => {
            wgsl::read(&sources.into_iter().map(|(text, _)| text).collect::<Vec<_>>())
        }
        #[cfg(not(feature = "naga"))]
        Language::Wgsl => Err(unreadable("WGSL needs lightgen's `naga` feature")),
    }
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    read_at_most(path, limits::SHADER_SIZE).map_err(|cause| Diagnostic::io("read", path, &cause))
}

/// Compilers allow any bytes in a comment.
fn text(path: &Path, bytes: &[u8]) -> Result<Span> {
    if bytes.contains(&0) {
        return Err(Diagnostic::error(format!(
            "cannot read `{}`: it is neither UTF-8 nor SPIR-V",
            path.display()
        ))
        .help("if it is text, save it again as UTF-8"));
    }
    let text = String::from_utf8_lossy(bytes);
    let mut text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    if is_generated(&text) {
        // What generated WESL imports is read before it.
        text = text.replace("\nimport ", "\n// import ");
    }
    Ok(Span::whole(Source { label: path.display().to_string(), text }))
}
