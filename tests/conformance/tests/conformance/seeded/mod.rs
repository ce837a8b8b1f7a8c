//! Random schemas and values, over the whole language. Each seed gives one case of a corpus, which
//! every host must pack to the same bytes, and from which every host and every running shader must
//! read what the oracle expects. No offset appears in this test.
//!
//! `LIGHTGEN_SEEDS=1000..2000` tries other cases.

mod corpus;
mod coverage;
mod draw;
mod drivers;
mod function;
mod model;
mod oracle;
mod pipelines;
mod text;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use corpus::Case;
use drivers::shaders::Shaders;
pub use drivers::shaders::{Declarations, Language};
use drivers::typescript::TypeScript;
use drivers::{copies, cpp, interpreter, rust, wesl};
use lightgen_conformance::{Dialect, Wesl, seeds};
pub use model::{Scalar, Shape};

const USUAL_SEEDS: Range<u64> = 0..160;
const SHARDS: usize = 4;
/// Starting rustc or Tint costs more than one case does.
const BATCH: usize = 20;

/// A case stays there after the test, with all that the drivers made of it.
fn folder(seed: u64) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("corpus/{seed}"))
}

/// The seeds that have failed. One run names them all, since a long one is slow to repeat.
#[derive(Default)]
struct Failures(Vec<u64>);

impl Failures {
    fn attempt<T>(&mut self, seed: u64, check: impl FnOnce() -> T) -> Option<T> {
        let outcome = catch_unwind(AssertUnwindSafe(check)).ok();
        if outcome.is_none() {
            eprintln!("FAILED: seed {seed}, in {}\n", folder(seed).display());
            self.0.push(seed);
        }
        outcome
    }
}

/// The batches take turns, since each dialect costs as much as the Rust does.
fn dialects_for(batch: usize) -> Vec<Dialect> {
    let all = Dialect::find().into_iter().flatten();
    let wants_all = std::env::var_os("LIGHTGEN_EVERY_DIALECT").is_some();
    all.enumerate()
        .filter(|(turn, _)| wants_all || *turn == batch % Dialect::ALL.len())
        .map(|(_, own)| own)
        .collect()
}

fn check_shard(shard: usize) {
    let seeds: Vec<u64> = seeds(USUAL_SEEDS).skip(shard).step_by(SHARDS).collect();
    let (mut failures, shaders) = (Failures::default(), Shaders::find());
    let (typescript, linker) = (TypeScript::find(), Wesl::find());
    for (number, batch) in seeds.chunks(BATCH).enumerate() {
        let cases = batch
            .iter()
            .filter_map(|&seed| failures.attempt(seed, || Case::new(seed, &folder(seed))));
        let cases: Vec<Case> = cases.collect();
        let linked = cases.iter().map(|case| {
            let modules = linker
                .as_ref()
                .and_then(|linker| failures.attempt(case.seed, || wesl::modules(linker, case)));
            modules.unwrap_or_default()
        });
        let (runs, refusals) =
            (rust::run(&cases), shaders.refusals_of_tint(&cases, linked.collect()));
        let dialects = dialects_for(shard + number);
        let cpp_runs: Vec<_> = dialects.iter().map(|dialect| cpp::run(&cases, *dialect)).collect();
        let type_errors = typescript.as_ref().map(|host| host.refusals(&cases));
        for (index, ((case, run), refusal)) in cases.iter().zip(runs).zip(refusals).enumerate() {
            failures.attempt(case.seed, || {
                let interpreted = interpreter::check(case);
                let uploads = rust::check("the Rust", case, run, &interpreted);
                assert!(refusal.is_empty(), "Tint: {refusal}");
                shaders.check(case, &uploads);
                if let Some((host, errors)) = typescript.as_ref().zip(type_errors.as_ref()) {
                    errors[index].as_ref().unwrap_or_else(|log| panic!("tsc: {log}"));
                    host.check(case, &interpreted, &uploads);
                }
                for runs in &cpp_runs {
                    let own = rust::check("the C++", case, runs[index].clone(), &interpreted);
                    assert!(own == uploads, "the C++ and the Rust make other GL calls");
                }
                copies::check(case);
            });
        }
    }
    assert!(failures.0.is_empty(), "these seeds failed: {:?}", failures.0);
}

#[test]
fn hosts_and_shaders_agree_on_the_first_quarter() {
    check_shard(0);
}

#[test]
fn hosts_and_shaders_agree_on_the_second_quarter() {
    check_shard(1);
}

#[test]
fn hosts_and_shaders_agree_on_the_third_quarter() {
    check_shard(2);
}

#[test]
fn hosts_and_shaders_agree_on_the_fourth_quarter() {
    check_shard(3);
}
