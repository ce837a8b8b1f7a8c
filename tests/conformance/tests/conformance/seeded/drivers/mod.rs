//! One driver for each thing that packs or reads a case's bytes. A new host adds one.

pub mod copies;
pub mod cpp;
pub mod interpreter;
pub mod rust;
pub mod shaders;
pub mod typescript;
pub mod wesl;

use serde_json::Value as Json;

use super::corpus::Case;
use super::function::Function;
use super::oracle::{Expected, Lane, Reading, Step, results};

/// The lanes of each value that a host read or computed, which other hosts must match exactly.
#[derive(Default)]
pub struct Findings {
    /// For each sample and each of its readings; `None` where this host cannot make the reading.
    readings: Vec<Vec<Option<Vec<Lane>>>>,
    /// In the order of [`calls`].
    results: Vec<Vec<Lane>>,
}

/// One `glUniform` call.
#[derive(PartialEq)]
pub struct Upload {
    name: String,
    gl_type: u32,
    entries: usize,
    data: Vec<u8>,
}

/// A call of one of the schema's functions.
struct Call<'a> {
    function: &'a Function,
    arguments: &'a [Json; 4],
    /// The constant that holds its result, which is to be read instead of making the call.
    constant: Option<&'a str>,
}

fn calls(case: &Case) -> impl Iterator<Item = Call<'_>> {
    case.schema.functions.iter().flat_map(|function| {
        let made = function.calls.iter().map(|arguments| (arguments, None));
        let folded = function
            .folded
            .iter()
            .map(|(name, call)| (&function.calls[*call], Some(name.as_str())));
        made.chain(folded).map(|(arguments, constant)| Call { function, arguments, constant })
    })
}

impl Call<'_> {
    fn expected(&self) -> Vec<Expected> {
        results(self.function, self.arguments)
    }

    fn label(&self) -> String {
        let call = format!("{}({})", self.function.name, super::text::joined(self.arguments));
        self.constant.map_or(call.clone(), |name| format!("{name} = {call}"))
    }
}

impl Reading {
    fn label(&self) -> String {
        let steps = self.path.iter().map(|step| match step {
            Step::Field(field) => format!(".{}", field.name),
            Step::Entry(index) => format!("[{index}]"),
            Step::Length => " (its length)".into(),
            Step::IsPresent => " (its presence)".into(),
            Step::Tag(_) => " (its tag)".into(),
            Step::Slot { name, .. } => format!(" (its slot {name})"),
            Step::Call(name) | Step::Attenuation(name) => format!(" (through {name})"),
        });
        steps.collect()
    }
}

/// Fails the test unless `reader` found what is `expected` of `subject`.
fn judge(reader: &str, subject: &str, found: &[Lane], expected: &[Expected]) {
    let is_right = found.len() == expected.len()
        && expected.iter().zip(found).all(|(expected, found)| expected.admits(*found));
    assert!(is_right, "{reader} finds {found:?} for {subject}, not {expected:?}");
}
