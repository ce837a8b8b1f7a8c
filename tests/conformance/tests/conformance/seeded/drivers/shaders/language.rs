//! What the driver must spell differently in each shader language.

use lightgen::Target;

use crate::seeded::model::{Scalar, Shape};
use crate::seeded::oracle::Lane;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    Wgsl,
    Glsl,
    GlslEs,
    Hlsl,
}

impl Language {
    pub const ALL: [Self; 4] = [Self::Wgsl, Self::Glsl, Self::GlslEs, Self::Hlsl];

    pub fn target(self) -> Target {
        match self {
            Self::Wgsl => Target::Wgsl,
            Self::Glsl => Target::Glsl,
            Self::GlslEs => Target::GlslEs,
            Self::Hlsl => Target::Hlsl,
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Wgsl => "wgsl",
            Self::Glsl => "glsl",
            Self::GlslEs => "es.glsl",
            Self::Hlsl => "hlsli",
        }
    }

    /// A hand-written block `Holder` of one struct; `None` where the language lacks the rule.
    pub fn holder(self, held: &str, rule: &str) -> Option<String> {
        let members = format!("Holder {{\n    {held} held;\n}} holder;\n");
        match self {
            Self::Wgsl => Some(format!(
                "struct Holder {{\n    held: {held},\n}}\n@group(0) @binding(0) var<storage> holder: Holder;\n"
            )),
            Self::Glsl => Some(format!("layout({rule}, binding = 0) readonly buffer {members}")),
            Self::Hlsl => {
                let variable = match rule {
                    "std140" => "cbuffer Holder : register(b0) {\n    HolderData holder;\n};",
                    _ => "StructuredBuffer<HolderData> holder : register(t0);",
                };
                Some(format!(
                    "// The buffer Holder.\nstruct HolderData {{\n    {held} held;\n}};\n{variable}\n"
                ))
            }
            Self::GlslEs => (rule == "std140").then(|| format!("layout(std140) uniform {members}")),
        }
    }

    /// Of a value with 32-bit lanes.
    pub fn type_name(self, scalar: Scalar, shape: Shape) -> String {
        let (single, prefix) = match scalar {
            Scalar::Bool => ("bool", "b"),
            Scalar::I32 => ("int", "i"),
            Scalar::U32 => ("uint", "u"),
            _ => ("float", ""),
        };
        let scalar = if scalar == Scalar::F16 { Scalar::F32 } else { scalar };
        if let Shape::Matrix { columns, rows } = shape {
            if self == Self::Hlsl {
                return format!("float{rows}x{columns}");
            }
            return format!("mat{columns}x{rows}{}", if self == Self::Wgsl { "f" } else { "" });
        }
        match (self, shape.lanes()) {
            (Self::Wgsl, 1) => scalar.to_string(),
            (Self::Wgsl, lanes) => format!("vec{lanes}<{scalar}>"),
            (_, 1) => single.into(),
            (Self::Hlsl, lanes) => format!("{single}{lanes}"),
            (Self::Glsl | Self::GlslEs, lanes) => format!("{prefix}vec{lanes}"),
        }
    }

    /// The scalar with these bits. A zero that only the running shader knows keeps compilers from folding it.
    pub fn unfoldable(self, bits: u32, scalar: Scalar) -> String {
        let zero = match self {
            Self::Wgsl | Self::Hlsl => "run.x",
            Self::Glsl => "gl_WorkGroupID.x",
            Self::GlslEs => "uint(gl_FragCoord.y)",
        };
        let conversion = match (self, scalar) {
            (Self::Wgsl, Scalar::F32) => "bitcast<f32>".into(),
            (Self::Glsl | Self::GlslEs, Scalar::F32) => "uintBitsToFloat".into(),
            (Self::Hlsl, Scalar::F32) => "asfloat".into(),
            _ => self.type_name(scalar, Shape::Scalar),
        };
        format!("{conversion}({bits}u ^ {zero})")
    }

    /// What the expressions of [`Self::words`] need beside the schema's text.
    pub fn helpers(self, expressions: &str) -> &'static str {
        match self == Self::Hlsl && expressions.contains("bits_of_double") {
            true => {
                "uint64_t bits_of_double(double x) { uint low, high; asuint(x, low, high); return uint64_t(high) << 32 | low; }\n"
            }
            false => "",
        }
    }

    /// Each lane of a `value`, column by column.
    pub fn lanes(self, value: &str, shape: Shape) -> Vec<String> {
        match shape {
            Shape::Scalar => vec![value.into()],
            Shape::Vector(lanes) => (0..lanes).map(|lane| format!("{value}[{lane}]")).collect(),
            Shape::Matrix { columns, rows } => {
                let places =
                    (0..columns).flat_map(|column| (0..rows).map(move |row| [column, row]));
                let places =
                    places.map(
                        |[column, row]| {
                            if self == Self::Hlsl { [row, column] } else { [column, row] }
                        },
                    );
                places.map(|[first, second]| format!("{value}[{first}][{second}]")).collect()
            }
        }
    }

    /// The `u32` expressions that hold one lane, the lowest bits first.
    pub fn words(self, lane: &str, scalar: Scalar) -> Vec<String> {
        match (self, scalar) {
            (Self::Wgsl, Scalar::F16 | Scalar::F32) => vec![format!("bitcast<u32>(f32({lane}))")],
            (Self::Wgsl, Scalar::I8 | Scalar::I16 | Scalar::I32) => {
                vec![format!("bitcast<u32>({lane})")]
            }
            (Self::Wgsl, _) => vec![format!("u32({lane})")],
            (Self::Hlsl, Scalar::F16 | Scalar::F32) => vec![format!("asuint({lane})")],
            (Self::Hlsl, Scalar::F64) => {
                [0, 32].map(|shift| format!("uint(bits_of_double({lane}) >> {shift})")).into()
            }
            (_, Scalar::F16 | Scalar::F32) => vec![format!("floatBitsToUint(float({lane}))")],
            (_, Scalar::I8 | Scalar::I16) => vec![format!("uint(int({lane}))")],
            (_, Scalar::F64) => {
                ["x", "y"].map(|half| format!("unpackDouble2x32({lane}).{half}")).into()
            }
            (_, Scalar::I64 | Scalar::U64) => {
                vec![format!("uint({lane})"), format!("uint({lane} >> 32)")]
            }
            _ => vec![format!("uint({lane})")],
        }
    }
}

/// The next lane of what [`Language::words`] gave.
pub fn next_lane(words: &mut impl Iterator<Item = u32>, scalar: Scalar) -> Lane {
    let mut next = || u64::from(words.next().unwrap());
    let bits = if scalar.is_wide() { next() | next() << 32 } else { next() };
    match scalar {
        Scalar::F16 | Scalar::F32 => Lane::Float(f32::from_bits(bits as u32).into()),
        Scalar::F64 => Lane::Float(f64::from_bits(bits)),
        Scalar::I8 | Scalar::I16 | Scalar::I32 => Lane::Integer((bits as i32).into()),
        Scalar::I64 => Lane::Integer((bits as i64).into()),
        Scalar::Bool | Scalar::U8 | Scalar::U16 | Scalar::U32 | Scalar::U64 => {
            Lane::Integer(bits.into())
        }
    }
}
