//! The macros that hold an engine's own struct to the schema, and the checks of its maths types.

use super::code::{scalar_type, stored_type};
use super::links;
use super::module::Module;
use super::names;
use super::text::{comment, quoted};
use crate::emit::host::braces::text::joined;
use crate::keyword::Keyword;
use crate::layout::{FieldLayout, Stored, TypeLayout};
use crate::model::{EngineType, Schema, Shape, Type};
use crate::plan::RecordPlan;
use crate::scalar::Scalar;
use crate::source::Name;

/// A macro's parameter replaces that word everywhere in it, so none is a word that the schema has.
const OWNER: &str = "LightgenType";

pub(super) fn of_engine_types(schema: &Schema) -> String {
    let checks = schema.engine_types.iter().map(|EngineType { scalar, shape, name }| {
        let (lane, size) =
            (scalar_type(*scalar), if *scalar == Scalar::Bool { 1 } else { scalar.size() });
        let mut fits = format!("sizeof({name}) == {}", size * shape.lanes() as u64);
        if *shape == Shape::Vector(3) {
            fits = format!("({fits} || sizeof({name}) == {})", size * 4);
        }
        let message = quoted(format!(
            "{name} is not the {} {scalar}s of a {}",
            shape.lanes(),
            shape.spell(scalar.word())
        ));
        format!(
            "\nstatic_assert(\n  {fits} && detail::is_made_of<{lane}, {name}>(),\n  {message});\n"
        )
    });
    checks.collect()
}

/// Both forms of the assertion, and the part of it that an enclosing struct's uses.
pub(super) fn macros(module: &Module<'_>, plan: &RecordPlan<'_>) -> String {
    let (name, stem) = (plan.name(), module.home.macro_stem());
    let members: Vec<&FieldLayout> =
        plan.layout.fields.iter().filter(|own| !own.field.ty.is_runtime_array()).collect();
    let (size, what) = match plan.layout.runtime_array() {
        Some(array) => (array.offset, format!("{name}, up to its runtime array,")),
        None => (plan.layout.size, name.to_string()),
    };
    let size = match members.is_empty() {
        true => assertion(
            "false",
            &format!("{name} is only a runtime array; assert the struct of its entries"),
        ),
        false => {
            assertion(&format!("sizeof({OWNER}) == {size}"), &format!("{what} takes {size} bytes"))
        }
    };
    let by_own_names = members.iter().flat_map(|own| {
        let spelling = if names::is_keyword(&own.field.name.value) {
            names::field(&own.field)
        } else {
            own.field.name.value.clone()
        };
        of_member(module, name, own, &spelling)
            .into_iter()
            .chain(of_contents(module, own, &spelling))
    });
    let parameters: Vec<String> =
        members.iter().map(|own| format!("its_{}", own.field.name)).collect();
    let by_given_names = members
        .iter()
        .zip(&parameters)
        .flat_map(|(own, parameter)| of_member(module, name, own, parameter));
    let note = format!(
        "Fails to compile unless a struct of yours lies in memory as `{name}` does.\n\
         The form that ends in `_AS` also takes your name for each member."
    );
    let all_members = format!("LIGHTGEN_MEMBERS_{stem}_{name}({OWNER})");
    let all_parameters =
        joined([OWNER.to_owned()].into_iter().chain(parameters.iter().cloned()), ", ");
    format!(
        "\n{}{}{}{}",
        comment("", &note),
        define(
            &format!("LIGHTGEN_ASSERT_{stem}_{name}({OWNER})"),
            [all_members.clone(), size.clone()].into_iter().skip(members.is_empty().into())
        ),
        define(
            &format!("LIGHTGEN_ASSERT_{stem}_{name}_AS({all_parameters})"),
            by_given_names.chain([size])
        ),
        if members.is_empty() { String::new() } else { define(&all_members, by_own_names) },
    )
}

/// The user writes the last semicolon.
fn define(head: &str, statements: impl Iterator<Item = String>) -> String {
    format!("#define {head} \\\n  {}\n", joined(statements, "; \\\n  "))
}

/// The message starts with the user's type.
fn assertion(condition: &str, message: &str) -> String {
    format!("static_assert({condition}, \\\n    #{OWNER} {})", quoted(format!(": {message}")))
}

fn of_member(
    module: &Module<'_>,
    owner: &Name,
    FieldLayout { field, ty, offset, .. }: &FieldLayout,
    member: &str,
) -> Vec<String> {
    let (label, size) = (names::label(owner, &field.name), ty.size());
    let mut checks = vec![
        assertion(
            &format!("offsetof({OWNER}, {member}) == {offset}"),
            &format!("{label} must be at byte {offset}"),
        ),
        assertion(
            &format!("sizeof({OWNER}::{member}) == {size}"),
            &format!("{label} must take {size} bytes"),
        ),
    ];
    checks.extend(entry_sizes(ty).map(|(sizes, stride)| {
        let found =
            format!("{}<decltype({OWNER}::{member})>", module.home.path("detail::entry_size"));
        let tests = joined(sizes.iter().map(|size| format!("{found} == {size}")), " || \\\n    ");
        assertion(&tests, &format!("{label} must have its entries {stride} bytes apart"))
    }));
    let scalar = field.stored_lanes().0;
    let lanes: &[Scalar] = match field.ty.innermost() {
        Type::Struct(_) => return checks,
        _ if size < scalar.size() => return checks,
        // Engines hold a half in a class of their own.
        _ if scalar == Scalar::F16 => return checks,
        _ if field.is_float_bits() => &[scalar, Scalar::F32],
        Type::Enum(_) | Type::Numeric(Scalar::Bool, _) if field.coding.is_none() => {
            &[Scalar::U32, Scalar::I32]
        }
        _ => &[scalar],
    };
    let tests = lanes.iter().map(|lane| {
        format!(
            "{}<{}, decltype({OWNER}::{member})>()",
            module.home.path("detail::is_made_of"),
            stored_type(*lane)
        )
    });
    checks.push(assertion(
        &joined(tests, " || \\\n    "),
        &format!("{label} must be made of {}", joined(lanes, " or ")),
    ));
    checks
}

/// Where the whole size does not settle it: the sizes that `member[0]` may have, and the stride.
fn entry_sizes(ty: &TypeLayout) -> Option<(Vec<u64>, u64)> {
    match &ty.stored {
        Stored::Array { element, stride, .. }
            if element.size() < *stride || ty.record().is_some() =>
        {
            Some((vec![*stride], *stride))
        }
        // A padded matrix may also be plain numbers, or have no `[]`.
        Stored::Matrix(matrix) if matrix.vector_size() < matrix.stride => {
            Some((vec![matrix.stride, matrix.scalar.size(), 0], matrix.stride))
        }
        _ => None,
    }
}

/// The members of the struct that this member is, or is an array of.
fn of_contents(
    module: &Module<'_>,
    FieldLayout { field, ty, .. }: &FieldLayout,
    member: &str,
) -> Option<String> {
    let entry = |outer| format!("{}<{outer}>", module.home.path("detail::Entry"));
    let inner =
        field.ty.lengths().fold(format!("decltype({OWNER}::{member})"), |outer, _| entry(outer));
    let name = ty.record()?.record.name();
    let linked_home = module.linked.owner(name).and_then(|link| links::home(link).ok());
    Some(format!(
        "LIGHTGEN_MEMBERS_{}_{name}({inner})",
        linked_home.as_ref().unwrap_or(&module.home).macro_stem()
    ))
}
