//! Rust's spelling of the schema's names.

use proc_macro2::{Ident, Span};

use super::records::Subject;
use crate::diagnostic::Diagnostics;
use crate::emit::naming::{Namespace, camel, lists, shouty, snake};
use crate::layout::Selection;
use crate::model::{Enum, Field, Member};

/// In any edition. Those in `NEVER_RAW` cannot be written as `r#word`.
const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub \
    ref return static struct trait true try type typeof unsafe unsized use virtual where while yield";
const NEVER_RAW: &str = "crate self Self super";

/// Types and constants that the generated module itself declares or relies on.
const MODULE_NAMES: &str = "BoundedList Clone Copy Default Err ExactSizeIterator From GLSL GLSL_ES \
    ListReport None Ok Option PackError Result Some TightBytes WGSL";

/// Variables and functions that a packer's body uses.
const LOCAL_NAMES: &str = "at_least bytes checked_count entries load load_array load_f16 out prefix \
    report size store store_array store_f16 transpose try_load_array";

/// `name` is ASCII, and has a letter or a digit but does not start with a digit.
pub(super) fn ident(name: &str) -> Ident {
    if lists(KEYWORDS, name) {
        Ident::new_raw(name, Span::call_site())
    } else {
        Ident::new(&escape(name.to_owned(), NEVER_RAW), Span::call_site())
    }
}

fn escape(name: String, reserved: &str) -> String {
    if lists(reserved, &name) { name + "_" } else { name }
}

pub(super) fn ty(name: &str) -> Ident {
    ident(&escape(camel(name), MODULE_NAMES))
}

pub(super) fn report(buffer: &str) -> Ident {
    ty(&format!("{}Report", camel(buffer).trim_end_matches('_')))
}

pub(super) fn twin(name: &str) -> Ident {
    let name = camel(name);
    let core = name.trim_end_matches('_');
    ident(&name.replacen(core, &format!("{core}Raw"), 1))
}

pub(super) fn constant(name: &str) -> Ident {
    ident(&escape(shouty(name), MODULE_NAMES))
}

pub(super) fn field(field: &Field) -> Ident {
    ident(&snake(&field.name.value))
}

/// A list's name as a packer's parameter, and in its report.
pub(super) fn parameter(field: &Field) -> Ident {
    let name = snake(&field.name.value);
    let has_letters = name.contains(|c: char| c.is_ascii_lowercase());
    ident(&if has_letters && !lists(LOCAL_NAMES, &name) { name } else { format!("{name}_list") })
}

/// `LIGHTS_OFFSET` and its like.
pub(super) fn field_constant(field: &Field, suffix: &str) -> Ident {
    ident(&format!("{}_{suffix}", shouty(&field.name.value)))
}

pub(super) fn setter(field: &Field) -> Ident {
    ident(&format!("set_{}", snake(&field.name.value).trim_start_matches('_')))
}

pub(super) fn member(item: &Enum, member: &Member) -> Ident {
    ident(&if item.is_flags { shouty(&member.name.value) } else { camel(&member.name.value) })
}

/// Reports names that Rust's casing makes equal, and returns the names that types have taken.
pub(super) fn check(
    selection: &Selection<'_>,
    subjects: &[Subject<'_>],
    has_twins: bool,
    diagnostics: &mut Diagnostics,
) -> Namespace {
    let scope = || Namespace::new("Rust");
    let (mut types, mut values) = (scope(), scope());
    for item in &selection.constants {
        values.claim(constant(&item.header.name.value).to_string(), &item.header.name, diagnostics);
    }
    for item in &selection.enums {
        let name = &item.header.name;
        types.claim(ty(&name.value).to_string(), name, diagnostics);
        if item.is_flags {
            values.claim(ty(&name.value).to_string(), name, diagnostics);
        }
        let mut members = scope();
        for entry in &item.members {
            members.claim(member(item, entry).to_string(), &entry.name, diagnostics);
        }
    }
    for subject in subjects {
        let name = subject.layout.record.name();
        let report = subject.arguments().next().map(|_| report(&name.value));
        let twin = has_twins.then(|| twin(&name.value));
        for spelling in [ty(&name.value)].into_iter().chain(report).chain(twin) {
            types.claim(spelling.to_string(), name, diagnostics);
        }
        let (mut fields, mut packing, errors_before) =
            (scope(), scope(), diagnostics.error_count());
        for entry in &subject.layout.record.fields {
            fields.claim(field(entry).to_string(), &entry.name, diagnostics);
        }
        for list in subject
            .lists()
            .filter(|_| diagnostics.error_count() == errors_before)
            .collect::<Vec<_>>()
        {
            let spelling =
                if subject.buffer.is_some() { parameter(list.field) } else { setter(list.field) };
            packing.claim(spelling.to_string(), &list.field.name, diagnostics);
        }
    }
    types
}
