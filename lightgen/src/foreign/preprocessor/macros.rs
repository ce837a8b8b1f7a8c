//! Macros, and their expansion.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::doubts::Guess;
use super::predefined::Predefined;
use crate::foreign::tokens::{Result, Stream, Token};
use crate::limits;

pub(in crate::foreign) struct Macro {
    pub name: Token,
    /// `None` if it takes no parentheses.
    pub parameters: Option<Vec<String>>,
    pub body: Vec<Token>,
    /// It has been expanded.
    pub is_used: Cell<bool>,
}

pub(in crate::foreign) struct Macros {
    pub defined: BTreeMap<String, Rc<Macro>>,
    pub predefined: Predefined,
    /// The first use of each macro that the compiler may define.
    consulted: BTreeMap<String, Token>,
    /// What `#line` has made of the file being read.
    pub numbering: Numbering,
    /// The line of the last token that was taken from the file.
    line: usize,
    /// The tokens that may yet be read or made.
    pub budget: usize,
    /// The macros that are being expanded, which must not expand again.
    active: BTreeSet<String>,
}

#[derive(Clone, Copy, Default)]
pub(in crate::foreign) struct Numbering {
    /// What `__LINE__` adds to the true line.
    pub line_shift: i64,
    pub file: i64,
}

/// What the parameter `...` is called.
const VARIADIC: &str = "__VA_ARGS__";

enum Pending {
    Token(Token),
    EndOf(Rc<Macro>),
}

impl Macro {
    /// Reads what follows `#define`.
    pub fn parse(directive: &Token, mut line: Stream<'_>) -> Result<Self> {
        let name = line
            .next()
            .filter(|name| name.is_word())
            .ok_or_else(|| directive.error("this needs a name"))?
            .clone();
        let has_parameters =
            line.0.first().is_some_and(|open| open.text() == "(" && !open.is_spaced);
        let parameters = has_parameters.then(|| line.enclosed()).transpose()?;
        let parameters = parameters.map(|list| {
            let name = |part: &[Token]| {
                part.first().filter(|own| own.is_word()).map_or(VARIADIC, Token::text).to_owned()
            };
            list.parts().map(name).collect()
        });
        Ok(Self { name, parameters, body: line.0.to_vec(), is_used: Cell::new(false) })
    }
}

impl Macros {
    pub fn new(predefined: Predefined) -> Self {
        Self {
            defined: BTreeMap::new(),
            predefined,
            consulted: BTreeMap::new(),
            numbering: Numbering::default(),
            line: 0,
            budget: limits::SHADER_TOKENS,
            active: BTreeSet::new(),
        }
    }

    pub fn is_defined(&mut self, name: &Token) -> bool {
        // glslang expands `__VERSION__`, and yet does not count it as defined.
        self.defined.contains_key(name.text())
            || (name.text() != "__VERSION__" && self.predefined_value(name).is_some())
    }

    fn predefined_value(&mut self, name: &Token) -> Option<u32> {
        if !self.predefined.may_define(name.text()) {
            return None;
        }
        self.consulted.entry(name.text().into()).or_insert_with(|| name.clone());
        self.predefined.value(name.text())
    }

    pub fn has_consulted(&self, name: &str) -> bool {
        self.consulted.contains_key(name)
    }

    pub fn guesses(&self) -> Vec<Guess> {
        let guesses = self.consulted.iter().filter_map(|(name, first_use)| {
            let (reason, alternatives) = self.predefined.doubt(name)?;
            let value = self.predefined.value(name);
            Some(Guess { first_use: first_use.clone(), value, reason, alternatives })
        });
        guesses.collect()
    }

    /// The value of a macro that the compiler defines, or else the token itself.
    fn built_in(&mut self, token: Token) -> Token {
        let value = match token.text() {
            "__LINE__" => Some(self.line as i64 + self.numbering.line_shift),
            "__FILE__" => Some(self.numbering.file),
            name if self.defined.contains_key(name) => None,
            _ => self.predefined_value(&token).map(i64::from),
        };
        value.map(|value| Token::made((value as u32).to_string(), token.span())).unwrap_or(token)
    }

    pub fn define(&mut self, definition: Macro) {
        self.defined.insert(definition.name.text().into(), Rc::new(definition));
    }

    pub fn spend(&mut self, tokens: usize, cause: &Token) -> Result<()> {
        let error = || {
            cause
                .error(format!("this expands to over {} tokens", limits::SHADER_TOKENS))
                .help("a macro or an include repeats itself without end")
        };
        self.budget = self.budget.checked_sub(tokens).ok_or_else(error)?;
        Ok(())
    }

    pub fn expand(&mut self, tokens: &[Token]) -> Result<Vec<Token>> {
        self.active.clear();
        self.line = 0;
        self.expand_within(tokens, 0)
    }

