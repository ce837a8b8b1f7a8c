//! Benchmarks. Each prints a table of ratios, taken side by side in one run.

mod cold_build;
mod cpp;
mod derive;
mod falloff;
mod generation;
mod packing;
mod process;
mod refusal;
mod typescript;

use std::process::{Command, ExitCode};

const BENCHMARKS: [(&str, fn()); 10] = [
    ("packing", packing::run),
    ("typescript", typescript::run),
    ("cpp", cpp::run),
    ("falloff", falloff::run),
    ("shading", shading),
    ("generation", generation::shipped),
    ("scaling", generation::scaling),
    ("refusal", refusal::run),
    ("cold-build", cold_build::run),
    ("derive", derive::run),
];

/// The time is the device's, so the sample needs no release build.
fn shading() {
    let arguments = ["run", "--quiet", "-p", "lightgen-renderer", "--example", "shading"];
    process::succeed(Command::new(env!("CARGO")).args(arguments));
}

fn main() -> ExitCode {
    let (wanted, names) =
        (Vec::from_iter(std::env::args().skip(1)), BENCHMARKS.map(|(name, _)| name));
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("there is no benchmark `{unknown}`; there are {}", names.join(", "));
        return ExitCode::FAILURE;
    }
    for (name, run) in BENCHMARKS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            println!("\n## {name}\n");
            run();
        }
    }
    ExitCode::SUCCESS
}
