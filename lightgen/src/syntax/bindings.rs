//! The tables `[group.X]`, `[vertex.X]` and `[pipeline.X]`.

use std::collections::HashMap;

use super::declarations::{Entry, Group, Item, ItemKind, Pipeline, Vertex};
use super::expression::{BinaryOp, Expr, ExprKind, Literal, TypeExpr};
use super::parser::{parse_field, parse_type};
use super::records::{record, targets};
use super::table::{Table, TomlValue, open};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::keyword::{Space, Stage, StepMode};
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

/// A buffer that states no place takes that of the first entry of its file that binds it. Its own
/// block and constants then agree with the group's.
pub(super) fn place_buffers(items: &mut [Item]) {
    let mut places = HashMap::new();
    for item in items.iter() {
        let ItemKind::Group(group) = &item.kind else { continue };
        let (mut last_stated, mut steps) = (None, 0);
        for entry in &group.entries {
            if entry.binding.is_some() {
                (last_stated, steps) = (entry.binding.as_ref(), 0);
            }
            let place = || (group.index.clone(), binding_after(last_stated, steps, &entry.name));
            places.entry(entry.ty.name.value.clone()).or_insert_with(place);
            steps += 1;
        }
    }
    for Item { name, kind, .. } in items {
        if let ItemKind::Buffer(_, own) = kind
            && matches!(own.space, Space::Uniform | Space::Storage)
            && own.reference.is_none()
            && (own.group.is_none() && own.binding.is_none())
            && let Some((group, binding)) = places.remove(&name.value)
        {
            (own.group, own.binding) = (group, Some(binding));
        }
    }
}

fn binding_after(stated: Option<&Expr>, steps: i128, entry: &Name) -> Expr {
    let at_entry = |kind| Expr { kind, span: entry.span.clone() };
    let count =
        at_entry(ExprKind::Literal(Literal::Integer { value: steps, suffix: None, is_hex: false }));
    match stated {
        None => count,
        Some(stated) if steps == 0 => stated.clone(),
        Some(stated) => {
            at_entry(ExprKind::Binary(BinaryOp::Add, stated.clone().into(), count.into()))
        }
    }
}
