//! The conditions of both `#if` and `@if`.

use std::collections::BTreeSet;

use super::macros::Definitions;
use crate::foreign::constant::{Dialect, Environment, Evaluated, evaluate};
use crate::foreign::preprocessor::{GIVEN, Preprocessing};
use crate::foreign::tokens::{Result, Stream, Syntax, Token, tokenize};
use crate::foreign::trace::{self, Branch, Holds, LONGEST_CHAIN, Macros, Trace};
use crate::source::{Source, Span};

pub(super) struct Flags<'a> {
    pub macros: Definitions,
    pub trace: &'a mut Trace,
}

#[derive(Clone)]
pub(super) enum Test {
    /// A name, and whether it must be defined or must not.
    Defined(Token, bool),
    /// Its directive or attribute, and the expression.
    Holds(Token, Vec<Token>),
    Otherwise,
}

/// An `if`, and each `elif` and `else` after it so far.
#[derive(Default)]
pub(super) struct Chain {
    tests: Vec<Test>,
    pub is_active: bool,
    is_settled: bool,
}

struct NoNames;

impl Environment for NoNames {
    fn value(&self, _: &str) -> Option<Result<Evaluated>> {
        None
    }
}

impl Test {
    fn tokens(&self) -> &[Token] {
        match self {
            Self::Defined(name, _) => std::slice::from_ref(name),
            Self::Holds(_, tokens) => tokens,
            Self::Otherwise => &[],
        }
    }
}

impl<'a> Flags<'a> {
    pub fn new(options: &Preprocessing, trace: &'a mut Trace) -> Result<Self> {
        let mut flags = Self { macros: Definitions::default(), trace };
        for (name, value) in &options.defines {
            let line = Span::whole(Source { label: GIVEN.into(), text: format!("{name} {value}") });
            flags.macros.define(&tokenize(&line, Syntax::Wgsl)?);
        }
        Ok(flags)
    }

    pub fn add_branch(&mut self, chain: &mut Chain, test: Test) -> Result<()> {
        if let Some(conditions) = &mut self.trace.conditions {
            conditions.tested.extend(test.tokens().iter().map(|own| own.text().into()));
        }
        chain.is_active = !chain.is_settled && self.passes(&test, &Macros::new())?;
        chain.is_settled |= chain.is_active;
        chain.tests.push(test);
        Ok(())
    }

    /// The last branch of the `chain` was this `body`.
    pub fn leave_branch(&mut self, chain: &Chain, body: Span, holds: Holds) {
        if let Some(conditions) = self.trace.conditions.as_mut().filter(|_| chain.is_active) {
            return conditions.taken.push(body);
        }
        let is_wanted = self.trace.conditions.is_some() && chain.tests.len() <= LONGEST_CHAIN;
        let Some((last, earlier)) = chain.tests.split_last().filter(|_| is_wanted) else { return };
        let operands = || chain.tests.iter().flat_map(Test::tokens);
        let is_undefined = |own: &&Token| {
            own.is_word()
                && !self.macros.has(own.text())
                && !["defined", "true", "false"].contains(&own.text())
        };
        let undefined: BTreeSet<String> =
            operands().filter(is_undefined).map(|own| own.text().into()).collect();
        let numbers =
            operands().filter_map(|own| own.text().trim_end_matches('u').parse().ok()).collect();
        let macros = trace::solve(&undefined, &numbers, |macros| {
            let passes = |test| self.passes(test, macros).ok();
            earlier.iter().all(|own| passes(own) == Some(false)) && passes(last) == Some(true)
        });
        if let Some(conditions) = &mut self.trace.conditions {
            conditions.untaken.push(Branch { body, macros, holds });
        }
    }

    /// It is tried with the `extra` macros too.
    fn passes(&self, test: &Test, extra: &Macros) -> Result<bool> {
        let extra = |name: &str| extra.iter().find(|(own, _)| own == name).map(|(_, value)| value);
        let is_defined =
            |name: &Token| self.macros.has(name.text()) || extra(name.text()).is_some();
        let (owner, mut rest) = match test {
            Test::Defined(name, is_wanted) => return Ok(is_defined(name) == *is_wanted),
            Test::Holds(owner, tokens) => (owner, Stream(tokens)),
            Test::Otherwise => return Ok(true),
        };
        let (mut tokens, truth) =
            (Vec::new(), |at: &Token, is_so| at.respelt(if is_so { "1" } else { "0" }));
        while let Some(token) = rest.next() {
            match (token.text(), extra(token.text())) {
                ("defined", _) => {
                    let name =
                        if rest.peek() == "(" { rest.enclosed()?.next() } else { rest.next() };
                    tokens.push(truth(token, name.is_some_and(is_defined)));
                }
                (_, Some(value)) => tokens.push(token.respelt(value)),
                (_, None) => match self.macros.expanded(token)?.map(|own| own.value) {
                    Some(value) if value.is_empty() => tokens.push(truth(token, true)),
                    Some(value) => tokens.extend(value.iter().map(|own| token.respelt(own.text()))),
                    None => tokens.push(token.clone()),
                },
            }
            if tokens.len() > crate::limits::SHADER_TOKENS {
                return Err(token.error("this condition is too long"));
            }
        }
        // As in C, a name that is no macro is 0.
        for word in tokens.iter_mut().filter(|own| own.is_word()) {
            *word = truth(word, word.text() == "true");
        }
        let Evaluated { value, .. } = evaluate(&tokens, owner, Dialect::Preprocessor, &NoNames)?;
        Ok(value
            .number()
            .map_err(|cause| owner.error(cause))?
            .lanes
            .iter()
            .any(|lane| lane.is_true()))
    }
}
