//! Expressions and types as written: a subset of WGSL.

use crate::scalar::Scalar;
use crate::source::{Name, Span};

#[derive(Clone)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone)]
pub(crate) enum ExprKind {
    Literal(Literal),
    Name(String),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// A constructor or a function.
    Call(Box<TypeExpr>, Vec<Expr>),
    /// An argument such as `position = p`.
    Named(Name, Box<Expr>),
    /// A swizzle, or a member of an enum or of flags.
    Member(Box<Expr>, Name),
    Index(Box<Expr>, Box<Expr>),
    /// A place, and the start and the end of a range of its bits.
    Bits(Box<[Expr; 3]>),
}

impl Expr {
    pub fn name(name: &Name) -> Self {
        Self { kind: ExprKind::Name(name.value.clone()), span: name.span.clone() }
    }

    /// Calls `visit` on this expression and on every one inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match &self.kind {
            ExprKind::Literal(_) | ExprKind::Name(_) => {}
            ExprKind::Unary(_, inner) | ExprKind::Member(inner, _) => inner.walk(visit),
            ExprKind::Binary(_, left, right) | ExprKind::Index(left, right) => {
                left.walk(visit);
                right.walk(visit);
            }
            ExprKind::Bits(parts) => parts.iter().for_each(|inner| inner.walk(visit)),
            ExprKind::Named(_, value) => value.walk(visit),
            ExprKind::Call(_, arguments) => arguments.iter().for_each(|inner| inner.walk(visit)),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Literal {
    Bool(bool),
    Integer { value: i128, suffix: Option<Scalar>, is_hex: bool },
    Float { value: f64, suffix: Option<Scalar> },
}

impl Literal {
    pub(super) fn integer(digits: &str, radix: u32, suffix: Option<Scalar>) -> Option<Self> {
        let value = i128::from_str_radix(digits, radix).ok()?;
        Some(Self::Integer { value, suffix, is_hex: radix == 16 })
    }

    pub(super) fn float(digits: &str, suffix: Option<Scalar>) -> Option<Self> {
        let value: f64 = digits.parse().ok()?;
        let overflowed = value.is_infinite() && !digits.ends_with("inf");
        (!overflowed).then_some(Self::Float { value, suffix })
    }

    /// A number as WGSL writes it, with `_` allowed between digits as in TOML.
    pub(super) fn number(text: &str) -> Option<Self> {
        let text = text.replace('_', "").to_ascii_lowercase();
        let (text, radix) = text.strip_prefix("0x").map_or((text.as_str(), 10), |hex| (hex, 16));
        let with_suffix = |letter, scalar| Some((text.strip_suffix(letter)?, Some(scalar)));
        let (digits, suffix) = with_suffix('u', Scalar::U32)
            .or_else(|| with_suffix('i', Scalar::I32))
            .or_else(|| with_suffix('f', Scalar::F32).filter(|_| radix == 10))
            .unwrap_or((text, None));
        match suffix {
            Some(Scalar::F32) => Self::float(digits, suffix),
            None if radix == 10 && digits.contains(['.', 'e']) => Self::float(digits, None),
            _ => Self::integer(digits, radix, suffix),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum UnaryOp {
    Negate,
    Not,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BinaryOp {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    BitOr,
    BitXor,
    BitAnd,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// `name`, `name<element>` or `name<element, length>`.
#[derive(Clone)]
pub(crate) struct TypeExpr {
    pub name: Name,
    pub element: Option<Box<TypeExpr>>,
    pub length: Option<Expr>,
    pub span: Span,
}

/// The type of a parameter, a result or a `let`, which may be `Packing.Kind`.
pub(crate) struct ValueTypeExpr {
    pub ty: TypeExpr,
    pub kind: Option<Name>,
}

pub(crate) struct Statement {
    pub kind: StatementKind,
    /// Its first word, or all of a bare expression.
    pub span: Span,
}

pub(crate) enum StatementKind {
    Let(Name, Option<Box<ValueTypeExpr>>, Expr),
    If(Expr, Vec<Statement>, Vec<Statement>),
    Return(Expr),
}
