//! Every code of every format of up to 16 bits, against WGSL's formulas and the `half` crate.

use std::fmt::Write;

use lightgen::Target;
use lightgen_conformance::{Generated, Program};

use crate::writing::sweep_everywhere;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Family {
    F16,
    Unorm,
    Snorm,
    Unsigned,
    Signed,
}

#[derive(Clone, Copy, Debug)]
struct Format {
    family: Family,
    width: u32,
    /// Its first bit. A built-in takes an aligned code where it lies, and any other after a shift.
    start: u32,
}

fn formats() -> Vec<Format> {
    let families = [Family::F16, Family::Unorm, Family::Snorm, Family::Unsigned, Family::Signed];
    let sized = families.into_iter().flat_map(|family| (1..=16).map(move |width| (family, width)));
    let all = sized.filter(|format| !matches!(format, (Family::F16, ..16) | (Family::Snorm, 1)));
    let placed = all.flat_map(|(family, width)| {
        let starts = if width % 8 == 0 { vec![0, 5, 32 - width] } else { vec![width] };
        starts.into_iter().map(move |start| Format { family, width, start })
    });
    placed.collect()
}

impl Format {
    fn scalar(self) -> &'static str {
        match self.family {
            Family::Unsigned => "u32",
            Family::Signed => "i32",
            _ => "f32",
        }
    }

    fn name(self) -> String {
        let prefix = match self.family {
            Family::F16 => "f",
            Family::Unorm => "unorm",
            Family::Snorm => "snorm",
            _ => "bits",
        };
        format!("{prefix}{}", self.width)
    }

    fn mask(self) -> u32 {
        u32::MAX >> (32 - self.width)
    }

    fn count(self) -> u32 {
        1 << self.width
    }

    /// Whether the host's encoder can give this code. It gives no NaN or infinity, and -1 only once.
    fn gives(self, code: u32) -> bool {
        self.code(self.value(code)) == code
    }

    fn value(self, code: u32) -> f32 {
        let signed = f64::from((code << (32 - self.width)).cast_signed() >> (32 - self.width));
        let value = match self.family {
            Family::F16 => half::f16::from_bits(code as u16).to_f64(),
            Family::Unorm => f64::from(code) / f64::from(self.count() - 1),
            Family::Snorm => (signed / f64::from(self.count() / 2 - 1)).max(-1.0),
            Family::Unsigned => code.into(),
            Family::Signed => signed,
        };
        value as f32
    }

    /// The code nearest to `x`, after clamping.
    fn code(self, x: f32) -> u32 {
        let (x, all, half) =
            (f64::from(x), f64::from(self.mask()), f64::from(self.mask() / 2) + 1.0);
        let code = match self.family {
            _ if x.is_nan() => 0.0,
            Family::F16 => half::f16::from_f32(x.clamp(-65504.0, 65504.0) as f32).to_bits().into(),
            Family::Unorm => (0.5 + all * x.clamp(0.0, 1.0)).floor(),
            Family::Snorm => (0.5 + (half - 1.0) * x.clamp(-1.0, 1.0)).floor(),
            Family::Unsigned => x.clamp(0.0, all),
            Family::Signed => x.clamp(-half, half - 1.0),
        };
        code as i64 as u32 & self.mask()
    }

    /// Every value, and the floats around each point halfway between two, in rising order.
    fn samples(self) -> Vec<f32> {
        let mut values: Vec<f32> =
            (0..self.count()).map(|code| self.value(code)).filter(|x| x.is_finite()).collect();
        values.sort_by(f32::total_cmp);
        let halves = values.windows(2).map(|pair| pair[0].midpoint(pair[1]));
        let mut samples: Vec<f32> =
            halves.flat_map(|half| [half.next_down(), half, half.next_up()]).collect();
        samples.extend(values.into_iter().chain([
            f32::NEG_INFINITY,
            -1e5,
            -1.5,
            0.0,
            1.0,
            1.5,
            65520.0,
            f32::INFINITY,
        ]));
        samples.sort_by(f32::total_cmp);
        samples
    }
}

