//! What a scene's author sets.

use std::rc::Rc;

use super::expr::{Checker, Variables};
use super::scope::{Fault, Resolved, Scope, fault, report, report_all};
use super::{Element, Field, Header, Initial, Lane, Shape, Typed, fields};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::Name;
use crate::syntax::{self, Part};

pub(crate) struct Light {
    pub header: Header,
    /// In name order; never empty.
    pub kinds: Vec<Rc<Kind>>,
}

pub(crate) struct Kind {
    pub name: Name,
    pub doc: String,
    /// The light's common fields, and then its own.
    pub fields: Vec<Rc<Field>>,
    pub conditions: Vec<Condition>,
}

pub(crate) struct Condition {
    pub text: String,
    /// A `bool`.
    pub test: Typed,
}

impl Light {
    pub fn kind(&self, name: &str) -> Option<&Rc<Kind>> {
        self.kinds.iter().find(|kind| kind.name.value == name)
    }

    pub fn kind_names(&self) -> impl Iterator<Item = &str> {
        self.kinds.iter().map(|kind| kind.name.value.as_str())
    }

    pub(super) fn kind_named(&self, name: &Name) -> Result<&Rc<Kind>, Diagnostic> {
        self.kind(&name.value).ok_or_else(|| {
            let error =
                Diagnostic::error(format!("light `{}` has no kind `{name}`", self.header.name));
            error.at(&name.span).suggest(&name.value, self.kind_names())
        })
    }
}

impl Kind {
    /// The first condition that a light with these fields does not meet.
    pub fn unmet(&self, fields: &Initial) -> Option<&str> {
        let is_met = |test: &Typed| {
            test.evaluate(fields, &[]).is_ok_and(|value| value.lanes == [Lane::Bool(true)])
        };
        self.conditions
            .iter()
            .find(|condition| !is_met(&condition.test))
            .map(|condition| condition.text.as_str())
    }
}

pub(super) fn light(
    header: Header,
    light: &syntax::Light,
    scope: Scope<'_>,
    diagnostics: &mut Diagnostics,
) -> Resolved<Light> {
    let common =
        report(fields::of_light(&light.common.fields, &[], scope, diagnostics), diagnostics)
            .ok_or(Fault::Reported)?;
    let kinds = light.kinds.iter().map(|(name, own)| {
        let fields =
            [common.clone(), fields::of_light(&own.fields, &common, scope, diagnostics)?].concat();
        let variables = Variables::new(format!("kind `{name}`"), &fields);
        let checker = Checker::with_variables(scope, &variables);
        let conditions =
            [&light.common, own].into_iter().flat_map(|part| conditions(part, &checker));
        let conditions = report_all(conditions, diagnostics)?;
        Ok(Rc::new(Kind { name: name.clone(), doc: own.doc.clone(), conditions, fields }))
    });
    let kinds: Vec<Resolved<_>> = kinds.collect();
    Ok(Light { header, kinds: report_all(kinds, diagnostics)? })
}

fn conditions<'a>(
    part: &'a Part,
    checker: &'a Checker<'a>,
) -> impl Iterator<Item = Resolved<Condition>> {
    part.conditions.iter().map(|(text, expr)| {
        let test = checker.check(expr)?;
        if (test.value.element, test.value.shape) != (Element::BOOL, Shape::Scalar) {
            let message =
                format!("a condition must be a `bool`, but this is {}", test.value.describe());
            return fault(
                message,
                &expr.span,
                "compare it with something; for a vector, wrap that in `all(...)`",
            );
        }
        Ok(Condition { text: text.split_whitespace().collect::<Vec<_>>().join(" "), test })
    })
}
