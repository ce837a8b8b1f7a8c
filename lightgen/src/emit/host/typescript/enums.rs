//! Enums and flags: a type of the members' names, and an object of their codes.

use super::body::Body;
use super::constants::{declare_object, entry};
use super::module::{Module, Private};
use super::text::{jsdoc, quoted};
use super::{names, types};
use crate::emit::host::braces::listing::Statement;
use crate::emit::host::braces::text::joined;
use crate::model::Enum;

pub(super) fn declare(module: &Module<'_>, item: &Enum) {
    let name = names::ty(&item.header.name);
    let members: Vec<String> = item.members.iter().map(|member| quoted(&member.name)).collect();
    let note = if item.is_flags {
        "One of a set of bits, stored as a `u32`."
    } else {
        "Stored as a `u32`."
    };
    module.export(types::union(&jsdoc(&item.header.doc, note), &name, &members));
    let codes = item.members.iter().map(|member| {
        let code =
            if item.is_flags { format!("{:#x}", member.code) } else { member.code.to_string() };
        entry(&jsdoc(&member.doc, ""), &member.name.value, &code)
    });
    declare_object(module, ("", &format!("The code of each `{name}`.")), &name, codes);
    if !item.is_flags {
        code_of(module, item);
    }
}

/// A `switch` is faster than looking a name up, and knows nothing that objects inherit.
fn code_of(module: &Module<'_>, item: &Enum) {
    let mut body = Body::new(module);
    let (value, label) = (body.parameter("value", "unknown"), body.parameter("field", "string"));
    let cases = item.members.iter().map(|member| {
        let (name, code) = (quoted(&member.name), member.code);
        (format!("{name}: case {code}"), vec![Statement::Effect(format!("return {code};"))])
    });
    let wanted = format!("one of {}", joined(item.members.iter().map(|member| &member.name), ", "));
    body.switch(
        &value,
        cases.collect(),
        format!("throw expected({label}, {}, {value});", quoted(wanted)),
    );
    body.keep("", &module.private(Private::CodeOf, &item.header.name), "number");
}
