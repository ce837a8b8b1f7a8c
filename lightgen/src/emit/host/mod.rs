//! The languages that pack bytes. Each prints the plan.

#[cfg(any(feature = "cpp", feature = "typescript"))]
mod braces;
#[cfg(feature = "cpp")]
pub(super) mod cpp;
mod markdown;
pub(crate) mod rust;
#[cfg(feature = "typescript")]
pub(super) mod typescript;
