//! How a buffer is bound.

use std::rc::Rc;

use super::block_form::{BlockForm, Count};
use super::definitions::{Buffer, Header};
use super::fault::{Fault, Resolved, fault, report};
use super::fields;
use super::scope::Scope;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::keyword::{Access, RuleName, Space};
use crate::keyword::{Keyword, Memory};
use crate::limits::HIGHEST_PLACE;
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

    let form = report(form(binding, scope), diagnostics).unwrap_or_default();
    let record = Rc::new(record?);
    let (Some(group), Some(index), Some(max_size)) = (group, index, max_size) else {
        return Err(Fault::Reported);
    };
    if diagnostics.error_count() > errors_before {
        return Err(Fault::Reported);
    }
    // Atomics exist to be written, and WGSL allows them nowhere else.
    let is_written = (record.nesting.has_atomic && space == Space::Storage)
        || form.memory.contains(&Memory::WriteOnly);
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
        form,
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
    let number = scope.integer(expr, key, 0..=HIGHEST_PLACE)?.value;
    if matches!(space, Space::Push | Space::Loose) && number != 0 {
        return fault(format!("a `{space}` buffer has no {key}"), &expr.span, "remove the key");
    }
    Ok(number as u32)
}

fn form(binding: &Binding, scope: Scope<'_>) -> Resolved<BlockForm> {
    let Binding { space, nameless, memory, array, reference, reference_align, .. } = binding;
    let array_key = array.as_ref().map(|own| &own.span);
    let is_reference = reference.is_some();
    let is_write_only = memory.iter().any(|own| own.value.contains(&Memory::WriteOnly));
    let stated_read = binding.access.as_ref().filter(|own| own.value == Access::Read);
    let place = binding.group.as_ref().or(binding.binding.as_ref()).map(|own| &own.span);
    let variable =
        binding.instance.as_ref().map(|own| &own.span).or(nameless.as_ref()).or(array_key);
    let conflicts = [
        (
            *space != Space::Storage,
            memory.as_ref().map(|own| &own.span),
            "only a storage buffer has `memory`",
        ),
        (
            *space != Space::Storage,
            reference.as_ref(),
            "only a storage buffer can be a `reference`",
        ),
        (
            matches!(space, Space::Push | Space::Loose),
            array_key,
            "only a buffer with a binding can be an `array`",
        ),
        (nameless.is_some(), array_key, "an `array` of blocks needs an instance"),
        (
            is_reference,
            place.or(variable),
            "a `reference` is a type, with no binding and no variable",
        ),
        (
            !is_reference,
            reference_align.as_ref().map(|own| &own.span),
            "only a `reference` has `reference_align`",
        ),
        (
            is_write_only,
            stated_read.map(|own| &own.span),
            "a `writeonly` buffer cannot be read-only",
        ),
    ];
    if let Some((_, Some(key), message)) =
        conflicts.into_iter().find(|(is_so, key, _)| *is_so && key.is_some())
    {
        return fault(message, key, "remove the key");
    }
    let align = scope.bytes(reference_align.as_ref(), "`reference_align`")?;
    if let Some(align) =
        align.as_ref().filter(|own| !own.value.is_power_of_two() || own.value > 1 << 30)
    {
        return fault(
            "`reference_align` must be a power of two, up to 2^30",
            &align.span,
            "use 4, 8, 16 and so on",
        );
    }
    let array = match array.as_ref().map(|own| &own.value) {
        Some(Some(length)) => {
            Some(Count::Fixed(scope.integer(length, "`array`", 1..=i32::MAX as u64)?.value as u32))
        }
        other => other.map(|_| Count::Unbounded),
    };
    let is_stated = |own: &Memory| memory.iter().any(|stated| stated.value.contains(own));
    Ok(BlockForm {
        is_nameless: nameless.is_some(),
        memory: Memory::ALL.iter().copied().filter(is_stated).collect(),
        array,
        is_reference,
        reference_align: align.map(|own| own.value),
    })
}
