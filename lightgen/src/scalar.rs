//! The types of single numbers.

use crate::keyword::keywords;

keywords! {
    pub(crate) enum Scalar: "scalar type" {
        F32 = "f32",
        I32 = "i32",
        U32 = "u32",
        Bool = "bool",
        F16 = "f16",
        F64 = "f64",
        I64 = "i64",
        U64 = "u64",
        I8 = "i8",
        U8 = "u8",
        I16 = "i16",
        U16 = "u16",
    }
}

impl Scalar {
    /// Bytes in a buffer.
    pub fn size(self) -> u64 {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::F16 | Self::I16 | Self::U16 => 2,
            Self::F32 | Self::I32 | Self::U32 | Self::Bool => 4,
            Self::F64 | Self::I64 | Self::U64 => 8,
        }
    }

    /// GLSL's name for it, and the prefix of its vectors and matrices.
    pub fn glsl_names(self) -> (&'static str, &'static str) {
        match self {
            Self::F32 => ("float", ""),
            Self::I32 => ("int", "i"),
            Self::U32 => ("uint", "u"),
            Self::Bool => ("bool", "b"),
            Self::F16 => ("float16_t", "f16"),
            Self::F64 => ("double", "d"),
            Self::I64 => ("int64_t", "i64"),
            Self::U64 => ("uint64_t", "u64"),
            Self::I8 => ("int8_t", "i8"),
            Self::U8 => ("uint8_t", "u8"),
            Self::I16 => ("int16_t", "i16"),
            Self::U16 => ("uint16_t", "u16"),
        }
    }

    /// The host, and every expression, holds an `f16` as an `f32`.
    pub fn on_host(self) -> Self {
        if self == Self::F16 { Self::F32 } else { self }
    }

    /// The 32-bit type of a small integer, and any other as it is.
    pub fn widened(self) -> Self {
        match self {
            Self::I8 | Self::I16 => Self::I32,
            Self::U8 | Self::U16 => Self::U32,
            _ => self,
        }
    }

    /// An integer of 8 or 16 bits. Those are only stored: no expression has one.
    pub fn is_small(self) -> bool {
        self.widened() != self
    }

    /// An `f16` or a small integer, which no constant or parameter can be.
    pub fn is_narrow(self) -> bool {
        self.size() < 4
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }
}
