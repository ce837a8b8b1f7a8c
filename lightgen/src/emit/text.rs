//! Text that every target prints alike: docs, numbers, and the facts about a field or a buffer.

use crate::keyword::Space;
use crate::layout::BufferLayout;
use crate::model::{Field, Role, Type};
use crate::scalar::Scalar;
use crate::syntax::Format;

pub(super) const STAMP_NOTE: &str = "Schemas that link this one ask for this name.";

/// A doc as lines that cannot end a comment or hide code in any target.
pub(super) fn doc_lines(doc: &str) -> Vec<String> {
    if doc.is_empty() {
        return Vec::new();
    }
    let is_break =
        |c| matches!(c, '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let is_hidden = |c: char| {
        c.is_control()
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
    };
    let doc = doc.replace("\r\n", "\n").replace('\t', "    ");
    let lines: Vec<String> =
        doc.split(is_break).map(|line| line.replace(is_hidden, "").trim_end().to_owned()).collect();

    // A multi-line string in TOML keeps the indentation of the file.
    let indents = lines
        .iter()
        .filter(|line| !line.is_empty())
        .map(|line| line.len() - line.trim_start_matches(' ').len());
    let indent = indents.min().unwrap_or(0);
    let text: Vec<&str> = lines.iter().map(|line| line.get(indent..).unwrap_or_default()).collect();
    text.join("\n").trim_matches('\n').lines().map(str::to_owned).collect()
}

/// The shortest digits that read back as the same value of `scalar`.
pub(super) fn float_digits(value: f64, scalar: Scalar) -> String {
    match value as f32 {
        _ if scalar == Scalar::F64 => format!("{value:?}"),
        // The shortest digits are above the value itself, and Tint calls that an overflow.
        single if single.abs() == f32::MAX => format!("{single:?}").replace("35e", "34e"),
        single => format!("{single:?}"),
    }
}

/// What a field's type in a shader does not show.
pub(super) fn meaning(field: &Field) -> Vec<String> {
    let mut notes = Vec::new();
    match (field.ty.innermost(), field.format) {
        (ty, Some(Format::FloatBits)) => notes.push(format!("{ty} bits")),
        (ty, Some(format)) => notes.push(format!("{ty} as {format}")),
        (Type::Enum(item), None) => notes.push(item.header.name.value.clone()),
        _ => {}
    }
    match &field.role {
        Role::Count { list } => notes.push(format!("count of {list}")),
        _ if field.dense => notes.push("four entries to a vector".into()),
        _ => {}
    }
    notes
}

/// For example "A uniform buffer of 1040 bytes, std140."
pub(super) fn buffer_summary(layout: &BufferLayout) -> String {
    let kind = match layout.buffer.space {
        Space::Uniform => "A uniform buffer",
        Space::Storage => "A storage buffer",
        Space::Push => "A push-constant block",
        Space::Vertex => {
            return format!("A vertex buffer, with a stride of {} bytes.", layout.record.size);
        }
        Space::Loose => return crate::output::loose_summary(layout.buffer.name()),
    };
    let size = match layout.record.runtime_array().and_then(|array| array.ty.stride()) {
        Some(stride) => format!("{} + {stride}n", layout.record.data_size),
        None => layout.record.size.to_string(),
    };
    format!("{kind} of {size} bytes, in {} layout.", layout.buffer.rule)
}
