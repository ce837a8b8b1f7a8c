//! How a buffer is bound.

use std::rc::Rc;

use super::definitions::{Buffer, Header};
use super::fault::{Fault, Resolved, fault, report};
use super::fields;
use super::scope::Scope;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::keyword::{Access, RuleName, Space};
use crate::syntax::{self, Binding, Expr};

pub(super) fn buffer(
    header: Header,
    record: &syntax::Record,
    binding: &Binding,
    scope: Scope<'_>,
    diagnostics: &mut Diagnostics,
) -> Resolved<Buffer> {
    let space = binding.space;
    let errors_before = diagnostics.error_count();
    if space == Space::Loose {
        report(check_loose(record, binding), diagnostics);
    }
    let record = fields::record(header, record, Some(space), scope, diagnostics);
    let group = report(slot(binding.group.as_ref(), "`group`", space, scope), diagnostics);
    let index = report(slot(binding.binding.as_ref(), "`binding`", space, scope), diagnostics);
    let max_size = report(scope.bytes(binding.max_size.as_ref(), "`max_size`"), diagnostics);
    if let Some(access) = &binding.access
        && access.value == Access::ReadWrite
        && space != Space::Storage
    {
        let error = Diagnostic::error(format!("a shader cannot write to a `{space}` buffer"));
        diagnostics
            .push(error.at(&access.span).help("use `space = \"storage\"`, or remove `access`"));
    }
    if let Some(instance) = &binding.instance
        && let Some(other) = scope.declarations.get(instance.value.as_str())
    {
        diagnostics.push(
            Diagnostic::error(format!("the instance name `{instance}` is already taken"))
                .at(&instance.span)
                .label(&other.item.name.span, "by this")
                .help("a shader has one namespace; rename one of them"),
        );
    }

    let record = Rc::new(record?);
    let (Some(group), Some(index), Some(max_size)) = (group, index, max_size) else {
        return Err(Fault::Reported);
    };
    if diagnostics.error_count() > errors_before {
        return Err(Fault::Reported);
    }
    // Atomics exist to be written, and WGSL allows them nowhere else.
    let is_written = record.nesting.has_atomic && space == Space::Storage;
    let usual_access = if is_written { Access::ReadWrite } else { Access::Read };
    let usual_rule = match space {
        Space::Uniform => RuleName::Std140,
        Space::Storage | Space::Push => RuleName::Std430,
        Space::Loose | Space::Vertex => RuleName::Scalar,
    };
    Ok(Buffer {
        space,
        rule: record.rule.unwrap_or(usual_rule),
        group,
        binding: index,
        instance: binding.instance.clone(),
        access: binding.access.as_ref().map_or(usual_access, |access| access.value),
        max_size,
        targets: binding.targets.clone(),
        record,
    })
}

fn check_loose(record: &syntax::Record, binding: &Binding) -> Resolved<()> {
    let rule = record
        .rule
        .as_ref()
        .filter(|rule| rule.value != RuleName::Scalar)
        .map(|rule| ("layout", &rule.span));
    let instance = binding.instance.as_ref().map(|instance| ("instance", &instance.span));
    let row_major =
        record.fields.iter().find_map(|field| Some(("row_major", field.row_major.as_ref()?)));
    match rule.or(instance).or(row_major) {
        Some((key, span)) => {
            fault(format!("loose uniforms have no `{key}`"), span, "remove the key")
        }
        None => Ok(()),
    }
}

fn slot(expr: Option<&Expr>, key: &str, space: Space, scope: Scope<'_>) -> Resolved<u32> {
    let Some(expr) = expr else { return Ok(0) };
    let number = scope.integer(expr, key, 0..=u16::MAX.into())?.value;
    if matches!(space, Space::Push | Space::Loose) && number != 0 {
        return fault(format!("a `{space}` buffer has no {key}"), &expr.span, "remove the key");
    }
    Ok(number as u32)
}
