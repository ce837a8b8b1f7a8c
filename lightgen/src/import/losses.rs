//! What a shader has and its imported schema does not.

use std::fmt::Write;

use crate::check::quoted;
use crate::diagnostic::Diagnostic;
use crate::foreign::{Shader, Sort, Unread};
use crate::source::Span;

/// What may matter to a host is a warning, and the rest is a comment in the schema.
#[derive(Default)]
pub(super) struct Losses {
    pub warnings: Vec<Diagnostic>,
    comments: Vec<String>,
}

impl Losses {
    /// Starts with what the reader could not read, or is not sure of.
    pub fn of(shader: &Shader) -> Self {
        let mut losses = Self::default();
        losses.add_doubts(shader);
        let (macros, others): (Vec<&Unread>, _) =
            shader.unread.iter().partition(|unread| unread.sort == Sort::Macro);
        for Unread { sort, name, span, cause } in others {
            losses.left_out(&format!("{sort} `{name}`"), span.as_ref(), cause);
        }
        losses.note_each(
            "macros that are no numbers are left out",
            macros.iter().map(|own| &own.name),
        );
        losses
    }

    pub fn add_doubts(&mut self, shader: &Shader) {
        let hazards = shader.blocks.iter().flat_map(|block| &block.hazards);
        let doubts = shader.doubts.iter().map(|doubt| &doubt.warning);
        self.warnings.extend(hazards.chain(doubts).cloned());
    }

    pub fn warn(&mut self, message: String, span: Option<&Span>) {
        self.warnings.push(span.into_iter().fold(Diagnostic::warning(message), Diagnostic::at));
    }

    pub fn left_out(&mut self, subject: &str, span: Option<&Span>, cause: &str) {
        self.warn(format!("{subject} is left out: {cause}"), span);
    }

    pub fn note(&mut self, comment: String) {
        self.comments.push(comment);
    }

    /// Says nothing if there are no `names`.
    pub fn note_each(&mut self, fact: &str, names: impl Iterator<Item = impl AsRef<str>>) {
        const NAMES_IN_A_LINE: usize = 6;
        for line in names.collect::<Vec<_>>().chunks(NAMES_IN_A_LINE) {
            self.note(format!("{fact}: {}", quoted(line.iter().map(AsRef::as_ref))));
        }
    }

    /// The comments, or as many as leave a schema's file most of its room.
    pub fn comments(&self, subject: &str) -> String {
        const MOST_BYTES: usize = 64 << 10;
        let (mut text, mut seen) = (String::new(), std::collections::BTreeSet::new());
        for (index, comment) in
            self.comments.iter().enumerate().filter(|(_, own)| seen.insert(*own))
        {
            if text.len() > MOST_BYTES {
                _ = writeln!(text, "# - and {} more", self.comments.len() - index);
                break;
            }
            _ = writeln!(text, "# - {}", comment.replace(char::is_control, " "));
        }
        if text.is_empty() {
            text
        } else {
            format!("\n# How this differs from the {subject}:\n{text}")
        }
    }
}
