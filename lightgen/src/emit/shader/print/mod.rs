//! The parts of printing that all shader languages share.

mod bodies;
mod declarations;
mod syntax;

#[cfg(feature = "hlsl")]
pub(super) use bodies::Instance;
pub(super) use declarations::{comment, members, notes, offset_and_notes, paragraphs};
pub(super) use syntax::{Printer, Syntax};
