//! What of a block is compared with a buffer, where HLSL declares the two differently.

use std::rc::Rc;

use super::compare::{self, Difference};
use crate::foreign::{Block, Shader, Struct, Ty};
use crate::layout::RecordLayout;
use crate::layout::fit::Holding;
use crate::naming::WORDS_MEMBER;
use crate::output::is_generated;

pub(super) fn differences(
    shader: &Shader,
    block: &Block,
    layout: &RecordLayout,
) -> Vec<Difference> {
    let members = block.body.nested_members();
    let mut leaves = members.iter().filter(|own| own.ty.held_struct().is_none());
    // Generated loaders read those.
    if leaves.all(|own| own.name.as_deref().is_some_and(|name| name.starts_with(WORDS_MEMBER))) {
        return Vec::new();
    }
    let view = if block.holding == Holding::Members { None } else { view(&block.body, layout) };
    let found = compare::records(shader, view.as_ref().unwrap_or(&block.body), layout);
    if block.holding != Holding::Words || (found.is_empty() && layout.fields.len() == 1) {
        return found;
    }
    let span = block.body.span.clone();
    let is_written_by_hand = span.as_ref().is_none_or(|own| !is_generated(&own.source.text));
    Vec::from_iter(is_written_by_hand.then(|| Difference {
        is_error: false,
        byte: None,
        problem: "the shader reads bare words, so no offset was compared".into(),
        reads: None,
        shader: span.map(|own| (own, "the shader's".into())),
        schema: None,
    }))
}

/// A structured buffer is a buffer's only array, of any length, or else its first entry is the whole buffer.
fn view(body: &Struct, layout: &RecordLayout) -> Option<Rc<Struct>> {
    let member = body.members.first()?;
    let Ty::Array { element, stride, .. } = &member.ty else { return None };
    let only = layout.fields.first().filter(|_| layout.fields.len() == 1);
    let name = only.map_or("", |only| &only.field.name.value);
    let holds_array = |ty: &Ty| {
        ty.held_struct().is_some_and(|own| {
            own.members.iter().any(|inner| {
                inner
                    .name
                    .as_deref()
                    .is_some_and(|own| super::names::plain(own) == super::names::plain(name))
                    && matches!(inner.ty, Ty::Array { .. })
            })
        })
    };
    let ty =
        match (only.filter(|only| only.offset == 0 && only.field.ty.array_depth() > 0), &**element)
        {
            (Some(only), _) if !holds_array(element) => {
                let bytes = only.field.ty.length() * only.ty.stride()?;
                let is_divided = only.field.dense || only.field.ty.has_small_integer();
                let length =
                    if is_divided { bytes.div_ceil(*stride) } else { only.field.ty.length() };
                let name =
                    member.name.as_deref().filter(|own| own.ends_with("_words")).unwrap_or(name);
                let array = Ty::array(
                    Ty::clone(element),
                    Some(length).filter(|own| *own > 0),
                    None,
                    *stride,
                );
                return Struct::around(Some(array.ok()?), name, member.span.as_ref()).ok();
            }
            (_, Ty::Struct(whole)) => return Some(Rc::clone(whole)),
            _ => Ty::clone(element),
        };
    Struct::around(Some(ty), name, member.span.as_ref()).ok()
}
