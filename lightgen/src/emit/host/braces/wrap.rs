//! Breaks a long line of code where a person would.

use std::ops::Range;

use super::scan::bare_bytes;
use super::text::WIDTH;

/// The operators after which a line may break, those that bind least first.
const JOINTS: [&[&str]; 5] = [&[" ? ", " : "], &[" || "], &[" && "], &[" | "], &[" + ", " - "]];
const STEP: usize = 2;

/// `code`, starting at `indent`, as whole lines.
pub(crate) fn wrapped(code: &str, indent: usize) -> String {
    let line = || format!("{:indent$}{code}\n", "");
    if indent + code.len() <= WIDTH {
        return line();
    }
    let outline = Outline::of(code);
    if let Some(pieces) = JOINTS.iter().find_map(|joints| outline.split(joints)) {
        return filled(&pieces, indent, indent + STEP);
    }
    let Some(inside) = outline.longest_group() else { return line() };
    let (head, tail) = (&code[..inside.start], &code[inside.end..]);
    let content = code[inside].trim();
    let items = Outline::of(content).split(&[", "]).unwrap_or_else(|| vec![content]);
    let inner = match head.ends_with('{') && code[head.len()..].starts_with(' ') {
        true => {
            let item = |item: &&str| format!("{},", item.trim_end_matches(','));
            items.iter().map(|own| wrapped(&item(own), indent + STEP)).collect()
        }
        false => filled(&items, indent + STEP, indent + STEP),
    };
    format!("{:indent$}{head}\n{inner}{}", "", wrapped(tail, indent))
}

/// As many pieces as fit on each line.
fn filled(pieces: &[&str], mut indent: usize, later_indent: usize) -> String {
    let (mut text, mut line) = (String::new(), String::new());
    for piece in pieces {
        if !line.is_empty() && indent + line.len() + 1 + piece.len() > WIDTH {
            text += &wrapped(&std::mem::take(&mut line), indent);
            indent = later_indent;
        }
        line += if line.is_empty() { "" } else { " " };
        line += piece;
    }
    text + &wrapped(&line, indent)
}

/// What is outermost in a line.
struct Outline<'a> {
    code: &'a str,
    /// The positions that are in no brackets.
    bare: Vec<usize>,
    /// The contents of its outermost brackets.
    groups: Vec<Range<usize>>,
}

impl<'a> Outline<'a> {
    fn of(code: &'a str) -> Self {
        let (mut outline, mut open) = (Self { code, bare: vec![], groups: vec![] }, Vec::new());
        let mut generics = 0;
        for (position, byte) in bare_bytes(code) {
            match byte {
                b'(' | b'[' | b'{' => open.push(position + 1),
                // An operator has a space before it, and the list of a generic type has none.
                b'<' if !code[..position].ends_with([' ', '<']) => generics += 1,
                b'>' if generics > 0 => generics -= 1,
                b')' | b']' | b'}' => {
                    let start = open.pop().filter(|_| open.is_empty());
                    outline.groups.extend(start.map(|start| start..position));
                }
                _ if open.is_empty() && generics == 0 => outline.bare.push(position),
                _ => {}
            }
        }
        outline
    }

    /// The pieces that end with one of the `joints`, and the last. `None` if there is no joint.
    fn split(&self, joints: &[&str]) -> Option<Vec<&'a str>> {
        let (mut pieces, mut start) = (Vec::new(), 0);
        for &position in &self.bare {
            let rest = &self.code.as_bytes()[position..];
            let joint = joints.iter().find(|joint| rest.starts_with(joint.as_bytes()));
            if let Some(end) = joint.map(|joint| position + joint.len()) {
                pieces.push(self.code[start..end].trim_end());
                start = end;
            }
        }
        (start > 0).then(|| [pieces, vec![&self.code[start..]]].concat())
    }

    fn longest_group(&self) -> Option<Range<usize>> {
        let has_space = |group: &&Range<usize>| self.code[(*group).clone()].contains(' ');
        self.groups.iter().filter(has_space).max_by_key(|group| group.len()).cloned()
    }
}
