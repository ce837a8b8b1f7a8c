//! The functions that read and write a block which is held as bare words.
//!
//! Each field gets a getter, and in a writable buffer a setter. A struct is put together from its
//! words by a function of the block's own, since a function cannot take every kind of buffer.

mod address;
mod fields;
mod lanes;
mod loader;
mod structs;

use std::rc::Rc;

use loader::Loader;

use super::declarations::{DeclaredRecord, Loading};
use super::declarer::Declarer;
use crate::keyword::{Access, Space};
use crate::layout::Selection;
use crate::layout::fit::{Block, Holding};

impl Declarer<'_> {
    /// Gives `declared` its words and its getters, if the block is held so.
    pub(super) fn loading(
        &mut self,
        &Block { layout, holding, .. }: &Block<'_>,
        selection: &Selection<'_>,
        declared: &mut DeclaredRecord,
    ) -> Loading {
        let buffer = &layout.buffer;
        let has_struct = self.language.capabilities.has_loaders
            && (holding == Holding::Members || buffer.space != Space::Storage);
        let wish = self.vocabulary.global(&format!("{}Data", declared.main.name));
        let data_struct = if has_struct { self.globals.fresh(&wish) } else { String::new() };
        let (mut setters, mut length) = (Vec::new(), None);
        if holding == Holding::Words {
            let mut entries = selection.groups.iter().flat_map(|group| &group.entries);
            let is_written = buffer.access == Access::ReadWrite
                || entries.any(|entry| {
                    entry.resource.is_written()
                        && entry.buffer().is_some_and(|own| Rc::ptr_eq(own, buffer))
                });
            (setters, length) = Loader::new(self, layout, declared).declare(is_written);
        }
        Loading { holding, data_struct, setters, length }
    }
}
