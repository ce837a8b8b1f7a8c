//! The generated TypeScript, checked by `tsc` at its strictest, and run by Node.js.

mod program;

use std::fs;
use std::path::PathBuf;

use lightgen::commands;
use lightgen_conformance::{Node, Tsc, hex_bytes};
use serde_json::{Value as Json, json};

use super::{Findings, Upload, calls, interpreter, judge};
use crate::seeded::corpus::{Case, Packed, Sample};
use crate::seeded::oracle::lanes;

pub struct TypeScript(Tsc, Node);

fn driver(case: &Case) -> PathBuf {
    case.folder.join("driver.ts")
}

impl TypeScript {
    pub fn find() -> Option<Self> {
        Some(Self(Tsc::find()?, Node::find()?))
    }

    /// Writes each case's program, and gives the compiler's errors in it.
    pub fn refusals(&self, cases: &[Case]) -> Vec<Result<(), String>> {
        cases.iter().for_each(|case| fs::write(driver(case), program::module(case)).unwrap());
        match self.0.check(&cases.iter().map(driver).collect::<Vec<_>>()) {
            Ok(()) => vec![Ok(()); cases.len()],
            Err(_) => cases.iter().map(|case| self.0.check(&[driver(case)])).collect(),
        }
    }

    /// `uploads` are the Rust's, which a real driver has taken.
    pub fn check(&self, case: &Case, interpreted: &Findings, uploads: &[Vec<Upload>]) {
        let found = self.1.call(&driver(case), "run", json!([]));
        let found = found.unwrap_or_else(|error| panic!("{error}"));
        for (index, (sample, uploads)) in case.samples.iter().zip(uploads).enumerate() {
            let (name, outcome) = (&sample.buffer.name, &found["samples"][index]);
            match (outcome["refused"].as_str(), &sample.packed) {
                (None, Some(packed)) => check_sample(sample, packed, outcome, uploads),
                (Some(error), None) if error.contains("there is room for") => {}
                _ => panic!("for `{name}` the TypeScript gives {outcome}"),
            }
        }
        for (index, (call, other)) in calls(case).zip(&interpreted.results).enumerate() {
            let ty = call.function.ty(call.function.returns);
            let result = lanes(&found["results"][index], &ty);
            judge("the TypeScript", &call.label(), &result, &call.expected());
            assert_eq!(result, *other, "the TypeScript and the interpreter, on {}", call.label());
        }
    }
}

fn check_sample(sample: &Sample, packed: &Packed, outcome: &Json, uploads: &[Upload]) {
    let name = &sample.buffer.name;
    let bytes = |key: &str| {
        let mut bytes = hex_bytes(outcome[key].as_str().unwrap());
        // A struct of halves may end inside a word, and the buffer that holds it may not.
        bytes.resize(bytes.len().next_multiple_of(if sample.unheld.is_some() { 4 } else { 1 }), 0);
        bytes
    };
    let expected = pack(sample, &sample.values);
    assert_eq!(bytes("bytes"), expected, "the TypeScript and `pack`, on `{name}`");

    let printed = fs::read_to_string(packed.file.with_extension("unpacked.json")).unwrap();
    let (printed, mut unpacked): (Json, _) =
        (printed.parse().unwrap(), outcome["unpacked"].clone());
    if sample.unheld.is_some() {
        unpacked = json!({ "held": unpacked });
    }
    assert!(is_same(&unpacked, &printed), "`{name}` unpacks to\n{unpacked}\nand not\n{printed}");
    assert_eq!(bytes("again"), pack(sample, &printed), "`{name}`, packed again");
    for reading in &packed.readings {
        if let Some(found) = interpreter::read(&unpacked, reading) {
            judge("the TypeScript", &reading.label(), &found, &reading.expected);
        }
    }
    let results = program::called(sample).zip(outcome["readings"].as_array().unwrap());
    for (reading, result) in results.filter(|(_, result)| !result.is_null()) {
        judge("the TypeScript", &reading.label(), &lanes(result, &reading.ty), &reading.expected);
    }

    let made = outcome["uploads"].as_array().unwrap();
    assert_eq!(made.len(), uploads.len(), "the GL calls of `{name}`");
    for (made, upload) in made.iter().zip(uploads) {
        assert_eq!([&made["name"], &made["call"]], [&upload.name, gl_function(upload.gl_type)]);
        let data = hex_bytes(made["data"].as_str().unwrap());
        assert!(data == upload.data || expected != packed.bytes, "{made}");
    }
}

