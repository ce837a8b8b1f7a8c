//! SPIR-V, written by naga from the WGSL.
//!
//! It therefore has WGSL's limits and its padding members. Vulkan wants an entry point, so each
//! block gets an empty compute shader of its own name.

use naga::back::spv::{Options, WriterFlags, write_vec};

use super::wgsl;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::emit::job::Job;
use crate::targets::Target;

pub(in crate::emit) fn emit(job: &Job<'_>, diagnostics: &mut Diagnostics) -> Option<Vec<u8>> {
    let family = wgsl::declarations(job, Target::Spirv, diagnostics)?;
    let (module, info) = diagnostics.ok(wgsl::validate::module(&family))?;
    // naga's default flags depend on how it was built. `DEBUG` keeps the names.
    let options = Options { flags: WriterFlags::DEBUG, ..Options::default() };
    let words = write_vec(&module, &info, &options, None).map_err(|error| {
        Diagnostic::internal(format!("lightgen generated invalid SPIR-V: {error}"))
    });
    let mut words = diagnostics.ok(words)?;
    let position = debug_section_start(&words);
    words.splice(position..position, source_extension(&job.origin.marker()));
    Some(words.into_iter().flat_map(u32::to_le_bytes).collect())
}

/// After the header, the capabilities, the entry points and their like (specification 2.4).
fn debug_section_start(words: &[u32]) -> usize {
    const HEADER_WORDS: usize = 5;
    const PREAMBLE_OPCODES: [u32; 6] = [10, 11, 14, 15, 16, 17];
    let mut position = HEADER_WORDS;
    while let Some(word) =
        words.get(position).filter(|word| PREAMBLE_OPCODES.contains(&(*word & 0xFFFF)))
    {
        position += (*word >> 16) as usize;
    }
    position.min(words.len())
}

/// An `OpSourceExtension`, which has no meaning and so can carry the marker.
fn source_extension(text: &str) -> Vec<u32> {
    const OPCODE: u32 = 4;
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
    let (operand, _) = bytes.as_chunks::<4>();
    let head = (operand.len() as u32 + 1) << 16 | OPCODE;
    [head].into_iter().chain(operand.iter().copied().map(u32::from_le_bytes)).collect()
}
