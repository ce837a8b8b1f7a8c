//! Changes the case of names, and keeps them apart from each other and from reserved words.

mod case;
pub(crate) mod glsl;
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
