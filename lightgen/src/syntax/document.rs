//! The top level of a schema, and its items.

use std::ops::Range;
use std::path::Path;

use toml::de::{DeTable, DeValue};

use super::declarations::{
    DerivePath, Document, EnumEntry, Item, ItemKind, RustOptions, Twins, packing_key,
};
use super::expression::{ExprKind, Literal};
use super::lexer::{identifier, is_identifier};
use super::parser::parse_type;
use super::table::{MOVE_TO_TOP, TOP_KEYS, Table, TomlValue, open, too_deep};
use super::{bindings, check, cpp, devices, function, imports, light, records};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::limits;
use crate::source::{Name, Span, pasting_hint};

const FORMAT: i128 = 1;

type ItemReader = fn(&Name, &TomlValue<'_>, &mut Diagnostics) -> Option<(String, ItemKind)>;

const SECTIONS: [(&str, ItemReader); 12] = [
    ("const", constant),
    ("enum", enumeration),
    ("flags", flags),
    ("struct", records::structure),
    ("buffer", records::buffer),
    ("light", light::light),
    ("packing", light::packing),
    ("function", function::function),
    ("falloff", function::falloff),
    ("group", bindings::group),
    ("vertex", bindings::vertex),
    ("pipeline", bindings::pipeline),
];

pub(super) fn parse(file: &Span, diagnostics: &mut Diagnostics) -> Document {
    let tree = DeTable::parse(file.text())
        .map_err(|error| invalid_toml(file, error.message(), error.span().unwrap_or(0..0)));
    let Some(tree) = diagnostics.ok(tree) else { return Document::default() };
    let tree = DeValue::Table(tree.into_inner());
    if let Some(range) = too_deep(&tree) {
        let message = format!("this nests more than {} tables and arrays", limits::TOML_DEPTH);
        diagnostics.push(Diagnostic::error(message).at(&file.at(range)));
        // Dropping the tree would recurse as deeply.
        std::mem::forget(tree);
        return Document::default();
    }
    let root = TomlValue { value: &tree, span: file.at(0..0) };
    // A later format may have any keys, so nothing else is worth reporting.
    diagnostics.ok(check_format(&root)).and_then(|()| read(&root, diagnostics)).unwrap_or_default()
}

fn invalid_toml(file: &Span, message: &str, range: Range<usize>) -> Diagnostic {
    let hint =
        pasting_hint(file.text(), range.clone(), "TOML allows it only in strings and comments");
    let error = Diagnostic::error(format!("invalid TOML: {message}")).at(&file.at(range));
    let is_named_otherwise =
        Path::new(&file.source.label).extension().is_some_and(|own| own != "toml");
    let order =
        is_named_otherwise.then(|| "this file was read as the schema, which comes first".into());
    hint.or(order).into_iter().fold(error, Diagnostic::help)
}

fn check_format(root: &TomlValue<'_>) -> Result<(), Diagnostic> {
    let Some((_, node)) = root.entries()?.into_iter().find(|(key, _)| key.value == "format") else {
        return Ok(());
    };
    let error = match node.expr().ok().filter(|_| node.value.is_integer()).map(|expr| expr.kind) {
        Some(ExprKind::Literal(Literal::Integer { value: FORMAT, .. })) => return Ok(()),
        Some(ExprKind::Literal(Literal::Integer { value, .. })) if value > FORMAT => {
            let message = format!("this schema has format {value}: upgrade lightgen to read it");
            Diagnostic::error(message).label(&node.span, format!("this lightgen reads {FORMAT}"))
        }
        _ => Diagnostic::error("`format` must be a whole number from 1, without quotes")
            .at(&node.span)
            .help(format!("write `format = {FORMAT}`")),
    };
    Err(error)
}

fn read(root: &TomlValue<'_>, diagnostics: &mut Diagnostics) -> Option<Document> {
    let mut keys = vec!["format", "targets", "import", "rust", "cpp", "limits", "check"];
    keys.extend(SECTIONS.map(|(key, _)| key));
    let mut table = Table::open(root, root.span.with("the schema".into()), &keys, diagnostics)?;

    let mut items = Vec::new();
    for (key, read_item) in SECTIONS {
        for (name, node) in table.optional(key, TomlValue::entries).unwrap_or_default() {
            if items.len() == limits::ITEM_COUNT {
                let message = format!("this file has over {} items", limits::ITEM_COUNT);
                table.diagnostics.push(Diagnostic::error(message).at(&name.span));
                return None;
            }
            if !table.diagnostics.is_full()
                && let Some(name) = table.diagnostics.ok(identifier(name))
                && table.diagnostics.ok(check_not_strayed(&name, &node, key)).is_some()
                && let Some((doc, kind)) = read_item(&name, &node, table.diagnostics)
            {
                let key = match kind {
                    ItemKind::Packing(_) => packing_key(&name.value),
                    _ => name.value.clone(),
                };
                items.push(Item { key, name, doc, kind });
            }
        }
    }
    bindings::place_buffers(&mut items);
    let imports = table.optional("import", TomlValue::elements).unwrap_or_default();
    let rust = table.optional("rust", |node| Ok(node.clone()));
    let cpp = table.optional("cpp", |node| Ok(node.clone()));
    let limits = table.optional("limits", |node| Ok(node.clone()));
    let check = table.optional("check", |node| Ok(node.clone()));
    Some(Document {
        targets: table.optional("targets", records::targets),
        imports: imports.iter().filter_map(|node| imports::read(node, table.diagnostics)).collect(),
        rust: rust.and_then(|node| rust_options(&node, table.diagnostics)).unwrap_or_default(),
        cpp: cpp.and_then(|node| cpp::options(&node, table.diagnostics)).unwrap_or_default(),
        limits: limits
            .and_then(|node| devices::limits(&node, table.diagnostics))
            .unwrap_or_default(),
        check: check.and_then(|node| check::table(&node, table.diagnostics)),
        items,
    })
}

/// In TOML a key belongs to the last header above it, and no item is a bare list.
fn check_not_strayed(name: &Name, node: &TomlValue<'_>, section: &str) -> Result<(), Diagnostic> {
    if !node.value.is_array() || !TOP_KEYS.contains(&name.value.as_str()) {
        return Ok(());
    }
    let error = Diagnostic::error(format!("`{name}` is in the table `[{section}]`"));
    Err(error.at(&name.span).help(MOVE_TO_TOP))
}

fn rust_options(node: &TomlValue<'_>, diagnostics: &mut Diagnostics) -> Option<RustOptions> {
    let owner = node.span.with("`[rust]`".into());
    let keys = ["repr_c", "derives", "plain_derives", "shader_text", "wgpu"];
    let mut table = Table::open(node, owner, &keys, diagnostics)?;
    let derives = table.optional("derives", |node| node.list(derive_path)).unwrap_or_default();
    let repr_c = table.optional("repr_c", TomlValue::boolean);
    if let (Some(first), None) = (derives.first(), table.optional("repr_c", |_| Ok(()))) {
        let error =
            Diagnostic::error("`derives` are for `#[repr(C)]` twins, and `[rust]` has no `repr_c`");
        table.diagnostics.push(
            error
                .at(&first.span)
                .help("add `repr_c = true`, or write `plain_derives` for the ordinary types"),
        );
    }
    let shader_text = table.optional("shader_text", TomlValue::boolean);
    Some(RustOptions {
        uses_wgpu: table.flag("wgpu").is_some(),
        plain_derives: table
            .optional("plain_derives", |node| node.list(derive_path))
            .unwrap_or_default(),
        twins: repr_c.is_some_and(|key| key.value).then_some(Twins { derives }),
        omits_shader_text: shader_text.is_some_and(|key| !key.value),
    })
}

fn derive_path(node: &TomlValue<'_>) -> Result<DerivePath, Diagnostic> {
    let path = node.string()?;
    let segments = path.value.trim().trim_start_matches("::").split("::").map(str::to_owned);
    let segments: Vec<String> = segments.collect();
    if !segments.iter().all(|segment| is_identifier(segment)) {
        return Err(Diagnostic::error(format!("`{path}` is not the path of a derive macro"))
            .at(&path.span)
            .help("give one path to a string, such as \"bytemuck::Pod\""));
    }
    Ok(path.span.with(segments))
}

fn constant(
    name: &Name,
    node: &TomlValue<'_>,
    diagnostics: &mut Diagnostics,
) -> Option<(String, ItemKind)> {
    if !node.value.is_table() {
        let value = diagnostics.ok(node.init())?;
        return Some((String::new(), ItemKind::Constant { ty: None, value }));
    }
    let mut table = open("constant", name, node, &["type", "value", "doc"], diagnostics)?;
    let doc = table.doc();
    let ty = table.optional("type", |node| parse_type(&node.text()?));
    Some((doc, ItemKind::Constant { ty, value: table.required("value", "8", TomlValue::init)? }))
}

fn enumeration(
    name: &Name,
    node: &TomlValue<'_>,
    diagnostics: &mut Diagnostics,
) -> Option<(String, ItemKind)> {
    let mut table = open("enum", name, node, &["values", "doc"], diagnostics)?;
    Some((table.doc(), ItemKind::Enum(members(&mut table, "values")?)))
}

fn flags(
    name: &Name,
    node: &TomlValue<'_>,
    diagnostics: &mut Diagnostics,
) -> Option<(String, ItemKind)> {
    let mut table = open("flags", name, node, &["bits", "doc"], diagnostics)?;
    Some((table.doc(), ItemKind::Flags(members(&mut table, "bits")?)))
}

fn members(table: &mut Table<'_, '_>, key: &str) -> Option<Vec<EnumEntry>> {
    const EXAMPLE: &str = "{ A = 0, B = 1 }";
    let entries = table.required(key, EXAMPLE, |node| {
        let entries = node.entries().ok().filter(|entries| !entries.is_empty());
        entries.ok_or_else(|| {
            Diagnostic::error(format!("`{key}` must be a table with at least one name"))
                .at(&node.span)
                .help(format!("write, for example, `{key} = {EXAMPLE}`"))
        })
    })?;
    let read = entries.into_iter().map(|(name, node)| member(name, &node, table.diagnostics));
    Some(read.flatten().collect())
}

fn member(name: Name, node: &TomlValue<'_>, diagnostics: &mut Diagnostics) -> Option<EnumEntry> {
    let name = diagnostics.ok(identifier(name))?;
    if !node.value.is_table() {
        return Some(EnumEntry { name, doc: String::new(), value: diagnostics.ok(node.expr())? });
    }
    let mut table = open("member", &name, node, &["value", "doc"], diagnostics)?;
    Some(EnumEntry {
        doc: table.doc(),
        value: table.required("value", "0", TomlValue::expr)?,
        name,
    })
}
