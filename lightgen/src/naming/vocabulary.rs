//! How one shader language spells a name in each role.

use std::collections::BTreeSet;

use super::case::without_leading_digit;

/// What a shader language forbids in names.
pub(crate) struct Vocabulary {
    pub language: &'static str,
    /// Not allowed anywhere.
    pub is_keyword: fn(&str) -> bool,
    /// Allowed only for a member, since any expression may need the built-in of this name.
    pub is_indispensable: fn(&str) -> bool,
    /// Allowed for a member or a local, but a global of this name would hide a built-in.
    pub is_predeclared: fn(&str) -> bool,
    /// The macros that this schema's files define, which are as good as keywords.
    pub macros: BTreeSet<String>,
    /// This schema's structs and functions whose names the language allows only for other things.
    pub misread_items: BTreeSet<String>,
    /// This schema's members that would hide a type or a length from the others in their struct.
    pub hiding_members: BTreeSet<String>,
    /// This schema's constants that equal the built-in of their name, and so may hide it.
    pub agreeing_constants: BTreeSet<String>,
}

impl Vocabulary {
    /// Also avoids what a linked schema avoids, so that both spell its names alike.
    pub fn inherit(&mut self, linked: &Self) {
        self.macros.extend(linked.macros.iter().cloned());
        self.misread_items.extend(linked.misread_items.iter().cloned());
        self.hiding_members.extend(linked.hiding_members.iter().cloned());
        self.agreeing_constants.extend(linked.agreeing_constants.iter().cloned());
    }

    pub fn member(&self, name: &str) -> String {
        self.spell(name, |name| self.hiding_members.contains(name))
    }

    pub fn local(&self, name: &str) -> String {
        self.spell(name, self.is_indispensable)
    }

    pub fn global(&self, name: &str) -> String {
        self.spell(name, |name| {
            (self.is_indispensable)(name) && !self.agreeing_constants.contains(name)
                || (self.is_predeclared)(name)
                || self.misread_items.contains(name)
        })
    }

    fn spell(&self, name: &str, is_reserved_in_role: impl Fn(&str) -> bool) -> String {
        // GLSL reserves every name with two underscores in a row, and WGSL those that start so.
        let mut name = without_leading_digit(name).into_owned();
        while name.contains("__") {
            name = name.replace("__", "_");
        }
        let is_allowed = |name: &str| {
            !(self.is_keyword)(name) && !self.macros.contains(name) && !is_reserved_in_role(name)
        };
        if is_allowed(&name) {
            return name;
        }
        // The mark goes in front because naga renames names that end in an underscore.
        let marked = format!("_{name}");
        match !name.starts_with('_') && is_allowed(&marked) {
            true => marked,
            false => format!("x_{}", name.trim_start_matches('_')),
        }
    }
}
