//! Text in columns.

use std::fmt::Write;

/// Indented rows. The first `numbers` columns are aligned to the right.
pub(super) fn grid(rows: &[Vec<String>], numbers: usize) -> String {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(String::len).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    let mut text = String::new();
    for row in rows {
        for (column, (cell, &width)) in row.iter().zip(&widths).enumerate() {
            _ = if column < numbers {
                write!(text, "  {cell:>width$}")
            } else {
                write!(text, "  {cell:width$}")
            };
        }
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    text
}
