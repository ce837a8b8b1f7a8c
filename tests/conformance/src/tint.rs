//! The two WGSL front ends.

use std::io::{Seek, Write};
use std::process::Command;

use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::tools::{available, installed, run, workspace};

/// Dawn's compiler, through its Node.js package.
pub struct Tint(());

impl Tint {
    /// Finds Node.js and the package.
    pub fn find() -> Option<Self> {
        installed("node")?;
        let package = workspace().join("tests/tint/node_modules/webgpu").metadata();
        available("Tint", package.map(|_| Self(())).map_err(|cause| cause.to_string()))
    }

    /// Fails the test if Tint refuses any of the modules.
    pub fn assert_accepts(&self, modules: &[String]) {
        for (module, errors) in modules.iter().zip(self.errors(modules)) {
            assert!(errors.is_empty(), "Tint: {errors}\n{module}");
        }
    }

    /// The errors in each module.
    pub fn errors(&self, modules: &[String]) -> Vec<String> {
        let mut input = tempfile::tempfile().unwrap();
        input.write_all(&serde_json::to_vec(modules).unwrap()).unwrap();
        input.rewind().unwrap();
        let printed =
            run(Command::new("node").arg(workspace().join("tests/tint/validate.mjs")).stdin(input));
        let errors: Vec<String> = serde_json::from_str(&printed.unwrap()).unwrap();
        assert_eq!(errors.len(), modules.len());
        errors
    }
}

/// Parses and validates WGSL with naga.
pub fn naga_module(source: &str) -> naga::Module {
    let module = naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
    info.unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    module
}
