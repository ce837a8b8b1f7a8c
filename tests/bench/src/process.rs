//! What a command costs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

pub struct Cost {
    pub seconds: f64,
    /// Of the command and of all that it started.
    pub cpu_seconds: f64,
    pub peak_bytes: f64,
}

pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// The `lightgen` that was built beside this program.
pub fn binary() -> PathBuf {
    std::env::current_exe().unwrap().with_file_name("lightgen")
}

pub fn cost(command: &mut Command) -> Cost {
    let start = Instant::now();
    let ended = command.stdout(Stdio::null()).spawn().unwrap().wait4().unwrap();
    let seconds = start.elapsed().as_secs_f64();
    assert!(ended.status.success(), "{command:?} failed");
    let usage = ended.rusage;
    Cost {
        seconds,
        cpu_seconds: (usage.utime + usage.stime).as_secs_f64(),
        peak_bytes: usage.maxrss as f64,
    }
}

/// Runs it at the root of the checkout, and lets it print.
pub fn succeed(command: &mut Command) {
    assert!(command.current_dir(workspace()).status().unwrap().success(), "{command:?} failed");
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
