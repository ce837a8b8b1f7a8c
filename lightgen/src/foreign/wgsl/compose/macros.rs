//! What each macro stands for at each place that names it.

use std::collections::HashMap;
use std::rc::Rc;

use crate::foreign::tokens::{Result, Token};
use crate::limits;

/// It counts the macros on the way too, since a tree of empty ones gives no token.
const LONGEST_EXPANSION: usize = 4096;

#[derive(Clone)]
pub(super) struct Definition {
    pub name: Token,
    pub value: Rc<[Token]>,
}

#[derive(Default)]
pub(super) struct Definitions {
    current: HashMap<String, Definition>,
    /// Only the linker knows whether a word names a declaration, and it runs after the last `#undef`.
    by_use: HashMap<(String, usize), Definition>,
    /// Those worked out since the last `#define` or `#undef`.
    expansions: HashMap<String, Definition>,
}

fn place(word: &Token) -> (String, usize) {
    let span = word.span();
    (span.source.label.clone(), span.range.start)
}

impl Definition {
    /// Whether a constant of its value means the same in any expression.
    pub fn is_one_number(&self) -> bool {
        let mut depth = 0;
        let outside_brackets = self.value.iter().filter(|token| {
            depth += i32::from(token.text() == "(") - i32::from(token.text() == ")");
            depth == 0
        });
        let terms = outside_brackets.skip_while(|token| token.text() == "-").count();
        terms == 1 && !self.value.iter().any(Token::is_word)
    }
}

impl Definitions {
    /// The `line` starts with the name.
    pub fn define(&mut self, line: &[Token]) {
        if let [name, value @ ..] = line {
            let definition = Definition { name: name.clone(), value: value.into() };
            self.current.insert(name.text().into(), definition);
            self.expansions.clear();
        }
    }

    pub fn undefine(&mut self, name: &str) {
        self.current.remove(name);
        self.expansions.clear();
    }

    pub fn has(&self, name: &str) -> bool {
        self.current.contains_key(name)
    }

    /// The macro that this `word` names now, with those in its value replaced too.
    pub fn expanded(&self, word: &Token) -> Result<Option<Definition>> {
        let Some(Definition { name, .. }) = self.current.get(word.text()) else { return Ok(None) };
        let mut value = Vec::new();
        // Each token comes with the number of macros that it is in, which `open` names.
        let (mut waiting, mut open) = (vec![(word, 0)], Vec::new());
        for _ in 0..LONGEST_EXPANSION {
            let Some((token, depth)) = waiting.pop() else {
                return Ok(Some(Definition { name: name.clone(), value: value.into() }));
            };
            open.truncate(depth);
            // As in C, a macro is not replaced in its own value.
            match self.current.get(token.text()).filter(|_| !open.contains(&token.text())) {
                None => value.push(token.clone()),
                Some(inner) if depth < limits::IMPORT_DEPTH => {
                    open.push(token.text());
                    waiting.extend(inner.value.iter().rev().map(|own| (own, depth + 1)));
                }
                Some(_) => {
                    let most = limits::IMPORT_DEPTH;
                    return Err(word.error(format!("macros nest more than {most} deep")));
                }
            }
        }
        Err(word.error(format!("this expands to over {LONGEST_EXPANSION} tokens")))
    }

    /// Keeps what this `word` means here, if it is a macro.
    pub fn note_use(&mut self, word: &Token) -> Result<()> {
        if !self.has(word.text()) {
            return Ok(());
        }
        if !self.expansions.contains_key(word.text()) {
            let expansion = self.expanded(word)?;
            self.expansions.extend(expansion.map(|own| (word.text().into(), own)));
        }
        self.by_use.extend(self.expansions.get(word.text()).map(|own| (place(word), own.clone())));
        Ok(())
    }

    /// A module that was read after the `word` may have defined it.
    pub fn at_use(&self, word: &Token) -> Result<Option<Definition>> {
        match self.by_use.get(&place(word)) {
            Some(known) => Ok(Some(known.clone())),
            None => self.expanded(word),
        }
    }
}
