//! Reads shaders that lightgen did not write into one description of what they bind.

mod constant;
mod glsl;
mod hlsl;
mod language;
mod preprocessor;
mod resources;
mod search;
mod shader;
mod spirv;
mod tokens;
mod trace;
mod types;
#[cfg(feature = "naga")]
mod wgsl;

use std::path::{Path, PathBuf};

pub(crate) use constant::{Kind, Lane, Number};
pub(crate) use language::is_probably_hlsl;
use language::{Language, is_one_of};
pub(crate) use preprocessor::Preprocessing;
pub(crate) use resources::{Handle, Input};
pub(crate) use search::Search;
pub(crate) use shader::{Block, Constant, Doubt, Shader, Sort, Unread};
use tokens::Result;
pub(crate) use trace::{Macros, Trace};
pub(crate) use types::{LaneType, ShaderMember, Struct, Ty};
#[cfg(feature = "cli")]
pub(crate) use {
    language::has_shader_extension,
    preprocessor::GIVEN,
    trace::{Branch, Conditions, Holds, words},
};

use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::output::{is_generated, preceding_files};
use crate::source::{Source, Span, read_at_most};

pub(crate) const UNWRAP: &str = "if your engine wraps or rewrites its shaders, give the text that it composes, or the compiled SPIR-V";

/// Reads the shaders of one run.
pub(crate) struct Reader {
    #[cfg(feature = "naga")]
    modules: wgsl::Finder,
}

impl Reader {
    /// Modules may be anywhere in these `paths`, which are those being checked.
    #[cfg_attr(
        not(feature = "naga"),
        expect(unused_variables, reason = "only WGSL has such modules")
    )]
    pub fn new(paths: &[PathBuf]) -> Self {
        Self {
            #[cfg(feature = "naga")]
            modules: wgsl::Finder::new(paths),
        }
    }

    /// `trace` gets the other files that it opens, even if it fails.
    pub fn read(&self, path: &Path, options: &Preprocessing, trace: &mut Trace) -> Result<Shader> {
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
        let own = text(path, &bytes)?;
        let language = Language::of(path, own.text(), options.hlsl_api.is_some());
        let mut sources = Vec::new();
        for earlier in preceding_files(path, own.text()) {
            sources.push((
                without_generated_imports(text(&earlier, &read_bytes(&earlier)?)?),
                earlier,
            ));
        }
        sources.push((without_generated_imports(own), path.to_owned()));
        let shader = match language {
            Language::Glsl => glsl::read(path, &sources, options, trace),
            Language::Hlsl | Language::Slang => {
                hlsl::read(&sources, language == Language::Slang, options, trace)
            }
            #[cfg(feature = "naga")]
            Language::Wgsl => wgsl::read(&sources, &self.modules, options, trace),
            #[cfg(not(feature = "naga"))]
            Language::Wgsl => return Err(unreadable("WGSL needs lightgen's `naga` feature")),
        };
        shader.map_err(|error| error.or_help(UNWRAP))
    }
}

/// Whether a build is likely to compile this file by itself, even if another includes it.
pub(crate) fn is_whole_shader(path: &Path) -> bool {
    let has_main =
        |bytes: Vec<u8>| trace::words(&String::from_utf8_lossy(&bytes)).any(|word| word == "main");
    language::has_stage_extension(path) && read_bytes(path).is_ok_and(has_main)
}

/// What generated WESL imports is read before it.
fn without_generated_imports(file: Span) -> Span {
    if !is_generated(file.text()) {
        return file;
    }
    let text = file.text().replace("\nimport ", "\n// import ");
    Span::whole(Source { label: file.source.label.clone(), text })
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
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    Ok(Span::whole(Source { label: path.display().to_string(), text }))
}
