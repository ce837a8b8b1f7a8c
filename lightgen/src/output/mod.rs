//! Generated files, and keeping a folder in step with them.

mod apply;
mod authorship;
mod comparison;
mod draft;
mod file;
mod generated;
#[cfg(feature = "cli")]
pub(crate) mod named;
mod origin;
mod units;

pub(crate) use apply::Staged;
pub(crate) use authorship::{loose_summary, reference_summary};
pub(crate) use comparison::Comparison;
pub(crate) use file::removal_warning;
pub use file::{Change, File};
pub use generated::Output;
pub(crate) use origin::{Origin, Unit, is_generated, need_comment, preceding_files};
pub(crate) use units::{Sort, unit_comments};
