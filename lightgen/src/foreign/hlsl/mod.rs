//! HLSL and Slang: their declarations, laid out for Direct3D or for Vulkan.
//!
//! Slang lets a name be used before it is declared, so `parser` first lists all the declarations,
//! and `scope` works each out when something needs it.

mod constants;
mod inputs;
mod members;
mod modules;
mod parser;
mod placement;
mod reader;
mod scope;
mod syntax;
mod types;
mod variables;

use std::path::PathBuf;

use super::preprocessor::{HlslCompiler, Predefined, Preprocessing, Preprocessor, settle};
use super::shader::Shader;
use super::tokens::{Result, Stream};
use super::trace::Trace;
use crate::keyword::HlslApi;
use crate::source::Span;

/// `sources` are read as one, in order.
pub(super) fn read(
    sources: &[(Span, PathBuf)],
    is_slang: bool,
    options: &Preprocessing,
    trace: &mut Trace,
) -> Result<Shader> {
    let compiler = HlslCompiler { is_slang, api: options.hlsl_api.unwrap_or(HlslApi::Direct3d) };
    let mut first = Some(trace);
    settle(|overrides| {
        let (mut unused, mut imported) = (Trace::default(), Trace::default());
        let trace = first.take().unwrap_or(&mut unused);
        let predefined = || Predefined::of_hlsl(compiler, overrides.clone());
        let mut preprocessor = Preprocessor::new(&options.include_dirs, predefined(), trace);
        let shader = preprocessor.run(sources, options).and_then(|()| {
            let mut tokens = std::mem::take(&mut preprocessor.tokens);
            if let Some((_, path)) = sources.last().filter(|_| is_slang) {
                modules::append(&mut tokens, path, (options, &predefined), &mut imported)?;
            }
            let program = parser::parse(Stream(&tokens), is_slang)?;
            reader::read(&program, &preprocessor.expansions(), compiler, options)
        });
        let reading = preprocessor.reading(shader);
        trace.included.extend(imported.included);
        reading
    })
}
