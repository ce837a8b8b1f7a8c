//! `lightgen pack` and `lightgen unpack`: a buffer's values as JSON.
//!
//! The bytes are a host's, since this interprets the plan and the functions that hosts print.

mod call;
mod json;
mod lanes;
mod leaves;
mod located;
mod pack;
mod packed;
mod site;
mod unpack;

use std::fmt;
use std::path::Path;

pub(crate) use call::call;
use json::Json;
use located::LocatedJson;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::layout::{BufferLayout, Layout};
use crate::plan::{Inputs, Planner};
use crate::targets::Side;

pub(crate) fn buffer_named<'a>(
    layout: &'a Layout,
    name: &str,
) -> Result<&'a BufferLayout, Diagnostic> {
    let items = layout.select(Side::Host, |_| true);
    if let Some(vertex) = items.vertices.iter().find(|own| own.vertex.name().value == name) {
        return Ok(&vertex.buffer);
    }
    let own = || items.buffers.iter().copied().chain(items.vertices.iter().map(|own| &own.buffer));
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
    let json = match (diagnostics.ok(Json::read(file))?, &buffer.record.fields[..]) {
        (list @ Json::List(_), [only]) if buffer.buffer.record.is_vertex => {
            Json::Object([(only.field.name.value.clone(), list)].into())
        }
        (other, _) => other,
    };
    Some(pack::buffer(
        &layout.schema,
        buffer,
        &LocatedJson::root(json, file),
        Vec::new(),
        diagnostics,
    ))
}

/// Bytes that are known to be a buffer's values. They show as JSON, which is never held whole.
pub(crate) struct Unpacked {
    layout: Layout,
    buffer: String,
    bytes: Vec<u8>,
}

impl fmt::Display for Unpacked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let buffer = buffer_named(&self.layout, &self.buffer).map_err(|_| fmt::Error)?;
        let plan = Planner::new(Inputs::Authored).buffer(buffer);
        writeln!(f, "{}", unpack::buffer(&self.layout.schema, &plan, &self.bytes))
    }
}

/// Finds every fault before anything is printed, so that none leaves half of the values behind.
pub(crate) fn unpack(
    layout: Layout,
    buffer: &str,
    file: &Path,
    diagnostics: &mut Diagnostics,
) -> Result<Unpacked, Diagnostic> {
    let found = buffer_named(&layout, buffer)?;
    let bytes = std::fs::read(file).map_err(|cause| Diagnostic::io("read", file, &cause))?;
    if let Some(warning) = pack_again(&layout, found, &bytes, file)? {
        diagnostics.push(warning);
    }
    Ok(Unpacked { layout, buffer: buffer.into(), bytes })
}

/// What a frame debugger saved may hold more than the schema describes, and that gives a warning.
fn pack_again(
    layout: &Layout,
    buffer: &BufferLayout,
    bytes: &[u8],
    file: &Path,
) -> Result<Option<Diagnostic>, Diagnostic> {
    let plan = Planner::new(Inputs::Authored).buffer(buffer);
    let values = LocatedJson::root(unpack::buffer(&layout.schema, &plan, bytes), file);
    let (room, mut faults) = (Vec::with_capacity(bytes.len()), Diagnostics::default());
    let again = pack::buffer(&layout.schema, buffer, &values, room, &mut faults);
    if let Some(fault) = faults.first_error() {
        if let Some(error) = values.first_invalid() {
            return Err(error);
        }
        let warning =
            Diagnostic::warning(format!("no packer writes these bytes: {}", fault.message()));
        return Ok(Some(warning.help("`pack` will refuse these values")));
    }
    let mut differing =
        (0..bytes.len()).filter(|&index| bytes[index] != *again.get(index).unwrap_or(&0));
    Ok(differing.next().map(|first| {
        let (file, count) = (file.display(), 1 + differing.count());
        let message = format!(
            "{file}: packing these values would change {count} of its bytes, the first at {first}"
        );
        Diagnostic::warning(message).help(
            "lightgen zeroes padding, unused lanes and spare entries, stops at the buffer's end, \
             and reads a format's code as an `f32`; check that this is the right buffer",
        )
    }))
}
