//! The names of formats.

use super::declarations::Format;
use super::table::TomlValue;
use crate::diagnostic::Diagnostic;
use crate::source::Spanned;

const FORMATS: &str = "the formats are `f16`, `f32`, `oct16`, `rgb9e5`, `rg11b10`, `float_bits`, \
    `unorm1` to `unorm32`, `snorm2` to `snorm32` and `bits1` to `bits32`";

pub(super) fn read(node: &TomlValue<'_>) -> Result<Spanned<Format>, Diagnostic> {
    let Spanned { value: word, span } = node.string()?;
    let sized = (1..=u32::BITS)
        .flat_map(|width| [Format::Unorm(width), Format::Snorm(width), Format::Bits(width)]);
    let mut all = [
        Format::FloatBits,
        Format::F16,
        Format::F32,
        Format::Oct16,
        Format::Rgb9e5,
        Format::Rg11b10,
    ]
    .into_iter()
    .chain(sized);
    match all.find(|format| {
        *format != Format::Snorm(1) && format.to_string().eq_ignore_ascii_case(word.trim())
    }) {
        Some(format) if format.to_string() == word => Ok(span.with(format)),
        near => Err(Diagnostic::error(format!("unknown format `{word}`"))
            .at(&span)
            .help(near.map_or(FORMATS.into(), |near| format!("did you mean `{near}`?")))),
    }
}
