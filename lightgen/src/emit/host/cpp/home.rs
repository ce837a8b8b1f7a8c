//! The namespace that a schema's items live in.

use super::names::escaped;
use crate::diagnostic::Diagnostic;
use crate::naming::{Words, without_leading_digit};
use crate::source::Name;

/// What the C library declares, which no namespace can be called too.
static C_NAMES: Words = Words::new(
    "FILE exp10 nice timespec timeval tm uint ulong ushort \
     abs access atan ceil clock close cos div drem erf exit exp finite floor free gamma index j0 j1 \
     jn link log log2 main nan open pause pipe pow rand random read remainder remove rename round \
     select signal sin sleep sqrt stat sync system tan time trunc wait write y0 y1 yn",
);

pub(super) enum Home {
    /// One that is named after the schema's file.
    Own(String),
    /// The schema states the outer one. Others may state it too, so each has an inline one there.
    Shared { outer: String, inner: String },
}

impl Home {
    pub fn new(stem: &str, stated: Option<&Name>) -> Result<Self, Diagnostic> {
        let is_ours = |name: &str| ["std", "detail", "maths"].contains(&name);
        let plain = stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let plain = without_leading_digit(&plain);
        let Some(stated) = stated else {
            let is_taken = C_NAMES.has(&plain) || is_ours(&plain);
            return Ok(Self::Own(if is_taken { format!("{plain}_") } else { escaped(&plain) }));
        };
        match stated.value.split("::").find(|part| escaped(part) != *part || is_ours(part)) {
            Some(part) => Err(Diagnostic::error(format!("no namespace can be called `{part}`"))
                .at(&stated.span)
                .help("choose another name")),
            None => Ok(Self::Shared {
                outer: stated.value.clone(),
                inner: escaped(&format!("{plain}_items")),
            }),
        }
    }

    /// The full name of something in it.
    pub fn path(&self, name: &str) -> String {
        match self {
            Self::Own(own) => format!("::{own}::{name}"),
            Self::Shared { outer, inner } => format!("::{outer}::{inner}::{name}"),
        }
    }

    /// What stands for the schema in the names of macros. An escape is no part of it.
    pub fn macro_stem(&self) -> String {
        let (Self::Own(name) | Self::Shared { outer: name, .. }) = self;
        name.replace("::", "_").trim_matches('_').into()
    }

    /// The lines that open it, and those that close it.
    pub fn braces(&self) -> (String, String) {
        let around =
            |name: &str| (format!("namespace {name} {{\n"), format!("}} // namespace {name}\n"));
        match self {
            Self::Own(own) => around(own),
            Self::Shared { outer, inner } => {
                let (outer, inner) = (around(outer), around(inner));
                (format!("{}inline {}", outer.0, inner.0), inner.1 + &outer.1)
            }
        }
    }
}
