//! The loop over a list's entries, which is where a packer spends its time.

use super::body::Body;
use super::inputs::Given;
use super::names::Companion;
use super::text::quoted;
use crate::emit::host::braces::listing::Statement;
use crate::model::Packing;

/// What a loop stores, and where it stops.
pub(super) struct Admission<'a> {
    pub entries: &'a Given,
    pub packing: Option<&'a Packing>,
    pub room: &'a str,
}

/// Expressions for how many entries a loop has stored and dropped.
pub(super) struct Tally {
    pub stored: String,
    pub dropped: String,
}

impl Body<'_> {
    /// Lets `store` write each entry for which there is room, at its position. If that leaves out
    /// some checks, it returns a function that makes them and its arguments, to explain a failure.
    pub(super) fn admit(
        &mut self,
        Admission { entries, packing, room }: Admission<'_>,
        store: impl FnOnce(&mut Self, &Given, &str) -> Option<String>,
    ) -> Tally {
        let length = format!("{}.length", entries.variable);
        let skipping = packing.filter(|packing| packing.skips_kinds());
        let tally = match skipping {
            Some(_) => {
                let [stored, dropped] =
                    ["stored", "dropped"].map(|name| self.declare("let", name, "", "0"));
                Tally { stored, dropped }
            }
            None => {
                let stored = self.define("stored", &format!("Math.min({length}, {room})"));
                Tally { dropped: format!("{length} - {stored}"), stored }
            }
        };
        let (index, mut check) = (self.declare("let", "index", "", "0"), None);
        let each = self.block(|body| {
            let entry = body.entry_of(entries, &index).called("entry");
            let position =
                skipping.map_or(index.clone(), |own| body.next_position(own, &entry, &tally, room));
            check = store(body, &entry, &position);
        });
        let end = if skipping.is_some() { &length } else { &tally.stored };
        let each = Statement::block(format!("for (; {index} < {end}; {index}++) {{"), each);
        let error = self.local("error");
        let cause = check.map_or(error.clone(), |check| format!("explained({error}, {check})"));
        let rethrow = format!("throw within({}, {index}, {cause});", quoted(&entries.label));
        let handler = (format!("}} catch ({error}) {{"), vec![Statement::Effect(rethrow)]);
        self.compound(vec![("try {".into(), vec![each]), handler], "}");
        tally
    }

    /// Passes over a light that is skipped or has no room.
    fn next_position(
        &mut self,
        packing: &Packing,
        light: &Given,
        tally: &Tally,
        room: &str,
    ) -> String {
        let (Tally { stored, dropped }, is_stored) =
            (tally, Companion::IsStoredAs.of(packing.name()));
        self.guard(format!("!{is_stored}({})", light.variable), "continue;".into());
        self.nested(format!("if ({stored} >= {room}) {{"), |body| {
            body.effect(format!("{dropped}++;"));
            body.effect("continue;".into());
        });
        let position = self.define("position", stored);
        self.effect(format!("{stored}++;"));
        position
    }
}
