//! `lightgen generate --watch`.
//!
//! It polls, since a schema is a few small files. That also sees an editor replace a file, and works
//! on shared and container folders, where a system's notices of change do not arrive.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use lightgen::{Builder, Error, commands};

use crate::{complain, warn};

const INTERVAL: Duration = Duration::from_millis(100);
/// A run that fails cannot say which files it needs, so it is repeated until it passes.
const INTERVAL_AFTER_FAILURE: Duration = Duration::from_millis(400);

/// What a file holds, or which files a folder does.
#[derive(PartialEq)]
enum State {
    File(Vec<u8>),
    Folder(Vec<PathBuf>),
    Missing,
}

impl State {
    fn of(path: &Path) -> Self {
        let Ok(entries) = fs::read_dir(path) else {
            return fs::read(path).map_or(Self::Missing, Self::File);
        };
        let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
        paths.sort();
        Self::Folder(paths)
    }
}

/// Keeps `out` up to date until the process is ended. An error leaves the last good output there.
pub fn run(builder: &Builder, out: &Path) -> ! {
    let (mut inputs, mut last_error) = (Vec::new(), String::new());
    loop {
        match update(builder, out, &mut inputs) {
            Ok(states) => {
                last_error.clear();
                while states_of(&inputs) == states {
                    std::thread::sleep(INTERVAL);
                }
            }
            Err(error) => {
                let message = format!("{error:#}");
                if message != last_error {
                    complain(format_args!("{message}\n`{}` is as it was; watching", out.display()));
                    last_error = message;
                }
                std::thread::sleep(INTERVAL_AFTER_FAILURE);
            }
        }
    }
}

fn states_of(inputs: &[PathBuf]) -> Vec<State> {
    inputs.iter().map(|path| State::of(path)).collect()
}

/// Returns the inputs' states from before they were read, so that no later change is missed.
fn update(builder: &Builder, out: &Path, inputs: &mut Vec<PathBuf>) -> Result<Vec<State>, Error> {
    loop {
        let (states, output) = (states_of(inputs), builder.generate()?);
        if output.inputs() != inputs {
            *inputs = output.inputs().to_vec();
            continue;
        }
        let changed = output.changes(out)?.len();
        let later_warning = commands::write_output(&output, out, None)?;
        warn(output.warnings());
        warn(later_warning.as_slice());
        let files = if changed == 1 { "file" } else { "files" };
        complain(format_args!("{changed} {files} changed in `{}`; watching", out.display()));
        return Ok(states);
    }
}