/// A packing `W<index>` of one word for each format.
fn generate(formats: &[Format]) -> Generated {
    let mut schema = String::new();
    for (index, format @ Format { width, start, .. }) in formats.iter().enumerate() {
        _ = writeln!(
            schema,
            "struct.V{index}.fields = ['value: {}']\nstruct.W{index}.fields = ['bits: u32']\n\
             packing.W{index} = {{ from = 'V{index}', write = true, slots.value = {{ at = 'bits[{start}..{}]', format = '{}' }} }}",
            format.scalar(),
            start + width,
            format.name(),
        );
    }
    Generated::from_text(&schema, &[Target::Rust, Target::Wgsl, Target::Glsl, Target::GlslEs])
        .unwrap()
}

/// What the generated Rust gives for each format's `inputs`. `call` is an expression of the `u32`
/// called `input`.
pub fn on_host(
    generated: &Generated,
    inputs: &[Vec<u32>],
    call: impl Fn(usize) -> String,
) -> Vec<u32> {
    let file = generated.folder().join("inputs");
    std::fs::write(
        &file,
        inputs.iter().flatten().flat_map(|input| input.to_le_bytes()).collect::<Vec<_>>(),
    )
    .unwrap();
    let mut main = format!(
        "let bytes = std::fs::read({file:?}).unwrap(); let mut out = String::new();\n\
         let mut inputs = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes);\n"
    );
    for (index, inputs) in inputs.iter().enumerate() {
        _ = writeln!(
            main,
            "for input in inputs.by_ref().take({}) {{ out += &({}).to_string(); out.push(' '); }}",
            inputs.len(),
            call(index)
        );
    }
    let program = Program::new(&format!(
        "include!({:?});\nfn main() {{ {main} print!(\"{{out}}\"); }}",
        generated.common("rs")
    ));
    program.run().split_whitespace().map(|word| word.parse().unwrap()).collect()
}

#[test]
fn every_code_decodes_the_same_on_the_host_and_in_shaders() {
    let formats = formats();
    let generated = generate(&formats);
    let codes: Vec<Vec<u32>> = formats.iter().map(|format| (0..format.count()).collect()).collect();
    // The word's other bits are set, so that a missing mask shows.
    let word = |format: Format, code: &str, suffix: &str| {
        format!(
            "(({code}) << {}{suffix}) | {}{suffix}",
            format.start,
            !((format.count() - 1) << format.start)
        )
    };
    let host = on_host(&generated, &codes, |index| {
        format!(
            "(W{index} {{ bits: {} }}.get_value() as f32).to_bits()",
            word(formats[index], "input + 0", "")
        )
    });

    let shaders = in_shaders(&generated, &formats, Format::count, |index, format| {
        format!("bits_of(f32(W{index}_value(W{index}({}))))", word(format, "n", "u"))
    });

    let mut wrong = Vec::new();
    for (place, results, ulps) in shaders
        .into_iter()
        .map(|(language, results)| (language, results, 1))
        .chain([("Rust", host, 0)])
    {
        assert_eq!(results.len(), codes.iter().map(Vec::len).sum::<usize>());
        let cases =
            formats.iter().flat_map(|format| (0..format.count()).map(move |code| (format, code)));
        for ((format, code), bits) in cases.zip(results) {
            let (found, expected) = (f32::from_bits(bits), format.value(code));
            let is_right =
                bits.abs_diff(expected.to_bits()) <= ulps || (found.is_nan() && expected.is_nan());
            wrong.extend((!is_right).then(|| {
                format!("{place} reads code {code} of {format:?} as {found}, not {expected}")
            }));
        }
    }
    assert_eq!(wrong[..wrong.len().min(20)], [""; 0]);
}

#[test]
fn encoders_round_to_nearest_clamp_and_are_monotonic() {
    let formats = formats();
    let is_float = |format: &Format| format.scalar() == "f32";
    let samples = formats.iter().map(|format| {
        let samples = format.samples().into_iter().chain([f32::NAN]);
        samples.map(|x| if is_float(format) { x } else { x.trunc() }.to_bits()).collect()
    });
    let samples: Vec<Vec<u32>> = samples.collect();
    let mut words = on_host(&generate(&formats), &samples, |index| {
        format!("W{index}::from(&V{index} {{ value: f32::from_bits(input) as _ }}).bits")
    })
    .into_iter();

    for (format, samples) in formats.iter().zip(&samples) {
        let mut last = f32::NEG_INFINITY;
        for x in samples.iter().copied().map(f32::from_bits) {
            let word = words.next().unwrap();
            assert_eq!(word, format.code(x) << format.start, "{x} in {format:?}");
            let stored = format.value(word >> format.start);
            assert!(stored >= last || x.is_nan(), "{x} in {format:?}");
            assert!(
                !is_float(format) || (x != 0.0 && x != 1.0) || stored == x,
                "{x} in {format:?}"
            );
            last = stored;
        }
    }
}

