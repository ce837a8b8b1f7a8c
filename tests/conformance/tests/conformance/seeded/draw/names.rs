//! Names, plain and awkward. They have dice of their own, so one schema can be drawn under other names.

use std::collections::HashSet;

use fastrand::Rng;
use heck::ToUpperCamelCase;

use super::Dice;

/// Words that some target reserves, predeclares, or that lightgen's own output uses.
const AWKWARD: &str = "\
    as async box crate dyn enum fn gen impl in loop match mod move mut pub ref self static struct super trait try type use \
    where yield Option Some None Ok Err Result Default Clone Copy From Into Iterator Range Vec String Borrow Sized core std \
    usize u8 str char PackError ListReport BoundedList LooseUniform SIZE DATA_SIZE GROUP BINDING UNIFORMS WGSL GLSL \
    pack unpack pack_into store load out bytes index entry light report size room prefix packed source value code fields \
    support transpose require validate default from stores contains len entries stored dropped raw bits word \
    alias array atomic bitcast break case const continuing diagnostic discard enable f16 f32 i32 u32 bool override ptr \
    requires sampler switch target var vec3 vec4f mat4x4 while texture_2d workgroup uniform storage function private read \
    active asm attribute buffer cast centroid class coherent common external filter fixed flat float half highp input int \
    interface invariant layout long lowp namespace noinline offset align binding location output partition patch precise \
    precision public readonly resource restrict sample shared short sizeof smooth std140 subroutine superp template this \
    uint union unsigned varying void volatile sampler2D image2D dvec2 mat2 gl_Position gl_light GL_ES webgl_tint \
    abs clamp cross distance dot floor fract length max min mix modf normalize pow reflect round saturate select sign step \
    texture trunc all any equal lessThan inverse floatBitsToUint unpack2x16float unpackHalf2x16 subgroupAdd barrier \
    RAY_FLAG_NONE RayDesc defined VULKAN pad_a pad_b lanes_a i j d c kind slots tag pi inf nan position color direction \
    at memory floats words ints view values given gl program error then delete new null typeof await eval arguments \
    undefined NaN Infinity Math Object Array Record Error Promise constructor toString valueOf __proto__ prototype \
    Bytes Matrix Memory expected matrix own copy collect scratch least exports module number string any never \
    near far Bool Status linux errno NAN M_PI INT32_MAX signed operator friend register and or not xor detail \
    Fault Entries Span Nothing Range Visit raw upload counts kind_code from_light update_fields get put lane offsetof \
    FalloffSample decode_octahedral encode_f16 baseColor GPULight x2 uv0 a1b";

pub struct Names {
    /// `None` keeps every name plain.
    dice: Option<Dice>,
    taken: HashSet<String>,
}

/// What is left of a name in every casing.
pub fn essence(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

impl Names {
    pub fn plain() -> Self {
        Self { dice: None, taken: HashSet::new() }
    }

    pub fn awkward(seed: u64) -> Self {
        Self { dice: Some(Dice(Rng::with_seed(seed))), taken: HashSet::new() }
    }

    pub fn is_awkward(&self) -> bool {
        self.dice.is_some()
    }

    /// A name that no casing makes the same as an earlier one. A plain one starts with `role`.
    pub fn next(&mut self, role: &str) -> String {
        let awkward = self.dice.as_mut().and_then(|dice| dice.one_in(3).then(|| awkward(dice)));
        let name = awkward.filter(|name| !self.taken.contains(&essence(name)));
        let name = name.unwrap_or_else(|| format!("{role}{}", self.taken.len()));
        self.taken.insert(essence(&name));
        name
    }
}

fn awkward(dice: &mut Dice) -> String {
    let word = dice.pick(&AWKWARD.split_whitespace().collect::<Vec<_>>());
    match dice.0.u8(..24) {
        0..3 => word.to_upper_camel_case(),
        3..5 => word.to_uppercase(),
        5 => format!("_{word}"),
        6 => format!("{word}_"),
        7 => format!("__{word}"),
        8 => format!("{word}__x"),
        9 => format!("_2{word}"),
        _ => word.into(),
    }
}
