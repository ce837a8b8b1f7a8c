//! A field, written as `"name: type"` or as a table.

use super::declarations::Field;
use super::expression::TypeExpr;
use super::parser::{parse_field, parse_type};
use super::table::{Table, TomlValue};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::Name;

const KEYS: [&str; 15] = [
    "name",
    "type",
    "doc",
    "default",
    "offset",
    "align",
    "size",
    "row_major",
    "count_of",
    "overflow",
    "format",
    "dense",
    "flatten",
    "when_empty",
    "points_to",
];

/// The entries of a `fields` array.
pub(crate) fn nodes<'a>(fields: &TomlValue<'a>) -> Result<Vec<TomlValue<'a>>, Diagnostic> {
    let nodes = fields.elements().map_err(|error| {
        error.help("the order of fields matters, so write `fields = [\"name: type\", ...]`")
    })?;
    if nodes.is_empty() {
        return Err(Diagnostic::error("`fields` is empty")
            .at(&fields.span)
            .help("no shader language allows a struct without members; add a field"));
    }
    Ok(nodes)
}

pub(super) fn read(node: &TomlValue<'_>, diagnostics: &mut Diagnostics) -> Option<Field> {
    if !node.value.is_table() {
        let text = node.text().map_err(|_| node.expected("\"name: type\" or a table"));
        let (name, ty) = diagnostics.ok(text.and_then(|text| parse_field(&text)))?;
        return Some(plain(name, ty));
    }
    let mut table = Table::open(node, node.span.with("this field".into()), &KEYS, diagnostics)?;
    let name = table.required("name", "\"color\"", TomlValue::name);
    let ty = table.required("type", "\"vec3f\"", |node| parse_type(&node.text()?));
    Some(Field {
        doc: table.doc(),
        default: table.optional("default", TomlValue::init),
        offset: table.optional("offset", TomlValue::expr),
        align: table.optional("align", TomlValue::expr),
        size: table.optional("size", TomlValue::expr),
        row_major: table.flag("row_major"),
        dense: table.flag("dense"),
        flatten: table.flag("flatten"),
        when_empty: table.optional("when_empty", TomlValue::init),
        points_to: table.optional("points_to", TomlValue::name),
        count_of: table.optional("count_of", TomlValue::name),
        overflow: table.optional("overflow", TomlValue::keyword),
        format: table.optional("format", super::format::read),
        name: name?,
        ty: ty?,
    })
}

fn plain(name: Name, ty: TypeExpr) -> Field {
    Field {
        name,
        ty,
        doc: String::new(),
        default: None,
        offset: None,
        align: None,
        size: None,
        row_major: None,
        points_to: None,
        count_of: None,
        overflow: None,
        format: None,
        dense: None,
        flatten: None,
        when_empty: None,
    }
}
