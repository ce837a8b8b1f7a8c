//! Splits a module into its imports and declarations, and leaves out what `@if` does.

use super::conditions::{Chain, Flags, Test};
use super::directives::LOOSE_IMPORT;
use crate::foreign::tokens::{Result, Stream, Token};
use crate::foreign::trace::Holds;
use crate::limits;

/// An import, a directive or a declaration.
pub(super) struct Item {
    /// From its first attribute that is no condition.
    pub tokens: Vec<Token>,
    /// The indices of its first word, such as `struct`, and of its name.
    keyword: usize,
    pub name: Option<usize>,
}

impl Item {
    fn new(attributes: Vec<Token>, rest: Vec<Token>) -> Self {
        let mut after = Stream(&rest);
        let has_name = after.next().is_some_and(|own| {
            ["struct", "alias", "var", "const", "override", "fn"].contains(&own.text())
        });
        if after.peek() == "<" {
            after.template();
        }
        let name = (has_name && !after.0.is_empty())
            .then(|| attributes.len() + rest.len() - after.0.len());
        Self { keyword: attributes.len(), name, tokens: [attributes, rest].concat() }
    }

    pub fn keyword(&self) -> &str {
        self.tokens.get(self.keyword).map_or("", Token::text)
    }

    pub fn after_keyword(&self) -> &[Token] {
        self.tokens.get(self.keyword + 1..).unwrap_or_default()
    }

    pub fn is_import(&self) -> bool {
        ["import", LOOSE_IMPORT].contains(&self.keyword())
    }
}

pub(super) struct Splitter<'a, 'f> {
    pub flags: &'a mut Flags<'f>,
    /// Only then may a declaration that is left out be a buffer of the shader.
    pub is_root: bool,
    pub items: Vec<Item>,
}

/// The tokens that `take` moves past.
fn taken<'a>(
    tokens: &mut Stream<'a>,
    take: impl FnOnce(&mut Stream<'a>) -> Result<()>,
) -> Result<&'a [Token]> {
    let start = tokens.0;
    take(tokens)?;
    Ok(&start[..start.len() - tokens.0.len()])
}

impl Splitter<'_, '_> {
    pub fn add(&mut self, mut tokens: Stream<'_>, depth: usize) -> Result<()> {
        let mut chain = None;
        while let Some(first) = tokens.0.first() {
            if tokens.take(";") {
                continue;
            }
            if depth > limits::TYPE_DEPTH {
                return Err(
                    first.error(format!("this nests more than {} blocks", limits::TYPE_DEPTH))
                );
            }
            let attributes = self.attributes(&mut tokens, &mut chain)?;
            _ = tokens.take("public") || tokens.take("private") || tokens.take("virtual");
            // naga_oil's `override fn` replaces a function.
            let keyword = match tokens.0 {
                [_, second, ..] if second.text() == "fn" => "fn",
                _ => tokens.peek(),
            };
            let has_body = ["{", "struct", "fn"].contains(&keyword);
            let head = tokens.until(&[if has_body { "{" } else { ";" }]);
            let body = taken(&mut tokens, |own| {
                if has_body { own.enclosed().map(drop) } else { Ok(_ = own.next()) }
            })?;
            if let Some(chain) = &chain {
                let span = first.span().to(body.last().unwrap_or(first).span());
                let holds =
                    if self.is_root && keyword != "fn" { Holds::of(&span) } else { Holds::Nothing };
                self.flags.leave_branch(chain, span, holds);
                if !chain.is_active {
                    continue;
                }
            }
            let rest = match keyword {
                "{" => {
                    self.add(Stream(body).enclosed()?, depth + 1)?;
                    continue;
                }
                "struct" => [head, &self.list(body, Holds::Members)?].concat(),
                "fn" if !self.is_root => {
                    head.iter().skip_while(|own| own.text() != "fn").take(2).cloned().collect()
                }
                "fn" => {
                    let mut signature = Stream(head);
                    signature.until(&["fn"]);
                    let name = signature.until(&["("]);
                    let parameters = taken(&mut signature, |own| own.enclosed().map(drop))?;
                    [name, &self.list(parameters, Holds::Nothing)?, signature.0, body].concat()
                }
                _ => [head, body].concat(),
            };
            self.items.push(Item::new(attributes, rest));
        }
        Ok(())
    }

    /// Members or parameters, with their brackets.
    fn list(&mut self, tokens: &[Token], holds: Holds) -> Result<Vec<Token>> {
        let [open, inside @ .., close] = tokens else { return Ok(tokens.to_vec()) };
        let (mut rest, mut chain, mut kept) = (Stream(inside), None, vec![open.clone()]);
        while let Some(first) = rest.0.first() {
            let attributes = self.attributes(&mut rest, &mut chain)?;
            let entry = taken(&mut rest, |own| Ok(_ = own.entry()))?;
            match chain.as_ref().filter(|own| !own.is_active) {
                Some(chain) => self.flags.leave_branch(
                    chain,
                    first.span().to(entry.last().unwrap_or(first).span()),
                    holds,
                ),
                None => kept.extend(attributes.into_iter().chain(entry.iter().cloned())),
            }
        }
        kept.push(close.clone());
        Ok(kept)
    }

    /// Gives those that are no conditions. A condition starts or goes on with the `chain`, and
    /// anything without one ends it.
    fn attributes(
        &mut self,
        tokens: &mut Stream<'_>,
        chain: &mut Option<Chain>,
    ) -> Result<Vec<Token>> {
        let (mut kept, mut earlier) = (Vec::new(), chain.take());
        while tokens.peek() == "@" {
            let attribute = taken(tokens, |own| {
                own.next();
                own.next();
                if own.peek() == "(" { own.enclosed().map(drop) } else { Ok(()) }
            })?;
            let [_, name, arguments @ ..] = attribute else { break };
            let (test, mut own) = match (name.text(), &mut earlier) {
                ("if", _) => (Test::Holds(name.clone(), arguments.to_vec()), Chain::default()),
                ("elif", Some(earlier)) => {
                    (Test::Holds(name.clone(), arguments.to_vec()), std::mem::take(earlier))
                }
                ("else", Some(earlier)) => (Test::Otherwise, std::mem::take(earlier)),
                (word @ ("elif" | "else"), None) => {
                    return Err(name.error(format!("this `@{word}` has no `@if`")));
                }
                _ => {
                    kept.extend_from_slice(attribute);
                    continue;
                }
            };
            self.flags.add_branch(&mut own, test)?;
            *chain = Some(own);
        }
        Ok(kept)
    }
}