/// What `lightgen pack` gives when every NaN is the one that a JavaScript literal can be.
fn pack(sample: &Sample, values: &Json) -> Vec<u8> {
    fn plain(value: &Json) -> Json {
        match value {
            Json::Array(parts) => parts.iter().map(plain).collect(),
            Json::Object(parts) => {
                parts.iter().map(|(key, own)| (key.clone(), plain(own))).collect()
            }
            _ if is_nan(value) => json!("nan"),
            _ => value.clone(),
        }
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, plain(values).to_string()).unwrap();
    commands::pack(&sample.builder, &sample.buffer.name, file.path()).unwrap().content
}

fn is_nan(value: &Json) -> bool {
    let word = value.as_str().unwrap_or_default().trim_start_matches('-');
    word == "nan" || word.starts_with("nan:")
}

/// `lightgen unpack` prints a matrix by columns, and an `f32` with its own shortest digits.
fn is_same(ours: &Json, printed: &Json) -> bool {
    match (ours, printed) {
        (Json::Object(ours), Json::Object(printed)) => {
            let has = |(key, own)| ours.get(key).is_some_and(|ours| is_same(ours, own));
            let is_known = |(key, own): (&String, &Json)| {
                printed.contains_key(key) || (key.ends_with("_dropped") && *own == 0)
            };
            ours.iter().all(is_known) && printed.iter().all(has)
        }
        (Json::Array(ours), Json::Array(printed)) => {
            let lanes = printed.iter().filter_map(Json::as_array).flatten();
            let parts: Vec<&Json> = if ours.len() == printed.len() {
                printed.iter().collect()
            } else {
                lanes.collect()
            };
            ours.len() == parts.len() && ours.iter().zip(parts).all(|(a, b)| is_same(a, b))
        }
        (Json::Number(ours), Json::Number(printed)) if printed.is_f64() => {
            let [ours, printed] = [ours, printed].map(|number| number.as_f64().unwrap());
            [printed, f64::from(printed as f32)].map(f64::to_bits).contains(&ours.to_bits())
        }
        _ => ours == printed || (is_nan(ours) && is_nan(printed)),
    }
}

/// The function that sets each type of uniform, from the OpenGL ES 3.0 specification.
fn gl_function(gl_type: u32) -> &'static str {
    match gl_type {
        0x1406 => "uniform1fv",
        0x8B50 => "uniform2fv",
        0x8B51 => "uniform3fv",
        0x8B52 => "uniform4fv",
        0x1404 | 0x8B56 => "uniform1iv",
        0x8B53 | 0x8B57 => "uniform2iv",
        0x8B54 | 0x8B58 => "uniform3iv",
        0x8B55 | 0x8B59 => "uniform4iv",
        0x1405 => "uniform1uiv",
        0x8DC6 => "uniform2uiv",
        0x8DC7 => "uniform3uiv",
        0x8DC8 => "uniform4uiv",
        0x8B5A => "uniformMatrix2fv",
        0x8B5B => "uniformMatrix3fv",
        0x8B5C => "uniformMatrix4fv",
        0x8B65 => "uniformMatrix2x3fv",
        0x8B66 => "uniformMatrix2x4fv",
        0x8B67 => "uniformMatrix3x2fv",
        0x8B68 => "uniformMatrix3x4fv",
        0x8B69 => "uniformMatrix4x2fv",
        0x8B6A => "uniformMatrix4x3fv",
        other => panic!("{other:#x} is no type of uniform"),
    }
}
