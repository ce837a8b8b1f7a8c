//! g++ and clang++, with every warning that the manual promises denied.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::tools::{installed, run, workspace};

const STRICTEST: &str =
    "-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror -fno-exceptions -fno-rtti";

/// The flags under which undefined behaviour ends a program.
pub const SANITIZERS: [&str; 3] =
    ["-fsanitize=address,undefined", "-fsanitize=float-cast-overflow", "-fno-sanitize-recover=all"];

/// One compiler, and one version of the language.
#[derive(Clone, Copy, Debug)]
pub struct Dialect(&'static str, &'static str);

impl Dialect {
    /// The first two differ in both, and so do the last two.
    pub const ALL: [Self; 4] = [
        Self("g++", "-std=c++17"),
        Self("clang++", "-std=c++20"),
        Self("g++", "-std=c++20"),
        Self("clang++", "-std=c++17"),
    ];

    /// All of them, if both compilers are there.
    pub fn find() -> Option<[Self; 4]> {
        ["g++", "clang++"].into_iter().try_for_each(installed).map(|()| Self::ALL)
    }

    fn command(self) -> Command {
        let mut command = Command::new(self.0);
        command.arg(self.1).args(STRICTEST.split(' ')).arg("-I").arg(workspace().join("tests/cpp"));
        command
    }

    /// Its errors in this source.
    pub fn check(self, source: &str) -> Result<(), String> {
        let file = tempfile::NamedTempFile::with_suffix(".cpp").unwrap();
        fs::write(&file, source).unwrap();
        run(self.command().arg("-fsyntax-only").arg(file.path())).map(drop)
    }

    /// Links a program from these `sources`, each a file of its own.
    pub fn build(self, sources: &[&str], flags: &[&str]) -> Result<Executable, String> {
        let (folder, mut command) = (TempDir::new().unwrap(), self.command());
        for (index, source) in sources.iter().enumerate() {
            let file = folder.path().join(format!("{index}.cpp"));
            fs::write(&file, source).unwrap();
            command.arg(file);
        }
        let path = folder.path().join("program");
        run(command.args(flags).arg("-o").arg(&path)).map_err(|log| format!("{self:?}: {log}"))?;
        Ok(Executable { path, _folder: folder })
    }
}

/// A program that was built.
pub struct Executable {
    path: PathBuf,
    _folder: TempDir,
}

impl Executable {
    /// What it prints.
    pub fn run(&self, arguments: &[&str]) -> Result<String, String> {
        // Finding leaks needs `ptrace`, which containers may forbid, and nothing here allocates.
        run(Command::new(&self.path).args(arguments).env("ASAN_OPTIONS", "detect_leaks=0"))
    }
}

/// The line that includes this file.
pub fn include(path: &Path) -> String {
    format!("#include \"{}\"\n", path.display())
}
