//! Constant expressions of GLSL, its preprocessor and WGSL, as far as lengths and constants need.

use super::Result;
use super::tokens::{Stream, Token};
use crate::diagnostic::Diagnostic;
use crate::keyword::Scalar;
use crate::limits;
use crate::model::{Shape, numeric_type};

/// A scalar, a vector or a matrix. An `f64` holds every 32-bit integer.
#[derive(Clone)]
pub(crate) struct Number {
    pub scalar: Scalar,
    pub lanes: Vec<f64>,
    pub is_matrix: bool,
}

impl Number {
    pub fn new(scalar: Scalar, value: f64) -> Self {
        Self::vector(scalar, vec![value])
    }

    pub fn vector(scalar: Scalar, lanes: Vec<f64>) -> Self {
        Self { scalar, lanes, is_matrix: false }
    }

    /// As a constructor makes one. A lone scalar fills a vector, or the diagonal of a matrix.
    fn construct(scalar: Scalar, shape: Shape, arguments: &[Self]) -> Self {
        let given: Vec<f64> =
            arguments.iter().flat_map(|argument| argument.lanes.clone()).collect();
        let lanes = (0..shape.lanes()).map(|index| match (shape, &given[..]) {
            (Shape::Matrix { rows, .. }, [_])
                if index / usize::from(rows) != index % usize::from(rows) =>
            {
                0.0
            }
            (_, &[only]) => only,
            _ => given.get(index).copied().unwrap_or(f64::NAN),
        });
        Self { scalar, lanes: lanes.collect(), is_matrix: matches!(shape, Shape::Matrix { .. }) }
    }

    pub(super) fn cast(self, scalar: Scalar) -> Self {
        let convert = |lane: f64| match scalar {
            Scalar::Bool => f64::from(lane != 0.0),
            _ if scalar.is_float() || !lane.is_finite() => lane,
            Scalar::U32 => f64::from(lane as i64 as u32),
            Scalar::I32 => f64::from(lane as i64 as i32),
            _ => lane.trunc(),
        };
        Self { scalar, lanes: self.lanes.into_iter().map(convert).collect(), ..self }
    }

    pub(super) fn is_true(&self) -> bool {
        self.lanes.iter().any(|lane| *lane != 0.0)
    }

    pub fn count(&self) -> Option<u64> {
        self.lanes
            .first()
            .filter(|lane| self.lanes.len() == 1 && !self.scalar.is_float() && **lane >= 0.0)
            .map(|lane| *lane as u64)
    }

    /// What has no value here gives NaN, so that a branch which is not taken may divide by zero.
    pub(super) fn binary(&self, symbol: &str, other: &Self) -> Self {
        let rank = |scalar: &Scalar| {
            (scalar.is_float(), scalar.size(), *scalar != Scalar::Bool, *scalar == Scalar::U32)
        };
        let scalar = match symbol {
            "<<" | ">>" => self.scalar,
            "pow" => Scalar::F32,
            _ => std::cmp::max_by_key(self.scalar, other.scalar, rank),
        };
        let lane = |(&a, &b): (&f64, &f64)| match symbol {
            _ if self.is_matrix || other.is_matrix => f64::NAN,
            "+" => a + b,
            "-" => a - b,
            "*" if scalar == Scalar::U32 => f64::from((a as i64).wrapping_mul(b as i64) as u32),
            "*" => a * b,
            "/" if b == 0.0 => f64::NAN,
            "/" if scalar.is_float() => a / b,
            "/" => (a / b).trunc(),
            "%" => a % b,
            "min" => a.min(b),
            "max" => a.max(b),
            "pow" => libm::pow(a, b),
            "<<" => a * libm::exp2(b),
            ">>" => (a / libm::exp2(b)).floor(),
            "&" => (a as i64 & b as i64) as f64,
            "|" => (a as i64 | b as i64) as f64,
            "^" => (a as i64 ^ b as i64) as f64,
            "&&" => f64::from(a != 0.0 && b != 0.0),
            "||" => f64::from(a != 0.0 || b != 0.0),
            "==" => f64::from(a == b),
            "!=" => f64::from(a != b),
            "<" => f64::from(a < b),
            ">" => f64::from(a > b),
            "<=" => f64::from(a <= b),
            _ => f64::from(a >= b),
        };
        let pairs = self
            .lanes
            .iter()
            .cycle()
            .zip(other.lanes.iter().cycle())
            .take(self.lanes.len().max(other.lanes.len()));
        let is_test = ["&&", "||", "==", "!=", "<", ">", "<=", ">="].contains(&symbol);
        let result =
            Self::vector(if is_test { Scalar::Bool } else { scalar }, pairs.map(lane).collect());
        // An `i32` may be WGSL's untyped integer, which is wider.
        if result.scalar == Scalar::U32 { result.cast(scalar) } else { result }
    }
}

