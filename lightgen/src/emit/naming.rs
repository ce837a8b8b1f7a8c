//! Changing a name's case, and keeping names apart.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use heck::{ToSnakeCase, ToUpperCamelCase};

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::Name;
pub(super) use crate::source::letters;

type Memo = RefCell<HashMap<String, String>>;

/// Underscores at either end stay, since shaders use them to tell `Scene_` from `Scene`.
fn recase(name: &str, convert: fn(&str) -> String, memo: &Memo) -> String {
    // heck is slow, and each name is asked for many times.
    if let Some(known) = memo.borrow().get(name) {
        return known.clone();
    }
    let core = name.trim_matches('_');
    let recased = name.replacen(core, &convert(core), 1);
    memo.borrow_mut().insert(name.into(), recased.clone());
    recased
}

pub(crate) fn snake(name: &str) -> String {
    thread_local!(static MEMO: Memo = Memo::default());
    MEMO.with(|memo| recase(name, str::to_snake_case, memo))
}

pub(crate) fn shouty(name: &str) -> String {
    snake(name).to_ascii_uppercase()
}

pub(crate) fn camel(name: &str) -> String {
    thread_local!(static MEMO: Memo = Memo::default());
    MEMO.with(|memo| recase(name, str::to_upper_camel_case, memo))
}

/// A list of words with spaces between them, which is quick to search.
pub(super) struct Words {
    text: &'static str,
    set: OnceLock<HashSet<&'static str>>,
}

impl Words {
    pub const fn new(text: &'static str) -> Self {
        Self { text, set: OnceLock::new() }
    }

    pub fn has(&self, word: &str) -> bool {
        self.set.get_or_init(|| self.text.split(' ').collect()).contains(word)
    }
}

/// The names in use in one scope of one language.
pub(super) struct Namespace {
    language: &'static str,
    claimed: HashMap<String, Name>,
    generated: HashSet<String>,
    padding_count: usize,
}

impl Namespace {
    pub fn new(language: &'static str) -> Self {
        Self { language, claimed: HashMap::new(), generated: HashSet::new(), padding_count: 0 }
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
            let is_one_name = other.span.range == owner.span.range && other.value == owner.value;
            diagnostics.push(match is_one_name {
                true => Diagnostic::error(format!(
                    "two things that `{owner}` becomes in {language} would be called `{spelling}`"
                ))
                .at(&owner.span)
                .help("a constant's name is all capitals, so give this one a lowercase letter"),
                false => Diagnostic::error(format!(
                    "`{other}` and `{owner}` both need the name `{spelling}` in {language}"
                ))
                .at(&owner.span)
                .at(&other.span)
                .help("rename one of them"),
            });
        }
        spelling
    }

    /// Keeps generated names away from one that several users may share.
    pub fn reserve(&mut self, name: &str) {
        self.generated.insert(name.to_owned());
    }

    /// A generated name: `wish`, with a suffix if that is taken.
    pub fn fresh(&mut self, wish: &str) -> String {
        let name = first_free(wish, |name| self.has(name));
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

/// The names of the locals in force in one function.
pub(super) struct Locals {
    /// The globals that the function uses, which no local may hide.
    taken: HashSet<String>,
    declared: Vec<(usize, String)>,
}

impl Locals {
    pub fn new(taken: impl IntoIterator<Item = String>) -> Self {
        Self { taken: taken.into_iter().collect(), declared: Vec::new() }
    }

    /// `wish`, with a suffix if that would hide something.
    pub fn spare(&self, wish: &str) -> String {
        first_free(wish, |name| {
            self.taken.contains(name) || self.declared.iter().any(|(_, own)| own == name)
        })
    }

    pub fn declare(&mut self, number: usize, wish: &str) -> String {
        let name = self.spare(wish);
        self.declared.push((number, name.clone()));
        name
    }

    pub fn name(&self, number: usize) -> &str {
        self.declared.iter().rfind(|(own, _)| *own == number).map_or("_", |(_, name)| name)
    }

    pub fn count(&self) -> usize {
        self.declared.len()
    }

    /// Ends a block that began with `count` locals in force.
    pub fn truncate(&mut self, count: usize) {
        self.declared.truncate(count);
    }
}

fn first_free(wish: &str, is_taken: impl Fn(&str) -> bool) -> String {
    if !is_taken(wish) {
        return wish.into();
    }
    let mut suffixed =
        (1..).map(|attempt| format!("{}_{}", wish.trim_end_matches('_'), letters(attempt)));
    suffixed.find(|name| !is_taken(name)).unwrap_or_default()
}

/// Unlike the standard library's hashers, it will never change.
pub(super) fn fnv1a(text: &str) -> u32 {
    text.bytes().fold(0x811C_9DC5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// A shader's constant for an enum's member or a packing's kind, such as `KIND_SPOT`.
pub(crate) fn member_constant(owner: &Name, member: &Name) -> String {
    format!("{}_{}", shouty(&owner.value), shouty(&member.value))
}
