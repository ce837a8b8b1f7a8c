//! Changing a name's case, and keeping names apart.

use std::collections::{BTreeMap, BTreeSet};

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::Name;

/// Underscores at either end stay, since shaders use them to tell `Scene_` from `Scene`.
fn recase(name: &str, convert: fn(&str) -> String) -> String {
    let core = name.trim_matches('_');
    name.replacen(core, &convert(core), 1)
}

pub(super) fn snake(name: &str) -> String {
    recase(name, str::to_snake_case)
}

pub(super) fn shouty(name: &str) -> String {
    recase(name, str::to_shouty_snake_case)
}

pub(super) fn camel(name: &str) -> String {
    recase(name, str::to_upper_camel_case)
}

/// `a` to `z`, then `aa`. Generated names never end in a digit, which naga would rename.
pub(super) fn letters(index: usize) -> String {
    let prefix = (index / 26).checked_sub(1).map(letters).unwrap_or_default();
    format!("{prefix}{}", char::from(b'a' + (index % 26) as u8))
}

/// Whether a whitespace-separated list holds `word`.
pub(super) fn lists(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|listed| listed == word)
}

/// The names in use in one scope of one language.
pub(super) struct Namespace {
    language: &'static str,
    claimed: BTreeMap<String, Name>,
    generated: BTreeSet<String>,
    padding_count: usize,
}

impl Namespace {
    pub fn new(language: &'static str) -> Self {
        Self { language, claimed: BTreeMap::new(), generated: BTreeSet::new(), padding_count: 0 }
    }

    pub fn has(&self, name: &str) -> bool {
        self.claimed.contains_key(name) || self.generated.contains(name)
    }

    /// Takes the spelling of a name that the user chose. It is never changed to avoid another.
    pub fn claim(
        &mut self,
        spelling: String,
        owner: &Name,
        diagnostics: &mut Diagnostics,
    ) -> String {
        if let Some(other) = self.claimed.insert(spelling.clone(), owner.clone()) {
            let language = self.language;
            diagnostics.push(
                Diagnostic::error(format!(
                    "`{other}` and `{owner}` both need the name `{spelling}` in {language}"
                ))
                .at(&owner.span)
                .at(&other.span)
                .help("rename one of them"),
            );
        }
        spelling
    }

    /// Keeps generated names away from one that several users may share.
    pub fn reserve(&mut self, name: &str) {
        self.generated.insert(name.to_owned());
    }

    /// A generated name: `wish`, with a suffix if that is taken.
    pub fn fresh(&mut self, wish: &str) -> String {
        let (mut name, mut attempt) = (wish.to_owned(), 0);
        while self.has(&name) {
            attempt += 1;
            name = format!("{}_{}", wish.trim_end_matches('_'), letters(attempt));
        }
        self.reserve(&name);
        name
    }

    /// The next free name of `pad_a`, `pad_b` and so on.
    pub fn padding(&mut self) -> String {
        loop {
            let name = format!("pad_{}", letters(self.padding_count));
            self.padding_count += 1;
            if !self.has(&name) {
                return self.fresh(&name);
            }
        }
    }
}
