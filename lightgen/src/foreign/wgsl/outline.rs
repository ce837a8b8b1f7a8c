//! What naga does not keep of a WGSL file: where members are, their attributes, and untyped constants.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::foreign::number::evaluate;
use crate::foreign::tokens::{Stream, Token};
use crate::foreign::{Constant, Number, Result};
use crate::model::numeric_type;

#[derive(Default)]
pub(super) struct Outline<'a> {
    /// The name of each struct and variable, and what follows the colon of each member and variable.
    pub entries: BTreeMap<(&'a str, &'a str), Entry<'a>>,
    constants: Vec<(&'a Token, &'a [Token], &'a [Token])>,
}

/// Filed under its struct's name, or else under none.
pub(super) struct Entry<'a> {
    pub name: &'a Token,
    pub ty: &'a [Token],
    /// Its `@align` or `@size`.
    pub placement: Option<&'a Token>,
}

fn attributes<'a>(tokens: &mut Stream<'a>) -> Result<Option<&'a Token>> {
    let mut placement = None;
    while tokens.take("@") {
        let name = tokens.next();
        if let Some(name) = name.filter(|name| name.text() == "if") {
            return Err(needs_preprocessor(name));
        }
        placement = name.filter(|name| ["align", "size"].contains(&name.text())).or(placement);
        if tokens.peek() == "(" {
            tokens.enclosed()?;
        }
    }
    Ok(placement)
}

fn needs_preprocessor(token: &Token) -> crate::diagnostic::Diagnostic {
    token
        .error("this WGSL needs a preprocessor")
        .help("give the file that your engine composes from it, or the compiled SPIR-V")
}

/// `name: type`, up to a comma that is in no template.
fn entry<'a>(tokens: &mut Stream<'a>, placement: Option<&'a Token>) -> Option<Entry<'a>> {
    let (name, mut depth) = (tokens.next()?, 0);
    let end = tokens.0.iter().position(|token| {
        depth += match token.text() {
            "<" | "(" => 1,
            ">" | ")" => -1,
            ">>" => -2,
            _ => 0,
        };
        depth <= 0 && token.text() == ","
    });
    let (ty, rest) = tokens.0.split_at(end.unwrap_or(tokens.0.len()));
    tokens.0 = rest.get(1..).unwrap_or_default();
    Some(Entry { name, ty, placement })
}

impl<'a> Outline<'a> {
    /// Returns the bytes that functions take.
    pub fn add(&mut self, all: &'a [Token]) -> Result<Vec<Range<usize>>> {
        if let Some(token) = all.iter().find(|token| token.text() == "#" || token.text() == "$") {
            return Err(needs_preprocessor(token));
        }
        let (mut tokens, mut functions) = (Stream(all), Vec::new());
        while let Some(first) = tokens.0.first() {
            attributes(&mut tokens)?;
            let Some(keyword) = tokens.next() else { break };
            match keyword.text() {
                "import" => return Err(needs_preprocessor(keyword)),
                "fn" => {
                    tokens.until(&["{"]);
                    tokens.enclosed()?;
                    let last = all[..all.len() - tokens.0.len()].last().unwrap_or(first);
                    functions.push(first.span().range.start..last.span().range.end);
                }
                "struct" => self.structure(&mut tokens)?,
                ";" => {}
                word => {
                    let mut rest = Stream(tokens.until(&[";"]));
                    if word == "var" && rest.peek() == "<" {
                        rest.until(&[">"]);
                        rest.next();
                        self.entries.extend(
                            entry(&mut rest, None).map(|entry| (("", entry.name.text()), entry)),
                        );
                    } else if let ("const" | "override", Some(name)) = (word, rest.next()) {
                        // The end of `vec2<u32>` may run into the `=`.
                        let ty = rest.until(&["=", ">="]);
                        self.constants.push((name, ty, rest.0.get(1..).unwrap_or_default()));
                    }
                }
            }
        }
        Ok(functions)
    }

    fn structure(&mut self, tokens: &mut Stream<'a>) -> Result<()> {
        let Some(name) = tokens.next() else { return Ok(()) };
        self.entries.insert(("", name.text()), Entry { name, ty: &[], placement: None });
        let mut members = tokens.enclosed()?;
        loop {
            let placement = attributes(&mut members)?;
            let Some(member) = entry(&mut members, placement) else { return Ok(()) };
            self.entries.insert((name.text(), member.name.text()), member);
        }
    }

    /// One may use another that comes later, so this goes over them a few times.
    pub fn constants(&self) -> Vec<Constant> {
        let mut values: BTreeMap<&str, Number> = BTreeMap::new();
        for (name, ty, tokens) in (0..4).flat_map(|_| &self.constants) {
            if let Ok(value) = evaluate(tokens, name, &|name| values.get(name).cloned()) {
                let declared = ty.iter().rev().find_map(|token| numeric_type(token.text()));
                values.insert(
                    name.text(),
                    declared.iter().fold(value, |value, (scalar, _)| value.cast(*scalar)),
                );
            }
        }
        let constant = |name: &Token| {
            Some(Constant {
                name: name.text().into(),
                span: Some(name.span().clone()),
                value: values.get(name.text())?.clone(),
            })
        };
        self.constants.iter().filter_map(|(name, ..)| constant(name)).collect()
    }
}
