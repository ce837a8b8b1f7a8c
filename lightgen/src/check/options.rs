//! What to check, and how.

use std::path::PathBuf;

use crate::foreign::Preprocessing;

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub paths: Vec<PathBuf>,
    pub exclude: Vec<String>,
    /// The schemas' tables are to be checked even if there are no `paths`.
    pub uses_tables: bool,
    pub preprocessing: Preprocessing,
    /// With no buffer for a block that is left out.
    pub matches: Vec<(String, Option<String>)>,
    pub is_strict: bool,
}
