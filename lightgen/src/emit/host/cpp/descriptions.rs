//! Groups, vertices and pipelines as constants.

use super::module::{Module, Part};
use super::names;
use super::text::{braced, comment, quoted};
use crate::emit::host::braces::text::cell;
use crate::emit::host::braces::text::indented;
use crate::emit::host::braces::wrap::wrapped;
use crate::plan::descriptions::{Cell, Constant, Description, Table, rows_of};

pub(super) fn declare(module: &Module<'_>, descriptions: &[Description<'_>]) {
    let row_name = |name: &str| module.name(format!("the row {name}"), name).0;
    for row in rows_of(descriptions) {
        let members = row.columns.iter().map(|(name, note, sample)| {
            format!("{}{} {name};\n", comment("", note), cell_type(sample))
        });
        let (doc, members) = (comment("", row.note), indented(&members.collect::<String>()));
        module.add(Part::Types, &format!("{doc}struct {} {{\n{members}}};\n", row_name(row.name)));
    }
    for Description { name, header, note, constants, tables } in descriptions {
        let constants = constants.iter().map(|Constant { name, note, value, .. }| {
            format!(
                "{}static constexpr {} {} = {};\n",
                comment("", note),
                cell_type(value),
                names::escaped(name),
                cell(value, quoted)
            )
        });
        let tables = tables.iter().map(|Table { name, note, row, rows }| {
            let (ty, length) = (module.home.path(&row_name(row.name)), rows.len());
            let rows: String = rows
                .iter()
                .map(|cells| wrapped(&(braced(cells.iter().map(|own| cell(own, quoted))) + ","), 2))
                .collect();
            let value = if rows.is_empty() { "{}".into() } else { format!("{{{{\n{rows}}}}}") };
            format!(
                "{}static constexpr std::array<{ty}, {length}> {name}{value};\n",
                comment("", note)
            )
        });
        let members = indented(&constants.chain(tables).collect::<String>());
        module.add(
            Part::Types,
            &format!(
                "{}struct {} {{\n{members}}};\n",
                comment(&header.doc, note),
                names::item(name)
            ),
        );
    }
}

fn cell_type(cell: &Cell) -> &'static str {
    match cell {
        Cell::Code(_) => "std::uint32_t",
        Cell::Bytes(_) => "std::uint64_t",
        Cell::Flag(_) => "bool",
        Cell::Text(_) => "const char*",
    }
}
