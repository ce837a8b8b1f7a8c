//! Functions and falloffs.

use super::declarations::{Bodies, Body, Falloff, FalloffPart, Function, ItemKind};
use super::expression::{Statement, StatementKind, ValueTypeExpr};
use super::statement_parser::{parse_body, parse_parameter, parse_value_type};
use super::table::{Table, TomlValue, open};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::keyword::{FalloffKey, Keyword};
use crate::source::Name;

pub(super) fn function(
    name: &Name,
    node: &TomlValue<'_>,
    diagnostics: &mut Diagnostics,
) -> Option<(String, ItemKind)> {
    let mut table =
        open("function", name, node, &["params", "returns", "body", "kinds", "doc"], diagnostics)?;
    let mut doc = table.doc();
    let nodes = table.optional("params", TomlValue::elements).unwrap_or_default();
    let parameters =
        nodes.iter().filter_map(|node| parameter(node, &mut doc, table.diagnostics)).collect();
    let returns = table.required("returns", "\"f32\"", |node| parse_value_type(&node.text()?));
    let bodies = match table.optional("kinds", TomlValue::entries) {
        None => Bodies::One(table.required("body", "\"return 1 / (d * d);\"", body)?),
        Some(entries) => {
            table.optional::<()>("body", |node| {
                Err(Diagnostic::error("a function has `body` or `kinds`, not both").at(&node.span))
            });
            let bodies = entries
                .into_iter()
                .filter_map(|(name, node)| Some((name, table.diagnostics.ok(body(&node))?)));
            Bodies::ByKind(bodies.collect())
        }
    };
    Some((doc, ItemKind::Function(Box::new(Function { parameters, returns: returns?, bodies }))))
}

/// A parameter's own doc is added to the function's `doc`.
fn parameter(
    node: &TomlValue<'_>,
    doc: &mut String,
    diagnostics: &mut Diagnostics,
) -> Option<(Name, ValueTypeExpr)> {
    if !node.value.is_table() {
        return diagnostics.ok(node.text().and_then(|text| parse_parameter(&text)));
    }
    let owner = node.span.with("this parameter".into());
    let mut table = Table::open(node, owner, &["name", "type", "doc"], diagnostics)?;
    let ty = table.required("type", "\"f32\"", |node| parse_value_type(&node.text()?));
    let (name, own_doc) = (table.required("name", "\"d\"", TomlValue::name)?, table.doc());
    if !own_doc.is_empty() {
        *doc = format!("{}\n`{name}`: {own_doc}", doc.trim_end());
    }
    Some((name, ty?))
}

fn body(node: &TomlValue<'_>) -> Result<Body, Diagnostic> {
    let statements = match node.value.is_str() {
        true => parse_body(&node.text()?)?,
        false => {
            vec![Statement { kind: StatementKind::Return(node.expr()?), span: node.span.clone() }]
        }
    };
    Ok(node.span.with(statements))
}

pub(super) fn falloff(
    name: &Name,
    node: &TomlValue<'_>,
    diagnostics: &mut Diagnostics,
) -> Option<(String, ItemKind)> {
    let part_keys: Vec<&str> =
        FalloffKey::ALL.iter().map(|key| key.word()).chain(["shape", "function", "doc"]).collect();
    let mut table =
        open("falloff", name, node, &[&["of", "kinds"], &part_keys[..]].concat(), diagnostics)?;
    let entries = table.optional("kinds", TomlValue::entries).unwrap_or_default();
    let kinds = entries.into_iter().filter_map(|(name, node)| {
        let part = part(&mut open("kind", &name, &node, &part_keys, table.diagnostics)?);
        Some((name, part))
    });
    let (kinds, common) = (kinds.collect(), part(&mut table));
    let of = table.required("of", "\"PackedLight\"", TomlValue::name)?;
    Some((table.doc(), ItemKind::Falloff(Box::new(Falloff { of, common, kinds }))))
}

fn part(table: &mut Table<'_, '_>) -> FalloffPart {
    let inputs = FalloffKey::ALL
        .iter()
        .filter_map(|&key| Some((key, table.optional(key.word(), TomlValue::expr)?)));
    FalloffPart {
        inputs: inputs.collect(),
        function: table.optional("function", TomlValue::name),
        shape: table.optional("shape", TomlValue::keyword).map(|shape| shape.value),
    }
}
