//! A folder in which a build tool runs the `lightgen` command.

use std::ffi::OsStr;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, SystemTime};

use lightgen_conformance::{available, installed, run};
use tempfile::TempDir;

pub struct Project {
    folder: TempDir,
    tool: &'static str,
    /// Where Cargo put the command.
    programs: PathBuf,
}

impl Project {
    pub fn new(tool: &'static str) -> Option<Self> {
        installed(tool)?;
        let programs = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned();
        let command = programs.join("lightgen").metadata();
        available("the `lightgen` command", command.map_err(|cause| cause.to_string()))?;
        Some(Self { folder: TempDir::new().unwrap(), tool, programs })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn modified(&self, name: &str) -> SystemTime {
        self.path(name).metadata().unwrap().modified().unwrap()
    }

    /// Runs the tool, and returns what it printed.
    pub fn build(&self) -> String {
        self.run(self.tool, &[]).unwrap_or_else(|log| panic!("{log}"))
    }

    /// Runs any program in the folder.
    pub fn run(&self, program: impl AsRef<OsStr>, arguments: &[&str]) -> Result<String, String> {
        let inherited = std::env::var_os("PATH").unwrap();
        let folders = [self.programs.clone()].into_iter().chain(std::env::split_paths(&inherited));
        let mut command = Command::new(program);
        command.args(arguments);
        command.current_dir(&self.folder).env("PATH", std::env::join_paths(folders).unwrap());
        let log = run(command.env_remove("MAKELEVEL").env_remove("MAKEFLAGS"));
        Self::wait_for_the_disks_clock();
        log
    }

    /// It is coarse, and the next edit must be newer than all that the tool wrote.
    fn wait_for_the_disks_clock() {
        let end = SystemTime::now();
        let now = || tempfile::tempfile().unwrap().metadata().unwrap().modified().unwrap();
        while now() <= end {
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    /// Fails the test unless the tool runs lightgen once, and the next time does not.
    #[track_caller]
    pub fn assert_rebuilds_and_settles(&self) {
        let logs = [self.build(), self.build()];
        let runs = logs.each_ref().map(|log| log.matches("lightgen generate").count());
        let depfile = fs::read_to_string(self.path("gen.d")).unwrap_or_default();
        assert_eq!(runs, [1, 0], "{logs:?}\n{depfile}");
    }
}
