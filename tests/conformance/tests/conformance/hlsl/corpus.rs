//! The recorded blocks, generated as HLSL: Direct3D must reflect their offsets, and running
//! shaders must find each value at its recorded byte.

use lightgen::Target;
use lightgen_conformance::{Generated, Gpu, Hlsl, Input, assignments, hlsl_shader};
use serde_json::Value;

use super::direct3d::assert_reflected;
use crate::corpus::{Block, blocks_of};
use crate::seeded::{Declarations, Language, Scalar, Shape};

/// slangc is slow to start, so it gets this many blocks at once.
const BATCH: usize = 40;
/// More would be slow to compile, so a larger block is read at intervals.
const MOST_LANES: usize = 48;

/// A larger push block is only compiled, since lavapipe takes no more.
const MOST_PUSHED: usize = 128;

/// One lane, as a shader reaches it.
struct Lane {
    expression: String,
    scalar: Scalar,
    offset: usize,
}

struct Case<'a> {
    block: &'a Block,
    generated: Generated,
    source: String,
    lanes: Vec<Lane>,
}

fn scalar_and_shape(ty: &str) -> (Scalar, Shape) {
    let (shape, scalar) = ty.trim_end_matches('>').rsplit_once('<').unwrap_or(("", ty));
    let side = |position: usize| usize::from(shape.as_bytes()[position] - b'0');
    let shape = match shape.get(..3) {
        Some("vec") => Shape::Vector(side(3)),
        Some("mat") => Shape::Matrix { columns: side(3), rows: side(5) },
        _ => Shape::Scalar,
    };
    let all = [
        Scalar::F16,
        Scalar::F32,
        Scalar::F64,
        Scalar::I32,
        Scalar::U32,
        Scalar::Bool,
        Scalar::I64,
        Scalar::U64,
    ];
    (all.into_iter().find(|own| own.to_string() == scalar).unwrap_or_else(|| panic!("{ty}")), shape)
}

fn size(scalar: Scalar) -> usize {
    if scalar.is_wide() {
        8
    } else if scalar == Scalar::F16 {
        2
    } else {
        4
    }
}

/// From the first lane of a value to each, column by column. The strides are the specifications'.
fn lane_offsets(field: &Value, (scalar, shape): (Scalar, Shape), rule: &Value) -> Vec<usize> {
    let Shape::Matrix { columns, rows } = shape else {
        return (0..shape.lanes()).map(|lane| lane * size(scalar)).collect();
    };
    let is_row_major = field["row_major"] == true;
    let lanes = if is_row_major { columns } else { rows };
    let stride = match rule.as_str().unwrap() {
        "scalar" | "structured" => lanes * size(scalar),
        "cbuffer" => (lanes * size(scalar)).next_multiple_of(16),
        "std140" => (lanes.next_power_of_two() * size(scalar)).max(16),
        _ => lanes.next_power_of_two() * size(scalar),
    };
    let places = (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row)));
    let places =
        places.map(|(column, row)| if is_row_major { (row, column) } else { (column, row) });
    places.map(|(vector, lane)| vector * stride + lane * size(scalar)).collect()
}

/// Those of the last entry of each array. Only the outermost level has a recorded stride.
fn lanes(
    record: &Value,
    declarations: &Declarations<'_>,
    (name, base): (&str, usize),
    (value, ty): (Option<String>, &str),
) -> Vec<Lane> {
    let fields = record["structs"][name].as_array().unwrap().iter().flat_map(|field| {
        let (mut element, mut indices) = (field["type"].as_str().unwrap(), Vec::new());
        while let Some(inner) = element.strip_prefix("array<").map(|own| &own[..own.len() - 1]) {
            let sized = inner
                .rsplit_once(", ")
                .and_then(|(inner, length)| Some((inner, length.parse::<usize>().ok()?)));
            let (inner, length) = sized.unwrap_or((inner, 2));
            indices.push(if indices.is_empty() { length - 1 } else { 0 });
            element = inner;
        }
        let number = |key: &str| field[key].as_u64().unwrap_or(0) as usize;
        let offset = base + number("offset") + indices.first().unwrap_or(&0) * number("stride");
        let (value, ty) =
            declarations.entry((value.clone(), ty), field["name"].as_str().unwrap(), &indices);
        if record["structs"].get(element).is_some() {
            return lanes(record, declarations, (element, offset), (Some(value), ty));
        }
        let (scalar, shape) = scalar_and_shape(element);
        let each = Language::Hlsl.lanes(&value, shape).into_iter().zip(lane_offsets(
            field,
            (scalar, shape),
            &record["rule"],
        ));
        each.map(|(expression, further)| Lane { expression, scalar, offset: offset + further })
            .collect()
    });
    fields.collect()
}

impl<'a> Case<'a> {
    /// In a namespace of its own, with macros of its own.
    fn new(block: &'a Block, number: usize) -> Self {
        let generated = Generated::from_text(&block.schema, &[Target::Hlsl])
            .unwrap_or_else(|error| panic!("{}: {error}", block.id));
        let source = generated.joined(&block.root, "hlsli");
        let declarations = Declarations::new(&source);
        let ty = declarations.record(&block.root).unwrap_or(&block.root);
        let all = lanes(&block.record, &declarations, (&block.root, 0), (None, ty));
        let interval = all.len() / MOST_LANES + 1;
        let lanes = all.into_iter().rev().step_by(interval).collect();
        let source = source.replace("LIGHTGEN_", &format!("LIGHTGEN_{number}_"));
        Self { block, generated, source, lanes }
    }

    fn body(&self) -> String {
        let words =
            self.lanes.iter().flat_map(|lane| Language::Hlsl.words(&lane.expression, lane.scalar));
        assignments(&words.collect::<Vec<_>>())
    }

