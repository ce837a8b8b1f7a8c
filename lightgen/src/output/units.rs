//! The comments that open and close the file of a buffer, a group, a vertex or a pipeline.
//!
//! Such a file may declare any number of blocks, so only these tell it from a user's copy.

use std::fmt::Display;

use crate::keyword::{Keyword, keywords};

keywords! {
    pub(crate) enum Sort: "item" {
        /// Only in HLSL, where a buffer's declaration does not always have its name.
        Buffer = "buffer",
        Group = "group",
        Vertex = "vertex",
        Pipeline = "pipeline",
    }
}

pub(crate) fn unit_comments(sort: Sort, name: impl Display) -> [String; 2] {
    [format!("// The {sort} {name}.\n"), format!("// The end of {name}.\n")]
}

/// What `text` is the file of, if it starts and ends as that of the item `name` does.
pub(super) fn sort_of(text: &str, name: &str) -> Option<Sort> {
    let (opening, closing) =
        (text.lines().nth(2)?, text.lines().rfind(|line| !line.trim().is_empty())?);
    let is_its = |sort: &Sort| {
        unit_comments(*sort, name).iter().map(|own| own.trim_end()).eq([opening, closing])
    };
    Sort::ALL.iter().copied().find(is_its)
}
