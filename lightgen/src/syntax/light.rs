//! Lights and packings.

use super::declarations::{ItemKind, Light, PackedKind, Packing, Part, Slot, Values};
use super::expression::Expr;
use super::lexer::identifier;
use super::parser::{parse_binding, parse_expr};
use super::table::{Table, TomlValue, open};
use super::{field, format};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::{Name, Spanned};

pub(crate) const PLACES: &str = "a place is a field, a swizzle, a column or a range of bits: `color.rgb`, `m[1].xyz`, `flags[8..16]`";

pub(super) fn light(
    name: &Name,
    node: &TomlValue<'_>,
    diagnostics: &mut Diagnostics,
) -> Option<(String, ItemKind)> {
    let mut table = open("light", name, node, &["fields", "require", "kinds", "doc"], diagnostics)?;
    let common = part(&mut table);
    let entries =
        table.required("kinds", "{ Point = { fields = [\"position: vec3f\"] } }", |node| {
            let entries = node.entries()?;
            let error = Diagnostic::error("a light needs at least one kind").at(&node.span);
            if entries.is_empty() { Err(error.help("or make it a struct")) } else { Ok(entries) }
        })?;
    let kinds = entries.into_iter().filter_map(|(name, node)| {
        let name = table.diagnostics.ok(identifier(name))?;
        let part = part(&mut open(
            "kind",
            &name,
            &node,
            &["fields", "require", "doc"],
            table.diagnostics,
        )?);
        Some((name, part))
    });
    Some((common.doc.clone(), ItemKind::Light(Light { kinds: kinds.collect(), common })))
}

fn part(table: &mut Table<'_, '_>) -> Part {
    let nodes = table.optional("fields", TomlValue::elements).unwrap_or_default();
    let condition = |node: &TomlValue<'_>| Ok((node.string()?.value, node.expr()?));
    Part {
        doc: table.doc(),
        fields: nodes.iter().filter_map(|node| field::read(node, table.diagnostics)).collect(),
        conditions: table.optional("require", |node| node.list(condition)).unwrap_or_default(),
    }
}

pub(super) fn packing(
    name: &Name,
    node: &TomlValue<'_>,
    diagnostics: &mut Diagnostics,
) -> Option<(String, ItemKind)> {
    let keys = ["from", "size", "write", "tag", "skip", "omit", "let", "slots", "kinds", "doc"];
    let mut table = open("packing", name, node, &keys, diagnostics)?;
    let entries = table.optional("kinds", TomlValue::entries).unwrap_or_default();
    let kinds = entries
        .into_iter()
        .filter_map(|(name, node)| packed_kind(name, &node, table.diagnostics))
        .collect();
    let tag = table.optional("tag", |node| Ok(node.clone()));
    let packing = Packing {
        kinds,
        size: table.optional("size", TomlValue::expr),
        write: table.flag("write"),
        tag: tag.and_then(|node| read_tag(&node, table.diagnostics)),
        skip: table.optional("skip", |node| node.list(TomlValue::name)).unwrap_or_default(),
        omit: table.optional("omit", |node| node.list(TomlValue::name)).unwrap_or_default(),
        common: values(&mut table),
        from: table.required("from", "\"Light\"", TomlValue::name)?,
    };
    Some((table.doc(), ItemKind::Packing(Box::new(packing))))
}

fn packed_kind(
    name: Name,
    node: &TomlValue<'_>,
    diagnostics: &mut Diagnostics,
) -> Option<PackedKind> {
    let mut table =
        open("kind", &name, node, &["code", "as", "shape", "let", "slots", "doc"], diagnostics)?;
    Some(PackedKind {
        doc: table.doc(),
        code: table.optional("code", TomlValue::expr),
        stored_as: table.optional("as", TomlValue::name),
        shape: table.optional("shape", TomlValue::keyword),
        values: values(&mut table),
        name,
    })
}

fn values(table: &mut Table<'_, '_>) -> Values {
    let lets = table.optional("let", |node| node.list(|entry| parse_binding(&entry.text()?)));
    let entries = table.optional("slots", TomlValue::entries).unwrap_or_default();
    let slots = entries.into_iter().filter_map(|(name, node)| slot(name, &node, table.diagnostics));
    Values { lets: lets.unwrap_or_default(), slots: slots.collect() }
}

fn slot(name: Name, node: &TomlValue<'_>, diagnostics: &mut Diagnostics) -> Option<Slot> {
    let name = diagnostics.ok(identifier(name))?;
    if !node.value.is_table() {
        let value = diagnostics.ok(node.expr())?;
        return Some(Slot { name, doc: String::new(), at: None, value, format: None });
    }
    let mut table = open("slot", &name, node, &["at", "value", "format", "doc"], diagnostics)?;
    Some(Slot {
        doc: table.doc(),
        at: table.optional("at", places),
        value: table.optional("value", TomlValue::expr).unwrap_or_else(|| Expr::name(&name)),
        format: table.optional("format", format::read),
        name,
    })
}

/// The tag is a slot whose value lightgen supplies.
fn read_tag(node: &TomlValue<'_>, diagnostics: &mut Diagnostics) -> Option<Slot> {
    let name = node.span.with("tag".to_owned());
    let (at, format) = if node.value.is_table() {
        let mut table =
            Table::open(node, node.span.with("the tag".into()), &["at", "format"], diagnostics)?;
        (table.optional("at", places), table.optional("format", format::read))
    } else {
        (Some(diagnostics.ok(places(node))?), None)
    };
    Some(Slot { value: Expr::name(&name), name, doc: String::new(), at, format })
}

fn places(node: &TomlValue<'_>) -> Result<Spanned<Vec<Expr>>, Diagnostic> {
    let place =
        |node: &TomlValue<'_>| parse_expr(&node.text()?).map_err(|error| error.help(PLACES));
    let places = if node.value.is_array() { node.list(place)? } else { vec![place(node)?] };
    match &places[..] {
        [] => Err(Diagnostic::error("this names no place").at(&node.span).help(PLACES)),
        [only] => Ok(only.span.clone().with(places)),
        _ => Ok(node.span.with(places)),
    }
}
