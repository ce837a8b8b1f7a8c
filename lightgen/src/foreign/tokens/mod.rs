//! The tokens of GLSL and of WGSL.

mod lexer;
mod token;

pub(super) use lexer::{Syntax, tokenize};
pub(super) use token::{Result, Stream, Token, as_written};
