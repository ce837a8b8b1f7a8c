//! Reads printed code, to find the names that it uses and the places where a line may break.
//!
//! It knows only the code that lightgen prints, in which every string has double quotes.

/// Each byte of `code` that is in no string or comment, with its position.
pub(crate) fn bare_bytes(code: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut position = 0;
    std::iter::from_fn(move || {
        loop {
            let rest = code.as_bytes().get(position..)?;
            let skipped = match rest {
                [b'"', ..] => string_length(rest),
                [b'/', b'/', ..] => code[position..].find('\n').unwrap_or(rest.len()),
                [b'/', b'*', ..] => code[position..].find("*/").map_or(rest.len(), |end| end + 2),
                _ => {
                    position += 1;
                    return Some((position - 1, *rest.first()?));
                }
            };
            position += skipped;
        }
    })
}

fn string_length(text: &[u8]) -> usize {
    let mut length = 1;
    while let Some(byte) = text.get(length) {
        length += if *byte == b'\\' { 2 } else { 1 };
        if *byte == b'"' {
            break;
        }
    }
    length
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The names that `code` refers to. A property is not one, and neither is what a colon follows,
/// which is a key or a parameter.
pub(crate) fn mentions(code: &str) -> impl Iterator<Item = &str> {
    bare_bytes(code).filter_map(|(start, byte)| {
        let before = &code.as_bytes()[..start];
        if !is_in_name(byte) || before.last().copied().is_some_and(is_in_name) {
            return None;
        }
        let length = code[start..].bytes().take_while(|byte| is_in_name(*byte)).count();
        let (name, after) = code[start..].split_at(length);
        let is_property = [&b"."[..], b"->", b"::"].iter().any(|mark| before.ends_with(mark))
            && !before.ends_with(b"...");
        (!is_property && !after.starts_with(':') && !after.starts_with("?:")).then_some(name)
    })
}

#[cfg(test)]
mod tests {
    use super::mentions;

    #[test]
    fn keys_properties_strings_and_comments_mention_nothing() {
        let code = "f({ key: a.b, c, ...d }, \"e \\\" g\", /* é h */ i ? j : k) // l";
        assert_eq!(mentions(code).collect::<Vec<_>>(), ["f", "a", "c", "d", "i", "j", "k"]);
    }
}
