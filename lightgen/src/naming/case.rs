//! Changes the case of a name.

use std::borrow::Cow;

use heck::{ToSnakeCase, ToUpperCamelCase};

use crate::source::Name;

/// Underscores at either end stay, since shaders use them to tell `Scene_` from `Scene`.
fn recase(name: &str, convert: fn(&str) -> String) -> String {
    let core = name.trim_matches('_');
    name.replacen(core, &convert(core), 1)
}

pub(crate) fn snake(name: &str) -> String {
    recase(name, str::to_snake_case)
}

pub(crate) fn camel(name: &str) -> String {
    recase(name, str::to_upper_camel_case)
}

pub(crate) fn shouty(name: &str) -> String {
    snake(name).to_ascii_uppercase()
}

/// A change of case or a trimmed underscore can leave a digit in front, which no language allows.
pub(crate) fn without_leading_digit(name: &str) -> Cow<'_, str> {
    match name.starts_with(|first: char| first.is_ascii_digit()) {
        true => format!("_{name}").into(),
        false => name.into(),
    }
}

/// A shader's constant for an enum's member or a packing's kind, such as `KIND_SPOT`.
pub(crate) fn member_constant(owner: &Name, member: &Name) -> String {
    format!("{}_{}", shouty(&owner.value), shouty(&member.value))
}

/// A file's name as part of an identifier in any language, such as `my_view` for `My view`.
pub(crate) fn plain_stem(stem: &str) -> String {
    let words = stem.replace(|c: char| !c.is_ascii_alphanumeric(), " ").to_snake_case();
    if words.starts_with(|c: char| c.is_ascii_alphabetic()) {
        words
    } else {
        format!("schema{words}")
    }
}
