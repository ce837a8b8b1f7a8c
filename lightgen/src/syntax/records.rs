//! The tables `[struct.X]` and `[buffer.X]`.

use super::declarations::{Binding, ItemKind, Record};
use super::expression::Expr;
use super::field;
use super::table::{Table, TomlValue, open};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::keyword::{Keyword, Space};
use crate::source::{Name, Span, Spanned};
use crate::targets::Target;

const RECORD_KEYS: [&str; 5] = ["fields", "layout", "size", "aliases", "doc"];

pub(super) fn structure(
    name: &Name,
    node: &TomlValue<'_>,
    diagnostics: &mut Diagnostics,
) -> Option<(String, ItemKind)> {
    let mut table =
        open("struct", name, node, &[&RECORD_KEYS[..], &["write"]].concat(), diagnostics)?;
    Some((
        table.doc(),
        ItemKind::Struct(Record { write: table.flag("write"), ..record(&mut table)? }),
    ))
}

pub(super) fn buffer(
    name: &Name,
    node: &TomlValue<'_>,
    diagnostics: &mut Diagnostics,
) -> Option<(String, ItemKind)> {
    let own_keys = ["space", "group", "binding", "instance", "access", "max_size", "targets"];
    let keys = [&RECORD_KEYS[..], &own_keys, &["memory", "array", "reference", "reference_align"]]
        .concat();
    let mut table = open("buffer", name, node, &keys, diagnostics)?;
    let (doc, record) = (table.doc(), record(&mut table));
    let (instance, nameless) = table.optional("instance", instance).unwrap_or_default();
    let binding = Binding {
        group: table.optional("group", TomlValue::expr),
        binding: table.optional("binding", TomlValue::expr),
        instance,
        nameless,
        memory: table.optional("memory", |node| {
            Ok(node.span.with(node.list(|own| Ok(own.keyword()?.value))?))
        }),
        array: table.optional("array", array).flatten(),
        reference: table.flag("reference"),
        reference_align: table.optional("reference_align", TomlValue::expr),
        access: table.optional("access", TomlValue::keyword),
        max_size: table.optional("max_size", TomlValue::expr),
        targets: table.optional("targets", targets),
        space: table.required("space", "\"uniform\"", space)?,
    };
    Some((doc, ItemKind::Buffer(record?, Box::new(binding))))
}

pub(super) fn record(table: &mut Table<'_, '_>) -> Option<Record> {
    let aliases = table.optional("aliases", |node| node.list(TomlValue::name)).unwrap_or_default();
    let rule = table.optional("layout", TomlValue::keyword);
    let size = table.optional("size", TomlValue::expr);
    let nodes = table.required("fields", "[\"color: vec3f\"]", field::nodes)?;
    let fields = nodes.iter().filter_map(|node| field::read(node, table.diagnostics)).collect();
    Some(Record { fields, rule, size, aliases, write: None })
}

pub(super) fn targets(node: &TomlValue<'_>) -> Result<Vec<Target>, Diagnostic> {
    let targets = node.list(|element| Ok(element.keyword()?.value))?;
    if targets.is_empty() {
        return Err(Diagnostic::error("`targets` is empty, so nothing would be generated")
            .at(&node.span)
            .help("name a target, or remove the key"));
    }
    Ok(targets)
}

fn space(node: &TomlValue<'_>) -> Result<Space, Diagnostic> {
    let word = node.string()?.value;
    let spaces = [Space::Uniform, Space::Storage, Space::Push, Space::Loose];
    spaces.into_iter().find(|space| space.word() == word).ok_or_else(|| {
        let error = Diagnostic::error(format!("unknown space `{word}`")).at(&node.span);
        match word.as_str() {
            "vertex" => error.help("declare a vertex buffer as `[vertex.Name]`"),
            _ => error.suggest(&word, spaces.map(Space::word)),
        }
    })
}

/// The name, or where the value is false.
fn instance(node: &TomlValue<'_>) -> Result<(Option<Name>, Option<Span>), Diagnostic> {
    match node.boolean() {
        Ok(flag) => Ok((None, (!flag.value).then_some(flag.span))),
        Err(_) => Ok((Some(node.name()?), None)),
    }
}

fn array(node: &TomlValue<'_>) -> Result<Option<Spanned<Option<Expr>>>, Diagnostic> {
    match node.boolean() {
        Ok(flag) => Ok(flag.value.then(|| node.span.with(None))),
        Err(_) => Ok(Some(node.span.with(Some(node.expr()?)))),
    }
}
