//! The keys that change how a field is stored: `dense`, `flatten`, and a list's packing.

use std::rc::Rc;

use super::defaults;
use super::definitions::{Authored, Field, Packing, Role, Source, Type};
use super::fault::{Resolved, fault};
use super::scope::Scope;
use super::shape::Shape;
use crate::diagnostic::Diagnostic;
use crate::keyword::Space;
use crate::syntax::{self, ExprKind, Init};

pub(super) fn check_dense(written: &syntax::Field, ty: &Type) -> Resolved<bool> {
    let Some(span) = &written.dense else { return Ok(false) };
    match ty {
        Type::Array(element, Some(_)) => match **element {
            Type::Numeric(scalar, Shape::Scalar) if scalar.size() == 4 => return Ok(true),
            Type::Enum(_) => return Ok(true),
            _ => {}
        },
        Type::Array(_, None) => {
            return fault(
                "`dense` needs an array with a length",
                span,
                "remove it; `std430` already stores scalars end to end",
            );
        }
        _ => {}
    }
    fault(
        format!("`dense` is for arrays of 32-bit scalars, but `{}` is `{ty}`", written.name),
        span,
        "remove the key",
    )
}

/// The members that a flattened field becomes; none for any other field.
pub(super) fn hoist(
    written: &syntax::Field,
    field: &Field,
    space: Option<Space>,
) -> Resolved<Vec<Rc<Field>>> {
    let Some(span) = &written.flatten else { return Ok(Vec::new()) };
    let (element, length) = match &field.ty {
        Type::Array(element, Some(length)) => (element.as_ref(), Some(length)),
        other => (other, None),
    };
    let Type::Struct(record) = element else {
        let message = format!(
            "`flatten` is for a struct or an array of them with a length, but `{}` is `{}`",
            field.name, field.ty
        );
        return fault(message, span, "remove the key");
    };
    if space.is_none() {
        return fault(
            "`flatten` cannot be used inside a struct",
            span,
            "move the field to the buffer",
        );
    }
    if let Some(size) = &field.size {
        return fault(
            "a flattened field has no `size` of its own",
            &size.span,
            "set it on the struct's last field",
        );
    }
    let hoisted = record.fields.iter().enumerate().map(|(index, member)| {
        let is_simple = matches!(member.ty, Type::Numeric(..) | Type::Enum(_));
        let problem = match member.role {
            Role::Value if member.offset.is_some() => {
                Some("has an `offset`, which means nothing once it is hoisted")
            }
            Role::Value if length.is_some() && !is_simple => {
                Some("cannot become an array of its own")
            }
            Role::Value => None,
            _ => Some("is a list, an option or a count"),
        };
        if let Some(problem) = problem {
            let error = Diagnostic::error(format!(
                "cannot flatten `{}`: `{}` {problem}",
                record.name(),
                member.name
            ));
            return Err(error
                .at(span)
                .at(&member.ty_span)
                .help("declare that field in the buffer itself")
                .into());
        }
        let (is_first, is_single) = (index == 0, length.is_none());
        Ok(Rc::new(Field {
            doc: member.doc.clone(),
            offset: field.offset.clone().filter(|_| is_first),
            align: field
                .align
                .clone()
                .filter(|_| is_first)
                .or(member.align.clone().filter(|_| is_single)),
            size: member.size.clone().filter(|_| is_single),
            format: member.format,
            coding: member.coding.clone(),
            dense: member.dense,
            row_major: member.row_major,
            points_to: member.points_to.clone(),
            ..Field::plain(
                &member.name,
                length.map_or(member.ty.clone(), |length| {
                    Type::Array(Box::new(member.ty.clone()), Some(length.clone()))
                }),
                &member.ty_span,
            )
        }))
    });
    hoisted.collect()
}

/// The packing through which a buffer's list or option is filled from what authors set.
pub(super) fn packing(
    field: &Field,
    space: Option<Space>,
    scope: Scope<'_>,
) -> Resolved<Option<Rc<Packing>>> {
    let (Some(_), Type::Struct(record), depth) =
        (space, field.ty.innermost(), field.ty.array_depth())
    else {
        return Ok(None);
    };
    Ok(scope.packing_of(record)?.filter(|_| match field.role {
        Role::List(_) => depth == 1,
        Role::Optional => depth == 0,
        _ => false,
    }))
}

pub(super) fn when_empty(init: &Init, field: &Field, scope: Scope<'_>) -> Resolved<Authored> {
    let (Some(packing), Role::List(_)) = (&field.packing, &field.role) else {
        let help = "it goes on a buffer's array that has a count or `overflow`, and whose struct has a packing";
        return fault("`when_empty` is for a list of packed lights", init.span(), help);
    };
    let Init::Table(table) = init else {
        return fault(
            "expected a table",
            init.span(),
            "write a light, such as `{ kind = \"Sun\", intensity = 3 }`",
        );
    };
    let light = match &packing.source {
        Source::Light(light) => light,
        Source::Struct(record) => {
            return Ok(Authored {
                kind: None,
                fields: defaults::overrides(&table.value, record.name(), &record.fields, scope)?,
            });
        }
    };
    let (kinds, entries): (Vec<_>, Vec<_>) =
        table.value.iter().partition(|(key, _)| key.value == "kind");
    let name = kinds.first().and_then(|(_, init)| match init {
        Init::Expr(syntax::Expr { kind: ExprKind::Name(name), span }) => {
            Some(span.with(name.clone()))
        }
        _ => None,
    });
    let Some(name) = name else {
        return Err(Diagnostic::error("this light needs a `kind`, by name")
            .at(&table.span)
            .suggest("", light.kind_names())
            .into());
    };
    let kind = light.kind_named(&name)?;
    if packing.recipe(Some(kind)).is_none() {
        return fault(
            format!("packing `{}` skips kind `{name}`", packing.name()),
            &name.span,
            "choose a kind that it stores",
        );
    }
    let fields = defaults::overrides(entries, &kind.name, &kind.fields, scope)?;
    scope.folding.spend(kind.usage().size, &table.span)?;
    match kind.unmet(&fields) {
        Some(condition) => {
            Err(Diagnostic::error(format!("this light does not meet `{condition}`"))
                .at(&table.span)
                .into())
        }
        None => Ok(Authored { kind: Some(Rc::clone(kind)), fields }),
    }
}
