//! How much of each of a device's limits the groups, the vertices and the pipelines take.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::selection::Selection;
use crate::keyword::Space;
use crate::model::{Entry, Group, Resource};
use crate::source::Name;
use crate::syntax::Limit;

pub(super) struct Need<'a> {
    pub noun: &'static str,
    pub name: &'a Name,
    pub limit: Limit,
    pub amount: u64,
}

pub(super) fn of<'a>(selection: &Selection<'a>) -> Vec<Need<'a>> {
    let mut needs = Vec::new();
    let mut add = |noun, name, amounts: Vec<(Limit, u64)>| {
        needs.extend(amounts.into_iter().map(|(limit, amount)| Need { noun, name, limit, amount }));
    };
    for group in &selection.groups {
        let bindings =
            group.entries.iter().map(|entry| (Limit::Bindings, u64::from(entry.binding) + 1)).max();
        let index = (Limit::Groups, u64::from(group.index) + 1);
        add(
            "group",
            group.name(),
            of_entries(&[Rc::clone(group)]).chain(bindings).chain([index]).collect(),
        );
    }
    for layout in &selection.vertices {
        let amounts = vec![
            (Limit::Locations, layout.vertex.locations().end.into()),
            (Limit::VertexStride, layout.record.size),
        ];
        add("vertex", layout.vertex.name(), amounts);
    }
    for pipeline in &selection.pipelines {
        // A single group has said as much.
        let entries = of_entries(&pipeline.groups).filter(|_| pipeline.groups.len() > 1);
        add(
            "pipeline",
            pipeline.name(),
            entries.chain([(Limit::VertexBuffers, pipeline.vertices.len() as u64)]).collect(),
        );
    }
    needs
}

fn of_entries(groups: &[Rc<Group>]) -> impl Iterator<Item = (Limit, u64)> + use<> {
    let mut totals: BTreeMap<_, u64> = BTreeMap::new();
    for entry in groups.iter().flat_map(|group| &group.entries) {
        let (in_each_stage, in_all) = limits(entry);
        let keys = in_each_stage
            .iter()
            .flat_map(|limit| entry.stages.iter().map(|stage| (*limit, Some(*stage))));
        for key in keys.chain(in_all.map(|limit| (limit, None))) {
            *totals.entry(key).or_default() += u64::from(entry.count.unwrap_or(1));
        }
    }
    let mut greatest: BTreeMap<Limit, u64> = BTreeMap::new();
    for ((limit, _), total) in totals {
        greatest.entry(limit).and_modify(|most| *most = total.max(*most)).or_insert(total);
    }
    greatest.into_iter()
}

/// What it counts against in each stage that sees it, and in the whole pipeline.
fn limits(entry: &Entry) -> (&'static [Limit], Option<Limit>) {
    match &entry.resource {
        Resource::Buffer { buffer, is_dynamic, .. } if buffer.space == Space::Uniform => {
            (&[Limit::UniformBuffers], is_dynamic.then_some(Limit::DynamicUniforms))
        }
        Resource::Buffer { is_dynamic, .. } => {
            (&[Limit::StorageBuffers], is_dynamic.then_some(Limit::DynamicStorage))
        }
        Resource::Texture(_) => (&[Limit::Textures], None),
        Resource::CombinedSampler(_) => (&[Limit::Textures, Limit::Samplers], None),
        Resource::StorageTexture(_) => (&[Limit::StorageTextures], None),
        Resource::Sampler(_) => (&[Limit::Samplers], None),
        Resource::AccelerationStructure => (&[], None),
    }
}
