//! The state of one search for declarations, which the other files here give its methods.

use super::declarations::Bodies;
use super::demand::Demand;
use super::misfit::Misfit;
use crate::layout::placed::BufferLayout;
use crate::targets::{BlockEnd, Capabilities, SpaceCapabilities};

pub(super) struct Fitter<'a> {
    pub target: &'static Capabilities,
    /// The structs that linked schemas declare, for their own blocks.
    pub linked: &'a Bodies,
    /// The structs fitted so far. One that is missing has a misfit recorded.
    pub structs: Bodies,
    pub misfits: Vec<Misfit>,
}

impl Fitter<'_> {
    /// What the target asks of the spaces that hold a declaration.
    pub fn spaces(&self, demand: &Demand) -> impl Iterator<Item = &SpaceCapabilities> {
        demand.spaces.iter().filter_map(|space| self.target.space(*space))
    }

    pub fn aggregate_align(&self, demand: &Demand) -> Option<u64> {
        self.spaces(demand).filter_map(|space| space.aggregate_align).max()
    }
}

/// How a declaration ends, and whether it needs padding at all.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    /// Padded to at least this size.
    Struct(u64),
    /// The same, and every rule ends it at one byte, so that what follows cannot move into it.
    Filled(u64),
    /// Padded to exactly this size, without its runtime array: the twin of a buffer's fixed part.
    Header(u64),
    /// Nothing follows the last member.
    Open,
    /// Every member states its offset.
    Stated,
}

impl End {
    pub fn of_block(layout: &BufferLayout, space: &SpaceCapabilities) -> Self {
        match (space.block_end, layout.record.runtime_array()) {
            (BlockEnd::PaddedFixedPart, Some(array)) => Self::Header(array.offset),
            (BlockEnd::PaddedFixedPart | BlockEnd::Padded, _) => Self::Struct(layout.record.size),
            (BlockEnd::StatedOffsets, _) => Self::Stated,
            (BlockEnd::Open, _) => Self::Open,
        }
    }
}
