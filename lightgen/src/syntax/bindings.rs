//! The tables `[group.X]`, `[vertex.X]` and `[pipeline.X]`.

use super::declarations::{Entry, Group, ItemKind, Pipeline, Vertex};
use super::expression::TypeExpr;
use super::parser::{parse_field, parse_type};
use super::records::{record, targets};
use super::table::{Table, TomlValue, open};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::keyword::{Stage, StepMode};
use crate::source::{Name, Spanned};

pub(super) fn group(
    name: &Name,
    node: &TomlValue<'_>,
    diagnostics: &mut Diagnostics,
) -> Option<(String, ItemKind)> {
    let mut table = open(
        "group",
        name,
        node,
        &["index", "visibility", "entries", "targets", "doc"],
        diagnostics,
    )?;
    let nodes =
        table.required("entries", "[\"camera: Camera\"]", |node| not_empty(node, node.elements()?));
    let group = Group {
        index: table.optional("index", TomlValue::expr),
        visibility: table.optional("visibility", stages),
        targets: table.optional("targets", targets),
        entries: nodes?.iter().filter_map(|node| entry(node, table.diagnostics)).collect(),
    };
    Some((table.doc(), ItemKind::Group(group)))
}

fn not_empty<T>(node: &TomlValue<'_>, list: Vec<T>) -> Result<Vec<T>, Diagnostic> {
    match list.is_empty() {
        true => Err(Diagnostic::error("this list needs at least one entry").at(&node.span)),
        false => Ok(list),
    }
}

fn stages(node: &TomlValue<'_>) -> Result<Spanned<Vec<Stage>>, Diagnostic> {
    Ok(node.span.with(not_empty(node, node.list(|stage| Ok(stage.keyword()?.value))?)?))
}

fn entry(node: &TomlValue<'_>, diagnostics: &mut Diagnostics) -> Option<Entry> {
    if !node.value.is_table() {
        let text = node.text().map_err(|_| node.expected("\"name: type\" or a table"));
        let (name, ty) = diagnostics.ok(text.and_then(|text| parse_field(&text)))?;
        return Some(plain(name, ty));
    }
    let keys = [
        "name",
        "type",
        "doc",
        "binding",
        "visibility",
        "access",
        "dynamic",
        "filterable",
        "count",
    ];
    let mut table = Table::open(node, node.span.with("this entry".into()), &keys, diagnostics)?;
    let name = table.required("name", "\"albedo\"", TomlValue::name);
    let ty = table.required("type", "\"texture_2d<f32>\"", |node| parse_type(&node.text()?));
    Some(Entry {
        doc: table.doc(),
        binding: table.optional("binding", TomlValue::expr),
        visibility: table.optional("visibility", stages),
        access: table.optional("access", TomlValue::keyword),
        dynamic: table.flag("dynamic"),
        filterable: table.optional("filterable", TomlValue::boolean),
        count: table.optional("count", TomlValue::expr),
        name: name?,
        ty: ty?,
    })
}

fn plain(name: Name, ty: TypeExpr) -> Entry {
    Entry {
        name,
        ty,
        doc: String::new(),
        binding: None,
        visibility: None,
        access: None,
        dynamic: None,
        filterable: None,
        count: None,
    }
}

pub(super) fn vertex(
    name: &Name,
    node: &TomlValue<'_>,
    diagnostics: &mut Diagnostics,
) -> Option<(String, ItemKind)> {
    let mut table = open(
        "vertex",
        name,
        node,
        &["fields", "step", "first_location", "size", "doc"],
        diagnostics,
    )?;
    let step =
        table.optional("step", TomlValue::keyword).map_or(StepMode::Vertex, |step| step.value);
    let first_location = table.optional("first_location", TomlValue::expr);
    Some((
        table.doc(),
        ItemKind::Vertex(Box::new(Vertex { record: record(&mut table)?, step, first_location })),
    ))
}

pub(super) fn pipeline(
    name: &Name,
    node: &TomlValue<'_>,
    diagnostics: &mut Diagnostics,
) -> Option<(String, ItemKind)> {
    let mut table =
        open("pipeline", name, node, &["groups", "vertex", "push", "targets", "doc"], diagnostics)?;
    let [groups, vertices] = ["groups", "vertex"]
        .map(|key| table.optional(key, |node| node.list(TomlValue::name)).unwrap_or_default());
    let pipeline = Pipeline {
        groups,
        vertices,
        push: table.optional("push", TomlValue::name),
        targets: table.optional("targets", targets),
    };
    Some((table.doc(), ItemKind::Pipeline(pipeline)))
}
