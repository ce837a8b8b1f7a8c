//! What a compiler is told on its command line.

use std::path::PathBuf;

use crate::keyword::HlslApi;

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
