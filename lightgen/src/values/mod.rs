//! `lightgen pack` and `lightgen unpack`: a buffer's values as JSON, packed by interpretation.
//!
//! The bytes are the generated Rust's. Both take their offsets from the layout, and a light's slots
//! from one typed tree.

mod call;
mod json;
mod lanes;
mod leaves;
mod node;
mod pack;
mod packed;
mod site;
mod unpack;

use std::path::Path;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::layout::{BufferLayout, Layout};
pub(crate) use call::call;
use json::Json;
use node::Node;

pub(crate) fn buffer_named<'a>(
    layout: &'a Layout,
    name: &str,
) -> Result<&'a BufferLayout, Diagnostic> {
    let own = || layout.buffers.iter().filter(|layout| !layout.buffer.record.header.is_imported);
    own().find(|layout| layout.buffer.name().value == name).ok_or_else(|| {
        let names = own().map(|layout| layout.buffer.name().value.as_str());
        Diagnostic::error(format!("the schema has no buffer `{name}`")).suggest(name, names)
    })
}

pub(crate) fn pack(
    layout: &Layout,
    buffer: &BufferLayout,
    file: &Path,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<u8>> {
    let json = diagnostics.ok(Json::read(file))?;
    Some(pack::buffer(&layout.schema, buffer, &Node::root(&json, file), diagnostics))
}

pub(crate) fn unpack(
    layout: &Layout,
    buffer: &BufferLayout,
    file: &Path,
    diagnostics: &mut Diagnostics,
) -> Option<String> {
    let bytes =
        diagnostics.ok(std::fs::read(file).map_err(|cause| Diagnostic::io("read", file, &cause)))?;
    let json = unpack::buffer(&layout.schema, buffer, &bytes);
    let json = diagnostics
        .ok(json.map_err(|cause| Diagnostic::error(format!("{}: {cause}", file.display()))))?;

    // What a frame debugger saved may hold more than the schema describes, and that is worth knowing.
    let mut faults = Diagnostics::default();
    let again = pack::buffer(&layout.schema, buffer, &Node::root(&json, file), &mut faults);
    if let Some(fault) = faults.first_error() {
        let warning =
            Diagnostic::warning(format!("no packer writes these bytes: {}", fault.message()));
        diagnostics.push(warning.help("`pack` will refuse these values"));
        return Some(format!("{json}\n"));
    }
    let mut differing =
        (0..bytes.len()).filter(|&index| bytes[index] != *again.get(index).unwrap_or(&0));
    if let Some(first) = differing.next() {
        let (file, count) = (file.display(), 1 + differing.count());
        let message = format!(
            "{file}: packing these values would change {count} of its bytes, the first at {first}"
        );
        diagnostics.push(Diagnostic::warning(message).help(
            "lightgen zeroes padding, unused lanes and spare entries, and stops at the buffer's end; \
             check that this is the right buffer",
        ));
    }
    Some(format!("{json}\n"))
}
