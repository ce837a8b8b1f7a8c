//! GLSL 3.30 to 4.60 and GLSL ES, for any stage, or a header.
//!
//! naga's front end refuses most real shaders and misplaces some members, so this reads the
//! declarations itself. Defaults are Vulkan's.

mod constants;
mod declarations;
mod extras;
mod reader;
mod resources;
mod scope;
mod work_group;

use std::path::{Path, PathBuf};

use reader::Reader;

use super::preprocessor::{Predefined, Preprocessing, Preprocessor, settle};
use super::shader::Shader;
use super::tokens::Stream;
use super::trace::Trace;
use crate::foreign::tokens::Result;
use crate::source::Span;

/// `sources` are read as one, in order. `path` may name the stage.
pub(super) fn read(
    path: &Path,
    sources: &[(Span, PathBuf)],
    options: &Preprocessing,
    trace: &mut Trace,
) -> Result<Shader> {
    // A header that only another guess would include is still to be checked by itself.
    let mut first = Some(trace);
    settle(|overrides| {
        let mut unused = Trace::default();
        let trace = first.take().unwrap_or(&mut unused);
        let predefined = Predefined::new(path, overrides);
        let mut preprocessor = Preprocessor::new(&options.include_dirs, predefined, trace);
        let shader = preprocessor.run(sources, options).and_then(|()| {
            let tokens = std::mem::take(&mut preprocessor.tokens);
            let declarations = declarations::parse(Stream(&tokens), 0)?;
            let version = preprocessor.macros.predefined.version();
            let mut shader = Reader::read(&declarations, &preprocessor.expansions(), version)?;
            let is_vertex = preprocessor.macros.predefined.is_vertex_stage();
            if !is_vertex.unwrap_or_else(|| resources::looks_like_vertex_stage(&tokens)) {
                shader.inputs.clear();
            }
            Ok(shader)
        });
        preprocessor.reading(shader)
    })
}
