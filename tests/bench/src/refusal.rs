//! How long the worst schemas that fit the limit on a file take to be refused.

use std::process::{Command, Stdio};
use std::time::Instant;

use crate::process::{binary, median};

const FILE_SIZE: usize = 1 << 20;

/// What starts the file, what each line is given its number, and what ends it.
type Shape = (&'static str, fn(usize) -> String, &'static str);

fn filled((start, line, end): Shape) -> String {
    let mut text = start.to_owned();
    for line in (0..).map(line) {
        if text.len() + line.len() + end.len() >= FILE_SIZE {
            break;
        }
        text += &line;
    }
    text + end
}

pub fn run() {
    let cases: [(&str, Shape); 5] = [
        ("Unknown keys", ("", |n| format!("k{n}=1\n"), "")),
        ("Unknown names", ("[const]\n", |n| format!("C{n}='D{n}'\n"), "")),
        ("A cycle", ("[const]\nZ='C0'\n", |n| format!("C{n}='C{}+Z'\n", n + 1), "")),
        ("Fields of one struct", ("struct.S.fields=[", |n| format!("'f{n}:f32',"), "]")),
        (
            "Nested structs",
            ("[struct]\nS0.fields=['x:f32']\n", |n| format!("S{}.fields=['a:S{n}']\n", n + 1), ""),
        ),
    ];
    println!("| 1 MiB of | Time |\n|-|-|");
    for (name, shape) in cases {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("scene.toml"), filled(shape)).unwrap();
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
