//! Which targets can express each buffer. It is laid out with only what it needs, so that a large
//! engine costs no more for each.

use std::collections::{BTreeSet, HashMap};

use super::constants::Constants;
use super::tables::{Table, lay_out};
use crate::diagnostic::Error;
use crate::layout::fit::fit;
use crate::targets::{Side, Target};

pub(super) struct Trial<'a> {
    pub candidates: &'a [Target],
    pub constants: &'a Constants,
    /// The structs and the buffers, by name.
    pub tables: HashMap<&'a str, &'a Table>,
}

impl Trial<'_> {
    /// Those for these structs, or for one buffer.
    pub fn targets(&self, names: &[&str]) -> Result<Vec<Target>, Error> {
        if names.is_empty() {
            return Ok(self.candidates.to_vec());
        }
        let (mut waiting, mut seen) = (names.to_vec(), BTreeSet::from_iter(names.iter().copied()));
        let (mut constants, mut tables) = (String::new(), String::new());
        while let Some(name) = waiting.pop() {
            constants.extend(self.constants.line(name));
            if let Some(Table { keys, fields, mentions, .. }) = self.tables.get(name) {
                tables += &format!("{keys}{fields}");
                waiting.extend(mentions.iter().map(String::as_str).filter(|own| seen.insert(own)));
            }
        }
        let layout = lay_out("the imported schema", &format!("[const]\n{constants}{tables}"))?;
        let selection =
            layout.select(Side::Shader, |own| names.contains(&own.name().value.as_str()));
        let expresses = |target: &&Target| {
            let capabilities = target.capabilities();
            capabilities.side == Side::Host
                || fit(&selection, capabilities, &Default::default()).is_ok()
        };
        Ok(self.candidates.iter().filter(expresses).copied().collect())
    }
}
