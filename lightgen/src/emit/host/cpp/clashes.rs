//! Takes the name of every item and member, and refuses two that need the same one.

use std::rc::Rc;

use super::names::{self, Companion};
use crate::diagnostic::Diagnostics;
use crate::emit::host::braces::facts;
use crate::emit::host::braces::spelling::shader_text;
use crate::emit::job::ShaderText;
use crate::layout::Selection;
use crate::model::Packing;
use crate::naming::Namespace;
use crate::plan::RecordPlan;
use crate::source::Name;

const LANGUAGE: &str = "C++";

type Claim<'a> = (String, &'a Name);

fn claim_all<'a>(
    claims: impl IntoIterator<Item = Claim<'a>>,
    diagnostics: &mut Diagnostics,
) -> Namespace {
    let mut scope = Namespace::new(LANGUAGE);
    for (spelling, owner) in claims {
        scope.claim(spelling, owner, diagnostics);
    }
    scope
}

/// The names in use in the schema's namespace.
pub(super) fn check<'a>(
    selection: &Selection<'a>,
    plans: &[Rc<RecordPlan<'a>>],
    shaders: &[ShaderText],
    has_twins: bool,
    diagnostics: &mut Diagnostics,
) -> Namespace {
    let plain = selection.constants.iter().map(|item| &item.header.name);
    let plain = plain
        .chain(selection.enums.iter().map(|item| &item.header.name))
        .chain(selection.functions.iter().map(|item| &item.header.name))
        .chain(selection.lights.iter().map(|item| &item.header.name))
        .chain(selection.sample.iter().map(|record| record.name()))
        .chain(plans.iter().map(|plan| plan.name()));
    let mut items: Vec<Claim<'_>> = plain.map(|name| (names::item(name), name)).collect();
    for item in &selection.enums {
        claim_all(
            item.members.iter().map(|own| (names::escaped(&own.name.value), &own.name)),
            diagnostics,
        );
    }
    for light in &selection.lights {
        for kind in &light.kinds {
            items.push((names::kind(&light.header.name, &kind.name), &kind.name));
            claim_all(
                kind.fields.iter().map(|field| (names::field(field), &field.name)),
                diagnostics,
            );
        }
    }
    for packing in &selection.packings {
        for form in packing.decodable() {
            items.push((names::slots(packing, form), &form.name));
            claim_all(
                form.whole_slots().iter().map(|slot| (names::member(&slot.name), &slot.name)),
                diagnostics,
            );
        }
    }
    for plan in plans {
        let name = plan.name();
        let companions = [
            (Companion::Report, !plan.inputs.is_empty()),
            (Companion::Unpacked, !plan.inputs.is_empty()),
            (Companion::Program, plan.uploads().is_some()),
            (Companion::Raw, has_twins),
        ];
        items
            .extend(companions.iter().filter(|(_, has)| *has).map(|(own, _)| (own.of(name), name)));
        let texts = shaders.iter().filter(|_| plan.buffer.is_some());
        items.extend(texts.map(|shader| (shader_text(Some(name), shader.target), name)));
        // Of a struct's members, only a field can have its name.
        let is_field = plan.fields.iter().any(|own| names::field(own.field) == names::item(name));
        let itself = (!is_field).then(|| (names::item(name), name));
        claim_all(
            members(plan, selection.packing_of(plan.layout)).into_iter().chain(itself),
            diagnostics,
        );
        claim_all(
            plan.arguments().map(|own| (names::in_report(own.field), &own.field.name)),
            diagnostics,
        );
    }
    let macros = plans.iter().flat_map(|plan| {
        ["", "_AS"].map(|end| (format!("LIGHTGEN_ASSERT_…_{}{end}", plan.name()), plan.name()))
    });
    claim_all(macros, diagnostics);
    claim_all(items, diagnostics)
}

/// The members of a struct that are named after something in the schema.
pub(super) fn members<'a>(plan: &RecordPlan<'a>, packing: Option<&'a Packing>) -> Vec<Claim<'a>> {
    let fields =
        plan.held().chain(plan.arguments()).map(|own| (names::field(own.field), &own.field.name));
    let mut members: Vec<Claim<'a>> = fields.collect();
    let facts = facts::of_record(plan, packing).into_iter();
    members.extend(facts.filter_map(|fact| Some((names::escaped(&fact.name), fact.owner?))));
    for name in plan.lists().map(|list| &list.field.name) {
        let methods: &[_] = match plan.buffer {
            Some(_) => {
                &[("update", ""), ("entries_of", ""), ("store", "_entry"), ("load", "_entry")]
            }
            None => &[("set", "")],
        };
        members.extend(
            methods.iter().map(|(before, after)| (names::method(before, name, after), name)),
        );
    }
    if let Some(packing) = packing {
        members.extend(
            packing
                .whole_common()
                .iter()
                .map(|slot| (names::method("get", &slot.name, ""), slot.name())),
        );
        members.extend(
            packing.decodable().map(|form| (names::method("as", &form.name, ""), &form.name)),
        );
    }
    members
}
