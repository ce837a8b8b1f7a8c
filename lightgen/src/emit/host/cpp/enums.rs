//! Enums and flags.

use super::body::Body;
use super::module::{Module, Part};
use super::names;
use super::text::comment;
use crate::emit::host::braces::text::indented;
use crate::model::Enum;

pub(super) fn declare(module: &Module<'_>, item: &Enum) {
    let name = names::item(&item.header.name);
    let members = item.members.iter().map(|member| {
        let code =
            if item.is_flags { format!("{:#x}", member.code) } else { member.code.to_string() };
        indented(&format!(
            "{}{} = {code},",
            comment(&member.doc, ""),
            names::escaped(&member.name.value)
        ))
    });
    let doc = comment(
        &item.header.doc,
        if item.is_flags { "A set of bits. `{}` is the empty one." } else { "" },
    );
    module.add(
        Part::Types,
        &format!("{doc}enum class {name} : std::uint32_t {{\n{}}};\n", members.collect::<String>()),
    );
    if item.is_flags {
        module.add(Part::Types, &operators(module, &name));
    }
}

fn operators(module: &Module<'_>, name: &str) -> String {
    let mut body = Body::new(module);
    let [set, bits] = ["set", "bits"].map(|wish| body.local(wish));
    let parameters = format!("{name} {set}, {name} {bits}");
    let operator = |symbol| {
        format!(
            "constexpr {name} operator{symbol}({parameters}) {{\n  \
             return {name}{{static_cast<std::uint32_t>({set}) {symbol} static_cast<std::uint32_t>({bits})}};\n}}\n"
        )
    };
    format!(
        "{}{}constexpr {name}& operator|=({name}& {set}, {name} {bits}) {{ return {set} = {set} | {bits}; }}\n\
         constexpr bool contains({parameters}) {{ return ({set} & {bits}) == {bits}; }}\n",
        operator('|'),
        operator('&'),
    )
}
