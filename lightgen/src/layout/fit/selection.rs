//! Fits the structs and the blocks of a selection, and chooses the rule of each block.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::declarations::{Block, Bodies, Body, Fitted, FittedMember, Holding, Part};
use super::demand::{self, Choice, Demand};
use super::fitter::{End, Fitter};
use super::holdings;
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
    let choices = selection.buffers.iter().map(|&layout| choose(layout, target, linked));
    let mut choices: Vec<_> = choices.collect();
    loop {
        match Fitter::run(target, linked, &selection.structs, &choices) {
            Err(misfits) if target.has_loaders && holdings::give_way(&mut choices, &misfits) => {}
            outcome => return outcome,
        }
    }
}

impl Fitter<'_> {
    /// Include guards merge a struct that two schemas import only if both declare it alike. So one
    /// with a fixed layout is padded for every rule, where padding is enough, whatever holds it.
    fn struct_body(&mut self, layout: &RecordLayout, demand: &Demand) -> Option<Body> {
        let has_loaders = self.target.has_loaders;
        if self.target.has_include_guards
            && demand.is_fixed
            && (has_loaders || !demand.natives.is_empty())
        {
            let can_reach =
                |rule: &LayoutRule| has_loaders || rule.tightness() >= layout.rule.tightness();
            if let Some(body) =
                self.padded_body(layout, demand, self.target.rules().filter(can_reach))
            {
                return Some(body);
            }
        }
        // What only loaders fill may still be put in a hand-written buffer.
        if has_loaders
            && demand.natives.is_empty()
            && let Some(body) = self.padded_body(layout, demand, self.target.rules_for(layout.rule))
        {
            return Some(body);
        }
        self.body(layout, End::Struct(layout.size), demand)
    }

    /// One that also suits these `rules`, if padding is enough for that.
    fn padded_body(
        &mut self,
        layout: &RecordLayout,
        demand: &Demand,
        rules: impl IntoIterator<Item = LayoutRule>,
    ) -> Option<Body> {
        let mut wider = demand.clone();
        wider.natives.extend(rules);
        if self.target.has_loaders {
            wider.assumed.clone_from(&wider.natives);
        }
        let body = self.attempt(|fitter| fitter.body(layout, End::Struct(layout.size), &wider));
        body.filter(|body| !body.members.iter().any(FittedMember::is_reshaped))
    }

    /// For a struct in no block. Where the target has a choice of rules, whoever writes the block
    /// will expect the struct's own to do, so that one is met too where it can be.
    fn unheld_body(&mut self, layout: &RecordLayout, demand: &Demand) -> Option<Body> {
        let mut demand = Demand { assumed: demand.natives.clone(), ..demand.clone() };
        let body = self.attempt(|fitter| fitter.struct_body(layout, &demand))?;
        if !self.misses_own_rule(layout, &body) {
            return Some(body);
        }
        demand.natives.insert(layout.rule);
        demand.assumed.insert(layout.rule);
        self.attempt(|fitter| fitter.struct_body(layout, &demand)).or(Some(body))
    }

    /// Whether a block could name the struct's own rule, and would then misread this `body`.
    fn misses_own_rule(&self, layout: &RecordLayout, body: &Body) -> bool {
        let has_choice = self.target.only_rule().is_none() && !self.target.has_loaders;
        has_choice
            && self.target.rules().any(|rule| rule == layout.rule)
            && !body.reaches(layout, layout.rule)
    }

    fn block<'a>(&mut self, choice: Choice<'a>) -> Option<Block<'a>> {
        let Choice { layout, native, holding } = choice;
        if holding == Holding::Words {
            return Some(Block { layout, native, holding, body: Body::outside_memory(Vec::new()) });
        }
        let space = self.target.space(layout.buffer.space)?;
        let (end, demand) = (End::of_block(layout, space), Demand::of_block(choice, self.target));
        let body = self.body(&layout.record, end, &demand)?;
        let holding = holdings::of_body(layout, space, &body);
        if holding.is_none() {
            self.misfits.extend(Misfit::of_buffer(&layout.buffer, Cause::Undeclarable));
        }
        Some(Block { layout, native, holding: holding?, body })
    }

    /// `structs` holds every struct that the blocks use, each after those that it holds.
    fn run<'a>(
        target: &'static Capabilities,
        linked: &Bodies,
        structs: &[&'a Rc<RecordLayout>],
        blocks: &[Choice<'a>],
    ) -> Result<Fitted<'a>, Vec<Misfit>> {
        let mut fitter = Fitter { target, linked, structs: HashMap::new(), misfits: Vec::new() };
        let mut fitted = Fitted::default();
        let misfits =
            blocks.iter().filter_map(|Choice { layout: BufferLayout { buffer, .. }, .. }| {
                let space =
                    target.space(buffer.space).is_none().then_some(Cause::Space(buffer.space));
                let form = buffer.form.binding_keys().find(|key| !target.block_forms.contains(key));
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
                    let body = match target.has_loaders {
                        true => fitter.body(layout, End::Open, &Demand::default())?,
                        false => fitter.struct_body(layout, &demand)?,
                    };
                    fitted.unplaced.push(layout);
                    Some(Body { is_in_memory: false, ..body })
                }),
            };
            if let Some(body) = body.map(Rc::new) {
                let is_free = demand.buffers.is_empty() && body.is_in_memory;
                if is_free && fitter.misses_own_rule(layout, &body) {
                    fitted.under_tighter_rule.push(layout);
                }
                fitter.structs.insert(layout.record.name().value.clone(), Rc::clone(&body));
                fitted.structs.push((layout, body));
            }
        }
        fitted.blocks.extend(blocks.iter().filter_map(|&choice| fitter.block(choice)));
        if fitter.misfits.is_empty() { Ok(fitted) } else { Err(fitter.misfits) }
    }
}

/// How a block is declared. Given a choice of rules, it takes the one that reshapes least and then
/// asks least of the device.
fn choose<'a>(
    layout: &'a BufferLayout,
    target: &'static Capabilities,
    linked: &Bodies,
) -> Choice<'a> {
    let under = |native| Choice { layout, native, holding: Holding::Members };
    let space = layout.buffer.space;
    let candidates = target.space(space).map(|space| space.rules).unwrap_or_default();
    if let [only] = candidates {
        return under(*only);
    }
    let own = layout.record.rule;
    let mut structs = Vec::new();
    collect_structs(&layout.record, &mut BTreeSet::new(), &mut structs);
    let fit_alone = |native| Fitter::run(target, linked, &structs, &[under(native)]).ok();
    if target.has_loaders {
        return fit_alone(own)
            .map_or(Choice { holding: Holding::Words, ..under(own) }, |_| under(own));
    }
    let cost = |native: LayoutRule| {
        let fitted = fit_alone(native)?;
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
    let nearest = || target.rules_for(own).pop().unwrap_or(own);
    under(costs.min_by_key(|(cost, _)| *cost).map_or_else(nearest, |(_, native)| native))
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
