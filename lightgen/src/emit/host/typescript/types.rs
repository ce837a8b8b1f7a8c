//! The types of what callers give, which are lenient, and of what they get back, which are exact.

use std::rc::Rc;

use super::code::scalar_type;
use super::literals::literal;
use super::module::Module;
use super::names::{self, Companion};
use super::text::{array, jsdoc, key, quoted};
use crate::emit::host::braces::text::{indented, joined};
use crate::emit::host::braces::wrap::wrapped;
use crate::emit::text::buffer_summary;
use crate::model::{Field, Packing, Record, Role, Shape, Type};
use crate::plan::{AS_STORED, Content, FieldPlan, RecordPlan};
use crate::scalar::Scalar;
use crate::source::Name;

const LONGEST_QUOTED_DEFAULT: usize = 60;

/// What a caller may give for a value of this type.
pub(super) fn given(module: &Module<'_>, ty: &Type) -> String {
    match ty {
        Type::Array(entry, _) => format!("ArrayLike<{}>", given(module, entry)),
        Type::Enum(item) => match (names::ty(&item.header.name), item.is_flags) {
            (name, true) => format!("{name} | number | readonly ({name} | number)[]"),
            (name, false) => format!("{name} | number"),
        },
        Type::Struct(record) => match (names::ty(record.name()), module.packing_of(record)) {
            (name, Some(packing)) if packing.light().is_some() => {
                format!("{name} | {} | Bytes", authored(packing))
            }
            (name, Some(_)) => format!("{name} | {} | Bytes", Companion::Decoded.of(record.name())),
            (name, None) => name,
        },
        Type::Numeric(..) | Type::Atomic(_) => {
            let lane = match ty.lanes().0 {
                Scalar::I64 | Scalar::U64 => "bigint | number",
                scalar => scalar_type(scalar),
            };
            match ty.lanes().1 {
                Shape::Scalar => lane.into(),
                Shape::Vector(_) => format!("ArrayLike<{lane}>"),
                Shape::Matrix { .. } => "Matrix".into(),
            }
        }
    }
}

/// What a packing takes: what an author sets, or the slots that were decoded from it.
pub(super) fn authored(packing: &Packing) -> String {
    format!("{} | {}", names::ty(packing.source.name()), Companion::Decoded.of(packing.name()))
}

/// What a caller may give for one entry of a list.
pub(super) fn given_entry(module: &Module<'_>, list: &Field, entry: &Type) -> String {
    list.packing.as_deref().map_or_else(|| given(module, entry), authored)
}

/// `is_counted` matters only to an option.
pub(super) fn given_field(module: &Module<'_>, field: &Field, is_counted: bool) -> String {
    match (&field.role, &field.ty, &field.packing) {
        (Role::Optional, _, Some(packing)) => {
            let (one, stored) = (authored(packing), as_stored(packing, is_counted, names::ty));
            format!("{one} | readonly ({one})[]{stored} | null")
        }
        (Role::Optional, ty, None) => format!("{} | null", given(module, ty)),
        (_, Type::Array(entry, _), _) => {
            format!("ArrayLike<{}>", given_entry(module, field, entry))
        }
        (_, ty, _) => given(module, ty),
    }
}

/// An option that nothing counts may hold defaults that are no light.
fn as_stored(packing: &Packing, is_counted: bool, name: impl Fn(&Name) -> String) -> String {
    match is_counted {
        true => String::new(),
        false => format!(" | {{ {}: {} }}", key(AS_STORED), name(packing.name())),
    }
}

/// What unpacking, or a function, gives for this type.
pub(super) fn exact(module: &Module<'_>, ty: &Type) -> String {
    match ty {
        Type::Array(entry, _) => list_of(&exact(module, entry)),
        Type::Enum(item) if item.is_flags => {
            format!("({} | number)[]", names::ty(&item.header.name))
        }
        Type::Enum(item) => names::ty(&item.header.name),
        Type::Struct(record) => {
            let fields = exact_fields(module, record);
            match module.packing_of(record).and_then(Packing::light) {
                Some(_) => format!("{} | {fields}", Companion::Decoded.of(record.name())),
                None => fields,
            }
        }
        Type::Numeric(..) | Type::Atomic(_) => match (scalar_type(ty.lanes().0), ty.lanes().1) {
            (lane, Shape::Scalar) => lane.into(),
            (lane, Shape::Vector(lanes)) => array(vec![lane; lanes.into()]),
            (lane, Shape::Matrix { .. }) => list_of(lane),
        },
    }
}

/// A struct with all of its fields.
pub(super) fn exact_fields(module: &Module<'_>, record: &Record) -> String {
    match module.plan_of(record) {
        Some(_) => Companion::Unpacked.of(record.name()),
        None => names::ty(record.name()),
    }
}

