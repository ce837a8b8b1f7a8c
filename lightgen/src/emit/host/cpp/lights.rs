//! A light: a variant with a struct for each kind.

use super::body::{Body, Class};
use super::expressions::{Form, Scope};
use super::module::{Module, Part};
use super::names;
use super::text::{comment, quoted};
use crate::emit::host::braces::lanes::Arithmetic;
use crate::emit::host::braces::listing::Statement;
use crate::emit::host::braces::text::joined;
use crate::emit::host::braces::wrap::wrapped;
use crate::model::{Kind, Light, Op, Type, UnaryOp};

pub(super) fn holds_structs(light: &Light) -> bool {
    let mut fields = light.kinds.iter().flat_map(|kind| &kind.fields);
    fields.any(|field| matches!(field.ty.innermost(), Type::Struct(_)))
}

fn kinds(light: &Light) -> impl Iterator<Item = String> {
    light.kinds.iter().map(|kind| names::kind(&light.header.name, &kind.name))
}

fn variant(light: &Light) -> String {
    let line = format!(
        "using {} = std::variant<{}>;",
        names::item(&light.header.name),
        joined(kinds(light), ", ")
    );
    comment(&light.header.doc, "What a scene's author sets. It exists only on the host.")
        + &wrapped(&line, 0)
}

/// Lets packed structs name a light whose kinds can be defined only after them.
pub(super) fn announce(module: &Module<'_>, light: &Light) {
    module.add(
        Part::Types,
        &(joined(kinds(light).map(|name| format!("struct {name};\n")), "") + &variant(light)),
    );
}

pub(super) fn declare(module: &Module<'_>, light: &Light) {
    for (kind, name) in light.kinds.iter().zip(kinds(light)) {
        let mut class =
            Class::new(module, name, kind.fields.iter().map(|field| names::field(field)));
        kind.fields.iter().for_each(|field| class.field(field));
        class.finish(&comment(&kind.doc, ""), "");
    }
    if !holds_structs(light) {
        module.add(Part::Types, &variant(light));
    }
    validate(module, light);
}

fn validate(module: &Module<'_>, light: &Light) {
    let mut body = Body::new(module);
    let given = body.parameter("given", &format!("const {}&", body.item(&light.header.name)));
    for kind in light.kinds.iter().filter(|kind| !kind.conditions.is_empty()) {
        body.if_kind(light, kind, &given, |body, scope| {
            for condition in &kind.conditions {
                let holds = body.single(&scope, &condition.test);
                let fails = body.apply(&Op::Unary(UnaryOp::Not), &[holds]);
                let message = quoted(format!("a {} needs {}", kind.name, condition.text));
                body.fail_if(fails.text, "unmet_condition", &message);
            }
        });
    }
    body.effect("return {};".into());
    let doc = comment("", "Checks the schema's `require` conditions. The packers do not.");
    body.function(Part::Methods, &doc, "Result<>", "validate");
}

impl Body<'_> {
    /// A block that runs if the light `given` is of this kind, with its fields in scope.
    pub(super) fn if_kind(
        &mut self,
        light: &Light,
        kind: &Kind,
        given: &str,
        fill: impl FnOnce(&mut Self, Scope),
    ) {
        let ty = self.global(&names::kind(&light.header.name, &kind.name));
        let statements = self.block(|body| {
            let fields =
                body.define("const auto&", "light", &format!("*std::get_if<{ty}>(&{given})"));
            fill(body, Scope::about(&fields, Form::Plain));
        });
        self.push(Statement::block(
            format!("if (std::holds_alternative<{ty}>({given})) {{"),
            statements,
        ));
    }

    /// Leaves a function that returns a `Result`. `details` are the rest of the `PackError`.
    pub(super) fn fail_if(&mut self, condition: String, fault: &str, details: &str) {
        self.guard(
            condition,
            format!("return {{{{}}, {{{}::{fault}, {details}}}}};", self.global("Fault")),
        );
    }
}