    fn expand_within(&mut self, tokens: &[Token], depth: usize) -> Result<Vec<Token>> {
        let mut pending: Vec<Pending> = tokens.iter().rev().cloned().map(Pending::Token).collect();
        let mut expanded = Vec::new();
        while let Some(mut token) = self.next(&mut pending) {
            token.is_final |= self.active.contains(token.text());
            let is_called = || {
                pending.iter().rev().find_map(|next| {
                    if let Pending::Token(next) = next { Some(next.text() == "(") } else { None }
                })
            };
            let definition = self.defined.get(token.text()).filter(|found| {
                !token.is_final && (found.parameters.is_none() || is_called() == Some(true))
            });
            let Some(definition) = definition.cloned() else {
                expanded.push(self.built_in(token));
                continue;
            };
            if depth > limits::EXPRESSION_DEPTH {
                return Err(token.error(format!(
                    "macros nest more than {} deep here",
                    limits::EXPRESSION_DEPTH
                )));
            }
            let arguments =
                definition.parameters.as_ref().map(|names| self.arguments(&mut pending, names));
            let arguments = arguments.unwrap_or_default();
            let body = self.substitute(&definition, &arguments, &token, depth)?;
            definition.is_used.set(true);
            self.active.insert(token.text().into());
            pending.push(Pending::EndOf(definition));
            pending.extend(body.into_iter().rev().map(Pending::Token));
        }
        Ok(expanded)
    }

    fn next(&mut self, pending: &mut Vec<Pending>) -> Option<Token> {
        loop {
            match pending.pop()? {
                Pending::Token(token) => {
                    self.line = self.line.max(token.line);
                    return Some(token);
                }
                Pending::EndOf(definition) => _ = self.active.remove(definition.name.text()),
            }
        }
    }

    fn arguments(&mut self, pending: &mut Vec<Pending>, names: &[String]) -> Vec<Vec<Token>> {
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0);
        self.next(pending);
        while let Some(token) = self.next(pending).filter(|token| depth > 0 || token.text() != ")")
        {
            depth += i32::from(token.text() == "(") - i32::from(token.text() == ")");
            let takes_rest = names.get(arguments.len()).is_some_and(|name| name == VARIADIC);
            if depth == 0 && token.text() == "," && !takes_rest {
                arguments.push(std::mem::take(&mut current))
            } else {
                current.push(token)
            }
        }
        arguments.push(current);
        arguments
    }

    fn substitute(
        &mut self,
        definition: &Macro,
        arguments: &[Vec<Token>],
        call: &Token,
        depth: usize,
    ) -> Result<Vec<Token>> {
        let (mut body, mut left_is_empty): (Vec<Token>, _) = (Vec::new(), true);
        let is_paste = |index: Option<usize>| {
            index
                .and_then(|index| definition.body.get(index))
                .is_some_and(|token| token.text() == "##")
        };
        self.spend(1 + arguments.iter().map(Vec::len).sum::<usize>(), call)?;
        for (index, token) in
            definition.body.iter().enumerate().filter(|(index, _)| !is_paste(Some(*index)))
        {
            let position =
                definition.parameters.iter().flatten().position(|name| name == token.text());
            let (is_right, is_left) = (is_paste(index.checked_sub(1)), is_paste(Some(index + 1)));
            let is_quoted = position.is_some() && body.pop_if(|last| last.text() == "#").is_some();
            let mut tokens = match position
                .map(|position| arguments.get(position).map_or(&[][..], Vec::as_slice))
            {
                Some(argument) if is_quoted => {
                    let text: String = argument.iter().map(Token::text).collect();
                    self.spend(text.len(), call)?;
                    vec![Token::made(format!("\"{text}\""), call.span())]
                }
                Some(argument) if is_left || is_right => argument.to_vec(),
                Some(argument) => self.expand_within(argument, depth + 1)?,
                None => {
                    let mut own = token.clone();
                    (own.site, own.line) = (Some(call.span().clone()), 0);
                    vec![own]
                }
            };
            self.spend(tokens.len().max(1), call)?;
            // GCC's `, ## __VA_ARGS__` joins nothing.
            let joins =
                is_right && !left_is_empty && body.last().is_none_or(|left| left.text() != ",");
            if let Some(right) = tokens.first_mut().filter(|_| joins)
                && let Some(left) = body.pop()
            {
                self.spend(left.text().len() + right.text().len(), call)?;
                *right = Token::made(format!("{}{}", left.text(), right.text()), call.span());
            }
            left_is_empty = tokens.is_empty() && (left_is_empty || !is_right);
            body.extend(tokens);
        }
        Ok(body)
    }
}
