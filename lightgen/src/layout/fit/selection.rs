//! Fits the structs and the blocks of a selection, and chooses the rule of each block.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::declarations::{Block, Bodies, Body, Fitted, FittedMember, Part};
use super::demand;
use super::demand::Demand;
use super::fitter::{End, Fitter};
use super::misfit::{Cause, Misfit};
use crate::layout::placed::{BufferLayout, RecordLayout};
use crate::layout::selection::Selection;
use crate::layout_rule::LayoutRule;
use crate::targets::Capabilities;

/// `linked` has the structs that linked schemas declare, which are left out of the result.
pub(crate) fn fit<'a>(
    selection: &Selection<'a>,
    target: &'static Capabilities,
    linked: &Bodies,
) -> Result<Fitted<'a>, Vec<Misfit>> {
    let blocks =
        selection.buffers.iter().map(|&layout| (layout, native_rule(layout, target, linked)));
    Fitter::run(target, linked, &selection.structs, &blocks.collect::<Vec<_>>())
}

impl Fitter<'_> {
    /// A body that is wanted only if there is one, so that its misfits are no errors.
    fn attempt(&mut self, fit: impl FnOnce(&mut Self) -> Option<Body>) -> Option<Body> {
        let misfits_before = self.misfits.len();
        let body = fit(self);
        self.misfits.truncate(misfits_before);
        body
    }

    /// Include guards merge a struct that two schemas import only if both declare it alike. So one
    /// with a fixed layout is padded for every rule, where padding is enough, whatever holds it.
    fn struct_body(&mut self, layout: &RecordLayout, demand: &Demand) -> Option<Body> {
        let end = End::Struct(layout.size);
        if self.target.has_include_guards && demand.is_fixed && !demand.natives.is_empty() {
            let mut universal = demand.clone();
            let can_reach = |rule: &LayoutRule| rule.tightness() >= layout.rule.tightness();
            universal.natives.extend(self.target.rules().filter(can_reach));
            let body = self.attempt(|fitter| fitter.body(layout, end, &universal));
            if let Some(body) =
                body.filter(|body| !body.members.iter().any(FittedMember::is_reshaped))
            {
                return Some(body);
            }
        }
        self.body(layout, end, demand)
    }

    /// For a struct in no block. Where the target has a choice of rules, whoever writes the block
    /// will expect the struct's own to do, so that one is met too where it can be.
    fn unheld_body(&mut self, layout: &RecordLayout, demand: &Demand) -> Option<Body> {
        let mut demand = Demand { assumed: demand.natives.clone(), ..demand.clone() };
        let body = self.attempt(|fitter| fitter.struct_body(layout, &demand))?;
        if self.target.only_rule().is_some() || body.reaches(layout, layout.rule) {
            return Some(body);
        }
        demand.natives.insert(layout.rule);
        demand.assumed.insert(layout.rule);
        self.attempt(|fitter| fitter.struct_body(layout, &demand)).or(Some(body))
    }

    /// `structs` holds every struct that the blocks use, each after those that it holds.
    fn run<'a>(
        target: &'static Capabilities,
        linked: &Bodies,
        structs: &[&'a Rc<RecordLayout>],
        blocks: &[(&'a BufferLayout, LayoutRule)],
    ) -> Result<Fitted<'a>, Vec<Misfit>> {
        let mut fitter = Fitter { target, linked, structs: HashMap::new(), misfits: Vec::new() };
        let mut fitted = Fitted::default();
        let misfits = blocks.iter().filter_map(|(BufferLayout { buffer, .. }, _)| {
            let space = target.space(buffer.space).is_none().then_some(Cause::Space(buffer.space));
            let form = buffer.form.vulkan_key().filter(|_| !target.has_block_forms);
            Misfit::of_buffer(buffer, space.or(form.map(Cause::BlockForm))?)
        });
        let misfits: Vec<_> = misfits.collect();
        if !misfits.is_empty() {
            return Err(misfits);
        }
        for (layout, demand) in demand::of_structs(target, structs, blocks) {
            if linked.contains_key(&layout.record.name().value) {
                continue;
            }
            let body = match demand.buffers.is_empty() {
                false => fitter.struct_body(layout, &demand),
                // Functions can still use a struct that no block of this language could hold.
                true => fitter.unheld_body(layout, &demand).or_else(|| {
                    let body = fitter.struct_body(layout, &demand)?;
                    fitted.unplaced.push(layout);
                    Some(Body { is_in_memory: false, ..body })
                }),
            };
            if let Some(body) = body.map(Rc::new) {
                let is_free = demand.buffers.is_empty() && body.is_in_memory;
                if is_free && target.only_rule().is_none() && !body.reaches(layout, layout.rule) {
                    fitted.under_tighter_rule.push(layout);
                }
                fitter.structs.insert(layout.record.name().value.clone(), Rc::clone(&body));
                fitted.structs.push((layout, body));
            }
        }
        for &(layout, native) in blocks {
            let Some(space) = target.space(layout.buffer.space) else { continue };
            let end = End::of_block(layout, space);
            if let Some(body) =
                fitter.body(&layout.record, end, &Demand::of_block(layout, native, target))
            {
                fitted.blocks.push(Block { layout, native, body });
            }
        }
        if fitter.misfits.is_empty() { Ok(fitted) } else { Err(fitter.misfits) }
    }
}

/// The rule that a block is declared with. Given a choice, it takes the one that reshapes least and
/// then asks least of the device.
fn native_rule(
    layout: &BufferLayout,
    target: &'static Capabilities,
    linked: &Bodies,
) -> LayoutRule {
    let space = layout.buffer.space;
    let candidates = target.space(space).map(|space| space.rules).unwrap_or_default();
    if let [only] = candidates {
        return *only;
    }
    let own = layout.record.rule;
    let mut structs = Vec::new();
    collect_structs(&layout.record, &mut BTreeSet::new(), &mut structs);
    let cost = |native: LayoutRule| {
        let fitted = Fitter::run(target, linked, &structs, &[(layout, native)]).ok()?;
        let structs = fitted.structs.iter().map(|(_, body)| body.as_ref());
        let bodies: Vec<&Body> =
            structs.chain(fitted.blocks.iter().map(|block| &block.body)).collect();
        let members = || bodies.iter().flat_map(|body| &body.members);
        let reshaped = members().filter(|member| member.is_reshaped());
        let padding = members().filter(|member| matches!(member.part, Part::Padding));
        let needs_extension = target.needs_extension(space, native);
        Some((
            reshaped.count(),
            needs_extension,
            padding.count(),
            native != own,
            Reverse(native.tightness()),
        ))
    };
    let costs = candidates.iter().filter_map(|&native| Some((cost(native)?, native)));
    costs.min_by_key(|(cost, _)| *cost).map_or(own, |(_, native)| native)
}

fn collect_structs<'a>(
    layout: &'a RecordLayout,
    seen: &mut BTreeSet<&'a str>,
    structs: &mut Vec<&'a Rc<RecordLayout>>,
) {
    for inner in layout.fields.iter().filter_map(|field| field.ty.record()) {
        if seen.insert(&inner.record.name().value) {
            collect_structs(inner, seen, structs);
            structs.push(inner);
        }
    }
}
