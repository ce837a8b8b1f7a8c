//! A layout as people and programs read it.

mod bindings;
pub(crate) mod drift;
mod grid;
mod json;
mod lanes;
mod placed;
mod plot;
pub(crate) mod sarif;
mod table;

pub(crate) use json::json;
pub(crate) use placed::placed;
pub use plot::Plot;
pub(crate) use plot::plot;
pub(crate) use table::table;
