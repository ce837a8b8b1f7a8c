//! Which language a file of text is in.

use std::path::Path;

use crate::model::numeric_type;
use crate::naming::hlsl::{self, Dimensions};

const WGSL: &str = "wgsl wesl";
const HLSL: &str = "hlsl hlsli hlslh fx fxh usf ush";
const SLANG: &str = "slang slangh";
const STAGES: &str =
    "vert frag comp geom tesc tese mesh task rgen rmiss rchit rahit rint rcall vs fs gs vsh fsh";
const OTHERS: &str = "spv glsl glslh glsli";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Language {
    Wgsl,
    Glsl,
    Hlsl,
    Slang,
}

impl Language {
    /// A name such as `a.frag` or `a.h` does not say, so there the words do. A header that has
    /// those of both languages is GLSL, unless the user `expects_hlsl`.
    pub fn of(path: &Path, text: &str, expects_hlsl: bool) -> Self {
        let words = || super::trace::words(text);
        let is_hlsl = |word: &str| {
            let is_vector =
                hlsl::numeric_type(word).is_some_and(|(_, own)| !matches!(own, Dimensions::Scalar));
            is_vector
                || [
                    "cbuffer",
                    "ConstantBuffer",
                    "StructuredBuffer",
                    "RWStructuredBuffer",
                    "SamplerState",
                ]
                .contains(&word)
        };
        let is_glsl = |word: &str| {
            word == "layout"
                || (word.contains("vec") || word.contains("mat")) && numeric_type(word).is_some()
        };
        match () {
            _ if is_one_of(path, WGSL) => Self::Wgsl,
            _ if text.lines().any(|line| line.trim_start().starts_with("#version")) => Self::Glsl,
            _ if is_one_of(path, SLANG) => Self::Slang,
            _ if is_one_of(path, HLSL) => Self::Hlsl,
            _ if is_one_of(path, "glsl glslh glsli") => Self::Glsl,
            _ if words().any(is_hlsl) && (expects_hlsl || !words().any(is_glsl)) => Self::Hlsl,
            _ => Self::Glsl,
        }
    }
}

#[cfg(feature = "naga")]
pub(super) fn is_wgsl(path: &Path) -> bool {
    is_one_of(path, WGSL)
}

pub(crate) fn has_shader_extension(path: &Path) -> bool {
    [WGSL, HLSL, SLANG, STAGES, OTHERS].iter().any(|extensions| is_one_of(path, extensions))
}

/// Whether its name says that it is HLSL or Slang.
pub(crate) fn is_probably_hlsl(path: &Path) -> bool {
    is_one_of(path, HLSL) || is_one_of(path, SLANG)
}

pub(super) fn has_stage_extension(path: &Path) -> bool {
    is_one_of(path, STAGES)
}

pub(super) fn is_one_of(path: &Path, extensions: &str) -> bool {
    path.extension().is_some_and(|own| {
        extensions.split_whitespace().any(|listed| own.eq_ignore_ascii_case(listed))
    })
}
