//! What a header takes from those of linked schemas.

use super::home::Home;
use super::names::{self, Companion};
use crate::diagnostic::Diagnostic;
use crate::layout::{Link, Route, Selection};
use crate::model::Schema;
use crate::plan::descriptions::layout_name;

pub(super) fn has_twins(schema: &Schema) -> bool {
    schema.cpp.has_twins.unwrap_or(schema.rust.twins.is_some())
}

pub(super) fn home(link: &Link) -> Result<Home, Diagnostic> {
    Home::new(&link.stem, link.layout.schema.cpp.namespace.as_ref())
}

/// With its quotes or brackets. An indirect link is included by the header that states it.
pub(super) fn include(link: &Link) -> Option<String> {
    let Route::Direct(paths) = &link.route else { return None };
    Some(paths.cpp.clone().unwrap_or_else(|| format!("\"{}.hpp\"", link.stem)))
}

/// The declarations that make `items`, which `link` has, members of this namespace too.
pub(super) fn adopt(
    link: &Link,
    items: &Selection<'_>,
    importer: &Schema,
) -> Result<String, Diagnostic> {
    let (own, theirs) = (&importer.engine_types, &link.layout.schema.engine_types);
    if own.len() != theirs.len() || own.iter().any(|ty| !theirs.contains(ty)) {
        let message = format!(
            "the C++ of the linked schema `{}` holds vectors or matrices in other types",
            link.stem
        );
        return Err(Diagnostic::error(message)
            .at(&link.span)
            .help("give both the same `[cpp] types`"));
    }
    let mut declared: Vec<String> =
        items.all_headers().map(|header| names::item(&header.name)).collect();
    declared.extend(items.groups.iter().map(|group| names::item(group.name())));
    declared.extend(items.vertices.iter().map(|own| names::item(layout_name(own.vertex.name()))));
    for light in &items.lights {
        declared.extend(light.kinds.iter().map(|kind| names::kind(&light.header.name, &kind.name)));
    }
    for packing in &items.packings {
        declared.extend(packing.decodable().map(|form| names::slots(packing, form)));
    }
    if has_twins(importer) && has_twins(&link.layout.schema) {
        declared.extend(
            items
                .without_vertices()
                .structs
                .iter()
                .map(|layout| Companion::Raw.of(layout.record.name())),
        );
    }
    declared.extend(items.lights.first().map(|_| "validate".into()));
    declared.extend(items.enums.iter().find(|item| item.is_flags).map(|_| "contains".into()));
    let home = home(link)?;
    Ok(declared.iter().map(|name| format!("using {};\n", home.path(name))).collect())
}
