//! Tests that need nothing but Cargo. Those that need compilers and drivers are in `tests/` at the
//! root of the workspace.

mod bindings;

mod command_line;
mod dependencies;
mod design;
mod drift;
mod engines;
mod expressions;
mod generated_text;
mod guarantees;
mod hand_written;
#[cfg(target_os = "linux")]
mod interruptions;
mod layouts;
#[cfg(target_os = "linux")]
mod limits;
mod links;
mod meaning;
mod names;
mod output_folder;
mod plots;
mod released;
mod robustness;
mod scratch;
mod snapshots;
mod starting;
mod values;
mod verdicts;
mod watching;
