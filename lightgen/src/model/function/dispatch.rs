//! A body for each kind of a packed light.

use std::rc::Rc;

use heck::ToSnakeCase;

use super::body;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::model::definitions::{
    KindBranch, Local, Packing, Statement, StoredKind, StructExpr, StructNode, StructType, Term,
    Typed, Usage, ValueType,
};
use crate::model::expr::{Value, Variables};
use crate::model::fault::{Resolved, fault, report_all};
use crate::model::scope::Scope;
use crate::model::shape::Shape;
use crate::scalar::Scalar;
use crate::source::Name;
use crate::syntax::Body;

/// The name of the first parameter, and its packing.
pub(super) fn light_parameter<'a>(
    function: &Name,
    parameters: &'a [(Local, ValueType)],
) -> Resolved<(&'a str, &'a Rc<Packing>)> {
    match parameters.first() {
        Some((local, ValueType::Struct(StructType::Packed(packing))))
            if packing.light().is_some() =>
        {
            Ok((&local.name, packing))
        }
        _ => fault(
            format!("`{function}` has `kinds`, so its first parameter must be a packed light"),
            &function.span,
            "give that the type of a struct whose packing is from a light, or write one `body`",
        ),
    }
}

pub(super) fn bodies(
    function: &Name,
    (light, packing): (&str, &Rc<Packing>),
    written: &[(Name, Body)],
    returns: &ValueType,
    variables: &Variables<'_>,
    scope: Scope<'_>,
    diagnostics: &mut Diagnostics,
) -> Resolved<Vec<Statement>> {
    report_all(written.iter().map(|(name, _)| Ok(packing.form_named(name)?)), diagnostics)?;
    let branches = packing.forms.iter().map(|form| {
        let Some((_, body)) = written.iter().find(|(name, _)| name.value == form.name.value) else {
            let error =
                Diagnostic::error(format!("`{function}` has no body for kind `{}`", form.name));
            let error = error.at(&function.span).label(&form.name.span, "stored here");
            return Err(error.help(format!("add `kinds.{} = \"return ...;\"`", form.name)).into());
        };
        let mut branch = Branch::open(packing, form, variables.clone());
        branch.variables.alias(light, Term::Struct(branch.light.clone()));
        let statements = body::check(body, returns, &mut branch.variables, scope)?;
        Ok(branch.close(statements))
    });
    Ok(or_zero(report_all(branches, diagnostics)?, returns))
}

/// One kind's branch, while it is being built.
pub(super) struct Branch<'a> {
    pub variables: Variables<'a>,
    /// What its slots are read from.
    pub light: StructExpr,
    branch: KindBranch,
}

impl<'a> Branch<'a> {
    pub fn open(
        packing: &Rc<Packing>,
        form: &Rc<StoredKind>,
        mut variables: Variables<'a>,
    ) -> Self {
        // A packing from a struct has no kind to decode, and all of its slots are common.
        let ty = StructType::Slots(Rc::clone(packing), Rc::clone(form));
        let slots = packing.light().filter(|_| !form.slots.is_empty()).map(|_| {
            variables.reserve(&form.name.value.to_snake_case(), &ValueType::Struct(ty.clone())).0
        });
        let light = match &slots {
            Some(local) => StructExpr { ty, node: StructNode::Local(local.number) },
            None => packed_light(packing),
        };
        variables.add_slots(
            &format!("kind `{}` of `{}`", form.name, packing.name()),
            &light,
            &form.slots,
        );
        let branch = KindBranch {
            packing: Rc::clone(packing),
            form: Rc::clone(form),
            others: Vec::new(),
            slots,
            body: Vec::new(),
        };
        Self { variables, light, branch }
    }

    /// For `form` and the `others`. Its slots are read straight from the packed light, so only those
    /// that all of the kinds store alike may be named.
    pub fn shared(
        packing: &Rc<Packing>,
        form: &Rc<StoredKind>,
        others: Vec<Rc<StoredKind>>,
        variables: Variables<'a>,
    ) -> Self {
        let Self { mut variables, branch, .. } = Self::open(packing, form, variables);
        let light = packed_light(packing);
        variables.add_wholes(&form.slots, |slot| light.slot(slot));
        for slot in form.slots.iter().filter(|slot| slot.part_of.is_none()) {
            let is_common = packing.is_common(slot);
            let value =
                if is_common { light.slot(slot) } else { slot.decoded.clone().read_from(&light) };
            variables.alias(&slot.name.value, Term::Number(value));
        }
        Self { variables, light, branch: KindBranch { others, slots: None, ..branch } }
    }

    /// The numbers of the locals that hold the light, in one form or the other.
    pub fn holders(&self) -> Vec<usize> {
        self.branch.slots.iter().map(|local| local.number).chain([KindBranch::LIGHT]).collect()
    }

    pub fn close(self, body: Vec<Statement>) -> KindBranch {
        let used = Usage::of_body(&body).locals;
        KindBranch {
            slots: self.branch.slots.filter(|local| used.contains(&local.number)),
            body,
            ..self.branch
        }
    }
}

fn packed_light(packing: &Rc<Packing>) -> StructExpr {
    StructExpr {
        ty: StructType::Packed(Rc::clone(packing)),
        node: StructNode::Local(KindBranch::LIGHT),
    }
}

/// The branches, and then `rest` for any other code. Without a tag, a branch always runs.
pub(super) fn or_else(branches: Vec<KindBranch>, rest: Vec<Statement>) -> Vec<Statement> {
    let is_certain = branches.iter().any(|branch| branch.packing.tag.is_none());
    branches
        .into_iter()
        .map(Statement::Kind)
        .chain(rest.into_iter().filter(|_| !is_certain))
        .collect()
}

pub(super) fn or_zero(branches: Vec<KindBranch>, returns: &ValueType) -> Vec<Statement> {
    let zero = |(scalar, shape): (Scalar, Shape)| Typed::constant(Value::zero(scalar, shape));
    let result = match returns {
        &ValueType::Number(scalar, shape) => Term::Number(zero((scalar, shape))),
        ValueType::Struct(ty @ StructType::Packed(_)) => {
            Term::Struct(StructExpr { ty: ty.clone(), node: StructNode::Zeroed })
        }
        ValueType::Struct(ty) => {
            let fields = ty.record().fields.iter().map(|field| zero(field.ty.lanes()));
            Term::Struct(StructExpr {
                ty: ty.clone(),
                node: StructNode::Construct(fields.collect()),
            })
        }
    };
    or_else(branches, vec![Statement::Return(result)])
}
