//! One TOML schema describes a GPU buffer. lightgen turns it into Rust, WGSL, GLSL and SPIR-V that
//! read the same bytes, or stops and says why it cannot.
//!
//! In `build.rs`:
//!
//! ```no_run
//! fn main() -> Result<(), lightgen::Error> {
//!     lightgen::Builder::new().schema("lights.toml").build()
//! }
//! ```
//!
//! and in the crate:
//!
//! ```text
//! mod lights {
//!     include!(concat!(env!("OUT_DIR"), "/lights.rs"));
//! }
//! ```
//!
//! [`Builder::generate`] gives the same files in memory, for snapshot tests and other tools.
//!
//! # Features
//!
//! All are on by default, and a build script needs none: Rust, WGSL and GLSL come out the same.
//!
//! - `cli`: the `lightgen` binary, and what only it uses.
//! - `check`: comparing hand-written shaders with the schema.
//! - `naga`: the `spirv` target, validation of the generated WGSL, and checking WGSL.
//! - `typescript`, `cpp`, `wesl`, `hlsl`: the targets of those names.

// Some helpers have callers only under a feature. Lints find dead code when all features are on.
#![cfg_attr(
    not(all(feature = "cli", feature = "derive", feature = "naga")),
    allow(dead_code, unused_imports)
)]

mod build_script;
mod builder;
mod compile;
mod diagnostic;
mod emit;
mod keyword;
mod layout;
mod layout_rule;
mod limits;
mod model;
mod naming;
mod output;
mod plan;
mod scalar;
mod source;
mod syntax;
mod targets;

#[cfg(feature = "check")]
mod check;
#[cfg(feature = "check")]
mod foreign;
#[cfg(feature = "check")]
mod paths;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod commands;
#[cfg(feature = "cli")]
mod import;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod values;

#[cfg(feature = "derive")]
#[doc(hidden)]
pub mod derive;
#[cfg(feature = "derive")]
mod user_type;

#[cfg(test)]
#[allow(dead_code, clippy::all)]
#[path = "../runtime/rust.rs"]
mod runtime;
#[cfg(all(test, feature = "cli"))]
#[allow(dead_code)]
#[path = "../runtime/rust_serde.rs"]
mod runtime_serde;
#[cfg(all(test, feature = "naga"))]
mod tests;

pub use builder::Builder;
pub use diagnostic::{Diagnostic, Error};
#[cfg(feature = "check")]
pub use keyword::HlslApi;
pub use output::{Change, File, Output};
pub use targets::Target;
