//! A run that cannot finish leaves every file whole.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::command_line::SCENE;
use crate::scratch::{Run, Scratch};

const FIRST: &str = "generate scene.toml --out out";
const SECOND: &str = "generate scene.toml --out out --define MAX_LIGHTS=3";

fn generated() -> Scratch {
    let scratch = Scratch::with_schema(SCENE);
    scratch.ok(FIRST);
    scratch
}

fn files(scratch: &Scratch) -> BTreeMap<String, Vec<u8>> {
    let entries = ["out", "out/scene"]
        .into_iter()
        .flat_map(|folder| scratch.path(folder).read_dir().unwrap());
    let files = entries.map(Result::unwrap).filter(|entry| entry.path().is_file());
    files
        .map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap()))
        .collect()
}

/// A limit on the size of files stands in for the disk.
#[test]
fn a_full_disk_changes_nothing() {
    let scratch = generated();
    let before = files(&scratch);
    let run = scratch.run_after("trap '' XFSZ; ulimit -f 4", SECOND);
    assert!(
        run.status == 2 && run.stderr.contains("cannot write `out/scene.rs`"),
        "{}",
        run.stderr
    );
    assert!(files(&scratch) == before);
    let run = scratch.run_after("exec >/dev/full", "layout scene.toml");
    assert!(run.status == 2 && run.stderr.contains("cannot write to standard output"));
}

/// The same limit, unless it is trapped, kills the run in the middle of a write.
#[test]
fn a_killed_run_leaves_only_hidden_drafts() {
    let scratch = generated();
    let before = files(&scratch);
    assert_eq!(scratch.run_after("ulimit -c 0; ulimit -f 4", SECOND).status, -1);
    let mut after = files(&scratch);
    after.retain(|name, _| !name.starts_with(".lightgen"));
    assert!(after == before);
    scratch.ok(SECOND);
}

#[test]
fn a_read_only_folder_changes_nothing() {
    let scratch = generated();
    let before = files(&scratch);
    let allow =
        |mode| fs::set_permissions(scratch.path("out"), Permissions::from_mode(mode)).unwrap();
    allow(0o555);
    let is_root = fs::create_dir(scratch.path("out/probe")).is_ok();
    let wrapper: &[&str] = if is_root {
        &["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    } else {
        &[]
    };
    let run = Run::of(&mut scratch.command(wrapper, SECOND));
    allow(0o755);
    assert!(run.status == 2 && run.stderr.contains("Permission denied"), "{}", run.stderr);
    assert!(files(&scratch) == before);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let scratch = generated();
    for (arguments, status) in
        [("layout scene.toml", 0), ("completions bash", 0), ("--help", 0), ("layout none.toml", 2)]
    {
        let (_, writer) = std::io::pipe().unwrap();
        let run = Run::of(
            scratch.command(&[], arguments).stdout(writer.try_clone().unwrap()).stderr(writer),
        );
        assert_eq!(run.status, status, "{arguments}");
    }
}

#[test]
fn runs_at_once_leave_each_file_as_one_of_them_wrote_it() {
    let scratch = generated();
    let first = files(&scratch);
    scratch.ok(SECOND);
    let second = files(&scratch);
    for _ in 0..5 {
        fs::remove_dir_all(scratch.path("out")).unwrap();
        let runs = [FIRST, SECOND, FIRST, SECOND]
            .map(|arguments| scratch.command(&[], arguments).spawn().unwrap());
        assert!(runs.map(|mut run| run.wait().unwrap().success()) == [true; 4]);
        let found = files(&scratch);
        assert!(found.keys().eq(first.keys()));
        assert!(found.iter().all(|(name, bytes)| *bytes == first[name] || *bytes == second[name]));
    }
}
