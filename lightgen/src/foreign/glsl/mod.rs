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
use crate::foreign::tokens::Result;
use crate::source::Span;

/// `sources` are read as one, in order. `path` may name the stage.
pub(super) fn read(
    path: &Path,
    sources: &[(Span, PathBuf)],
    options: &Preprocessing,
    included: &mut Vec<PathBuf>,
) -> Result<Shader> {
    let mut is_first = true;
    settle(|overrides| {
        let mut opened = Vec::new();
        let predefined = Predefined::new(path, overrides);
        let mut preprocessor = Preprocessor::new(&options.include_dirs, predefined, &mut opened);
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
        let reading = preprocessor.reading(shader);
        // A header that only another guess would include is still to be checked by itself.
        if std::mem::take(&mut is_first) {
            included.extend(opened);
        }
        reading
    })
}
