//! Finds the macros with which a shader would take another branch.

use std::collections::BTreeSet;

use super::{Conditional, Preprocessor};
use crate::foreign::tokens::{Stream, Token};
use crate::foreign::trace::{self, Branch, Holds, LONGEST_CHAIN, Macros};

impl Preprocessor<'_> {
    /// The last branch of this `conditional` reaches up to `end`.
    pub(super) fn leave_branch(&mut self, conditional: &Conditional, end: &Token) {
        let Some((start, _)) = conditional.tests.last() else { return };
        if let Some(conditions) = self.trace.conditions.as_mut().filter(|_| conditional.is_active) {
            return conditions.taken.push(start.span().clone());
        }
        let macros = self.macros_for(conditional, true);
        let body = start.span().to(end.span());
        let holds = if self.is_among_members() { Holds::Members } else { Holds::of(&body) };
        if let Some(conditions) = &mut self.trace.conditions {
            conditions.untaken.push(Branch { body, macros, holds });
        }
    }

    /// The shader has come to an `#error` inside these `conditionals`.
    pub(super) fn find_escapes(&mut self, conditionals: &[Conditional]) {
        let escapes = conditionals
            .iter()
            .rev()
            .take(LONGEST_CHAIN)
            .filter_map(|own| self.macros_for(own, false));
        let escapes = escapes.collect();
        if let Some(conditions) = &mut self.trace.conditions {
            conditions.escapes = escapes;
        }
    }

    /// `#ifndef NAME` around `#define NAME VALUE` gives only a default.
    pub(super) fn note_default(&mut self, line: Stream<'_>, around: Option<&Conditional>) {
        let mut tested = around.into_iter().flat_map(|own| &own.tests).flat_map(|(_, line)| line);
        if line.0.len() > 1
            && !self.macros.defined.contains_key(line.peek())
            && tested.any(|own| own.text() == line.peek())
        {
            self.defaults.insert(line.peek().into());
        }
    }

    /// Whether the tokens so far end inside a struct or a block.
    fn is_among_members(&self) -> bool {
        const FURTHEST: usize = 2000;
        let (mut earlier, mut depth) =
            (self.tokens.iter().rev().take(FURTHEST).map(Token::text), 0);
        earlier.find(|text| {
            depth += i32::from(*text == "}") - i32::from(*text == "{");
            depth < 0
        });
        earlier.take_while(|text| !["{", "}", ";"].contains(text)).any(trace::may_declare)
    }

    fn macros_for(
        &mut self,
        Conditional { tests, .. }: &Conditional,
        is_taken: bool,
    ) -> Option<Macros> {
        let (last, earlier) = tests.split_last().filter(|_| tests.len() <= LONGEST_CHAIN)?;
        let (undefined, numbers) = self.operands(tests.iter().flat_map(|(_, line)| line));
        let budget = self.macros.budget;
        let found = trace::solve(&undefined, &numbers, |macros| {
            let before: Vec<_> = macros
                .iter()
                .filter_map(|(name, _)| self.macros.defined.remove_entry(name))
                .collect();
            let is_valid = self.define_all(macros).is_ok();
            let mut test = |(word, line): &(Token, Vec<Token>)| self.test(word, Stream(line)).ok();
            let is_reached = earlier.iter().all(|own| test(own) == Some(false));
            let would_be_taken = is_reached && test(last) == Some(true);
            macros.iter().for_each(|(name, _)| _ = self.macros.defined.remove(name));
            self.macros.defined.extend(before);
            is_valid && would_be_taken == is_taken
        });
        // The reading must go on as it would have.
        self.macros.budget = budget;
        found
    }

    /// The names that the build may set, and the numbers in these tokens, and in the macros that they use.
    fn operands<'t>(
        &self,
        tokens: impl Iterator<Item = &'t Token>,
    ) -> (BTreeSet<String>, BTreeSet<u32>) {
        let (mut undefined, mut numbers, mut seen) =
            (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        let mut waiting: Vec<&str> = Vec::new();
        tokens.for_each(|token| waiting.push(token.text()));
        while let Some(text) = waiting.pop() {
            let is_reserved =
                ["defined", "true", "false"].contains(&text) || text.starts_with("__");
            match self.macros.defined.get(text) {
                _ if !seen.insert(text)
                    || is_reserved
                    || self.macros.predefined.may_define(text) => {}
                Some(_) if self.defaults.contains(text) => {
                    undefined.insert(text.to_owned());
                    numbers.insert(0);
                }
                Some(known) => waiting.extend(known.body.iter().map(Token::text)),
                None if crate::syntax::is_identifier(text) => _ = undefined.insert(text.to_owned()),
                None => numbers.extend(text.trim_end_matches(['u', 'U']).parse::<u32>()),
            }
        }
        (undefined, numbers)
    }
}
