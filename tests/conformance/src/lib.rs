//! Real compilers and drivers, wrapped for the tests that judge lightgen's output with them.
//!
//! Each wrapper's `find` returns `None`, and says so, where its tool is missing. With
//! `LIGHTGEN_REQUIRE_TOOLS` set it fails instead.

mod batch;
mod cpp;
mod first_picture;
mod generated;
mod gles;
mod glslang;
mod gpu;
mod hlsl;
mod interpreter;
mod probe;
mod rustc;
mod sweep;
mod tint;
mod tools;
mod trial;
mod typescript;
mod wesl;

pub use batch::Batch;
pub use cpp::{Dialect, Executable, SANITIZERS, include};
pub use first_picture::assert_is_first_picture;
pub use generated::Generated;
pub use gles::{Gles, GlesProgram};
pub use glslang::Glslang;
pub use gpu::{Gpu, Input};
pub use hlsl::{Hlsl, Route, hlsl_shader};
pub use interpreter::Interpreter;
pub use probe::{Probe, assignments};
pub use rustc::{Program, hex_bytes};
pub use sweep::sweep;
pub use tint::{Tint, naga_module};
pub use tools::{available, installed, reference_file, run, seeds, workspace};
pub use trial::{Outcome, Trial};
pub use typescript::{Node, Tsc, node_package, numbers};
pub use wesl::Wesl;

/// The manual's examples.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../../docs/checking.md")]
    struct Checking;
    #[doc = include_str!("../../../docs/derive.md")]
    struct Derive;
    #[doc = include_str!("../../../docs/running.md")]
    struct Running;
}
