//! What `check` concludes, and what it says that it did not compare.

mod blocks;
mod bounds;
mod constants;
mod hlsl;
mod imports;
mod omissions;
mod resources;
mod structs;

use crate::scratch::{Run, Scratch};

fn check(schema: &str, name: &str, shader: &str) -> Run {
    let scratch = Scratch::with_schema(schema);
    scratch.write(name, shader);
    scratch.run(&format!("check scene.toml {name}"))
}

#[derive(Clone, Copy, Debug)]
enum Verdict<'a> {
    /// With no warning.
    Pass,
    Warning(&'a str),
    Drift(&'a str),
    Refusal(&'a str),
}

impl Verdict<'_> {
    #[track_caller]
    fn assert(self, run: &Run, case: &str) {
        let says = |message| run.stderr.contains(message);
        let is_right = match self {
            Self::Pass => run.status == 0 && !says("warning:"),
            Self::Warning(message) => run.status == 0 && says("warning:") && says(message),
            Self::Drift(message) => run.status == 1 && says(message),
            Self::Refusal(message) => run.status == 2 && says(message),
        };
        assert!(
            is_right,
            "{case:.300}\nwanted {self:?}, got {}:\n{:.2000}",
            run.status, run.stderr
        );
    }
}

/// Checks each shader, as a file of this `name`.
#[track_caller]
fn assert_each(schema: &str, name: &str, cases: &[(&str, Verdict<'_>)]) {
    for (shader, verdict) in cases {
        verdict.assert(&check(schema, name, shader), shader);
    }
}
