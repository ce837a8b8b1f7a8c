//! The names of formats.

use std::fmt;

use super::table::Node;
use crate::diagnostic::Diagnostic;
use crate::source::Spanned;

/// A width is in bits: at most 32, and enough for two codes besides 0 in `Snorm`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Format {
    FloatBits,
    F16,
    F32,
    Oct16,
    Unorm(u32),
    Snorm(u32),
    Bits(u32),
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FloatBits => f.write_str("float_bits"),
            Self::F16 => f.write_str("f16"),
            Self::F32 => f.write_str("f32"),
            Self::Oct16 => f.write_str("oct16"),
            Self::Unorm(width) => write!(f, "unorm{width}"),
            Self::Snorm(width) => write!(f, "snorm{width}"),
            Self::Bits(width) => write!(f, "bits{width}"),
        }
    }
}

pub(super) fn read(node: &Node<'_>) -> Result<Spanned<Format>, Diagnostic> {
    let Spanned { value: word, span } = node.string()?;
    let sized = (1..=u32::BITS)
        .flat_map(|width| [Format::Unorm(width), Format::Snorm(width), Format::Bits(width)]);
    let mut all =
        [Format::FloatBits, Format::F16, Format::F32, Format::Oct16].into_iter().chain(sized);
    match all.find(|format| *format != Format::Snorm(1) && format.to_string().eq_ignore_ascii_case(word.trim())) {
        Some(format) if format.to_string() == word => Ok(span.with(format)),
        near => Err(Diagnostic::error(format!("unknown format `{word}`")).at(&span).help(near.map_or(
            "the formats are `f16`, `f32`, `oct16`, `float_bits`, `unorm1` to `unorm32`, `snorm2` to `snorm32` and `bits1` to `bits32`".into(),
            |near| format!("did you mean `{near}`?"),
        ))),
    }
}
