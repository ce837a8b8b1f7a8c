//! The shader languages, and all that they share.
//!
//! `declare` turns a fitted selection into `declarations` and their `code`, asking a `Language`
//! where languages differ. `print` turns those into text, asking its `Syntax`.

mod bindings;
mod blocks;
mod code;
mod conversions;
mod declarations;
mod declare;
mod declarer;
mod decoders;
mod encoders;
mod family;
mod fields;
mod functions;
mod getters;
mod lanewise;
mod language;
#[cfg(feature = "hlsl")]
mod loaders;
mod lowering;
mod macros;
mod members;
mod operation;
mod print;
mod struct_encoders;
mod units;
mod words;

pub(super) mod glsl;
#[cfg(feature = "hlsl")]
pub(super) mod hlsl;
#[cfg(feature = "naga")]
pub(super) mod spirv;
pub(super) mod wgsl;

/// Without naga, a run drops this target before it comes here.
#[cfg(not(feature = "naga"))]
pub(super) mod spirv {
    use crate::diagnostic::{Diagnostic, Diagnostics};
    use crate::emit::job::Job;

    pub fn emit(_: &Job<'_>, diagnostics: &mut Diagnostics) -> Option<Vec<u8>> {
        diagnostics.ok(Err(Diagnostic::internal("SPIR-V needs the `naga` feature")))
    }
}
