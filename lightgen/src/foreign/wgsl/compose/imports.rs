//! The names that a module's imports give it.

use std::collections::HashMap;

use super::directives::LOOSE_IMPORT;
use super::items::Item;
use crate::foreign::tokens::{Result, Stream, Token};
use crate::limits;

#[derive(Default)]
pub(super) struct Imports {
    /// The path that each name stands for. It may lead to an item or to a module.
    pub paths: HashMap<String, Vec<Token>>,
    /// Paths whose items, if they lead to modules, need no prefix.
    pub wildcards: Vec<Vec<Token>>,
}

/// Takes a `::`, if one comes next.
pub(super) fn take_separator(tokens: &mut Stream<'_>) -> bool {
    let is_next = matches!(tokens.0, [a, b, ..] if a.text() == ":" && b.text() == ":");
    if is_next {
        tokens.0 = &tokens.0[2..];
    }
    is_next
}

impl Imports {
    pub fn add(&mut self, import: &Item) -> Result<()> {
        let mut trees = Stream(Stream(import.after_keyword()).until(&[";"]));
        if trees.peek() == "{" {
            trees = trees.enclosed()?;
        }
        self.add_each(&[], trees, import.keyword() == LOOSE_IMPORT)
    }

    fn add_each(&mut self, prefix: &[Token], trees: Stream<'_>, is_loose: bool) -> Result<()> {
        let mut prefix = prefix.to_vec();
        for tree in trees.parts() {
            let (mut tokens, mut path) = (Stream(tree), prefix.clone());
            while let Some(token) = tokens.0.first() {
                if path.len() > limits::IMPORT_DEPTH {
                    return Err(
                        token.error(format!("this path has over {} parts", limits::IMPORT_DEPTH))
                    );
                }
                match token.text() {
                    "{" if path.len() > prefix.len() => {
                        self.add_each(&path, tokens.enclosed()?, is_loose)?
                    }
                    "*" => self.wildcards.push(path),
                    text if token.is_word() || text.starts_with('"') => {
                        tokens.next();
                        path.push(token.clone());
                        if take_separator(&mut tokens) {
                            continue;
                        }
                        let alias = tokens.next_if("as").and_then(|_| tokens.next());
                        // Early naga_oil has `#import module a, b`.
                        if is_loose && alias.is_none() && !tokens.0.is_empty() {
                            prefix.clone_from(&path);
                            continue;
                        }
                        self.wildcards.extend((is_loose && alias.is_none()).then(|| path.clone()));
                        self.paths.insert(alias.unwrap_or(token).text().into(), path);
                    }
                    text => return Err(token.error(format!("unexpected `{text}` in an import"))),
                }
                break;
            }
        }
        Ok(())
    }
}
