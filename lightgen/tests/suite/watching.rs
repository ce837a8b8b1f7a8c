//! `lightgen generate --watch`.

use std::fs;
use std::io::{BufRead, BufReader, Lines};
use std::path::Path;
use std::process::{Child, ChildStderr, Command, Stdio};

/// It ends the process when a test fails, too.
struct Watcher(Child, Lines<BufReader<ChildStderr>>);

impl Watcher {
    fn start(folder: &Path, schemas: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lightgen"));
        command.current_dir(folder).args(["generate", schemas, "--out", "out", "--watch"]);
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stderr.take().unwrap()).lines();
        Self(child, lines)
    }

    /// What it prints up to the end of its next run.
    fn next_run(&mut self) -> String {
        let mut printed = String::new();
        while !printed.ends_with("watching") {
            printed += &self.1.next().expect("it has stopped").unwrap();
        }
        printed
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn it_follows_schemas_imports_and_folders_and_outlives_errors() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    // As an editor does, so that no run sees half a file.
    let save = |name: &str, text: &str| {
        fs::write(path("draft"), text).unwrap();
        fs::rename(path("draft"), path(name)).unwrap();
    };
    let output = || fs::read_to_string(path("out/scene.ts")).unwrap();
    let importing = |file: &str| {
        format!("targets = ['typescript']\nimport = ['../{file}']\nconst.TWICE = 'N * 2'")
    };
    fs::create_dir(path("schemas")).unwrap();
    save("first.toml", "const.N = 1");
    save("schemas/scene.toml", &importing("first.toml"));
    let mut watcher = Watcher::start(folder.path(), "schemas");
    assert!(watcher.next_run().contains("1 file changed") && output().contains("TWICE = 2;"));

    save("first.toml", "const.N = 2");
    assert!(watcher.next_run().contains("1 file changed") && output().contains("TWICE = 4;"));

    save("schemas/scene.toml", &importing("second.toml"));
    assert!(watcher.next_run().contains("second.toml") && output().contains("TWICE = 4;"));
    save("second.toml", "const.N = 3");
    assert!(watcher.next_run().contains("1 file changed") && output().contains("TWICE = 6;"));

    save("schemas/other.toml", "targets = ['typescript']\nconst.M = 1");
    assert!(watcher.next_run().contains("1 file changed") && path("out/other.ts").exists());
}
