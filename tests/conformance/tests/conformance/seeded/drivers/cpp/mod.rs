//! The generated C++, compiled with warnings denied, and run under the sanitizers.

mod program;
mod values;

use std::fs;

use lightgen_conformance::{Dialect, SANITIZERS, include};

use crate::seeded::corpus::Case;

/// What each case's program prints, which is what the Rust's does, or why it failed.
pub fn run(cases: &[Case], dialect: Dialect) -> Vec<Result<String, String>> {
    let programs = cases.iter().map(|case| {
        let file = case.folder.join("driver.hpp");
        fs::write(&file, program::header(case)).unwrap();
        include(&file)
    });
    let arms = cases.iter().map(|Case { seed, .. }| format!("if (seed == {seed}) run{seed}();\n"));
    let source = format!(
        "{}int main(int, char** arguments) {{\nconst long seed = std::atol(arguments[1]);\n{}}}\n",
        programs.collect::<String>(),
        arms.collect::<String>()
    );
    // Some warnings come only from the optimiser, which is too slow for every run.
    let is_optimised = std::env::var_os("LIGHTGEN_OPTIMISED").is_some();
    match dialect
        .build(&[&source], if is_optimised { &["-O2", "-march=native"] } else { &SANITIZERS })
    {
        Ok(program) => cases.iter().map(|case| program.run(&[&case.seed.to_string()])).collect(),
        Err(log) if cases.len() == 1 => vec![Err(log)],
        // Halving finds the case that does not compile.
        Err(_) => {
            cases.chunks(cases.len().div_ceil(2)).flat_map(|half| run(half, dialect)).collect()
        }
    }
}
