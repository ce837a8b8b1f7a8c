//! The instructions in a fragment shader's `main`, after `spirv-opt -O`.

use std::process::Command;

use crate::process::{cost, workspace};

fn instructions(variant: &str) -> usize {
    let folder = tempfile::tempdir().unwrap();
    let (shader, define) = (workspace().join("tests/bench/shade.frag"), format!("-D{variant}"));
    let command = |name| {
        let mut command = Command::new(name);
        command.current_dir(folder.path());
        command
    };
    cost(command("glslangValidator").args(["-V", &define]).arg(shader));
    cost(command("spirv-opt").args(["-O", "frag.spv", "-o", "small.spv"]));
    cost(command("spirv-dis").args(["small.spv", "-o", "small.txt"]));
    let text = std::fs::read_to_string(folder.path().join("small.txt")).unwrap();
    text.lines().skip_while(|line| !line.contains(" OpFunction ")).count()
}

pub fn run() {
    let generated = instructions("GENERATED");
    println!("| Hand-written | Its instructions | Generated | Ratio |\n|-|-|-|-|");
    for (name, variant) in
        [("With the same results", "CHECKED"), ("Trusting the kind's code", "TRUSTING")]
    {
        let by_hand = instructions(variant);
        println!("| {name} | {by_hand} | {generated} | {:.2} |", generated as f64 / by_hand as f64);
    }
}
