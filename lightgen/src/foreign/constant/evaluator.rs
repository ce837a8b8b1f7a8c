//! Reads an expression and works it out in one pass. Chains of operators take no stack.

mod calls;

use std::cell::Cell;

use super::literal;
use super::literal::Dialect;
use super::number::{Kind, Lane, Number};
use super::value::{Environment, Provenance, Value};
use crate::diagnostic::Diagnostic;
use crate::foreign::tokens::{Result, Stream, Token};
use crate::limits;

/// Weakest first.
const OPERATORS: [&[&str]; 11] = [
    &["||"],
    &["^^"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

#[derive(Clone, Copy)]
pub(super) struct Evaluator<'a> {
    owner: &'a Token,
    dialect: Dialect,
    environment: &'a dyn Environment,
    provenance: &'a Cell<Provenance>,
    depth: usize,
    /// It is in an operand that `&&` or `||` does not need, which may divide by zero.
    is_skipped: bool,
}

impl<'a> Evaluator<'a> {
    pub fn new(
        owner: &'a Token,
        dialect: Dialect,
        environment: &'a dyn Environment,
        provenance: &'a Cell<Provenance>,
    ) -> Self {
        Self { owner, dialect, environment, provenance, depth: 0, is_skipped: false }
    }

    pub fn evaluate_all(self, mut tokens: Stream<'_>) -> Result<Value> {
        let value = self.expression(&mut tokens)?;
        tokens.next().map_or(Ok(value), |token| Err(self.unexpected(Some(token))))
    }

    fn unexpected(self, token: Option<&Token>) -> Diagnostic {
        token.map_or_else(
            || self.owner.error("this expression is missing, or stops short"),
            |token| token.error(format!("unexpected `{}` in a constant expression", token.text())),
        )
    }

    fn expect(self, tokens: &mut Stream<'_>, text: &str) -> Result<()> {
        if tokens.take(text) { Ok(()) } else { Err(self.unexpected(tokens.next())) }
    }

    fn deeper(self) -> Result<Self> {
        if self.depth > limits::EXPRESSION_DEPTH {
            return Err(self
                .owner
                .error(format!("this nests more than {} levels deep", limits::EXPRESSION_DEPTH)));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }

    fn record(self, more: Provenance) {
        let Provenance { is_approximate, is_specialised } = self.provenance.get();
        self.provenance.set(Provenance {
            is_approximate: is_approximate || more.is_approximate,
            is_specialised: is_specialised || more.is_specialised,
        });
    }

    /// The result of one operation, as the dialect keeps it.
    fn result(self, mut number: Number) -> Value {
        match self.dialect {
            Dialect::Preprocessor => number = number.cast(Kind::INT),
            Dialect::Wgsl if number.kind == Kind::FLOAT => {
                for lane in &mut number.lanes {
                    *lane = Lane::Float((lane.float() as f32).into());
                }
            }
            Dialect::Wgsl | Dialect::Glsl => {}
        }
        Value::Number(number)
    }

    fn expression(self, tokens: &mut Stream<'_>) -> Result<Value> {
        let inner = self.deeper()?;
        let condition = inner.binary(tokens, 0)?;
        let Some(mark) = tokens.next_if("?") else { return Ok(condition) };
        let is_true = condition.number().map_err(|cause| mark.error(cause))?.is_true();
        let yes = inner.expression(tokens)?;
        self.expect(tokens, ":")?;
        let no = inner.expression(tokens)?;
        Ok(match if is_true { (yes, no) } else { (no, yes) } {
            (Value::Number(taken), Value::Number(other)) => {
                Value::Number(taken.cast(taken.kind.max(other.kind)))
            }
            (taken, _) => taken,
        })
    }

    fn binary(self, tokens: &mut Stream<'_>, weakest: usize) -> Result<Value> {
        let mut left = self.unary(tokens)?;
        while let Some(level) = OPERATORS
            .iter()
            .position(|symbols| symbols.contains(&tokens.peek()))
            .filter(|level| *level >= weakest)
            && let Some(operator) = tokens.next()
        {
            let is_decided = match (operator.text(), &left) {
                ("&&", Value::Number(left)) => !left.is_true(),
                ("||", Value::Number(left)) => left.is_true(),
                _ => false,
            };
            let right = Self { is_skipped: self.is_skipped || is_decided, ..self }
                .binary(tokens, level + 1)?;
            left = self
                .operate(&left, operator.text(), &right)
                .map_err(|cause| operator.error(cause))?;
        }
        Ok(left)
    }

    fn operate(
        self,
        left: &Value,
        symbol: &str,
        right: &Value,
    ) -> std::result::Result<Value, String> {
        if self.dialect == Dialect::Glsl && ["==", "!="].contains(&symbol) {
            let truth = left.equals(right)? == (symbol == "==");
            return Ok(Value::Number(Number::scalar(Kind::Bool, truth.into())));
        }
        let (left, right) = (left.number()?, right.number()?);
        let divides_by_zero = ["/", "%"].contains(&symbol) && right.unary("!").is_true();
        if divides_by_zero && self.dialect != Dialect::Glsl && !self.is_skipped {
            return Err("this divides by zero".into());
        }
        Ok(self.result(left.binary(symbol, right)))
    }

    fn unary(self, tokens: &mut Stream<'_>) -> Result<Value> {
        let Some(operator) = ["-", "+", "!", "~"].iter().find_map(|own| tokens.next_if(own)) else {
            let mut value = self.primary(tokens)?;
            while let Some(access) = tokens.next_if("[").or_else(|| tokens.next_if(".")) {
                value = self.access(&value, access, tokens)?;
            }
            return Ok(value);
        };
        let operand = self.deeper()?.unary(tokens)?;
        let operand = operand.number().map_err(|cause| operator.error(cause))?;
        Ok(self.result(operand.unary(operator.text())))
    }

    /// `access` is the `[` or the `.` that follows the value.
    fn access(self, value: &Value, access: &Token, tokens: &mut Stream<'_>) -> Result<Value> {
        if access.text() == "[" {
            let index = self.expression(tokens)?;
            self.expect(tokens, "]")?;
            let index = index.number().ok().and_then(Number::count);
            let entry = index.and_then(|index| value.index(index.try_into().ok()?));
            return entry.ok_or_else(|| access.error("this index is out of range"));
        }
        let name = tokens.next().ok_or_else(|| self.unexpected(None))?;
        if name.text() == "length" && tokens.take("(") {
            self.expect(tokens, ")")?;
            let length = value.length().map(Value::int);
            return length.ok_or_else(|| name.error("this length is not constant"));
        }
        value.member(name.text()).ok_or_else(|| self.unexpected(Some(name)))
    }

    fn primary(self, tokens: &mut Stream<'_>) -> Result<Value> {
        let token = tokens.next().ok_or_else(|| self.unexpected(None))?;
        match token.text() {
            "(" => {
                let value = self.expression(tokens)?;
                self.expect(tokens, ")").map(|()| value)
            }
            "{" => Value::list(self.arguments(tokens, "}")?).map_err(|cause| token.error(cause)),
            _ if token.is_word() => match self.call(token, tokens)? {
                Some(value) => Ok(value),
                None => self.named(token),
            },
            text if text.starts_with(|first: char| first.is_ascii_digit() || first == '.') => {
                let number = literal::parse(text, self.dialect).map(|number| self.result(number));
                number.ok_or_else(|| {
                    token.error(format!("`{text}` is too large, or no number that lightgen reads"))
                })
            }
            _ => Err(self.unexpected(Some(token))),
        }
    }

    fn named(self, token: &Token) -> Result<Value> {
        let name = token.text();
        if let Some(known) = self.environment.value(name) {
            let known = known?;
            self.record(known.provenance);
            return Ok(known.value);
        }
        if let Ok(truth) = name.parse::<bool>() {
            return Ok(Value::Number(Number::scalar(Kind::Bool, truth.into())));
        }
        if token.is_final {
            return Err(
                token.error(format!("macro `{name}` expands to itself, so it has no value"))
            );
        }
        let error = token.error(format!("`{name}` has no value that lightgen can work out"));
        Err(error.for_lack_of(name).help(format!(
            "if it comes from the build or the device, give it with `-D {name}=VALUE`"
        )))
    }
}
