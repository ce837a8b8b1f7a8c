//! A token, and a run of them that is read from the front.

use crate::diagnostic::Diagnostic;
use crate::source::{Source, Span};

pub(in crate::foreign) type Result<T> = std::result::Result<T, Diagnostic>;

#[derive(Clone)]
pub(in crate::foreign) struct Token {
    /// Its text.
    pub(super) spelling: Span,
    /// Where the macro that it came from is used.
    pub site: Option<Span>,
    pub starts_line: bool,
    /// A space or a comment comes before it.
    pub is_spaced: bool,
    /// Lines count from 1, and a token that a macro made has 0.
    pub line: usize,
    /// It is a macro's name inside that macro's own expansion, and so stays as it is.
    pub is_final: bool,
}

impl Token {
    pub(super) fn written(spelling: Span) -> Self {
        Self {
            spelling,
            site: None,
            starts_line: false,
            is_spaced: false,
            line: 0,
            is_final: false,
        }
    }

    pub fn made(text: String, site: &Span) -> Self {
        let spelling = Span::whole(Source { label: String::new(), text });
        Self { site: Some(site.clone()), ..Self::written(spelling) }
    }

    /// Another text in its place.
    #[cfg(feature = "naga")]
    pub fn respelt(&self, text: &str) -> Self {
        Self { is_spaced: true, ..Self::made(text.into(), self.span()) }
    }

    pub fn text(&self) -> &str {
        self.spelling.text()
    }

    pub fn span(&self) -> &Span {
        self.site.as_ref().unwrap_or(&self.spelling)
    }

    pub fn is_word(&self) -> bool {
        self.text().starts_with(|first: char| first.is_alphabetic() || first == '_')
    }

    /// How many of WGSL's templates it opens or, if negative, closes.
    pub fn template_step(&self) -> i32 {
        match self.text() {
            "<" => 1,
            ">" => -1,
            ">>" => -2,
            _ => 0,
        }
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.span())
    }
}

/// What these tokens were before any macro was expanded, with a space between each two.
pub(in crate::foreign) fn as_written(tokens: &[Token]) -> String {
    // A macro's tokens all point at its name.
    let uses = tokens
        .chunk_by(|a, b| a.span().range == b.span().range && a.span().text() == b.span().text());
    uses.map(|own| own[0].span().text()).collect::<Vec<_>>().join(" ")
}

/// Tokens that are yet to be read.
#[derive(Clone, Copy)]
pub(in crate::foreign) struct Stream<'a>(pub &'a [Token]);

impl<'a> Stream<'a> {
    /// The text of the next token, or an empty text at the end.
    pub fn peek(self) -> &'a str {
        self.0.first().map_or("", Token::text)
    }

    pub fn next(&mut self) -> Option<&'a Token> {
        self.0.split_off_first()
    }

    pub fn next_if(&mut self, text: &str) -> Option<&'a Token> {
        if self.peek() == text { self.next() } else { None }
    }

    pub fn take(&mut self, text: &str) -> bool {
        self.next_if(text).is_some()
    }

    /// What follows the `<` that comes next, up to and with the token that closes it.
    pub fn template(&mut self) -> &'a [Token] {
        let mut depth = 0;
        let last = self.0.iter().position(|token| {
            depth += token.template_step();
            depth <= 0
        });
        let (taken, rest) = self.0.split_at(last.map_or(self.0.len(), |last| last + 1));
        self.0 = rest;
        taken.get(1..).unwrap_or_default()
    }

    /// A member or a parameter of WGSL: up to a comma that is in no template, which is passed over.
    #[cfg(feature = "naga")]
    pub fn entry(&mut self) -> &'a [Token] {
        let mut depth = 0;
        let end = self.0.iter().position(|token| {
            depth += match token.text() {
                "(" => 1,
                ")" => -1,
                _ => token.template_step(),
            };
            depth <= 0 && token.text() == ","
        });
        let (taken, rest) = self.0.split_at(end.unwrap_or(self.0.len()));
        self.0 = rest.get(1..).unwrap_or_default();
        taken
    }

    /// Up to the first of `ends` that is in no bracket, or to the end.
    pub fn until(&mut self, ends: &[&str]) -> &'a [Token] {
        let mut depth = 0_usize;
        let end = self.0.iter().position(|token| {
            let is_end = depth == 0 && ends.contains(&token.text());
            match token.text() {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth = depth.saturating_sub(1),
                _ => {}
            }
            is_end
        });
        let (taken, rest) = self.0.split_at(end.unwrap_or(self.0.len()));
        self.0 = rest;
        taken
    }

    /// What is inside the bracket that comes next.
    pub fn enclosed(&mut self) -> Result<Self> {
        let Some(open) = self.next() else { return Ok(*self) };
        let close = match open.text() {
            "(" => ")",
            "[" => "]",
            _ => "}",
        };
        let inside = self.until(&[close]);
        if self.take(close) {
            Ok(Self(inside))
        } else {
            Err(open.error(format!("this `{}` is never closed", open.text())))
        }
    }

    /// The parts between commas.
    pub fn parts(mut self) -> impl Iterator<Item = &'a [Token]> {
        std::iter::from_fn(move || {
            let part = (!self.0.is_empty()).then(|| self.until(&[","]));
            self.next();
            part
        })
    }
}
