//! Changes the case of names, and keeps them apart from each other and from reserved words.

mod case;
pub(crate) mod glsl;
#[cfg(any(feature = "hlsl", feature = "check"))]
pub(crate) mod hlsl;
mod locals;
mod namespace;
mod suffixes;
mod vocabulary;
mod words;

pub(crate) use case::{camel, member_constant, plain_stem, shouty, snake, without_leading_digit};
pub(crate) use locals::Locals;
pub(crate) use namespace::Namespace;
pub(crate) use vocabulary::Vocabulary;
pub(crate) use words::Words;

/// What the members are called, or start with, in a block that is held as bare words.
#[cfg(any(feature = "hlsl", feature = "check"))]
pub(crate) const WORDS_MEMBER: &str = "lightgen_words";