    /// No float among them is infinite or denormal.
    fn bytes(&self) -> Vec<u8> {
        let end = self
            .lanes
            .iter()
            .map(|lane| lane.offset + 8)
            .chain([self.block.record["size"].as_u64().unwrap() as usize]);
        let mut random = fastrand::Rng::with_seed(0);
        (0..end.max().unwrap().next_multiple_of(16)).map(|_| random.u8(0x21..0x60)).collect()
    }

    fn input<'b>(&self, bytes: &'b [u8]) -> Input<'b> {
        match self.block.record["space"].as_str().unwrap() {
            "push" => Input::Push(
                &bytes
                    [..(self.block.record["size"].as_u64().unwrap() as usize).next_multiple_of(4)],
            ),
            "uniform" => Input::Uniform(0, bytes),
            _ if self.source.contains("RWStructuredBuffer") || self.source.contains("RWByte") => {
                Input::Writable(0, bytes)
            }
            _ => Input::Storage(0, bytes),
        }
    }

    fn expected(&self, bytes: &[u8]) -> Vec<u32> {
        let words =
            self.lanes.iter().flat_map(|lane| match &bytes[lane.offset..][..size(lane.scalar)] {
                &[low, high] => {
                    let half = u32::from(u16::from_le_bytes([low, high]));
                    vec![(half << 13) + ((127 - 15) << 23)]
                }
                own => own.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect(),
            });
        words.collect()
    }
}

/// The `cases` share a kind of input, and a set of routes. Gives how many have members.
fn assert_read(cases: &[Case<'_>], hlsl: &Hlsl, gpu: &Gpu) -> usize {
    let binding = cases[0].input(&cases[0].bytes()).results_binding();
    let spaces = cases.iter().enumerate().map(|(number, case)| {
        let (source, body) = (&case.source, case.body());
        format!(
            "namespace case{number} {{\n{source}{}void read() {{\n{body}}}\n}}\n",
            Language::Hlsl.helpers(&body)
        )
    });
    let calls: Vec<_> = (0..cases.len())
        .map(|number| (format!("main{number}"), format!("case{number}::read();")))
        .collect();
    let entries: Vec<_> = calls.iter().map(|(name, call)| (name.as_str(), call.as_str())).collect();
    let names: Vec<_> = entries.iter().map(|(name, _)| *name).collect();
    let whole = hlsl_shader("", binding, &[])
        + &spaces.collect::<String>()
        + hlsl_shader("", 0, &entries).split_once('\n').unwrap().1;
    let fail = |log| -> ! { panic!("{log}") };
    let from_slang = hlsl
        .spirv(lightgen_conformance::Route::Slang, &whole, (&names, "compute"))
        .unwrap_or_else(|log| fail(log));
    let parameters =
        hlsl.reflect_direct3d(&whole, (&[], "compute")).unwrap_or_else(|log| fail(log));
    assert_eq!(parameters.len(), cases.len() + 1);
    let mut with_members = 0;
    for ((case, parameter), name) in cases.iter().zip(&parameters[1..]).zip(names) {
        let (bytes, body) = (case.bytes(), case.body());
        let (input, expected) = (case.input(&bytes), case.expected(&bytes));
        let declarations = format!("{}{}", case.source, Language::Hlsl.helpers(&body));
        let others = &hlsl.routes(&declarations)[1..];
        let mut results = Vec::new();
        if !matches!(input, Input::Push(pushed) if pushed.len() > MOST_PUSHED) {
            results =
                gpu.run_hlsl((hlsl, others), (&declarations, &body), input, (1, expected.len()));
            results.push((
                "HLSL through Slang",
                gpu.run_spirv((&from_slang, name), input, 1, expected.len()),
            ));
        }
        for (route, found) in results {
            assert!(
                found == expected,
                "{} in {route}:\n{found:x?}\n{expected:x?}\n{}{body}",
                case.block.id,
                case.source
            );
        }
        if others.contains(&lightgen_conformance::Route::Dxc) {
            let offsets = hlsl.offsets_in_dxil(&hlsl_shader(&declarations, 1, &[("main", &body)]));
            super::direct3d::assert_as_noted(&case.source, &offsets);
        }
        let layout = &case.generated.layout()["buffers"][&case.block.root];
        assert_eq!(crate::reflection::of_layout(layout), case.block.offsets, "{}", case.block.id);
        with_members += usize::from(assert_reflected(layout, parameter));
    }
    with_members
}

fn assert_corpus(file: &str, is_row_major: bool, least_with_members: usize) {
    let (Some(blocks), Some(hlsl), Some(gpu)) = (blocks_of(file), Hlsl::find(), Gpu::vulkan())
    else {
        return;
    };
    let hlsl = hlsl.with_order(is_row_major);
    let cases = blocks.iter().enumerate().map(|(number, block)| Case::new(block, number));
    let (pushed, bound): (Vec<_>, Vec<_>) =
        cases.partition(|case| case.block.record["space"] == "push");
    let batches = pushed.chunks(BATCH).chain(bound.chunks(BATCH));
    let with_members: usize = batches.map(|cases| assert_read(cases, &hlsl, &gpu)).sum();
    println!(
        "{file}: of {} blocks, {with_members} have members, and the rest loaders",
        blocks.len()
    );
    assert!(with_members >= least_with_members);
}

#[test]
fn blocks_from_glsl_and_wgsl_read_back() {
    assert_corpus("layouts.jsonl", false, 210);
}

#[test]
fn blocks_from_direct3d_read_back() {
    assert_corpus("layouts-d3d.jsonl", true, 40);
}

#[test]
fn blocks_on_which_compilers_disagree_read_back() {
    assert_corpus("layouts-d3d-disputed.jsonl", false, 3);
}
