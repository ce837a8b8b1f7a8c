//! A precedence-climbing parser for expressions, types and `name: type`.

use super::expression::{BinaryOp, Expr, ExprKind, Literal, TypeExpr, UnaryOp};
use super::lexer::identifier;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::source::{Name, Span};
use crate::syntax::lexer::{Text, Token, TokenKind, tokenize};

pub(super) type Result<T> = std::result::Result<T, Diagnostic>;

const COMPARISON: u8 = 3;

/// Spelling and precedence. Two-character operators come first, so that they win.
const OPERATORS: [(&str, BinaryOp, u8); 18] = [
    ("||", BinaryOp::Or, 1),
    ("&&", BinaryOp::And, 2),
    ("==", BinaryOp::Equal, COMPARISON),
    ("!=", BinaryOp::NotEqual, COMPARISON),
    ("<=", BinaryOp::LessOrEqual, COMPARISON),
    (">=", BinaryOp::GreaterOrEqual, COMPARISON),
    ("<<", BinaryOp::ShiftLeft, 7),
    (">>", BinaryOp::ShiftRight, 7),
    ("<", BinaryOp::Less, COMPARISON),
    (">", BinaryOp::Greater, COMPARISON),
    ("|", BinaryOp::BitOr, 4),
    ("^", BinaryOp::BitXor, 5),
    ("&", BinaryOp::BitAnd, 6),
    ("+", BinaryOp::Add, 8),
    ("-", BinaryOp::Subtract, 8),
    ("*", BinaryOp::Multiply, 9),
    ("/", BinaryOp::Divide, 9),
    ("%", BinaryOp::Remainder, 9),
];

impl BinaryOp {
    pub fn symbol(self) -> &'static str {
        OPERATORS.iter().find(|(_, op, _)| *op == self).map_or("", |(symbol, ..)| symbol)
    }
}

pub(crate) fn parse_expr(text: &Text<'_>) -> Result<Expr> {
    Parser::run(text, |parser| parser.expr(0, Context::Open))
}

pub(super) fn parse_type(text: &Text<'_>) -> Result<TypeExpr> {
    Parser::run(text, Parser::whole_type)
}

pub(super) fn parse_field(text: &Text<'_>) -> Result<(Name, TypeExpr)> {
    Parser::run(text, |parser| {
        let field = (parser.label("field")?, parser.whole_type()?);
        if parser.sees("=") {
            let help = r#"a default is a key: `{ name = "a", type = "f32", default = 1 }`"#;
            return Err(parser.expected("the end of the string").help(help));
        }
        Ok(field)
    })
}

pub(super) fn parse_binding(text: &Text<'_>) -> Result<(Name, Expr)> {
    Parser::run(text, |parser| {
        let start = parser.name("a name").and_then(|name| parser.expect("=").map(|()| name));
        let name = start.map_err(|error| error.help("write each as \"name = value\""))?;
        Ok((identifier(name)?, parser.expr(0, Context::Open)?))
    })
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Context {
    Open,
    /// Directly inside `< >`, where `>` ends the expression.
    AngleBrackets,
}

pub(super) struct Parser<'a> {
    text: &'a Text<'a>,
    pub tokens: Vec<Token<'a>>,
    pub next: usize,
    pub depth: usize,
    /// That of the tallest tree so far in the innermost expression.
    height: usize,
}

impl<'a> Parser<'a> {
    pub(super) fn run<T>(
        text: &'a Text<'a>,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut parser = Self { text, tokens: tokenize(text)?, next: 0, depth: 0, height: 0 };
        let parsed = parse(&mut parser)?;
        let Some(extra) = parser.peek() else { return Ok(parsed) };
        let help = match extra.text {
            "?" => Some("write `select(if_false, if_true, condition)`"),
            "and" | "or" => Some("write `&&` or `||`"),
            _ => None,
        };
        Err(help.into_iter().fold(parser.expected("the end of the string"), Diagnostic::help))
    }

