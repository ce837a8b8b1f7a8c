//! The schema's closed sets of words.

use std::str::FromStr;

use crate::diagnostic::{Diagnostic, Error};

/// An enum that a schema spells as one of a few strings.
pub(crate) trait Keyword: Copy + 'static {
    /// What a message calls one.
    const NOUN: &'static str;
    const ALL: &'static [Self];

    fn word(self) -> &'static str;

    fn from_word(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|keyword| keyword.word() == word)
    }

    fn parse(word: &str) -> Result<Self, Diagnostic> {
        Self::from_word(word).ok_or_else(|| {
            Diagnostic::error(format!("unknown {} `{word}`", Self::NOUN))
                .suggest(word, Self::ALL.iter().map(|keyword| keyword.word()))
        })
    }
}

macro_rules! keywords {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident: $noun:literal {
        $($(#[$variant_meta:meta])* $variant:ident = $word:literal,)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility enum $name {
            $($(#[$variant_meta])* $variant,)+
        }

        impl $crate::keyword::Keyword for $name {
            const NOUN: &'static str = $noun;
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn word(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str($crate::keyword::Keyword::word(*self))
            }
        }
    };
}
pub(crate) use keywords;

keywords! {
    /// A language that lightgen writes. It parses from, and displays as, its name in a schema.
    #[non_exhaustive]
    pub enum Target: "target" {
        /// Rust with no dependencies.
        Rust = "rust",
        /// WGSL.
        Wgsl = "wgsl",
        /// GLSL 4.50 for Vulkan.
        Glsl = "glsl",
        /// GLSL ES 3.00, as in WebGL 2.
        GlslEs = "glsl-es",
        /// A SPIR-V module for reflection tools. Needs the `naga` feature.
        Spirv = "spirv",
    }
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self, Error> {
        Ok(Self::parse(word)?)
    }
}

keywords! {
    pub(crate) enum Space: "space" {
        Uniform = "uniform",
        Storage = "storage",
        Push = "push",
        Loose = "loose",
    }
}

keywords! {
    pub(crate) enum Rule: "layout" {
        Std140 = "std140",
        Std430 = "std430",
        Scalar = "scalar",
        Wgsl = "wgsl",
    }
}

keywords! {
    pub(crate) enum Access: "access" {
        Read = "read",
        ReadWrite = "read_write",
    }
}

keywords! {
    pub(crate) enum Overflow: "overflow policy" {
        Error = "error",
        Truncate = "truncate",
    }
}

keywords! {
    /// How a stored kind of light reaches a point.
    pub(crate) enum LightShape: "shape" {
        Point = "point",
        Spot = "spot",
        Directional = "directional",
        Hemisphere = "hemisphere",
        None = "none",
    }
}

keywords! {
    /// The expressions of a falloff.
    pub(crate) enum FalloffKey: "input" {
        Position = "position",
        Direction = "direction",
        Color = "color",
        Ground = "ground",
        Distance = "distance",
        Cone = "cone",
    }
}

keywords! {
    pub(crate) enum Scalar: "scalar type" {
        F32 = "f32",
        I32 = "i32",
        U32 = "u32",
        Bool = "bool",
        F16 = "f16",
        F64 = "f64",
        I64 = "i64",
        U64 = "u64",
    }
}

impl Scalar {
    /// Bytes in a buffer.
    pub fn size(self) -> u64 {
        match self {
            Self::F16 => 2,
            Self::F32 | Self::I32 | Self::U32 | Self::Bool => 4,
            Self::F64 | Self::I64 | Self::U64 => 8,
        }
    }

    /// GLSL's name for it, and the prefix of its vectors and matrices.
    pub fn glsl_names(self) -> (&'static str, &'static str) {
        match self {
            Self::F32 => ("float", ""),
            Self::I32 => ("int", "i"),
            Self::U32 => ("uint", "u"),
            Self::Bool => ("bool", "b"),
            Self::F16 => ("float16_t", "f16"),
            Self::F64 => ("double", "d"),
            Self::I64 => ("int64_t", "i64"),
            Self::U64 => ("uint64_t", "u64"),
        }
    }

    /// The host, and every expression, holds an `f16` as an `f32`.
    pub fn on_host(self) -> Self {
        if self == Self::F16 { Self::F32 } else { self }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }
}
