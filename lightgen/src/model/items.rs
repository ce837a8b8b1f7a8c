//! Constants, enums and flags.

use super::defaults;
use super::definitions::{Constant, Enum, EnumMember, Header, Type};
use super::expr::{Checker, Element, Value};
use super::fault::{Resolved, fault, report_all};
use super::scope::Scope;
use super::shape::Shape;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::syntax::{self, Expr, ExprKind, Init, Literal, TypeExpr};

pub(super) fn constant(
    header: Header,
    ty: Option<&TypeExpr>,
    init: &Init,
    new_value: Option<&Expr>,
    scope: Scope<'_>,
) -> Resolved<Constant> {
    let mut value = match (ty, init) {
        (Some(ty), _) => match scope.ty(ty)? {
            Type::Numeric(scalar, shape) if !scalar.is_narrow() => {
                defaults::numeric(init, scalar, shape, scope)?
            }
            other => {
                let help = "a constant is a scalar, a vector or a matrix, and not of `f16` or a small integer";
                return fault(format!("a constant cannot have type `{other}`"), &ty.span, help);
            }
        },
        (None, Init::Expr(expr)) => Checker::new(scope).value(expr)?,
        (None, _) => {
            let help = format!("write `{} = {{ type = \"vec3f\", value = [...] }}`", header.name);
            return fault("a constant with several numbers needs a type", init.span(), help);
        }
    };
    let mut written = match init {
        Init::Expr(expr) => Some(expr),
        _ => None,
    };
    if let Some(expr) = new_value {
        // A define changes the value and never the type, so generated signatures stay the same.
        value = Checker::new(scope).value(expr)?.store(value.element, value.shape).map_err(
            |cause| {
                Diagnostic::error(cause).at(&expr.span).label(&header.name.span, "the constant")
            },
        )?;
        written = Some(expr);
    }
    let span = written.map_or(init.span(), |expr| &expr.span);
    let Some(value) = settle(value) else {
        let help = "give it a wider type, such as `{ type = \"u64\", value = ... }` or `f64`";
        return fault(format!("`{}` does not fit 32 bits", header.name), span, help);
    };
    let is_hex = written.is_some_and(|expr| {
        matches!(expr.kind, ExprKind::Literal(Literal::Integer { is_hex: true, .. }))
    });
    Ok(Constant { header, value, is_hex })
}

/// Checks that an untyped value fits the type that it gets in generated code. Only scalars stay
/// untyped.
fn settle(value: Value) -> Option<Value> {
    let concrete = value.clone().store(Element::Concrete(value.scalar()), value.shape).ok()?;
    Some(if value.shape == Shape::Scalar { value.named() } else { concrete })
}

pub(super) fn enumeration(
    header: Header,
    is_flags: bool,
    members: &[syntax::EnumEntry],
    scope: Scope<'_>,
    diagnostics: &mut Diagnostics,
) -> Resolved<Enum> {
    let (what, highest) =
        if is_flags { ("a bit's position", 31) } else { ("an enum's value", u32::MAX) };
    let member = |member: &syntax::EnumEntry| {
        let number = scope.integer(&member.value, what, 0..=highest.into())?.value as u32;
        let code = if is_flags { 1 << number } else { number };
        Ok(EnumMember { name: member.name.clone(), doc: member.doc.clone(), code })
    };
    let mut members = report_all(members.iter().map(member), diagnostics)?;
    members.sort_by_key(|member| member.code);

    let noun = if is_flags { "bit" } else { "value" };
    let repeats = members.iter().zip(members.iter().skip(1)).filter(|(a, b)| a.code == b.code);
    let errors = repeats.map(|(first, second)| -> Resolved<()> {
        Err(Diagnostic::error(format!(
            "`{}` and `{}` have the same {noun}",
            first.name, second.name
        ))
        .at(&second.name.span)
        .label(&first.name.span, "also used here")
        .help(format!("give each its own {noun}"))
        .into())
    });
    report_all(errors, diagnostics)?;
    Ok(Enum { header, is_flags, members })
}
