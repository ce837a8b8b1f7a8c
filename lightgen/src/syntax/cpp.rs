//! The table `[cpp]`.

use super::declarations::CppOptions;
use super::lexer::is_identifier;
use super::table::{Table, TomlValue};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::Name;

pub(super) fn options(node: &TomlValue<'_>, diagnostics: &mut Diagnostics) -> Option<CppOptions> {
    let keys = ["namespace", "includes", "types", "repr_c", "shader_text"];
    let mut table = Table::open(node, node.span.with("`[cpp]`".into()), &keys, diagnostics)?;
    let types = |node: &TomlValue<'_>| {
        let entries = node.entries()?.into_iter();
        entries.map(|(name, node)| Ok((name, type_name(&node)?))).collect()
    };
    Some(CppOptions {
        namespace: table.optional("namespace", namespace),
        includes: table.optional("includes", |node| node.list(include)).unwrap_or_default(),
        types: table.optional("types", types).unwrap_or_default(),
        has_twins: table.optional("repr_c", TomlValue::boolean).map(|key| key.value),
        omits_shader_text: table
            .optional("shader_text", TomlValue::boolean)
            .is_some_and(|key| !key.value),
    })
}

fn namespace(node: &TomlValue<'_>) -> Result<Name, Diagnostic> {
    let text = node.string()?;
    let path = text.value.trim().trim_start_matches("::");
    match path.split("::").all(is_identifier) {
        true => Ok(text.span.with(path.into())),
        false => Err(text.refusal("a namespace", "\"engine::gpu\"")),
    }
}

/// A path with neither quotes nor brackets gets quotes, which find a system's headers too.
pub(super) fn include(node: &TomlValue<'_>) -> Result<String, Diagnostic> {
    let text = node.string()?;
    let written = text.value.trim();
    let inside = |start, end| written.strip_prefix(start)?.strip_suffix(end);
    let (system, local) = (inside('<', '>'), inside('"', '"'));
    let path = system.or(local).unwrap_or(written);
    let is_unsafe = |c: char| c.is_control() || "<>\"\\".contains(c);
    if path.is_empty() || path.starts_with('#') || path.contains(is_unsafe) {
        return Err(
            text.refusal("the path of a header", "\"<glm/vec3.hpp>\" or \"engine/maths.h\"")
        );
    }
    Ok(if system.is_some() { format!("<{path}>") } else { format!("\"{path}\"") })
}

fn type_name(node: &TomlValue<'_>) -> Result<String, Diagnostic> {
    let text = node.string()?;
    let name = text.value.trim();
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_:<>, ".contains(c);
    let is_balanced = name.matches('<').count() == name.matches('>').count();
    match !name.is_empty() && name.chars().all(is_allowed) && is_balanced {
        // Bare, it could be hidden by something of the schema's.
        true if !name.contains("::") => Ok(format!("::{name}")),
        true => Ok(name.into()),
        false => Err(text.refusal("the name of a C++ type", "\"glm::vec3\"")),
    }
}
