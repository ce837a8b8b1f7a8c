//! The comment that describes a declaration, as its `doc`.

use super::tables::string;
use crate::output::is_generated;
use crate::source::Span;

/// A longer one is an essay, and stays in the shader.
const MOST_LINES: usize = 12;

/// The `doc` key for what has its name at this `span`: the comment directly above it, and the one
/// at the end of its line. A member that `shares_line` with another has none.
pub(super) fn doc(span: Option<&Span>, shares_line: bool) -> Option<String> {
    let span = span.filter(|own| !shares_line && !is_generated(&own.source.text))?;
    let (before, after) = span.source.text.split_at_checked(span.range.start)?;
    let (above, line_start) = before.rsplit_once('\n').unwrap_or(("", before));
    let line_end = after.split('\n').next().unwrap_or_default();
    let is_first = !line_start.contains(['{', ';']);
    let mut lines = if is_first { comment_above(above) } else { Vec::new() };
    let trailing = ["//", "/*"].iter().filter_map(|mark| line_end.find(mark)).min();
    lines.extend(trailing.filter(|_| is_first).map(|start| &line_end[start..]));
    let lines: Vec<&str> = lines.into_iter().map(bare).filter(|line| is_prose(line)).collect();
    let is_licence = lines.iter().any(|line| line.contains("Copyright") || line.contains("SPDX"));
    (!lines.is_empty() && !is_licence).then(|| format!("doc = {}", string(&lines.join(" "))))
}

fn comment_above(text: &str) -> Vec<&str> {
    let is_attribute = |line: &&str| {
        ["@", "layout", "[["].iter().any(|start| line.starts_with(start))
            && !line.contains([';', '{', ':'])
            || line.starts_with("[[") && line.ends_with("]]")
    };
    let (mut lines, mut is_in_block) = (Vec::new(), false);
    for line in text.rsplit('\n').map(str::trim).take(2 * MOST_LINES).skip_while(is_attribute) {
        is_in_block |= line.ends_with("*/") && (line.starts_with("/*") || !line.contains("/*"));
        if !is_in_block && !line.starts_with("//") {
            break;
        }
        lines.push(line);
        is_in_block &= !line.contains("/*");
    }
    lines.reverse();
    if is_in_block || lines.len() > MOST_LINES { Vec::new() } else { lines }
}

fn bare(line: &str) -> &str {
    line.split("*/").next().unwrap_or_default().trim_start_matches(['/', '*', '!', '<']).trim()
}

/// It is no rule across the page, no code that was commented out, and no text of another encoding.
fn is_prose(line: &str) -> bool {
    line.contains(char::is_alphanumeric)
        && !line.ends_with([';', '{', '}'])
        && !line.starts_with("clang-format")
        && !line.contains(char::REPLACEMENT_CHARACTER)
}
