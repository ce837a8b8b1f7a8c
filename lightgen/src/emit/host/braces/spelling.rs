//! The names that these hosts make alike.

use crate::keyword::Keyword;
use crate::naming::{shouty, without_leading_digit};
use crate::source::Name;
use crate::targets::Target;

pub(crate) fn raised(name: &Name) -> String {
    let mut name = name.value.clone();
    if let Some(first) = name.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    name
}

/// One of an item's constants, such as `COLOR_OFFSET`.
pub(crate) fn constant(owner: &Name, suffix: &str) -> String {
    format!("{}_{suffix}", without_leading_digit(&shouty(&owner.value)))
}

/// The text of a buffer's block, or else of all that the blocks share.
pub(crate) fn shader_text(buffer: Option<&Name>, target: Target) -> String {
    let language = shouty(target.word());
    buffer.map_or(language.clone(), |buffer| constant(buffer, &language))
}

/// What messages call a field.
pub(crate) fn label(owner: &Name, field: &Name) -> String {
    format!("{owner}.{field}")
}

/// The variable for one lane of the value `name`, such as `colorX`.
pub(crate) fn lane(name: &str, index: usize, count: usize) -> String {
    match ["X", "Y", "Z", "W"].get(index) {
        _ if count == 1 => name.into(),
        Some(letter) if count <= 4 => format!("{name}{letter}"),
        _ => format!("{name}{index}"),
    }
}
