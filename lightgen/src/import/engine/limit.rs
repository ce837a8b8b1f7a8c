//! Which of an engine's items are wanted.

use std::cell::Cell;

use glob::Pattern;

use crate::diagnostic::Diagnostic;

/// What `import` keeps. By default, everything.
#[derive(Default)]
pub struct Limit {
    /// Names, which may have wildcards.
    pub names: Vec<String>,
    /// Only what several shaders have.
    pub is_shared: bool,
}

pub(super) struct Filter {
    /// Each with whether anything had it.
    names: Vec<(Pattern, Cell<bool>)>,
    is_shared: bool,
}

impl Filter {
    pub fn new(Limit { names, is_shared }: &Limit) -> Result<Self, Diagnostic> {
        let names = names.iter().map(|name| {
            let error = |cause: glob::PatternError| {
                Diagnostic::error(format!("`{name}` is no name or glob: {}", cause.msg))
            };
            Ok((Pattern::new(name.trim()).map_err(error)?, Cell::new(false)))
        });
        Ok(Self { names: names.collect::<Result<_, Diagnostic>>()?, is_shared: *is_shared })
    }

    pub fn keeps_all(&self) -> bool {
        self.names.is_empty() && !self.is_shared
    }

    /// Whether an item that goes by these `names`, and that so many `shaders` have, is wanted.
    /// `is_usual` says if it is where nothing is named.
    pub fn keeps(&self, names: &[&str], shaders: usize, is_usual: bool) -> bool {
        let meant = self.names.iter().filter(|(own, _)| names.iter().any(|name| own.matches(name)));
        let is_named = meant.inspect(|(_, is_met)| is_met.set(true)).count() > 0;
        (is_named || self.names.is_empty() && is_usual) && (shaders > 1 || !self.is_shared)
    }

    pub fn finish(&self) -> Result<(), Diagnostic> {
        match self.names.iter().find(|(_, is_met)| !is_met.get()) {
            Some((name, _)) => Err(Diagnostic::error(format!(
                "no shader has a block, a struct or a constant `{name}`"
            ))),
            None => Ok(()),
        }
    }
}
