//! What can be asked of a type.

use std::fmt;

use super::definitions::Type;
use super::shape::Shape;
use crate::keyword::Keyword;
use crate::scalar::Scalar;

impl Type {
    pub fn has_small_integer(&self) -> bool {
        match self.innermost() {
            Self::Struct(record) => record.nesting.has_small_integer,
            other => other.lanes().0.is_small(),
        }
    }

    /// What is left inside all levels of array.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::Array(element, _) => element.innermost(),
            other => other,
        }
    }

    /// The length of each level of array, outermost first; 0 for a runtime array.
    pub fn lengths(&self) -> impl Iterator<Item = u64> {
        let mut ty = self;
        std::iter::from_fn(move || {
            let Self::Array(element, length) = ty else { return None };
            ty = element;
            Some(length.as_ref().map_or(0, |length| length.value))
        })
    }

    /// That of the outermost array; 0 for a runtime array or another type.
    pub fn length(&self) -> u64 {
        self.lengths().next().unwrap_or(0)
    }

    /// The numbers that make up a type which is neither a struct nor an array.
    pub fn lanes(&self) -> (Scalar, Shape) {
        match *self {
            Self::Numeric(scalar, shape) => (scalar, shape),
            Self::Atomic(scalar) => (scalar, Shape::Scalar),
            _ => (Scalar::U32, Shape::Scalar),
        }
    }

    pub fn array_depth(&self) -> usize {
        self.lengths().count()
    }

    pub fn is_runtime_array(&self) -> bool {
        matches!(self, Self::Array(_, None))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Numeric(scalar, shape) => f.write_str(&shape.spell(scalar.word())),
            Self::Atomic(scalar) => write!(f, "atomic<{scalar}>"),
            Self::Enum(item) => item.header.name.fmt(f),
            Self::Struct(item) => item.name().fmt(f),
            Self::Array(element, Some(length)) => write!(f, "array<{element}, {}>", length.value),
            Self::Array(element, None) => write!(f, "array<{element}>"),
        }
    }
}
