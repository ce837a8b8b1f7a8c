//! Types and formats.

use std::rc::Rc;

use super::{Packing, Record};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Bool,
    I32,
    I8,
    U8,
    I16,
    U16,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Scalar,
    Vector(usize),
    Matrix { columns: usize, rows: usize },
}

#[derive(Clone)]
pub enum Type {
    Numeric(Scalar, Shape),
    Atomic(Scalar),
    Enum(Rc<Enum>),
    Struct(Rc<Record>),
    Packed(Rc<Packing>),
    Array(Box<Type>, Length),
}

#[derive(Clone)]
pub enum Length {
    Literal(usize),
    Constant(String, usize),
    Runtime,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    F16,
    Unorm(u32),
    Snorm(u32),
    Oct16,
    Bits(u32),
    Rgb9e5,
    Rg11b10,
    F32,
    FloatBits,
}

pub struct Enum {
    pub name: String,
    pub is_flags: bool,
    /// Each name with its code, which for flags is a mask.
    pub members: Vec<(String, u32)>,
}

impl Scalar {
    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    pub fn is_small(self) -> bool {
        matches!(self, Self::I8 | Self::U8 | Self::I16 | Self::U16)
    }

    pub fn is_wide(self) -> bool {
        matches!(self, Self::I64 | Self::U64 | Self::F64)
    }
}

impl Shape {
    pub fn of_lanes(lanes: usize) -> Self {
        if lanes == 1 { Self::Scalar } else { Self::Vector(lanes) }
    }

    /// The lengths of the nested lists that hold it, outermost first.
    pub fn dimensions(self) -> Vec<usize> {
        match self {
            Self::Scalar => vec![],
            Self::Vector(lanes) => vec![lanes],
            Self::Matrix { columns, rows } => vec![columns, rows],
        }
    }

    pub fn lanes(self) -> usize {
        self.dimensions().iter().product()
    }
}

impl Type {
    pub fn innermost(&self) -> &Self {
        if let Self::Array(element, _) = self { element.innermost() } else { self }
    }

    /// The lanes of a type that is neither a struct nor an array.
    pub fn lanes(&self) -> (Scalar, Shape) {
        match *self {
            Self::Numeric(scalar, shape) => (scalar, shape),
            Self::Atomic(scalar) => (scalar, Shape::Scalar),
            Self::Enum(_) => (Scalar::U32, Shape::Scalar),
            _ => panic!("`{self}` has no lanes"),
        }
    }

    pub fn has_small_integer(&self) -> bool {
        match self.innermost() {
            Self::Struct(record) => record.fields.iter().any(|own| own.ty.has_small_integer()),
            Self::Numeric(scalar, _) => scalar.is_small(),
            _ => false,
        }
    }

    pub fn is_leaf(&self) -> bool {
        matches!(self, Self::Numeric(..) | Self::Enum(_))
    }

    /// Each scalar, vector and matrix in it, counting each entry of an array.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Array(element, length) => element.leaves().repeat(length.fixed().unwrap()),
            Self::Struct(record) => record.fields.iter().flat_map(|own| own.ty.leaves()).collect(),
            Self::Packed(_) => Vec::new(),
            _ => vec![self],
        }
    }
}

impl Length {
    pub fn fixed(&self) -> Option<usize> {
        match *self {
            Self::Literal(length) | Self::Constant(_, length) => Some(length),
            Self::Runtime => None,
        }
    }
}

impl Format {
    pub fn bits(self, shape: Shape) -> usize {
        let width = match self {
            Self::Oct16 | Self::Rgb9e5 | Self::Rg11b10 => return 32,
            Self::F16 => 16,
            Self::F32 | Self::FloatBits => 32,
            Self::Unorm(width) | Self::Snorm(width) | Self::Bits(width) => width,
        };
        width as usize * shape.lanes()
    }
}
