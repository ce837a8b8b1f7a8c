//! Tests that need nothing but Cargo. Those that need compilers and drivers are in `tests/` at the
//! root of the workspace.

mod command_line;
mod design;
mod drift;
mod expressions;
mod hand_written;
mod layouts;
mod output_folder;
mod plots;
mod robustness;
mod scratch;
mod snapshots;
mod values;
