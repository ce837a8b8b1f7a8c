//! A shader's structs that are in no compared block, against the schema's of the same names.

use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;

use super::checker::{Checker, error_count};
use super::compare::Difference;
use super::matches::home;
use super::members::{keeps_order, member_differences, type_difference};
use crate::foreign::{Block, Shader, Struct, Ty};
use crate::keyword::Space;
use crate::layout::RecordLayout;
use crate::layout_rule::LayoutRule;
use crate::model::{Record, Type};

/// One way in which a shader lays a struct out.
struct Placement<'a> {
    own: &'a Struct,
    /// `None` in SPIR-V, which states neither a rule nor a struct's tail padding.
    rule: Option<LayoutRule>,
    /// That of the array whose entry it is.
    stride: Option<u64>,
    is_in_block: bool,
}

fn entry_stride(ty: &Ty) -> Option<u64> {
    let Ty::Array { element, stride, .. } = ty else { return None };
    entry_stride(element).or(Some(*stride))
}

fn holds_in_memory(holder: &Record, record: &Rc<Record>) -> bool {
    holder.fields.iter().any(|field| match field.ty.innermost() {
        Type::Struct(own) if Rc::ptr_eq(own, record) => field.hoisted.is_empty(),
        Type::Struct(own) => holds_in_memory(own, record),
        _ => false,
    })
}

impl Checker<'_> {
    /// `compared` are the blocks that were, and `unmatched` those that are no buffer's.
    pub(super) fn structs(
        &mut self,
        path: &Path,
        shader: &Shader,
        compared: &[&Block],
        unmatched: &[&Block],
    ) {
        let (mut held, mut seen) = (BTreeSet::new(), BTreeSet::new());
        for block in compared {
            held.extend(block.body.name.as_deref().into_iter().chain(block.body.inner_names()));
        }
        for block in unmatched {
            for member in block.body.nested_members() {
                let Some(own) = member.ty.held_struct() else { continue };
                let (rule, stride) = (block.rule.map(LayoutRule::from), entry_stride(&member.ty));
                held.extend(own.name.as_deref());
                if seen.insert((Rc::as_ptr(own), stride)) {
                    self.structure(
                        path,
                        shader,
                        &[Placement { own, rule, stride, is_in_block: true }],
                    );
                }
            }
        }
        let is_free = |own: &Struct| own.name.as_deref().is_some_and(|name| !held.contains(name));
        let is_bound = |own| shader.blocks.iter().any(|block| Rc::ptr_eq(&block.body, own));
        for forms in shader.structs.iter().filter(|forms| forms.iter().all(|(_, own)| is_free(own)))
        {
            let is_of_stage = |own| shader.stage_structs.iter().any(|other| Rc::ptr_eq(own, other));
            match &forms[..] {
                [(_, own)] if is_of_stage(own) && !is_bound(own) => self.stage_struct(path, own),
                _ => {
                    let placements = forms.iter().map(|(rule, own)| Placement {
                        own,
                        rule: Some((*rule).into()),
                        stride: None,
                        is_in_block: false,
                    });
                    self.structure(path, shader, &placements.collect::<Vec<_>>());
                }
            }
        }
    }

    fn is_in_memory(&self, layout: &RecordLayout) -> bool {
        let mut blocks = self.index.buffers.iter().filter(|own| own.buffer.space != Space::Loose);
        !self.index.is_taken_apart(layout)
            || blocks.any(|own| holds_in_memory(&own.buffer.record, &layout.record))
    }

    /// It passes if any of its `placements` is the schema's.
    fn structure(&mut self, path: &Path, shader: &Shader, placements: &[Placement<'_>]) {
        let Some(first) = placements.first() else { return };
        let name = first.own.name.as_deref();
        let has_no_offsets = |layout: &&RecordLayout| {
            let may_be_apart = !first.is_in_block && self.index.is_taken_apart(layout);
            !self.is_in_memory(layout) || (may_be_apart && keeps_order(first.own, layout))
        };
        let (apart, namesakes): (Vec<_>, Vec<_>) =
            self.index.structs_like(first.own).iter().copied().partition(has_no_offsets);
        let by_members =
            apart.into_iter().map(|layout| (layout, true, member_differences(first.own, layout)));
        // A header may declare a buffer's type, and leave its binding to the shaders.
        let is_bound = |block: &Block| block.body.name.as_deref() == name;
        let buffers =
            self.index.buffers_called(name).iter().copied().filter(|own| {
                own.buffer.space != Space::Loose && !shader.blocks.iter().any(is_bound)
            });
        let by_offsets =
            namesakes.into_iter().chain(buffers.map(|own| &own.record)).flat_map(|layout| {
                placements.iter().map(move |placement| {
                    let mut found = super::compare::records(shader, placement.own, layout);
                    found.extend(
                        size_difference(placement, layout).filter(|_| error_count(&found) == 0),
                    );
                    (layout, placement.rule != Some(layout.rule), found)
                })
            });
        let best = by_offsets
            .chain(by_members)
            .min_by_key(|(_, is_other_rule, found)| (error_count(found) > 0, *is_other_rule));
        if let Some((layout, _, found)) = best {
            self.add_struct(path, layout, first.own, found);
        }
    }

    /// The pipeline says where a vertex's attributes lie, so only names and types can be compared.
    fn stage_struct(&mut self, path: &Path, own: &Struct) {
        let name = own.name.as_deref();
        let compared = self.index.structs_called(name).iter().copied().map(|layout| {
            let found = own.members.iter().filter_map(|member| type_difference(member, layout));
            (layout, found.collect::<Vec<_>>())
        });
        if let Some((layout, found)) = compared.min_by_key(|(_, found)| found.len()) {
            self.add_struct(path, layout, own, found);
        }
    }

    fn add_struct(
        &mut self,
        path: &Path,
        layout: &RecordLayout,
        own: &Struct,
        found: Vec<Difference>,
    ) {
        let (name, file) = (own.name.as_deref().unwrap_or_default(), home(&own.span, path));
        if self.settings.matches.leaves_out(name, [path, file]) {
            return;
        }
        self.report
            .differing_structs
            .extend((!found.is_empty()).then(|| (file.into(), name.into())));
        self.report.structs += 1;
        let subject = format!("struct `{name}`");
        self.report.add_differences(path, &subject, layout.record.name(), found);
    }
}

fn size_difference(placement: &Placement<'_>, layout: &RecordLayout) -> Option<Difference> {
    let (own, their_stride) = (placement.own, layout.stride());
    let least_size = match placement.rule {
        Some(_) => layout.data_size,
        None => super::flat_members::of_schema(&layout.fields).last()?.bytes().end,
    };
    let (byte, problem) = match placement.stride {
        _ if own.size < least_size => (
            own.size,
            format!("it has {} bytes in the shader, but {} in the schema", own.size, layout.size),
        ),
        Some(stride) if stride != their_stride => (
            stride.min(their_stride),
            format!(
                "an array of it has a stride of {stride} in the shader, but {their_stride} in the schema"
            ),
        ),
        _ => return None,
    };
    let shader = own.span.clone().map(|span| (span, "the shader's".into()));
    Some(Difference {
        is_error: true,
        byte: Some(byte),
        problem,
        reads: None,
        shader,
        schema: None,
    })
}
