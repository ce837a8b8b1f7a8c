//! What a value is when a caller leaves it out.

use super::literals::literal;
use super::module::Module;
use super::types;
use crate::model::{Field, HostValue, Role, Type};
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
    module.constant(&wish, &types::given(module, ty), &text)
}

/// What a field that is no option holds when it is left out.
pub(super) fn of_field(module: &Module<'_>, field: &Field) -> String {
    match field.role {
        Role::List(_) => module.constant("NO_ENTRIES", "readonly never[]", "[]"),
        _ => kept(module, &field.name.value, field.default.as_ref(), &field.ty),
    }
}
