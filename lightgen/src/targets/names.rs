//! The targets by the names that schemas and commands give them.

use std::str::FromStr;

use crate::diagnostic::Error;
use crate::keyword::{Keyword, keywords};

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
        /// TypeScript with no dependencies. Needs the `typescript` feature.
        TypeScript = "typescript",
        /// A C++17 header. Needs the `cpp` feature.
        Cpp = "cpp",
        /// WGSL with imports. Needs the `wesl` feature.
        Wesl = "wesl",
        /// HLSL for Direct3D and Vulkan, which Slang compiles too. Needs the `hlsl` feature.
        Hlsl = "hlsl",
    }
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self, Error> {
        Ok(Self::parse(word)?)
    }
}
