//! Tells the files that lightgen wrote from those that only hold its marker.
//!
//! Users compile, preprocess, join and copy generated files, and the marker goes along. So a file
//! is replaced only if nothing in it shows other work, and removed only if all of it is one block.

use std::fmt::Display;

use super::file::File;
use super::origin::{MARKER_START, Origin, opening_comment};
use super::units::sort_of;
use crate::targets::{Capabilities, Files, Side};

/// How the lines start that make a whole shader or program. lightgen writes none of them.
const PROGRAM_LINES: [&str; 8] = [
    "#version",
    "void main",
    "@vertex",
    "@fragment",
    "@compute",
    "@workgroup_size",
    "fn main() {",
    "[numthreads",
];

const LOOSE_SUMMARY: [&str; 2] = ["The plain uniforms of ", ", in no block."];
/// Earlier releases wrote this, which does not name the buffer.
const NAMELESS_SUMMARY: &str = "// Plain uniforms, in no block.";

/// Loose uniforms declare no name, so only this comment tells their file from a copy of it.
pub(crate) fn loose_summary(buffer: impl Display) -> String {
    let [start, end] = LOOSE_SUMMARY;
    format!("{start}{buffer}{end}")
}

const REFERENCE_SUMMARY: [&str; 2] =
    ["The common file declares ", ", which is a buffer reference."];

/// The file of a buffer reference holds only this comment.
pub(crate) fn reference_summary(buffer: impl Display) -> String {
    let [start, end] = REFERENCE_SUMMARY;
    format!("// {start}{buffer}{end}\n")
}

/// Whether `old`, which is where `file` goes, is an earlier version of it, edited or not.
pub(super) fn is_earlier_version(old: &[u8], file: &File, origin: &Origin) -> bool {
    let Capabilities { files, side, .. } = file.target.capabilities();
    if *files == Files::OneBinary {
        return spirv_marker(old).is_some_and(|marker| origin.is_marker(&marker));
    }
    let old = String::from_utf8_lossy(old);
    let own_block = declared_blocks(file.text().unwrap_or_default()).next();
    let buffer = file.path.split_once('/').and_then(|(_, name)| name.split('.').next());
    let is_own = |declared: &str| {
        own_block.is_some_and(|own| own.eq_ignore_ascii_case(declared))
            || buffer.is_some_and(|buffer| is_spelling_of(buffer, declared))
    };
    // A host's file quotes every block.
    is_one_marked_file(&old, origin)
        && (*side == Side::Host
            || buffer.is_some_and(|name| sort_of(&old, name).is_some())
            || declared_blocks(&old).all(is_own))
}

/// Whether `text` is the file that lightgen wrote for `buffer`, with nothing added.
///
/// Loose uniforms that name no buffer may be a copy, so they count only if they are the folder's only ones.
pub(super) fn is_block_of(
    text: &str,
    buffer: &str,
    origin: &Origin,
    are_only_loose: impl FnOnce() -> bool,
) -> bool {
    if sort_of(text, buffer).is_some() {
        return is_one_marked_file(text, origin);
    }
    let is_nameless = || text.lines().any(|line| line == NAMELESS_SUMMARY);
    let is_declaration = |line: &&str| *line == NAMELESS_SUMMARY || declared_block(line).is_some();
    let name = match declared_blocks(text).collect::<Vec<_>>()[..] {
        [name] if is_spelling_of(buffer, name) => name,
        [] if is_nameless() && are_only_loose() => buffer,
        _ => return false,
    };
    // The declaration's own members follow it, and then getters, which are named after the block.
    let getter = format!("{}_", name.trim_matches('_'));
    let is_own = |line: &str| {
        let starts = [" ", "}", ")", "//", "#endif", "uniform "];
        line.is_empty()
            || starts.iter().any(|start| line.starts_with(start))
            || line.contains(&getter)
    };
    is_one_marked_file(text, origin)
        && text.lines().skip_while(|line| !is_declaration(line)).skip(1).all(is_own)
}

pub(super) fn has_loose_uniforms(text: &str) -> bool {
    text.lines().any(|line| line.starts_with("uniform "))
}

/// Whether `text` opens with the schema's marker, and was joined to no other file or program.
fn is_one_marked_file(text: &str, origin: &Origin) -> bool {
    let lines = || text.lines().skip(1).map(str::trim_start);
    let is_program = lines().any(|line| PROGRAM_LINES.iter().any(|start| line.starts_with(start)));
    // A schema's `doc` may quote a marker, but it is followed by the item that it describes.
    let has_second_marker = lines().zip(lines().skip(1)).any(|(line, next)| {
        opening_comment(line).is_some_and(|comment| comment.starts_with(MARKER_START))
            && (next.is_empty() || next.starts_with('#'))
    });
    opening_comment(text).is_some_and(|comment| origin.is_marker(comment))
        && !is_program
        && !has_second_marker
}

fn declared_blocks(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(declared_block)
}

fn declared_block(line: &str) -> Option<&str> {
    let declaration = if line.starts_with("@group(") || line.starts_with("var<") {
        line.strip_suffix(';')
    } else if line.starts_with("layout(") {
        // A reference is a type, as a struct is.
        line.strip_suffix(" {").filter(|line| !line.contains(", buffer_reference"))
    } else {
        let comment = line.strip_prefix("// ")?;
        [LOOSE_SUMMARY, REFERENCE_SUMMARY]
            .iter()
            .find_map(|[start, end]| comment.strip_prefix(start)?.strip_suffix(end))
    };
    declaration?.rsplit(' ').next()
}

/// Whether a shader may call `buffer` this, once reserved words and double underscores are avoided.
fn is_spelling_of(buffer: &str, declared: &str) -> bool {
    let mut plain = buffer.to_owned();
    while plain.contains("__") {
        plain = plain.replace("__", "_");
    }
    let escapes = [format!("_{plain}"), format!("x_{}", plain.trim_start_matches('_'))];
    declared == buffer || declared == plain || escapes.iter().any(|escape| escape == declared)
}

/// lightgen's marker is a whole `OpSourceExtension` in a module that naga wrote. A compiler's debug
/// text is an `OpSource` or an `OpString`, and a linker signs the header itself.
fn spirv_marker(bytes: &[u8]) -> Option<String> {
    const MAGIC: u32 = 0x0723_0203;
    const NAGA: u32 = 28;
    const OP_SOURCE_EXTENSION: u32 = 4;
    let (header, mut words) = bytes.as_chunks::<4>().0.split_first_chunk::<5>()?;
    let [MAGIC, _, NAGA, _, _] = header.map(u32::from_le_bytes) else { return None };
    loop {
        let head = u32::from_le_bytes(*words.first()?);
        let (instruction, rest) = words.split_at_checked((head >> 16) as usize)?;
        let operands = instruction.get(1..)?;
        if head & 0xFFFF == OP_SOURCE_EXTENSION {
            return Some(String::from_utf8_lossy(operands.as_flattened()).replace('\0', ""));
        }
        words = rest;
    }
}
