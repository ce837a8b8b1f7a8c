//! What a compiler is told on its command line.

use std::path::PathBuf;

use crate::keyword::keywords;

keywords! {
    /// What hand-written HLSL or Slang is compiled for, which decides its offsets.
    #[non_exhaustive]
    pub enum HlslApi: "API" {
        /// Direct3D 11 or 12.
        Direct3d = "direct3d",
        /// Vulkan, with the compiler's usual layout: DXC's for HLSL, and Slang's for a `.slang` file.
        Vulkan = "vulkan",
        /// Vulkan, with `-fvk-use-scalar-layout`.
        VulkanScalar = "vulkan-scalar",
    }
}

impl std::str::FromStr for HlslApi {
    type Err = crate::diagnostic::Error;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        Ok(<Self as crate::keyword::Keyword>::parse(word)?)
    }
}

/// What messages call the source of a macro that no shader defines.
pub(crate) const GIVEN: &str = "-D";

#[derive(Clone, Debug, Default)]
pub(crate) struct Preprocessing {
    pub include_dirs: Vec<PathBuf>,
    pub defines: Vec<(String, String)>,
    /// `None` where the user has not said, which is taken for Direct3D.
    pub hlsl_api: Option<HlslApi>,
    /// An HLSL matrix that states no order is row-major, as with `-Zpr`.
    pub is_row_major: bool,
}
