//! What a value is when a caller leaves it out.

use super::literals::literal;
use super::module::Module;
use super::text::object;
use super::types;
use crate::model::{Field, HostValue, Record, Role, Shape, Type};
use crate::naming::shouty;

/// A default with more entries is built when it is needed, and not when the module is loaded.
const MOST_KEPT_ENTRIES: u64 = 256;

/// An expression for the default of something called `name`, which makes no garbage.
pub(super) fn kept(
    module: &Module<'_>,
    name: &str,
    value: Option<&HostValue>,
    ty: &Type,
) -> String {
    let text = literal(value, ty);
    let is_large = ty.lengths().fold(0, u64::saturating_add) > MOST_KEPT_ENTRIES;
    if is_large || !text.starts_with(['[', '{', '/']) {
        return text;
    }
    let wish = match (value, ty) {
        (None, Type::Struct(record)) => format!("DEFAULT_{}", shouty(&record.name().value)),
        (None, Type::Numeric(_, shape)) => format!("ZEROS_{}", shape.lanes()),
        _ => format!("DEFAULT_{}", shouty(name)),
    };
    module.constant(&wish, Some(&types::given(module, ty)), &text)
}

/// What a field that is no option holds when it is left out.
pub(super) fn of_field(module: &Module<'_>, field: &Field) -> String {
    match field.role {
        Role::List(_) => module.constant("NO_ENTRIES", Some("readonly never[]"), "[]"),
        _ => kept(module, &field.name.value, field.default.as_ref(), &field.ty),
    }
}

/// An object that holds the default of each of a struct's vectors, if it has any.
///
/// V8 compiles no path to a property that was never read, as it must for a variable. So a loop
/// whose entries state their vectors does not pay for these defaults.
pub(super) fn of_vectors(module: &Module<'_>, record: &Record) -> Option<String> {
    let vectors = record.fields.iter().filter(|field| is_vector(field));
    let entries: Vec<_> =
        vectors.map(|own| (own.name.value.as_str(), of_field(module, own))).collect();
    let name = format!("{}_DEFAULTS", shouty(&record.name().value));
    (!entries.is_empty()).then(|| module.constant(&name, None, &object(entries)))
}

pub(super) fn is_vector(field: &Field) -> bool {
    field.role == Role::Value && matches!(field.ty, Type::Numeric(_, Shape::Vector(_)))
}
