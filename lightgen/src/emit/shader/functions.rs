//! Declares the schema's functions, and on first use those of the libraries.

use super::code::{Callee, Intrinsic};
use super::declarations::{Content, Item};
use super::declarer::Declarer;
use super::lowering::Lowering;
use crate::emit::text::doc_lines;
use crate::model;

impl Declarer<'_> {
    /// Adds a function to the items, after the helpers and the library's functions that it calls.
    pub(super) fn add_function(&mut self, function: &model::Function, name: String) {
        let mut doc = doc_lines(&function.header.doc);
        if function.usage.is_host_only {
            doc.push(format!(
                "{name} is for hosts only: it uses a 64-bit type or a number that is not finite."
            ));
            return self
                .items
                .push(Item { name, content: Content::Constants { doc, constants: Vec::new() } });
        }
        let content = Content::Function(Lowering::function(self, function, name.clone(), doc));
        self.items.push(Item { name, content });
    }

    pub(super) fn library_function(&mut self, function: &model::Function) -> Callee {
        let wish = function.header.name.value.as_str();
        let function = function.in_shaders.as_deref().unwrap_or(function);
        if let Some((_, built_in)) = self.language.unpackers.iter().find(|(name, _)| *name == wish)
        {
            return Callee::Intrinsic(Intrinsic::Own(built_in));
        }
        Callee::Declared(self.once(&function.identity(), wish, |declarer, name| {
            declarer.add_function(function, name)
        }))
    }
}
