//! `rgb9e5` and `rg11b10`, against the formulas of EXT_texture_shared_exponent and EXT_packed_float.

use lightgen_conformance::Generated;

use super::codes::on_host;
use crate::agreement::TARGETS;
use crate::writing::sweep_everywhere;

#[derive(Clone, Copy, Debug)]
pub enum SmallFloats {
    Rgb9e5,
    Rg11b10,
}

/// The first bit and the bits of mantissa of each of `rg11b10`'s floats.
const CHANNELS: [(u32, i32); 3] = [(0, 6), (11, 6), (22, 5)];

/// NaN gives 0.
fn clamped(x: f64, greatest: f64) -> f64 {
    if x > 0.0 { x.min(greatest) } else { 0.0 }
}

impl SmallFloats {
    pub fn encode(self, color: [f64; 3]) -> u32 {
        match self {
            Self::Rgb9e5 => {
                let color = color.map(|x| clamped(x, 511.0 / 512.0 * 65536.0));
                let greatest = color.into_iter().fold(0.0, f64::max);
                let mantissa = |x: f64, exponent: i32| (x / 2_f64.powi(exponent - 24) + 0.5) as u32;
                let first = greatest.log2().floor().max(-16.0) as i32 + 16;
                let exponent = first + i32::from(mantissa(greatest, first) == 512);
                let [red, green, blue] = color.map(|x| mantissa(x, exponent));
                red | green << 9 | blue << 18 | exponent.cast_unsigned() << 27
            }
            Self::Rg11b10 => {
                let codes = color.into_iter().zip(CHANNELS).map(|(x, (start, bits))| {
                    let x = clamped(x, 32768.0 * (2.0 - 0.5_f64.powi(bits)));
                    let exponent = x.log2().floor().max(-14.0) as i32;
                    let steps = (x / 2_f64.powi(exponent - bits)).round_ties_even() as u32;
                    (((exponent + 14).cast_unsigned() << bits) + steps) << start
                });
                codes.sum()
            }
        }
    }

    pub fn decode(self, word: u32) -> [f64; 3] {
        match self {
            Self::Rgb9e5 => [0, 9, 18].map(|start| {
                f64::from(word >> start & 511) * 2_f64.powi((word >> 27).cast_signed() - 24)
            }),
            Self::Rg11b10 => CHANNELS.map(|(start, bits)| {
                let fraction = f64::from(word >> start & ((1 << bits) - 1)) / 2_f64.powi(bits);
                match (word >> start >> bits & 31).cast_signed() {
                    0 => fraction * 2_f64.powi(-14),
                    31 if fraction == 0.0 => f64::INFINITY,
                    31 => f64::NAN,
                    exponent => (1.0 + fraction) * 2_f64.powi(exponent - 15),
                }
            }),
        }
    }
}

const COUNT: u32 = 1 << 15;
const FACTORS: [u32; 3] = [0x9E37_79B1, 0x85EB_CA6B, 0xC2B2_AE35];

/// Floats of 2^-31 to 2^32, a few of them negative or not finite. Many lie halfway between two codes.
fn color(index: u32) -> [f32; 3] {
    FACTORS.map(|factor| {
        let noise = index.wrapping_mul(factor);
        f32::from_bits(if index & 15 == 0 {
            noise | 0x3F80_0000
        } else {
            (noise >> 3 & 0x1FFF_E000) + 0x3000_0000
        })
    })
}

#[test]
fn the_host_and_shaders_follow_the_extensions() {
    for (format, name) in [(SmallFloats::Rgb9e5, "rgb9e5"), (SmallFloats::Rg11b10, "rg11b10")] {
        let schema = format!(
            "struct.W = {{ write = true, fields = [{{ name = 'value', type = 'vec3f', format = '{name}' }}] }}"
        );
        let generated = Generated::from_text(&schema, &TARGETS).unwrap();
        let encoded: Vec<u32> =
            (0..COUNT).map(|index| format.encode(color(index).map(f64::from))).collect();
        let words: Vec<u32> = (0..COUNT).map(|index| index.wrapping_mul(FACTORS[0])).collect();
        // Any NaN counts as any other.
        let is_decoded = |found: &[u32]| {
            let expected =
                (0..).zip(&words).map(|(index, word)| format.decode(*word)[index % 3] as f32);
            expected.zip(found).all(|(x, &bits)| {
                x.to_bits() == bits || (x.is_nan() && f32::from_bits(bits).is_nan())
            })
        };

        let lanes = FACTORS.map(|factor| {
            let noise = format!("(i * {factor}u)");
            let usual = format!("(({noise} >> 3u) & 0x1FFFE000u) + 0x30000000u");
            format!("float_of(choose({usual}, {noise} | 0x3F800000u, (i & 15u) == 0u))")
        });
        let body = format!("return W_pack(vec3({})).value;", lanes.join(", "));
        for (language, found) in sweep_everywhere(&generated, COUNT as usize, &body) {
            assert!(found == encoded, "{language} encodes {name} wrongly");
        }
        let body = format!("return bits_of(W_value(W(i * {}u))[i % 3u]);", FACTORS[0]);
        for (language, found) in sweep_everywhere(&generated, COUNT as usize, &body) {
            assert!(is_decoded(&found), "{language} decodes {name} wrongly");
        }

        let lanes = (0..COUNT).flat_map(|index| color(index).map(f32::to_bits));
        let (colors, indices) =
            (format!("{:?}", lanes.collect::<Vec<_>>()), (0..COUNT).collect::<Vec<_>>());
        let found = on_host(&generated, &[indices.clone(), indices], |test| match test {
            0 => format!(
                "{{ static LANES: &[u32] = &{colors}; \
                 u32::from_le_bytes(W {{ value: [0, 1, 2].map(|lane| f32::from_bits(LANES[3 * input as usize + lane])) }}.pack()) }}"
            ),
            _ => format!(
                "W::unpack(&input.wrapping_mul({}).to_le_bytes()).unwrap().value[input as usize % 3].to_bits()",
                FACTORS[0]
            ),
        });
        let (packed, unpacked) = found.split_at(COUNT as usize);
        assert!(packed == encoded && is_decoded(unpacked), "the Rust has {name} wrong");
    }
}