/// What every shader language gives for `result`, on each number `n` below each format's `count`.
fn in_shaders(
    generated: &Generated,
    formats: &[Format],
    count: impl Fn(Format) -> u32,
    result: impl Fn(usize, Format) -> String,
) -> Vec<(&'static str, Vec<u32>)> {
    // Early returns would nest deeper than the 80 levels that Mesa's software driver allows.
    let (mut body, mut first) = ("new_word(result, 0u);\n".to_owned(), 0);
    for (index, &format) in formats.iter().enumerate() {
        let statements = format!("new_word(n, i - {first}u); result = {};", result(index, format));
        _ = writeln!(body, "if (i >= {first}u) {{ {statements} }}");
        first += count(format);
    }
    sweep_everywhere(generated, first as usize, &(body + "return result;"))
}

/// Gives `check` each of those results, after its language, its format and its `n`.
fn for_each_format(
    formats: &[Format],
    count: impl Fn(Format) -> u32,
    result: impl Fn(usize, Format) -> String,
    check: impl Fn(&str, Format, u32, u32),
) {
    for (language, results) in in_shaders(&generate(formats), formats, &count, result) {
        let cases = formats.iter().flat_map(|&format| (0..count(format)).map(move |n| (format, n)));
        cases.zip(results).for_each(|((format, n), result)| check(language, format, n, result));
    }
}

#[test]
fn decoding_and_then_encoding_in_a_shader_changes_no_bit() {
    // The word's other bits are set, so that a setter which clears them shows.
    let others = |format: Format| !((format.count() - 1) << format.start);
    let result = |index, format: Format| {
        let value = format!("W{index}_value(W{index}(n << {}u))", format.start);
        format!("W{index}_with_value(W{index}(0xFFFFFFFFu), {value}).bits")
    };
    for_each_format(&formats(), Format::count, result, |language, format, code, word| {
        let expected = code << format.start | others(format);
        assert!(
            word == expected || !format.gives(code),
            "{language}: code {code} of {format:?} is {word:#x}"
        );
    });
}

#[test]
fn a_shader_encodes_within_one_code_and_is_exact_at_the_ends() {
    const COUNT: u32 = 4096;
    const ENDS: [f32; 7] = [0.0, 1.0, -1.0, 1e30, -1e30, f32::INFINITY, f32::NAN];
    let sample = |n: u32| match ENDS.get(n as usize) {
        Some(end) => *end,
        None => f32::from_bits((n.wrapping_mul(0x9E37_79B1) & 0x83FF_FFFF) + 0x3C40_0000),
    };
    let in_shader = (0..)
        .zip(ENDS)
        .fold("((n * 0x9E3779B1u) & 0x83FFFFFFu) + 0x3C400000u".to_owned(), |rest, (n, end)| {
            format!("choose({rest}, {}u, n == {n}u)", end.to_bits())
        });
    let norms = [Family::Unorm, Family::Snorm]
        .into_iter()
        .flat_map(|family| (2..=32).map(move |width| (family, width)));
    let formats = norms.chain([(Family::Unorm, 1), (Family::F16, 16)]);
    let formats: Vec<_> =
        formats.map(|(family, width)| Format { family, width, start: 0 }).collect();
    let result = |index, _| format!("W{index}_pack(float_of({in_shader})).bits");
    for_each_format(
        &formats,
        |_| COUNT,
        result,
        |language, format, n, word| {
            let (x, spare) = (sample(n), 32 - format.width);
            let distance = ((word.wrapping_sub(format.code(x)) << spare).cast_signed() >> spare)
                .unsigned_abs();
            let is_right =
                word.leading_zeros() >= spare && distance <= u32::from(n as usize >= ENDS.len());
            assert!(
                is_right,
                "{language}: {x} in {format:?} is {word:#x}, not {:#x}",
                format.code(x)
            );
        },
    );
}
