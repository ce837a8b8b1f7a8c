//! The code tree of a shader: expressions, statements and functions, with every name settled.
//!
//! It holds no text but names, and no language's spelling.

use crate::model::{BinaryOp, Element, Lane, Shape, UnaryOp, Value};
use crate::scalar::Scalar;
use crate::targets::{Capabilities, Matrices};

#[derive(Clone, PartialEq)]
pub(super) enum Type {
    Numeric(Scalar, Shape),
    Atomic(Scalar),
    Named(String),
    /// The innermost type, and the lengths, outermost first. Only a function takes or gives one.
    Array(Box<Type>, Vec<u64>),
    /// What a function that only stores gives.
    #[cfg(feature = "hlsl")]
    Nothing,
}

pub(super) struct Function {
    pub name: String,
    pub doc: Vec<String>,
    pub parameters: Vec<Parameter>,
    pub returns: Type,
    pub body: Vec<Statement>,
}

pub(super) enum Parameter {
    Value(String, Type),
    /// It has whichever type the language indexes arrays with.
    Index(String),
}

pub(super) enum Statement {
    Let(String, Type, Expr),
    Var(String, Type, Expr),
    /// A variable that is assigned later.
    #[cfg(feature = "hlsl")]
    Unset(String, Type),
    Assign(Place, Expr),
    If(Expr, Vec<Statement>, Vec<Statement>),
    /// A loop whose index, of this name, counts up to this number.
    Repeat(String, u64, Vec<Statement>),
    Return(Expr),
    /// A call that is made for its effect.
    #[cfg(feature = "hlsl")]
    Do(Expr),
}

impl Statement {
    /// `inner`, in a loop for each of the `indices`, outermost first.
    pub fn in_loops(
        indices: Vec<String>,
        lengths: impl Iterator<Item = u64>,
        inner: Vec<Self>,
    ) -> Vec<Self> {
        let levels: Vec<_> = indices.into_iter().zip(lengths).collect();
        levels
            .into_iter()
            .rfold(inner, |inner, (index, length)| vec![Self::Repeat(index, length, inner)])
    }
}

/// What can be assigned: a variable, or a part of one.
#[derive(Clone)]
pub(super) struct Place {
    pub variable: String,
    pub path: Vec<Access>,
}

/// One step from a value to a part of it.
#[derive(Clone)]
pub(super) enum Access {
    Member(String),
    Index(Expr),
    /// Lanes of a vector, counted from 0.
    Swizzle(Vec<u8>),
}