/// Weakest first.
const OPERATORS: [&[&str]; 10] = [
    &["||"],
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

/// `owner` is blamed if there are no tokens.
pub(super) fn evaluate(
    tokens: &[Token],
    owner: &Token,
    lookup: &dyn Fn(&str) -> Option<Number>,
) -> Result<Number> {
    let number = Evaluator { owner, lookup, depth: 0 }.whole(Stream(tokens))?;
    if number.lanes.iter().any(|lane| !lane.is_finite()) {
        return Err(tokens.first().unwrap_or(owner).error("this divides by zero, or overflows"));
    }
    Ok(number)
}

#[derive(Clone, Copy)]
struct Evaluator<'a> {
    owner: &'a Token,
    lookup: &'a dyn Fn(&str) -> Option<Number>,
    depth: usize,
}

impl Evaluator<'_> {
    fn unexpected(&self, token: Option<&Token>) -> Diagnostic {
        token.map_or_else(
            || self.owner.error("a value is missing here"),
            |token| token.error(format!("unexpected `{}` in a constant expression", token.text())),
        )
    }

    fn deeper(self) -> Result<Self> {
        if self.depth > limits::EXPRESSION_DEPTH {
            return Err(self
                .owner
                .error(format!("this nests more than {} levels deep", limits::EXPRESSION_DEPTH)));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }

    fn whole(self, mut tokens: Stream<'_>) -> Result<Number> {
        let value = self.deeper()?.conditional(&mut tokens)?;
        tokens.next().map_or(Ok(value), |token| Err(self.unexpected(Some(token))))
    }

    fn conditional(self, tokens: &mut Stream<'_>) -> Result<Number> {
        let condition = self.binary(tokens, 0)?;
        if !tokens.take("?") {
            return Ok(condition);
        }
        let yes = self.deeper()?.conditional(tokens)?;
        if !tokens.take(":") {
            return Err(self.unexpected(tokens.next()));
        }
        let no = self.deeper()?.conditional(tokens)?;
        Ok(if condition.is_true() { yes } else { no })
    }

    fn binary(self, tokens: &mut Stream<'_>, weakest: usize) -> Result<Number> {
        let mut left = self.operand(tokens)?;
        while let Some(level) = OPERATORS
            .iter()
            .position(|symbols| symbols.contains(&tokens.peek()))
            .filter(|level| *level >= weakest)
        {
            let symbol = tokens.next().map_or("", Token::text);
            left = left.binary(symbol, &self.binary(tokens, level + 1)?);
        }
        Ok(left)
    }

    fn operand(self, tokens: &mut Stream<'_>) -> Result<Number> {
        let value = match tokens.peek() {
            "(" => self.whole(tokens.enclosed()?)?,
            symbol @ ("-" | "+" | "!" | "~") => {
                tokens.next();
                let operand = self.deeper()?.operand(tokens)?;
                let (left, symbol) = match symbol {
                    "!" => (0.0, "=="),
                    "~" => (-1.0, "-"),
                    _ => (0.0, symbol),
                };
                return Ok(Number::new(operand.scalar, left).binary(symbol, &operand));
            }
            _ => self.primary(tokens)?,
        };
        if !tokens.take(".") {
            return Ok(value);
        }
        let member = tokens.next();
        let lane = ["x", "y", "z", "w"]
            .into_iter()
            .zip(value.lanes)
            .find(|(letter, _)| member.is_some_and(|member| member.text() == *letter));
        lane.map(|(_, lane)| Number::new(value.scalar, lane)).ok_or_else(|| self.unexpected(member))
    }

    fn primary(self, tokens: &mut Stream<'_>) -> Result<Number> {
        let token = tokens.next().ok_or_else(|| self.unexpected(None))?;
        let name = token.text();
        if !token.is_word() {
            return literal(name).ok_or_else(|| self.unexpected(Some(token)));
        }
        let template = match tokens.0 {
            [open, scalar, close, ..]
                if name.starts_with("vec") && open.text() == "<" && close.text() == ">" =>
            {
                numeric_type(scalar.text())
            }
            _ => None,
        };
        tokens.0 = &tokens.0[if template.is_some() { 3 } else { 0 }..];
        if tokens.peek() != "(" {
            return name
                .parse()
                .ok()
                .map(|truth: bool| Number::new(Scalar::Bool, truth.into()))
                .or_else(|| (self.lookup)(name))
                .ok_or_else(|| match token.is_final {
                    true => {
                        token.error(format!("macro `{name}` expands to itself, so it has no value"))
                    }
                    false => token
                        .error(format!("`{name}` has no value that lightgen can work out"))
                        .help(format!(
                            "if it comes from the build, give it with `-D {name}=VALUE`"
                        )),
                });
        }
        let arguments: Vec<Number> = tokens
            .enclosed()?
            .parts()
            .map(|part| self.whole(Stream(part)))
            .collect::<Result<_>>()?;
        match (named_type(name), &arguments[..]) {
            (Some((scalar, shape)), [_, ..]) => Ok(Number::construct(scalar, shape, &arguments)
                .cast(template.map_or(scalar, |(scalar, _)| scalar))),
            (_, [a, b]) if ["min", "max", "pow"].contains(&name) => Ok(a.binary(name, b)),
            (_, [x, low, high]) if name == "clamp" => Ok(x.binary("max", low).binary("min", high)),
            (_, [x]) => {
                let function = match name {
                    "abs" => f64::abs,
                    "ceil" => f64::ceil,
                    "floor" => f64::floor,
                    "log2" => libm::log2,
                    "radians" => f64::to_radians,
                    "sqrt" => f64::sqrt,
                    _ => return Err(self.unexpected(Some(token))),
                };
                let scalar =
                    if name == "abs" || x.scalar.is_float() { x.scalar } else { Scalar::F32 };
                Ok(Number::vector(scalar, x.lanes.iter().copied().map(function).collect()))
            }
            _ => Err(self.unexpected(Some(token))),
        }
    }
}

/// Also `uint32_t` and its like.
pub(super) fn named_type(name: &str) -> Option<(Scalar, Shape)> {
    numeric_type(name.trim_end_matches("32_t"))
}

fn literal(text: &str) -> Option<Number> {
    let text = text.to_ascii_lowercase();
    let digits = text.trim_end_matches(['u', 'i', 'l', 's']);
    let integer = match (digits.strip_prefix("0x"), digits.strip_prefix('0')) {
        (Some(hex), _) => u64::from_str_radix(hex, 16),
        (_, Some(octal)) if !octal.is_empty() => u64::from_str_radix(octal, 8),
        _ => digits.parse(),
    };
    match integer {
        Ok(value) => Some(Number::new(
            match (text.contains('u'), text.contains('l')) {
                (false, false) => Scalar::I32,
                (true, false) => Scalar::U32,
                (false, true) => Scalar::I64,
                (true, true) => Scalar::U64,
            },
            value as f64,
        )),
        Err(_) => {
            Some(Number::new(Scalar::F32, text.trim_end_matches(['f', 'l', 'h']).parse().ok()?))
        }
    }
}
