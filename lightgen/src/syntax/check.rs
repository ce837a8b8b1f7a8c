//! The table `[check]`.

use super::declarations::{ByGlob, CheckTable};
use super::table::{Table, TomlValue};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::Name;

type Result<T> = std::result::Result<T, Diagnostic>;

const KEYS: [&str; 10] = [
    "root",
    "paths",
    "exclude",
    "include_dirs",
    "macros",
    "variants",
    "matches",
    "any_binding",
    "hlsl_api",
    "hlsl_row_major",
];

pub(super) fn table(node: &TomlValue<'_>, diagnostics: &mut Diagnostics) -> Option<CheckTable> {
    let mut table = Table::open(node, node.span.with("`[check]`".into()), &KEYS, diagnostics)?;
    let variants = |node: &TomlValue<'_>| node.list(strings);
    Some(CheckTable {
        span: node.span.clone(),
        root: table.optional("root", TomlValue::string),
        paths: table.optional("paths", strings).unwrap_or_default(),
        exclude: table.optional("exclude", strings).unwrap_or_default(),
        include_dirs: by_glob(&mut table, "include_dirs", &strings, "[\"include\"]"),
        macros: by_glob(&mut table, "macros", &strings, "[\"SHADOWS\", \"MAX_LIGHTS=8\"]"),
        variants: by_glob(&mut table, "variants", &variants, "[[], [\"SKINNED\", \"BONES=4\"]]"),
        matches: by_glob(&mut table, "matches", &strings, "[\"Args=BlurArgs\"]"),
        any_binding: table.optional("any_binding", strings).unwrap_or_default(),
        hlsl_api: by_glob(&mut table, "hlsl_api", &|node| Ok(node.keyword()?.value), "\"vulkan\""),
        is_row_major: table.flag("hlsl_row_major").is_some(),
    })
}

fn strings(node: &TomlValue<'_>) -> Result<Vec<Name>> {
    node.list(|own| own.string())
}

fn by_glob<T>(
    table: &mut Table<'_, '_>,
    key: &str,
    read: &dyn Fn(&TomlValue<'_>) -> Result<T>,
    example: &str,
) -> ByGlob<T> {
    let entries = |node: &TomlValue<'_>| match node.entries() {
        Ok(entries) => {
            entries.into_iter().map(|(glob, own)| Ok((Some(glob), read(&own)?))).collect()
        }
        Err(_) => Ok(vec![(None, read(node)?)]),
    };
    let help =
        format!("write `{key} = {example}`, or for some files `{key}.\"post/*\" = {example}`");
    table
        .optional(key, |node| entries(node).map_err(|error: Diagnostic| error.help(help)))
        .unwrap_or_default()
}