/// What unpacking gives for one entry of a list, or for an option that is present.
pub(super) fn exact_entry(module: &Module<'_>, field: &Field, entry: &Type) -> String {
    match &field.packing {
        Some(packing) => Companion::Decoded.of(packing.name()),
        None => exact(module, entry),
    }
}

fn exact_field(module: &Module<'_>, FieldPlan { field, content, .. }: &FieldPlan<'_>) -> String {
    match content {
        Content::List(list) => list_of(&exact_entry(module, field, list.entry_type)),
        Content::Optional(option) => {
            let (present, is_counted) =
                (exact_entry(module, field, &field.ty), option.count.is_some());
            let unpacked = |name: &_| Companion::Unpacked.of(name);
            let stored = field.packing.iter().map(|own| as_stored(own, is_counted, unpacked));
            present + &joined(stored, "") + if is_counted { " | null" } else { "" }
        }
        Content::Value(_) | Content::Count { .. } => exact(module, &field.ty),
    }
}

fn list_of(entry: &str) -> String {
    if entry.contains(" | ") { format!("({entry})[]") } else { format!("{entry}[]") }
}

/// One line of an interface, under its doc.
pub(super) fn member(doc: &str, name: &str, ty: &str) -> String {
    indented(doc) + &wrapped(&format!("{}: {ty};", key(name)), 2)
}

/// The member for a field that may be left out.
pub(super) fn optional_member(module: &Module<'_>, field: &Field, is_counted: bool) -> String {
    let (name, mut ty) = (&field.name.value, given_field(module, field, is_counted));
    // An object that leaves such a field out still has the one that it inherits.
    if names::is_inherited(name) && !name.starts_with("__") {
        ty += &format!(" | Object[{}]", quoted(name));
    }
    let doc = jsdoc(&field.doc, &field_note(field));
    indented(&doc) + &wrapped(&format!("{}?: {ty} | undefined;", key(name)), 2)
}

/// What a field's type in TypeScript does not show.
fn field_note(field: &Field) -> String {
    let format = field.format.map(|format| format!(" as `{format}`")).unwrap_or_default();
    let default = field.default.as_ref().map(|value| literal(Some(value), &field.ty));
    let default =
        default.filter(|text| text.len() <= LONGEST_QUOTED_DEFAULT && !text.contains("*/"));
    let default = default.map(|text| format!(", by default `{text}`")).unwrap_or_default();
    format!("`{}`{format}{default}.", field.ty)
}

pub(super) fn interface(
    doc: &str,
    name: &str,
    members: impl IntoIterator<Item = String>,
) -> String {
    match members.into_iter().collect::<String>() {
        members if members.is_empty() => {
            format!("{doc}export type {name} = Record<string, never>;\n")
        }
        members => format!("{doc}export interface {name} {{\n{members}}}\n"),
    }
}

pub(super) fn union(doc: &str, name: &str, options: &[String]) -> String {
    let line = format!("export type {name} = {};", joined(options, " | "));
    match wrapped(&line, 0) {
        short if short.lines().count() == 1 => format!("{doc}{short}"),
        _ => format!("{doc}export type {name} =\n  | {};\n", joined(options, "\n  | ")),
    }
}

pub(super) fn is_counted(plan: &FieldPlan<'_>) -> bool {
    matches!(&plan.content, Content::Optional(option) if option.count.is_some())
}

/// The two interfaces of a struct or a buffer.
pub(super) fn declare(module: &Module<'_>, plan: &RecordPlan<'_>) {
    let (name, doc) = (plan.name(), &plan.layout.record.header.doc);
    let summary = match plan.buffer {
        Some(buffer) => buffer_summary(buffer),
        None => format!("A struct of {} bytes.", plan.layout.size),
    };
    let fields = || plan.fields.iter().map(Rc::as_ref);
    let given = fields().filter(|own| !matches!(own.content, Content::Count { .. }));
    let given = given.map(|own| optional_member(module, own.field, is_counted(own)));
    module.export(interface(&jsdoc(doc, &summary), &names::ty(name), given));
    let exact = fields().map(|own| member("", &own.field.name.value, &exact_field(module, own)));
    let dropped = plan.lists().filter(|list| list.is_appended()).map(|list| {
        let note = format!("By how many the count of `{}` ran past its room.", list.field.name);
        member(&jsdoc("", &note), &names::dropped(list.field), "number")
    });
    let exact = exact.chain(dropped);
    let note = format!("What `{}` gives. It can be packed again.", Companion::Unpack.of(name));
    module.export(interface(&jsdoc("", &note), &Companion::Unpacked.of(name), exact));
}

/// The struct that falloffs return. It is in no buffer, so it has no bytes.
pub(super) fn declare_sample(module: &Module<'_>, record: &Record) {
    let members = record
        .fields
        .iter()
        .map(|field| member(&jsdoc(&field.doc, ""), &field.name.value, &exact(module, &field.ty)));
    module.export(interface(&jsdoc(&record.header.doc, ""), &names::ty(record.name()), members));
}
