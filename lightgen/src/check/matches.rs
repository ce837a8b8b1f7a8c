//! What the user has said of which buffer a block is.

use std::cell::Cell;
use std::collections::HashSet;
use std::path::Path;

use super::globs::{Glob, Globs};
use crate::foreign::{Block, Macros};
use crate::keyword::Space;
use crate::source::Span;

/// What a struct's name follows, on the left of a match.
pub(crate) const STRUCT_KEY: &str = "struct ";

pub(crate) struct Match {
    /// A block's name, its instance, `push`, `loose` or `SET.BINDING`; or a struct.
    pub key: String,
    /// `None` if the block is left out.
    pub buffer: Option<String>,
    /// It holds only in the variants that have these macros.
    pub condition: Macros,
    pub span: Option<Span>,
    pub is_used: Cell<bool>,
}

#[derive(Default)]
pub(crate) struct Matches {
    /// These outrank the table's.
    pub flags: Vec<Match>,
    pub(super) by_glob: Globs<Match>,
    /// The buffers that the table ties to some files. Elsewhere an instance's name is too little to go by.
    pub(super) tied: HashSet<String>,
}

impl Match {
    pub fn new(key: &str, buffer: Option<&str>, span: Option<&Span>) -> Self {
        Self {
            key: key.into(),
            buffer: buffer.map(String::from),
            condition: Macros::new(),
            span: span.cloned(),
            is_used: Cell::new(false),
        }
    }

    /// How closely it picks this block out, if it means it at all.
    fn closeness(&self, block: &Block) -> Option<usize> {
        let key = Some(self.key.as_str());
        let is_place = match block.space {
            Space::Push | Space::Loose => self.key == block.space.to_string(),
            Space::Uniform | Space::Storage | Space::Vertex => false,
        };
        let is_slot =
            block.slot.is_some_and(|(set, binding)| self.key == format!("{set}.{binding}"));
        [is_place, block.body.name.as_deref() == key, block.instance.as_deref() == key, is_slot]
            .iter()
            .rposition(|own| *own)
    }
}

/// The file in which a declaration is, which may be a header.
pub(crate) fn home<'a>(span: &'a Option<Span>, shader: &'a Path) -> &'a Path {
    span.as_ref().map_or(shader, |span| Path::new(&span.source.label))
}

impl Matches {
    pub fn add(&mut self, glob: Glob, given: Match) {
        self.tied.extend(given.buffer.clone().filter(|_| !matches!(glob, Glob::All)));
        self.by_glob.add(glob, None, given);
    }

    /// The buffers that it may be, which are none if it is left out. `None` if nothing was said of it.
    pub(super) fn of_block(
        &self,
        (shader, variant): (&Path, &Macros),
        block: &Block,
    ) -> Option<Vec<&str>> {
        let flags: Vec<_> =
            self.flags.iter().filter(|own| own.closeness(block).is_some()).collect();
        let files = [(home(&block.body.span, shader), false), (shader, true)];
        let entries = files.into_iter().flat_map(|(file, is_shader)| {
            self.by_glob.of(file).into_iter().filter_map(move |((is_exact, length), own)| {
                let holds = own.condition.iter().all(|wanted| variant.contains(wanted));
                let rank = (
                    is_exact,
                    is_exact && is_shader,
                    length,
                    own.closeness(block)?,
                    own.condition.len(),
                );
                holds.then_some((rank, own))
            })
        });
        let entries: Vec<_> = entries.collect();
        flags
            .iter()
            .copied()
            .chain(entries.iter().map(|(_, own)| *own))
            .for_each(|own| own.is_used.set(true));
        if !flags.is_empty() {
            return Some(Vec::from_iter(flags.iter().find_map(|own| own.buffer.as_deref())));
        }
        let best = entries.iter().map(|(rank, _)| *rank).max()?;
        let mut buffers: Vec<_> = entries
            .iter()
            .filter(|(rank, _)| *rank == best)
            .flat_map(|(_, own)| own.buffer.as_deref())
            .collect();
        buffers.sort_unstable();
        buffers.dedup();
        Some(buffers)
    }

    /// Whether a struct that is in no compared block is said to be none of the schema's.
    pub(super) fn leaves_out(&self, name: &str, files: [&Path; 2]) -> bool {
        let entries = files.into_iter().flat_map(|file| self.by_glob.of(file)).map(|(_, own)| own);
        let meant = self
            .flags
            .iter()
            .chain(entries)
            .filter(|own| own.key.strip_prefix(STRUCT_KEY) == Some(name));
        meant.inspect(|own| own.is_used.set(true)).count() > 0
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Match> {
        self.flags.iter().chain(self.by_glob.all().map(|(_, own)| own))
    }
}
