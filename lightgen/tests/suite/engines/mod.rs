//! Many shaders at once: `import` of folders, the `[check]` table, composed WGSL and grouped findings.

mod composed;
mod findings;
mod importing;
mod mutations;
mod table;

use std::fs;
use std::path::{Path, PathBuf};

use crate::scratch::Scratch;

/// A small engine in four languages, with the faults that stop adoption in large ones.
const ENGINE: &str = "tests/engine";

/// A scratch folder that has a copy of `source` under this `name`.
fn copy_of(source: &str, name: &str) -> Scratch {
    let (scratch, mut folders) = (Scratch::with_schema(""), vec![PathBuf::new()]);
    while let Some(folder) = folders.pop() {
        for entry in Path::new(source).join(&folder).read_dir().unwrap().map(Result::unwrap) {
            let path = folder.join(entry.file_name());
            if entry.file_type().unwrap().is_file() {
                scratch
                    .write(&format!("{name}/{}", path.display()), fs::read(entry.path()).unwrap());
            } else if entry.file_type().unwrap().is_dir() && entry.file_name() != ".git" {
                folders.push(path);
            }
        }
    }
    scratch
}

fn with_files(schema: &str, files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::with_schema(schema);
    files.iter().for_each(|(name, text)| scratch.write(name, text));
    scratch
}

/// Runs a command that must end with this `status`, and gives its messages.
#[track_caller]
fn messages(scratch: &Scratch, arguments: &str, status: i32) -> String {
    let run = scratch.run(arguments);
    assert_eq!(run.status, status, "{}", run.stderr);
    run.stderr
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}
