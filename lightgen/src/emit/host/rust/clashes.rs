//! Names that Rust's casing, or the names that lightgen derives from them, would make equal.

use std::rc::Rc;

use proc_macro2::Ident;

use super::names;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::emit::job::ShaderText;
use crate::keyword::Keyword;
use crate::layout::Selection;
use crate::model::Field;
use crate::naming::{Namespace, shouty};
use crate::plan::{Input, RecordPlan};
use crate::source::Name;

type Claim<'a> = (Ident, &'a Name);

/// Reports every clash, and returns the names that types have taken, and those of values.
pub(super) fn check(
    selection: &Selection<'_>,
    plans: &[Rc<RecordPlan<'_>>],
    has_twins: bool,
    diagnostics: &mut Diagnostics,
) -> (Namespace, Namespace) {
    let mut values: Vec<Claim<'_>> = selection
        .constants
        .iter()
        .map(|item| (names::constant(&item.header.name.value), &item.header.name))
        .collect();
    let mut types: Vec<Claim<'_>> = Vec::new();
    for item in &selection.enums {
        let claim = (names::ty(&item.header.name.value), &item.header.name);
        values.extend(item.is_flags.then(|| claim.clone()));
        types.push(claim);
        scope(
            item.members.iter().map(|member| (names::member(item, member), &member.name)),
            diagnostics,
        );
    }
    for light in &selection.lights {
        types.push((names::ty(&light.header.name.value), &light.header.name));
        scope(light.kinds.iter().map(|kind| (names::variant(kind), &kind.name)), diagnostics);
        for kind in &light.kinds {
            types.push((names::kind(light, kind), &kind.name));
            scope(fields(&kind.fields), diagnostics);
        }
    }
    for plan in plans {
        let name = plan.name();
        let is_loose = plan.uploads().is_some();
        types.push((names::ty(&name.value), name));
        types.extend(
            plan.arguments().next().map(|_| (names::companion(&name.value, "Report"), name)),
        );
        types.extend(is_loose.then(|| (names::companion(&name.value, "Program"), name)));
        types.extend(has_twins.then(|| (names::twin(&name.value), name)));
        within(plan, diagnostics);
    }
    for packing in &selection.packings {
        types.extend(packing.decodable().map(|form| (names::slots(packing, form), &form.name)));
        scope(
            packing.whole_common().iter().map(|slot| (names::getter(slot), &slot.name)),
            diagnostics,
        );
        for form in &packing.forms {
            scope(
                form.whole_slots().iter().map(|slot| (names::slot(slot), &slot.name)),
                diagnostics,
            );
        }
    }
    types.extend(selection.sample.map(|record| (names::ty(&record.name().value), record.name())));
    let functions = selection.functions.iter().map(|function| &function.header.name);
    values.extend(functions.map(|name| (names::function(&name.value), name)));
    (scope(types, diagnostics), scope(values, diagnostics))
}

fn within(plan: &RecordPlan<'_>, diagnostics: &mut Diagnostics) {
    let (record, errors_before) = (&plan.layout.record, diagnostics.error_count());
    scope(fields(&record.fields), diagnostics);
    scope(fields(record.members()), diagnostics);
    if diagnostics.error_count() > errors_before {
        return;
    }
    // Lists and options also give their names to methods, parameters and variables.
    let special = plan
        .fields
        .iter()
        .filter(|own| own.is_optional() || own.list().is_some() || !own.field.hoisted.is_empty());
    let derived = special.flat_map(|own| {
        let field = own.field;
        [
            names::parameter(field),
            names::method("first", field, ""),
            names::method("stored", field, ""),
        ]
        .map(|name| (name, &field.name))
    });
    let scenes = plan.inputs.iter().filter_map(|input| match input {
        Input::Scene(scene) if scene.fills.len() > 1 => {
            Some((names::input(input), scene.source.name()))
        }
        _ => None,
    });
    scope(derived.chain(scenes), diagnostics);
    if plan.buffer.is_some() && plan.held().next().is_some() {
        let updates =
            plan.lists().map(|list| (names::method("update", list.field, ""), &list.field.name));
        scope(updates.chain([(names::ident("update_fields"), record.name())]), diagnostics);
    }
}

fn fields<'a>(fields: impl IntoIterator<Item = &'a Rc<Field>>) -> impl Iterator<Item = Claim<'a>> {
    fields.into_iter().map(|field| (names::field(field), &field.name))
}

fn scope<'a>(
    claims: impl IntoIterator<Item = Claim<'a>>,
    diagnostics: &mut Diagnostics,
) -> Namespace {
    let mut scope = Namespace::new("Rust");
    for (spelling, owner) in claims {
        scope.claim(spelling.to_string(), owner, diagnostics);
    }
    scope
}

/// Released schemas may have a constant called `HLSL`, so that name is not escaped as `WGSL` is.
pub(super) fn check_shader_constants(
    selection: &Selection<'_>,
    shaders: &[ShaderText],
    diagnostics: &mut Diagnostics,
) {
    for name in selection.constants.iter().map(|item| &item.header.name) {
        let spelling = names::constant(&name.value).to_string();
        if shaders.iter().any(|shader| shouty(shader.target.word()) == spelling) {
            let message =
                format!("`{name}` and the shader's text both need the name `{spelling}` in Rust");
            diagnostics.push(Diagnostic::error(message).at(&name.span).help("rename the constant"));
        }
    }
}
