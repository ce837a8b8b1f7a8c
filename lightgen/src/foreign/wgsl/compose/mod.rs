//! Makes one plain module of WGSL that has imports and conditions: WESL's, naga_oil's, or those of
//! a simpler preprocessor.
//!
//! The `wesl` crate reads only the first, and must find every import, even of a function. Here
//! only what a declaration uses has to be found, and each token keeps its place in its own file.

mod conditions;
mod directives;
mod finder;
mod imports;
mod items;
mod linker;
mod macros;

pub(in crate::foreign) use finder::Finder;
pub(super) use linker::{Composed, compose};

use crate::foreign::tokens::Token;

/// Whether these are more than plain WGSL.
pub(super) fn is_needed(tokens: &[Token]) -> bool {
    let is_mark = |pair: &[Token]| {
        matches!((pair[0].text(), pair[1].text()), ("#" | "import", _) | ("@", "if") | (":", ":"))
    };
    tokens.windows(2).any(is_mark)
}
