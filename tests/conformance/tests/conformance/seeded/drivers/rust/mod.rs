//! The generated Rust, compiled with warnings denied, and run.

mod names;
// It is a module here so that rustfmt and clippy see it.
#[allow(dead_code)]
mod prelude;
mod program;
mod values;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Command;

use lightgen_conformance::{Program, hex_bytes};

use super::{Findings, Upload, calls, judge};
use crate::seeded::corpus::Case;
use crate::seeded::oracle::{Audience, Expected, Lane};

/// What each case's program prints, or why it failed.
pub fn run(cases: &[Case]) -> Vec<Result<String, String>> {
    let source = catch_unwind(AssertUnwindSafe(|| source(cases)));
    let program = source.map(|source| Program::new(&source));
    let built = program.as_ref().map_err(|_| "a name is missing".to_owned());
    match built.and_then(|program| program.build(&[])) {
        Ok(executable) => {
            let runs = cases.iter().map(|case| {
                lightgen_conformance::run(Command::new(&executable).arg(case.seed.to_string()))
            });
            runs.collect()
        }
        Err(log) if cases.len() == 1 => vec![Err(log)],
        // Halving finds the case that does not compile.
        Err(_) => cases.chunks(cases.len().div_ceil(2)).flat_map(run).collect(),
    }
}

fn source(cases: &[Case]) -> String {
    let modules = cases.iter().map(|case| {
        let file = case.folder.join("driver.rs");
        std::fs::write(&file, program::module(case)).unwrap();
        format!("#[path = {file:?}]\nmod case{};\n", case.seed)
    });
    let arms = cases.iter().map(|Case { seed, .. }| format!("\"{seed}\" => case{seed}::run(),\n"));
    format!(
        "#[allow(dead_code)]\nmod prelude {{\n{}}}\n{}\
         fn main() {{\nmatch std::env::args().nth(1).unwrap().as_str() {{\n{}_ => unreachable!(),\n}}\n}}\n",
        include_str!("prelude.rs"),
        modules.collect::<String>(),
        arms.collect::<String>()
    )
}

/// Judges what a case's program printed in this `host`, which may be C++ too. Returns each sample's
/// calls of `glUniform`.
pub fn check(
    host: &str,
    case: &Case,
    printed: Result<String, String>,
    interpreted: &Findings,
) -> Vec<Vec<Upload>> {
    let printed = printed.unwrap_or_else(|log| panic!("{log}"));
    let mut lines = printed.lines().map(|line| line.split_once(' ').unwrap()).peekable();
    let compare = |line: Option<(&str, &str)>,
                   subject: &str,
                   expected: &[Expected],
                   other: Option<&Vec<Lane>>| {
        let found: Vec<Lane> = line.unwrap().1.split(' ').map(lane).collect();
        judge(host, subject, &found, expected);
        assert!(
            other.is_none_or(|other| *other == found),
            "for {subject} {host} finds {found:?}, and the interpreter {other:?}"
        );
    };
    let mut uploads = Vec::new();
    for (sample, others) in case.samples.iter().zip(&interpreted.readings) {
        let (name, outcome) = (&sample.buffer.name, lines.next().unwrap());
        match (outcome, &sample.packed) {
            (("bytes", hex), Some(packed)) => {
                let mut bytes = hex_bytes(hex);
                // A struct of halves may end inside a word, and the buffer that holds it may not.
                if sample.unheld.is_some() {
                    bytes.resize(bytes.len().next_multiple_of(4), 0);
                }
                let first = bytes.iter().zip(&packed.bytes).position(|(a, b)| a != b);
                assert!(
                    bytes == packed.bytes,
                    "{host} and `pack` part at {first:?} in `{name}`:\n{hex}\n{}",
                    prelude::hex(&packed.bytes)
                );
            }
            (("refused", error), None) if error.starts_with("TooMany") => {}
            _ => panic!("for `{name}` {host} gives {outcome:?}"),
        }
        let own = std::iter::from_fn(|| lines.next_if(|(word, _)| *word == "upload"));
        uploads.push(own.map(|(_, words)| upload(words)).collect());
        let readings = sample.packed.iter().flat_map(|packed| &packed.readings).zip(others);
        for (reading, other) in
            readings.filter(|(reading, _)| reading.audience != Audience::Shaders)
        {
            compare(lines.next(), &reading.label(), &reading.expected, other.as_ref());
        }
    }
    for (call, other) in calls(case).zip(&interpreted.results) {
        compare(lines.next(), &call.label(), &call.expected(), Some(other));
    }
    assert_eq!(lines.next(), None);
    uploads
}

fn lane(word: &str) -> Lane {
    match word.strip_prefix('#') {
        Some(bits) => Lane::Float(f64::from_bits(bits.parse().unwrap())),
        None => Lane::Integer(word.parse().unwrap()),
    }
}

fn upload(words: &str) -> Upload {
    let [name, gl_type, entries, data] = words.split(' ').collect::<Vec<_>>()[..] else {
        panic!("{words}")
    };
    Upload {
        name: name.into(),
        gl_type: gl_type.parse().unwrap(),
        entries: entries.parse().unwrap(),
        data: hex_bytes(data),
    }
}