#[derive(Clone)]
pub(super) enum Expr {
    /// A constant, a parameter or a local.
    Name(String),
    /// A member of the block that the function belongs to.
    BlockMember(String),
    /// A call of a method of that block.
    #[cfg(feature = "hlsl")]
    BlockMethod(&'static str, Vec<Expr>),
    Number(Value),
    /// A number that is written in hexadecimal.
    Bits(Value),
    /// A whole number with no type of its own, which suits any index.
    Integer(u64),
    /// A whole `f32`, written with all of its digits.
    WholeFloat(u64),
    Part(Box<Expr>, Box<Access>),
    /// A call of a function that lightgen declares.
    Call(String, Vec<Expr>),
    Intrinsic(Intrinsic, Vec<Expr>),
    Construct(Type, Vec<Expr>),
    /// An array of this innermost type and these lengths, outermost first, from its entries.
    Array(Type, Vec<u64>, Vec<Expr>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// A condition, the value if it holds, and the value if not.
    Conditional(Box<[Expr; 3]>),
}

/// A function that is built into shader languages.
#[derive(Clone, Copy)]
pub(super) enum Intrinsic {
    Abs,
    Acos,
    All,
    Any,
    Asin,
    Atan,
    Atan2,
    /// The bits of a value of one scalar type, as another.
    Bitcast {
        from: Scalar,
        to: Scalar,
        shape: Shape,
    },
    Ceil,
    Clamp,
    Cos,
    Cross,
    Degrees,
    Distance,
    Dot,
    Exp,
    Exp2,
    Floor,
    Fract,
    InverseSqrt,
    Length,
    Log,
    Log2,
    Max,
    Min,
    Mix,
    Normalize,
    Pow,
    Radians,
    Reflect,
    /// A half goes to the even neighbour.
    Round,
    Sign,
    Sin,
    Smoothstep,
    Sqrt,
    Step,
    Tan,
    Transpose,
    Trunc,
    /// One that only some languages have. Its name comes from that language's own folder.
    Own(&'static str),
}

impl Intrinsic {
    /// WGSL's, which other languages mostly share.
    pub fn usual_name(self) -> &'static str {
        match self {
            Self::Abs => "abs",
            Self::Acos => "acos",
            Self::All => "all",
            Self::Any => "any",
            Self::Asin => "asin",
            Self::Atan => "atan",
            Self::Atan2 => "atan2",
            Self::Bitcast { .. } => "bitcast",
            Self::Ceil => "ceil",
            Self::Clamp => "clamp",
            Self::Cos => "cos",
            Self::Cross => "cross",
            Self::Degrees => "degrees",
            Self::Distance => "distance",
            Self::Dot => "dot",
            Self::Exp => "exp",
            Self::Exp2 => "exp2",
            Self::Floor => "floor",
            Self::Fract => "fract",
            Self::InverseSqrt => "inverseSqrt",
            Self::Length => "length",
            Self::Log => "log",
            Self::Log2 => "log2",
            Self::Max => "max",
            Self::Min => "min",
            Self::Mix => "mix",
            Self::Normalize => "normalize",
            Self::Pow => "pow",
            Self::Radians => "radians",
            Self::Reflect => "reflect",
            Self::Round => "round",
            Self::Sign => "sign",
            Self::Sin => "sin",
            Self::Smoothstep => "smoothstep",
            Self::Sqrt => "sqrt",
            Self::Step => "step",
            Self::Tan => "tan",
            Self::Transpose => "transpose",
            Self::Trunc => "trunc",
            Self::Own(name) => name,
        }
    }
}

impl Expr {
    pub fn name(name: impl Into<String>) -> Self {
        Self::Name(name.into())
    }

    /// `lane`, wrapped to fit `scalar`.
    pub fn number(scalar: Scalar, lane: Lane) -> Self {
        let element = Element::Concrete(scalar);
        Self::Number(Value::single(element, element.wrap(lane)))
    }

    pub fn intrinsic(intrinsic: Intrinsic, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::Intrinsic(intrinsic, arguments.into_iter().collect())
    }

    /// The vector of these `lanes`, or the only one of them.
    pub fn of_lanes(scalar: Scalar, lanes: Vec<Self>) -> Self {
        match <[Self; 1]>::try_from(lanes) {
            Ok([only]) => only,
            Err(lanes) => {
                Self::Construct(Type::Numeric(scalar, Shape::of_lanes(lanes.len())), lanes)
            }
        }
    }

    pub fn unary(op: UnaryOp, operand: Self) -> Self {
        Self::Unary(op, Box::new(operand))
    }

    pub fn binary(op: BinaryOp, left: Self, right: Self) -> Self {
        Self::Binary(op, Box::new(left), Box::new(right))
    }

    pub fn conditional(condition: Self, yes: Self, no: Self) -> Self {
        Self::Conditional(Box::new([condition, yes, no]))
    }

    pub fn part(self, access: Access) -> Self {
        Self::Part(Box::new(self), Box::new(access))
    }

    pub fn member(self, name: impl Into<String>) -> Self {
        self.part(Access::Member(name.into()))
    }

    pub fn index(self, index: Self) -> Self {
        self.part(Access::Index(index))
    }

    /// One column of a matrix.
    pub fn column(self, column: u64, language: &Capabilities) -> Self {
        match language.matrices {
            Matrices::Qualified => self.transposed().index(Self::Integer(column)),
            _ => self.index(Self::Integer(column)),
        }
    }

    pub fn transposed(self) -> Self {
        Self::intrinsic(Intrinsic::Transpose, [self])
    }

    pub fn lane(self, lane: u8) -> Self {
        self.part(Access::Swizzle(vec![lane]))
    }

    /// `None` unless it is a variable or a part of one.
    pub fn into_place(self) -> Option<Place> {
        match self {
            Self::Name(variable) => Some(Place { variable, path: Vec::new() }),
            Self::Part(base, access) => {
                let mut place = base.into_place()?;
                place.path.push(*access);
                Some(place)
            }
            _ => None,
        }
    }

    /// The zero of a scalar or a vector type.
    pub fn zero(scalar: Scalar, shape: Shape) -> Self {
        match scalar {
            // A narrow literal has a different suffix in each language.
            _ if scalar.is_narrow() => {
                Self::Construct(Type::Numeric(scalar, shape), vec![Self::Integer(0)])
            }
            _ => Self::Number(Value::zero(scalar, shape)),
        }
    }
}

/// A function to call.
pub(super) enum Callee {
    Declared(String),
    Intrinsic(Intrinsic),
}

impl Callee {
    pub fn call(self, arguments: Vec<Expr>) -> Expr {
        match self {
            Self::Declared(name) => Expr::Call(name, arguments),
            Self::Intrinsic(intrinsic) => Expr::Intrinsic(intrinsic, arguments),
        }
    }
}
