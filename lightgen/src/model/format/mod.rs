//! Formats. Each is one encoder and one decoder, as typed trees, which every target prints.

mod coding;
mod encoding;
mod library;
mod runs;

pub(super) use encoding::{assemble, components};
#[cfg(feature = "hlsl")]
pub(crate) use library::format_function;
pub(super) use runs::{Run, union};
