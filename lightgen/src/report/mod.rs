//! A layout as people and programs read it.

mod grid;
mod json;
mod lanes;
mod table;

pub(crate) use json::json;
pub(crate) use table::table;
