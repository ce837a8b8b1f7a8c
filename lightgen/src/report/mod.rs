//! A layout as people and programs read it.

mod json;
mod table;

pub(crate) use json::json;
pub(crate) use table::table;
