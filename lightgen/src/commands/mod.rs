//! What the `lightgen` binary and the tests call. It is hidden, and may change in any release.

#![allow(missing_docs)]

mod answer;
mod schemas;
mod shaders;

pub use answer::Answer;
pub use schemas::{call_function, layout_report, pack, placed_schema, plot, unpack};
pub use shaders::{Checked, Style, check, import, import_engine, refuse_shader_as_schema};

pub use crate::import::Limit;
pub use crate::output::named::{is_taken, save, write_output};
pub use crate::report::Plot;
