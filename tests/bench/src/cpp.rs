//! The generated C++. `packing.cpp` takes the times of packing.

use std::process::Command;

use crate::process::{binary, cost, median, succeed, workspace};

const COMPILERS: [&str; 2] = ["g++", "clang++"];

pub fn run() {
    succeed(Command::new(binary()).args([
        "generate",
        "tests/bench/entries.toml",
        "--out=tests/generated",
    ]));
    let folder = tempfile::tempdir().unwrap();
    for compiler in COMPILERS {
        let program = folder.path().join(compiler);
        let flags = [
            "-std=c++17",
            "-O2",
            "-Igenerated",
            "-Itests/generated",
            "tests/bench/packing.cpp",
            "-o",
        ];
        succeed(Command::new(compiler).args(flags).arg(&program));
        println!("{compiler} -O2\n");
        succeed(&mut Command::new(program));
        println!();
    }
    println!("| Compiler | `glm/glm.hpp` adds | `ohao.hpp` adds | Ratio |\n|-|-|-|-|");
    let sources = ["", "#include <glm/glm.hpp>", "#include <ohao.hpp>"];
    for compiler in COMPILERS {
        let seconds = |source: &str| {
            let file = folder.path().join("user.cpp");
            std::fs::write(&file, source).unwrap();
            let mut command = Command::new(compiler);
            command.current_dir(workspace()).args(["-std=c++17", "-O2", "-Igenerated", "-c", "-o"]);
            cost(command.arg(folder.path().join("user.o")).arg(file)).cpu_seconds
        };
        let rounds: Vec<[f64; 3]> = (0..15).map(|_| sources.map(seconds)).collect();
        let [glm, ours] =
            [1, 2].map(|own| median(rounds.iter().map(|round| round[own] - round[0])));
        println!("| {compiler} | {:.0} ms | {:.0} ms | {:.2} |", 1e3 * glm, 1e3 * ours, ours / glm);
    }
}
