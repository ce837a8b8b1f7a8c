//! GLSL 4.50 for Vulkan, and GLSL ES 3.00.
//!
//! Where they disagree with the model: a struct's members cannot state offsets, so they get padding
//! members. A Vulkan block states them; an ES block is always `std140` and is padded like a struct.
//! ES has no `#include` and no arrays of arrays, and its default precisions differ by stage, so
//! everything is `highp`.

mod bindings;
mod es;
mod extensions;
mod misread;
mod operations;
mod syntax;
mod vulkan;

pub(in crate::emit) use es::emit_es;
pub(in crate::emit) use vulkan::emit_vulkan;
