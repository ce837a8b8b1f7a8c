//! The rules under which a target will read each declaration.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::declarations::Holding;
use crate::keyword::{Access, Space};
use crate::layout::placed::{BufferLayout, RecordLayout};
use crate::layout_rule::LayoutRule;
use crate::model::Type;
use crate::targets::{Capabilities, Side};

/// How one block is to be declared.
#[derive(Clone, Copy)]
pub(super) struct Choice<'a> {
    pub layout: &'a BufferLayout,
    pub native: LayoutRule,
    pub holding: Holding,
}

/// What all the blocks that hold a struct ask of its one declaration.
#[derive(Clone, Default)]
pub(super) struct Demand {
    /// The rules that the target itself applies to those blocks.
    pub natives: BTreeSet<LayoutRule>,
    /// In a struct that no block holds, the rules that it is expected to be read under. A struct
    /// inside it that real blocks hold was declared without regard to them.
    pub assumed: BTreeSet<LayoutRule>,
    pub spaces: BTreeSet<Space>,
    pub is_read_only: bool,
    /// It is asked of a block's own members.
    pub is_of_block: bool,
    /// It has a `layout` of its own, or is inside a struct that has.
    pub is_fixed: bool,
    pub buffers: BTreeSet<String>,
}

impl Demand {
    pub fn of_block(
        Choice { layout, native, holding }: Choice<'_>,
        target: &'static Capabilities,
    ) -> Self {
        let buffer = &layout.buffer;
        let space = target.space(buffer.space).filter(|_| holding != Holding::Words);
        let natives = match space.filter(|space| space.is_in_memory) {
            Some(space) if target.has_loaders => space.rules.iter().copied().collect(),
            space => space.map(|_| native).into_iter().collect(),
        };
        Self {
            natives,
            is_of_block: true,
            assumed: BTreeSet::new(),
            spaces: space.iter().map(|space| space.space).collect(),
            is_read_only: buffer.access == Access::Read,
            is_fixed: false,
            buffers: [buffer.name().value.clone()].into(),
        }
    }

    /// Passes this demand on to the structs in `layout`'s fields.
    fn pass_down<'a>(&self, layout: &'a RecordLayout, demands: &mut HashMap<&'a str, Self>) {
        for inner in layout.fields.iter().filter_map(|field| field.ty.record()) {
            let demand = demands.entry(&inner.record.name().value).or_default();
            demand.is_fixed |= self.is_fixed;
            // Real blocks outrank the guess that is made for a struct in none.
            match (self.buffers.is_empty(), demand.buffers.is_empty()) {
                (true, false) => continue,
                (false, true) => demand.natives.clear(),
                _ => {}
            }
            demand.natives.extend(&self.natives);
            demand.spaces.extend(&self.spaces);
            demand.is_read_only |= self.is_read_only;
            demand.buffers.extend(self.buffers.iter().cloned());
        }
    }
}

pub(super) fn of_structs<'a>(
    target: &'static Capabilities,
    structs: &[&'a Rc<RecordLayout>],
    blocks: &[Choice<'a>],
) -> Vec<(&'a RecordLayout, Demand)> {
    let mut demands = HashMap::new();
    for &choice @ Choice { layout, .. } in blocks {
        let demand = Demand::of_block(choice, target);
        demand.pass_down(&layout.record, &mut demands);
        // A flattened struct is only what a getter returns, unless some other field stores it.
        let flattened =
            layout.record.record.fields.iter().filter(|field| !field.hoisted.is_empty());
        for field in flattened.filter(|_| target.side == Side::Shader) {
            if let Type::Struct(record) = field.ty.innermost() {
                demands
                    .entry(&record.name().value)
                    .or_default()
                    .buffers
                    .extend(demand.buffers.clone());
            }
        }
    }
    let mut outermost_first = Vec::new();
    for &layout in structs.iter().rev() {
        // A struct in no block may still be put in a hand-written one, under its own rule.
        let mut demand =
            demands.remove(layout.record.name().value.as_str()).unwrap_or_else(|| Demand {
                natives: target.rules_for(tightest_rule(layout)).into_iter().collect(),
                ..Demand::default()
            });
        demand.is_fixed |= layout.record.rule.is_some();
        demand.pass_down(layout, &mut demands);
        outermost_first.push((layout.as_ref(), demand));
    }
    outermost_first.into_iter().rev().collect()
}

/// The tightest among those of a struct and of the structs inside it, which can reach them all.
fn tightest_rule(layout: &RecordLayout) -> LayoutRule {
    let inner = layout.fields.iter().filter_map(|field| field.ty.record());
    let rules = inner.map(|inner| tightest_rule(inner));
    rules.fold(layout.rule, |a, b| std::cmp::max_by_key(a, b, |rule| rule.tightness()))
}
