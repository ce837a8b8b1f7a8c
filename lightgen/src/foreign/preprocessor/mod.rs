//! The preprocessor of GLSL, HLSL and Slang.

mod directives;
mod doubts;
mod extensions;
mod hlsl;
mod macros;
mod options;
mod predefined;

pub(super) use directives::{Expansion, Preprocessor};
pub(super) use doubts::settle;
pub(super) use hlsl::{HALF_MACRO, HlslCompiler, PACK_MATRIX};
pub(crate) use options::{GIVEN, Preprocessing};
pub(super) use predefined::{Predefined, Version};
