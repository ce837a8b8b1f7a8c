//! A light: a union with an interface for each kind.

use super::body::Body;
use super::expressions::Scope;
use super::held::Held;
use super::inputs::Given;
use super::module::Module;
use super::names::{self, Companion};
use super::text::{jsdoc, quoted};
use super::types;
use crate::emit::host::braces::lanes::Arithmetic;
use crate::emit::host::braces::text::joined;
use crate::model::{Light, Op, UnaryOp};
use crate::source::Name;

pub(super) fn declare(module: &Module<'_>, light: &Light) {
    let name = &light.header.name;
    let kinds: Vec<String> = light.kinds.iter().map(|kind| names::kind(name, &kind.name)).collect();
    let doc = jsdoc(&light.header.doc, "What a scene's author sets. It exists only on the host.");
    module.export(types::union(&doc, &names::ty(name), &kinds));
    for (kind, ty) in light.kinds.iter().zip(&kinds) {
        let tag = types::member("", "kind", &quoted(&kind.name));
        let fields = kind.fields.iter().map(|field| types::optional_member(module, field, true));
        module.export(types::interface(&jsdoc(&kind.doc, ""), ty, [tag].into_iter().chain(fields)));
    }
    validate(module, light);
}

/// The statement that refuses a light which has none of these `kinds`.
pub(super) fn kind_error<'a>(light: &Given, kinds: impl Iterator<Item = &'a Name>) -> String {
    let wanted = quoted(format!("one of {}", joined(kinds, ", ")));
    format!("throw kindError({}, {wanted}, {});", quoted(&light.label), light.variable)
}

fn validate(module: &Module<'_>, light: &Light) {
    let (mut body, name) = (Body::new(module), &light.header.name);
    body.notes.is_cold = true;
    let given = Given::new(body.parameter("light", &names::ty(name)), name);
    let scope = Scope::about(Held::Given(given.clone()));
    let cases = light.kinds.iter().map(|kind| {
        let checks = body.block(|body| {
            let values: Vec<Given> =
                kind.fields.iter().map(|field| body.field_of(&given, field)).collect();
            for (value, field) in values.into_iter().zip(&kind.fields) {
                body.hold(value, &field.ty);
            }
            for condition in &kind.conditions {
                let holds = body.single(&scope, &condition.test);
                let fails = body.apply(&Op::Unary(UnaryOp::Not), &[holds]);
                let message = quoted(format!("{name}: a {} needs {}", kind.name, condition.text));
                body.guard(Body::condition(fails), format!("throw new PackError({message});"));
            }
        });
        (quoted(&kind.name), checks)
    });
    let (cases, refusal) =
        (cases.collect(), kind_error(&given, light.kinds.iter().map(|kind| &kind.name)));
    body.switch_and_break(&format!("{}?.kind", given.variable), cases, refusal);
    let note = "Throws a `PackError` unless its fields have their types and its `require` conditions hold.\nThe packers do not check the conditions.";
    body.export(&jsdoc("", note), &Companion::Validate.of(name), "void");
}
