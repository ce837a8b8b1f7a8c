//! HLSL, written and read, against Slang, glslang, and DXC where it is installed.

mod corpus;
pub mod direct3d;
mod reading;
mod resources;
mod storing;
