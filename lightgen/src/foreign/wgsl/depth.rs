//! How deeply naga would recurse on each declaration. It sets itself no bound on a chain of
//! operators, or of declarations that use one another.

use std::collections::BTreeSet;

use super::outline::Outline;
use crate::foreign::tokens::Token;

/// The index and the depth of each declaration, after those that it uses.
pub(super) fn in_order_of_use(
    Outline { declarations, uses, users, .. }: &Outline<'_>,
) -> Vec<(usize, usize)> {
    let mut awaited: Vec<usize> = uses.iter().map(BTreeSet::len).collect();
    let own_depths: Vec<usize> = declarations.iter().map(|own| nesting(own.tokens)).collect();
    let mut depths = own_depths.clone();
    let mut order: Vec<usize> = (0..awaited.len()).filter(|own| awaited[*own] == 0).collect();
    let mut done = 0;
    while let Some(&index) = order.get(done) {
        for &user in &users[index] {
            depths[user] = depths[user].max(depths[index] + own_depths[user]);
            awaited[user] -= 1;
            order.extend((awaited[user] == 0).then_some(user));
        }
        done += 1;
    }
    // The rest are in a cycle or use one, and a path may lead through them all.
    let rest = || (0..awaited.len()).filter(|own| awaited[*own] > 0);
    let through_all: usize = rest().map(|index| depths[index]).sum();
    let ordered = order.into_iter().map(|index| (index, depths[index]));
    ordered.chain(rest().map(|index| (index, through_all))).collect()
}

/// What lies between two brackets.
#[derive(Default)]
struct Level {
    /// In the part since the last comma: its punctuation, its deepest bracket and its open templates.
    operators: usize,
    inner: usize,
    templates: i32,
    deepest_part: usize,
}

impl Level {
    fn depth(&self) -> usize {
        self.deepest_part.max(self.operators + self.inner)
    }
}

/// At least the depth of their syntax tree.
fn nesting(tokens: &[Token]) -> usize {
    let (mut level, mut outer) = (Level::default(), Vec::new());
    for token in tokens {
        match token.text() {
            "(" | "[" | "{" => {
                level.operators += 1;
                outer.push(std::mem::take(&mut level));
            }
            ")" | "]" | "}" => {
                let inner = level.depth();
                level = outer.pop().unwrap_or(level);
                level.inner = level.inner.max(inner);
            }
            "," if level.templates == 0 => {
                level = Level { deepest_part: level.depth(), ..Level::default() }
            }
            text if text.ends_with(|last: char| last.is_ascii_punctuation()) => {
                level.operators += 1;
                level.templates = (level.templates + token.template_step()).max(0);
            }
            _ => {}
        }
    }
    1 + level.depth() + outer.iter().map(Level::depth).sum::<usize>()
}
