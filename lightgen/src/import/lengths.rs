//! An array's length, as the expression that the shader has for it.

use std::collections::HashMap;

use super::constants::Constants;
use super::tables::lay_out;
use crate::syntax::is_identifier;

const CASTS: [&str; 4] = ["int", "uint", "i32", "u32"];

#[derive(Default)]
pub(super) struct Lengths {
    pub constants: Constants,
    /// The spelling of each expression so far, and its value.
    known: HashMap<String, Option<(String, u64)>>,
}

impl Lengths {
    pub fn new(constants: Constants) -> Self {
        Self { constants, known: HashMap::new() }
    }

    /// `written` has a space between its tokens. The number serves wherever the schema would not
    /// give the expression that value.
    pub fn spell(&mut self, written: &str, length: u64) -> String {
        let known = self
            .known
            .entry(written.into())
            .or_insert_with(|| translated(written, &self.constants));
        known
            .clone()
            .filter(|(_, value)| *value == length)
            .map_or(length.to_string(), |(text, _)| text)
    }
}

fn translated(written: &str, constants: &Constants) -> Option<(String, u64)> {
    let (mut words, mut lines) = (Vec::<&str>::new(), std::collections::BTreeSet::new());
    for word in written.split(' ').filter(|word| !CASTS.contains(word)) {
        match (word, &words[..]) {
            // What is left of a cast around one name.
            (")", &[.., "(", only]) => _ = words.splice(words.len() - 2.., [only]),
            _ if is_identifier(word) => {
                lines.insert(constants.line(word)?);
                words.push(word);
            }
            _ => words.push(word.trim_end_matches(['u', 'U', 'i'])),
        }
    }
    if words.len() < 2 && lines.is_empty() {
        return None;
    }
    let (text, lines) =
        (words.join(" ").replace("( ", "(").replace(" )", ")"), String::from_iter(lines));
    // A shift would be taken for the end of the type.
    let text = if text.contains(['<', '>']) { format!("({text})") } else { text };
    let field = super::tables::string(&format!("entries: array<u32, {text}>"));
    let layout =
        lay_out("", &format!("struct.LightgenLength.fields = [{field}]\n[const]\n{lines}")).ok()?;
    Some((text, layout.schema.structs.first()?.fields.first()?.ty.length()))
}
