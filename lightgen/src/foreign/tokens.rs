//! The tokens of GLSL and of WGSL. Any text has some; only an open comment is an error.

use super::Result;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::source::{Source, Span};

#[derive(Clone)]
pub(super) struct Token {
    /// Its text.
    spelling: Span,
    /// Where the macro that it came from is used.
    pub site: Option<Span>,
    pub starts_line: bool,
    /// It is a macro's name inside that macro's own expansion, and so stays as it is.
    pub is_final: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Comments {
    Flat,
    #[cfg_attr(not(feature = "naga"), allow(dead_code))]
    Nested,
}

impl Token {
    pub fn made(text: String, site: &Span) -> Self {
        Self {
            spelling: Span::whole(Source { label: String::new(), text }),
            site: Some(site.clone()),
            starts_line: false,
            is_final: false,
        }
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

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.span())
    }
}

pub(super) fn tokenize(file: &Span, comments: Comments) -> Result<Vec<Token>> {
    const PAIRS: [&str; 9] = ["<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "##"];
    let (text, mut tokens, mut starts_line) = (file.text(), Vec::new(), true);
    let (mut rest, is_word) = (text, |c: char| c.is_alphanumeric() || c == '_');
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        let skipped = match first {
            '\\' => rest.starts_with("\\\n").then_some(2),
            '/' if rest.starts_with("//") => {
                let mut ends = rest.match_indices('\n').map(|(end, _)| end);
                Some(
                    ends.find(|end| comments == Comments::Nested || !rest[..*end].ends_with('\\'))
                        .unwrap_or(rest.len()),
                )
            }
            '/' if rest.starts_with("/*") => {
                Some(comment_length(rest, comments).ok_or_else(|| {
                    Diagnostic::error("this comment never ends").at(&file.at(start..start + 2))
                })?)
            }
            _ => first.is_whitespace().then(|| first.len_utf8()),
        };
        let length = skipped.unwrap_or_else(|| match first {
            _ if rest
                .strip_prefix('.')
                .unwrap_or(rest)
                .starts_with(|c: char| c.is_ascii_digit()) =>
            {
                crate::syntax::number_length(rest)
            }
            _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            '"' => rest[1..]
                .find(['"', '\n'])
                .filter(|end| rest[1 + end..].starts_with('"'))
                .map_or(1, |end| end + 2),
            _ if PAIRS.iter().any(|pair| rest.starts_with(pair)) => 2,
            _ => first.len_utf8(),
        });
        if skipped.is_none() {
            tokens.push(Token {
                spelling: file.at(start..start + length),
                site: None,
                starts_line,
                is_final: false,
            });
        }
        if tokens.len() > limits::SHADER_TOKENS {
            return Err(Diagnostic::error(format!(
                "`{}` has over {} tokens",
                file.source.label,
                limits::SHADER_TOKENS
            )));
        }
        starts_line = first == '\n' || (starts_line && skipped.is_some());
        rest = &rest[length..];
    }
    Ok(tokens)
}

fn comment_length(text: &str, comments: Comments) -> Option<usize> {
    let (mut depth, mut position) = (1, 2);
    while depth > 0 {
        (depth, position) = match text.as_bytes().get(position..position + 2)? {
            b"*/" => (depth - 1, position + 2),
            b"/*" if comments == Comments::Nested => (depth + 1, position + 2),
            _ => (depth, position + 1),
        };
    }
    Some(position)
}

/// Tokens that are yet to be read.
#[derive(Clone, Copy)]
pub(super) struct Stream<'a>(pub &'a [Token]);

impl<'a> Stream<'a> {
    /// Empty at the end.
    pub fn peek(self) -> &'a str {
        self.0.first().map_or("", Token::text)
    }

    pub fn next(&mut self) -> Option<&'a Token> {
        self.0.split_off_first()
    }

    pub fn take(&mut self, text: &str) -> bool {
        self.peek() == text && self.next().is_some()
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
