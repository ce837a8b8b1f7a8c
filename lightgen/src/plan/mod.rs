//! How values become bytes and back, in no language. Hosts print it, and `values` interprets it.
//!
//! The layout says where each field lies. The plan adds what a packer does there: the codec, the
//! gaps to zero, the counts, what a list does with too many entries or none, which lists share a
//! scene, and what a partial update touches.

mod codec;
mod defaults;
pub(crate) mod descriptions;
mod inputs;
mod lists;
mod planner;
mod records;
mod sizes;
mod uploads;

pub(crate) use defaults::Filled;
pub(crate) use inputs::AS_STORED;
pub(crate) use lists::{Shown, can_overflow};
pub(crate) use planner::Planner;
pub(crate) use records::{
    Codec, CodecKind, Column, Content, Count, FieldPlan, Growth, Input, Inputs, List, LiveEntries,
    Optional, Part, RecordPlan, Scene, Storage, Write,
};
pub(crate) use sizes::{Placed, SizeFunction};
pub(crate) use uploads::{Due, Upload, Uploads};
