//! `lightgen unpack`, `lightgen pack` again, and the interpreter's functions.

use std::fs;

use lightgen::{Target, commands};
use serde_json::{Value as Json, json};

use super::{Call, Findings, calls, judge};
use crate::seeded::corpus::{Case, Packed, Sample};
use crate::seeded::oracle::{Audience, Lane, Reading, Step, lanes};

pub fn check(case: &Case) -> Findings {
    let readings = case.samples.iter().map(|sample| match &sample.packed {
        Some(packed) => check_sample(sample, packed, has_wide_norm(case)),
        None => Vec::new(),
    });
    Findings { readings: readings.collect(), results: results(case) }
}

/// Whether some format has more bits than the `f32` that it is read as.
fn has_wide_norm(case: &Case) -> bool {
    let text = fs::read_to_string(case.folder.join("case.toml")).unwrap();
    (f32::MANTISSA_DIGITS..=32).any(|width| text.contains(&format!("norm{width}")))
}

fn check_sample(sample: &Sample, packed: &Packed, may_round: bool) -> Vec<Option<Vec<Lane>>> {
    let Sample { builder, buffer, .. } = sample;
    let unpacked = commands::unpack(builder, &buffer.name, &packed.file);
    let unpacked = unpacked.unwrap_or_else(|error| panic!("{error}"));
    let file = packed.file.with_extension("unpacked.json");
    let printed = unpacked.content.to_string();
    fs::write(&file, &printed).unwrap();
    let again =
        commands::pack(builder, &buffer.name, &file).unwrap_or_else(|error| panic!("{error}"));
    let warns = unpacked.warnings.iter().any(|warning| warning.to_string().contains(".bin:"));
    let differs = again.content != packed.bytes;
    assert_eq!(warns, differs, "{:?}", unpacked.warnings);
    assert!(may_round || !differs, "`{}` packs to other bytes", file.display());

    let values: Json = serde_json::from_str(&printed).unwrap();
    let found = packed.readings.iter().map(|reading| {
        let found = read(&values, reading)?;
        judge("`unpack`", &reading.label(), &found, &reading.expected);
        Some(found)
    });
    found.collect()
}

/// `None` for what the JSON does not hold.
pub(super) fn read(mut value: &Json, reading: &Reading) -> Option<Vec<Lane>> {
    if reading.audience == Audience::Shaders {
        return None;
    }
    let integer = |number: usize| Some(vec![Lane::Integer(number as i128)]);
    for step in &reading.path {
        value = match step {
            Step::Field(field) => &value[&field.name],
            // Zeroed entries at the end are left out, as packing the same bytes again has shown.
            Step::Entry(index) => value.as_array().unwrap().get(*index)?,
            Step::Slot { name, .. } => &value["slots"][name],
            Step::Length => return integer(value.as_array().unwrap().len()),
            Step::IsPresent => return integer((!value.is_null()).into()),
            Step::Tag(packing) => {
                let (_, code, _) =
                    packing.forms().find(|(kind, ..)| value["kind"] == *kind).unwrap();
                return integer(code.unwrap() as usize);
            }
            Step::Call(_) | Step::Attenuation(_) => return None,
        };
        assert!(
            !value.is_null() || matches!(reading.path.last(), Some(Step::IsPresent)),
            "`unpack` lacks {}",
            reading.label()
        );
    }
    Some(lanes(value, &reading.ty))
}

fn results(case: &Case) -> Vec<Vec<Lane>> {
    let (builder, file) =
        (case.output(Target::Rust).unwrap().builder(), case.folder.join("call.json"));
    let (all, mut results): (Vec<Call<'_>>, _) = (calls(case).collect(), Vec::new());
    for calls in all.chunk_by(|a, b| std::ptr::eq(a.function, b.function)) {
        let (function, arguments) = (calls[0].function, calls.iter().map(|call| call.arguments));
        fs::write(&file, json!(arguments.collect::<Vec<_>>()).to_string()).unwrap();
        let answer = commands::call_function(&builder, &function.name, &file)
            .unwrap_or_else(|error| panic!("{error}"));
        let lane = |x: &f64| {
            if function.returns.is_float() { Lane::Float(*x) } else { Lane::Integer(*x as i128) }
        };
        assert_eq!(answer.content.len(), calls.len());
        for (call, lanes) in calls.iter().zip(&answer.content) {
            let found: Vec<Lane> = lanes.iter().map(lane).collect();
            judge("the interpreter", &call.label(), &found, &call.expected());
            results.push(found);
        }
    }
    results
}
