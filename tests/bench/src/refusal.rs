//! How long the largest bad schemas take to be refused.

use std::process::{Command, Stdio};
use std::time::Instant;

use crate::process::{binary, median};

fn lines(count: usize, line: fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

pub fn run() {
    let cases = [
        ("100,000 unknown keys", lines(100_000, |n| format!("k{n}=1"))),
        ("60,000 constants", lines(60_000, |n| format!("const.C{n}=1"))),
        ("20,000 unknown names", lines(20_000, |n| format!("const.C{n}='D{n}'"))),
        ("A cycle of 20,000", lines(20_000, |n| format!("const.C{n}='C{}'", (n + 1) % 20_000))),
        (
            "20,000 nested structs",
            lines(20_000, |n| format!("struct.S{}.fields=['a:S{n}']", n + 1))
                .replace(":S0'", ":f32'"),
        ),
        (
            "75,000 fields",
            format!("struct.S.fields=[{}]", lines(75_000, |n| format!("'f{n:x}:f32',"))),
        ),
    ];
    println!("| Schema | Time |\n|-|-|");
    for (name, text) in cases {
        assert!(text.len() <= 1 << 20, "{name} would be refused unread");
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("scene.toml"), text).unwrap();
        let seconds = (0..5).map(|_| {
            let mut command = Command::new("sh");
            command.args(["-c", "ulimit -v 1048576; exec \"$0\" generate scene.toml --out out"]);
            command.arg(binary()).current_dir(folder.path()).stderr(Stdio::null());
            let start = Instant::now();
            assert_eq!(command.status().unwrap().code(), Some(2));
            start.elapsed().as_secs_f64()
        });
        println!("| {name} | {:.2} s |", median(seconds));
    }
}
