//! Finds declarations with which a target's own layout rule arrives at the schema's offsets.
//!
//! Where a target would put something elsewhere, it gets scalar padding members, a matrix as
//! separate vectors, or a helper struct around an array's entry. WGSL's `@align` and `@size` are
//! never used, because some back ends ignore them. Every result is checked by laying the
//! declaration out again under each rule that will read it. A target with loaders falls back on those.

mod declarations;
mod demand;
mod fitter;
mod forms;
mod holdings;
mod linked;
mod members;
mod misfit;
mod reach;
mod selection;
mod tails;
mod words;

pub(crate) use declarations::{
    Block, Bodies, Body, Fitted, FittedMember, Form, Holding, Part, Words,
};
pub(crate) use misfit::Misfit;
pub(crate) use selection::fit;