    pub(super) fn peek(&self) -> Option<&Token<'a>> {
        self.tokens.get(self.next)
    }

    pub(super) fn next_span(&self) -> Span {
        let end = self.text.content.len();
        self.text.span(self.peek().map_or(end..end, |token| token.range.clone()))
    }

    /// From `start` to the end of the last token taken.
    pub(super) fn span_from(&self, start: &Span) -> Span {
        let last = self.tokens[..self.next].last().map_or(0..0, |token| token.range.clone());
        start.to(&self.text.span(last))
    }

    pub(super) fn expected(&self, what: &str) -> Diagnostic {
        let found = self.peek().map_or("nothing".into(), |token| format!("`{}`", token.text));
        Diagnostic::error(format!("expected {what}, found {found}")).at(&self.next_span())
    }

    pub(super) fn sees(&self, symbols: &str) -> bool {
        self.peek().is_some_and(|token| {
            token.kind == TokenKind::Symbol
                && self.text.content[token.range.start..].starts_with(symbols)
        })
    }

    pub(super) fn take(&mut self, symbol: &str) -> bool {
        let seen = self.sees(symbol);
        self.next += usize::from(seen);
        seen
    }

    pub(super) fn expect(&mut self, symbol: &str) -> Result<()> {
        if self.take(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    pub(super) fn name(&mut self, what: &str) -> Result<Name> {
        let token = self.peek().filter(|token| token.kind == TokenKind::Word);
        let name = self.next_span().with(token.ok_or_else(|| self.expected(what))?.text.to_owned());
        self.next += 1;
        Ok(name)
    }

    /// The `name:` that starts a field or a parameter.
    pub(super) fn label(&mut self, noun: &str) -> Result<Name> {
        let start =
            self.name(&format!("a {noun}'s name")).and_then(|name| self.expect(":").map(|()| name));
        identifier(start.map_err(|error| error.help(format!("write a {noun} as \"name: type\"")))?)
    }

    /// Counts one more level of nesting, which bounds the parser's own recursion.
    pub(super) fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth <= limits::EXPRESSION_DEPTH {
            return Ok(());
        }
        let message = format!("this nests more than {} levels deep", limits::EXPRESSION_DEPTH);
        Err(Diagnostic::error(message).at(&self.next_span()).help("give a part of it a name"))
    }

    /// Counts an operation on all that came before it. Later stages recurse, so they rely on this bound.
    pub(super) fn grow(&mut self) -> Result<()> {
        self.height += 1;
        if self.height <= limits::EXPRESSION_HEIGHT {
            return Ok(());
        }
        let message = format!("this chains more than {} operations", limits::EXPRESSION_HEIGHT);
        Err(Diagnostic::error(message).at(&self.next_span()).help("give a part of it a name"))
    }

    pub(super) fn whole_type(&mut self) -> Result<TypeExpr> {
        let ty = self.ty()?;
        if self.sees("[") {
            return Err(Diagnostic::error("arrays are not written with `[ ]`")
                .at(&self.next_span())
                .help(format!("write `array<{0}, N>`, or `array<{0}>` for any length", ty.name)));
        }
        Ok(ty)
    }

    pub(super) fn ty(&mut self) -> Result<TypeExpr> {
        let name = self.name("a type")?;
        self.type_arguments(name)
    }

    pub(super) fn type_arguments(&mut self, name: Name) -> Result<TypeExpr> {
        let (mut element, mut length) = (None, None);
        if self.take("<") {
            self.descend()?;
            element = Some(Box::new(self.ty()?));
            if self.take(",") {
                length = Some(self.expr(COMPARISON + 1, Context::AngleBrackets)?);
            }
            self.expect(">")?;
            self.depth -= 1;
        }
        Ok(TypeExpr { span: self.span_from(&name.span), name, element, length })
    }

    pub(super) fn expr(&mut self, weakest: u8, context: Context) -> Result<Expr> {
        let (outer_depth, start) = (self.depth, self.next_span());
        let earlier_height = std::mem::take(&mut self.height);
        self.descend()?;
        let mut left = self.operand()?;
        while let Some(&(symbols, op, precedence)) = OPERATORS.iter().find(|(s, ..)| self.sees(s)) {
            if precedence < weakest || (context == Context::AngleBrackets && self.sees(">")) {
                break;
            }
            self.next += symbols.len();
            self.descend()?;
            let right = self.expr(precedence + 1, context)?;
            self.grow()?;
            let kind = ExprKind::Binary(op, Box::new(left), Box::new(right));
            left = Expr { kind, span: self.span_from(&start) };
        }
        (self.depth, self.height) = (outer_depth, self.height.max(earlier_height));
        Ok(left)
    }

    pub(super) fn operand(&mut self) -> Result<Expr> {
        let start = self.next_span();
        let prefixes = [("-", UnaryOp::Negate), ("!", UnaryOp::Not), ("~", UnaryOp::Complement)];
        if let Some((_, op)) = prefixes.into_iter().find(|(symbol, _)| self.take(symbol)) {
            self.descend()?;
            let kind = ExprKind::Unary(op, Box::new(self.operand()?));
            self.grow()?;
            return Ok(Expr { kind, span: self.span_from(&start) });
        }
        let mut kind = self.primary()?;
        loop {
            let base = Expr { kind, span: self.span_from(&start) };
            kind = if !self.sees("..") && self.take(".") {
                ExprKind::Member(Box::new(base), self.name("a member's name")?)
            } else if self.take("[") {
                self.subscript(base)?
            } else {
                return Ok(base);
            };
            self.descend()?;
            self.grow()?;
        }
    }

    pub(super) fn subscript(&mut self, base: Expr) -> Result<ExprKind> {
        let index = self.expr(0, Context::Open)?;
        if self.take("..") {
            return Ok(ExprKind::Bits(Box::new([base, index, self.enclosed("]")?])));
        }
        self.expect("]").map(|()| ExprKind::Index(Box::new(base), Box::new(index)))
    }

    pub(super) fn enclosed(&mut self, closer: &str) -> Result<Expr> {
        let inner = self.expr(0, Context::Open)?;
        self.expect(closer)?;
        Ok(inner)
    }

    pub(super) fn primary(&mut self) -> Result<ExprKind> {
        if self.take("(") {
            return Ok(self.enclosed(")")?.kind);
        }
        if let Some(token) = self.peek().filter(|token| token.kind == TokenKind::Number) {
            let literal = Literal::number(token.text).ok_or_else(|| {
                Diagnostic::error(format!("`{}` is not a number that fits any type", token.text))
                    .at(&self.next_span())
            })?;
            self.next += 1;
            return Ok(ExprKind::Literal(literal));
        }
        let name = self.name("a number or a name")?;
        if self.sees("(") || self.sees_constructor_argument() {
            let callee = Box::new(self.type_arguments(name)?);
            self.expect("(")?;
            let arguments = self.arguments()?;
            return self.grow().map(|()| ExprKind::Call(callee, arguments));
        }
        Ok(match name.value.parse() {
            Ok(value) => ExprKind::Literal(Literal::Bool(value)),
            Err(_) => ExprKind::Name(name.value),
        })
    }

    /// Tells `vec3<f32>(` from a comparison.
    pub(super) fn sees_constructor_argument(&self) -> bool {
        let texts = self.tokens[self.next..].iter().map(|token| token.text).take(4);
        matches!(texts.collect::<Vec<_>>()[..], ["<", _, ">", "("])
    }

    pub(super) fn arguments(&mut self) -> Result<Vec<Expr>> {
        let mut arguments = Vec::new();
        while !self.take(")") {
            let is_equals = |ahead: usize| {
                self.tokens.get(self.next + ahead).is_some_and(|own| own.text == "=")
            };
            let is_named = is_equals(1) && !is_equals(2);
            let name = is_named.then(|| self.name("a slot's name")).transpose()?;
            self.next += usize::from(is_named);
            let value = self.expr(0, Context::Open)?;
            arguments.push(match name {
                Some(name) => Expr {
                    span: name.span.to(&value.span),
                    kind: ExprKind::Named(name, Box::new(value)),
                },
                None => value,
            });
            if !self.sees(")") && !self.take(",") {
                return Err(self.expected("`,` or `)`"));
            }
        }
        Ok(arguments)
    }
}
