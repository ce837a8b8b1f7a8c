//! The languages that pack bytes. Each prints the plan.

#[cfg(feature = "typescript")]
mod lanes;
mod markdown;
pub(crate) mod rust;
#[cfg(feature = "typescript")]
pub(super) mod typescript;
