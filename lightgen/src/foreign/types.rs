//! A block's members, with their offsets and strides.

use std::fmt::{self, Write};
use std::rc::Rc;

use crate::diagnostic::Diagnostic;
use crate::layout::Matrix;
use crate::layout_rule::{Extent, LayoutRule};
use crate::limits;
use crate::model::{Shape, numeric_type};
use crate::scalar::Scalar;
use crate::source::Span;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LaneType {
    Known(Scalar),
    /// An integer of 1 or 2 bytes, which is never `Known`.
    Narrow {
        is_signed: bool,
        bytes: u64,
    },
}

#[derive(Clone)]
pub(crate) enum Ty {
    /// A scalar or a vector.
    Lanes(LaneType, u8),
    Atomic(Scalar),
    Matrix(Matrix),
    Struct(Rc<Struct>),
    /// `written_length` is the expression that gives the length, with a space between its tokens.
    Array {
        element: Rc<Ty>,
        length: Option<u64>,
        written_length: Option<String>,
        stride: u64,
    },
}

pub(crate) struct Struct {
    pub name: Option<String>,
    pub span: Option<Span>,
    pub members: Vec<ShaderMember>,
    /// With tail padding, except in SPIR-V, which does not state any.
    pub size: u64,
    /// Its depth, and its members, counting nested ones.
    complexity: (usize, usize),
}

#[derive(Clone)]
pub(crate) struct ShaderMember {
    pub name: Option<String>,
    pub span: Option<Span>,
    pub offset: u64,
    pub ty: Ty,
    /// A reason why compilers may not all agree on its place, or on that of what follows it.
    pub hazard: Option<Diagnostic>,
    /// The name of the buffer reference that it is, or is an array of.
    pub points_to: Option<String>,
}

impl LaneType {
    pub fn of(scalar: Scalar) -> Self {
        match scalar.is_small() {
            true => {
                Self::Narrow { is_signed: scalar.widened() == Scalar::I32, bytes: scalar.size() }
            }
            false => Self::Known(scalar),
        }
    }

    pub fn size(self) -> u64 {
        match self {
            Self::Known(scalar) => scalar.size(),
            Self::Narrow { bytes, .. } => bytes,
        }
    }
}

/// Everything that walks a type relies on these bounds.
fn within_limits(size: u64, (depth, count): (usize, usize)) -> Result<(), String> {
    match () {
        _ if size > limits::TYPE_SIZE => {
            Err(format!("this type is over {} GiB", limits::TYPE_SIZE >> 30))
        }
        _ if depth > limits::TYPE_DEPTH => {
            Err(format!("this type nests more than {} structs and arrays", limits::TYPE_DEPTH))
        }
        _ if count > limits::FIELD_COUNT => {
            Err(format!("this type has over {} members, counting nested ones", limits::FIELD_COUNT))
        }
        _ => Ok(()),
    }
}

impl Struct {
    pub fn new(
        name: Option<String>,
        span: Option<Span>,
        members: Vec<ShaderMember>,
        least_size: u64,
    ) -> Result<Rc<Self>, String> {
        let parts = members.iter().map(|member| member.ty.complexity());
        let complexity = parts
            .fold((1, 0), |(depth, count), inner| (depth.max(inner.0 + 1), count + inner.1 + 1));
        let size = members
            .iter()
            .map(|member| member.offset.saturating_add(member.ty.size()))
            .fold(least_size, u64::max);
        within_limits(size, complexity)
            .map(|()| Rc::new(Self { name, span, members, size, complexity }))
    }

    /// One with no name, whose only member, if it has any, is of this type.
    pub fn around(ty: Option<Ty>, member: &str, span: Option<&Span>) -> Result<Rc<Self>, String> {
        let name = Some(member.to_owned()).filter(|own| !own.is_empty());
        let member = ty.map(|ty| ShaderMember {
            name,
            span: span.cloned(),
            offset: 0,
            ty,
            hazard: None,
            points_to: None,
        });
        Self::new(None, span.cloned(), member.into_iter().collect(), 0)
    }

    /// Text that differs wherever two structs lay their data out differently.
    pub fn outline(&self) -> String {
        let mut text = format!("{:?}", self.name);
        for ShaderMember { name, offset, ty, .. } in self.nested_members() {
            _ = write!(text, ", {name:?} {offset} {ty}");
            let mut inner = ty;
            while let Ty::Array { element, stride, .. } = inner {
                _ = write!(text, " {stride}");
                inner = element;
            }
            if let Ty::Matrix(Matrix { stride, row_major, .. }) = inner {
                _ = write!(text, " {stride} {row_major}");
            }
        }
        text
    }

    /// Its members and those of the structs inside it, at any depth.
    pub fn nested_members(&self) -> Vec<&ShaderMember> {
        let mut all = Vec::new();
        for member in &self.members {
            all.push(member);
            all.extend(member.ty.held_struct().into_iter().flat_map(|own| own.nested_members()));
        }
        all
    }

    /// The names of the structs inside it, at any depth.
    pub fn inner_names(&self) -> Vec<&str> {
        let members = self.nested_members().into_iter();
        members.filter_map(|member| member.ty.held_struct()?.name.as_deref()).collect()
    }
}

impl Ty {
    /// A buffer reference, or a bindless handle.
    pub const ADDRESS: Self = Self::Lanes(LaneType::Known(Scalar::U64), 1);

    pub fn is_runtime_array(&self) -> bool {
        matches!(self, Self::Array { length: None, .. })
    }

    pub fn array(
        element: Self,
        length: Option<u64>,
        written_length: Option<String>,
        stride: u64,
    ) -> Result<Self, String> {
        let (depth, count) = element.complexity();
        within_limits(stride.saturating_mul(length.unwrap_or(1)), (depth + 1, count))?;
        if length == Some(0) || stride == 0 {
            return Err("this array is empty".into());
        }
        Ok(Self::Array { element: Rc::new(element), length, written_length, stride })
    }

    pub fn matrix(
        scalar: Scalar,
        (columns, rows): (u8, u8),
        row_major: bool,
        stride: impl FnOnce(u8) -> u64,
    ) -> Self {
        let (vectors, lanes) = if row_major { (rows, columns) } else { (columns, rows) };
        Self::Matrix(Matrix { scalar, vectors, lanes, stride: stride(lanes), row_major })
    }

    fn complexity(&self) -> (usize, usize) {
        match self {
            Self::Struct(inner) => inner.complexity,
            Self::Array { element, .. } => {
                let (depth, count) = element.complexity();
                (depth + 1, count)
            }
            _ => (0, 0),
        }
    }

    /// Up to the end of its data; nothing for a runtime array.
    pub fn size(&self) -> u64 {
        match self {
            Self::Lanes(lane, count) => lane.size() * u64::from(*count),
            Self::Atomic(scalar) => scalar.size(),
            Self::Matrix(matrix) => {
                matrix.stride * u64::from(matrix.vectors - 1) + matrix.vector_size()
            }
            Self::Struct(inner) => inner.size,
            Self::Array { element, length, stride, .. } => {
                length.map_or(0, |length| (length - 1) * stride + element.size())
            }
        }
    }

    /// The room and the alignment that a rule gives it.
    pub fn extent(&self, rule: LayoutRule) -> Extent {
        match self {
            Self::Lanes(lane, count) => rule.lanes(lane.size(), (*count).into()),
            Self::Atomic(scalar) => rule.vector(*scalar, 1),
            Self::Matrix(matrix) => rule.matrix(matrix.scalar, matrix.vectors, matrix.lanes),
            Self::Struct(inner) => {
                let align = inner
                    .members
                    .iter()
                    .map(|member| member.ty.extent(rule).align)
                    .fold(1, u64::max);
                rule.aggregate(Extent { size: inner.size, align })
            }
            Self::Array { element, length, .. } => {
                rule.array(element.extent(rule), length.unwrap_or(0))
            }
        }
    }

    /// The struct that this is, or is an array of.
    pub fn held_struct(&self) -> Option<&Rc<Struct>> {
        if let Self::Struct(inner) = self.innermost() { Some(inner) } else { None }
    }

    pub fn innermost(&self) -> &Self {
        match self {
            Self::Array { element, .. } => element.innermost(),
            other => other,
        }
    }
}

/// A type is shown as a schema spells it.
impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lanes(lane, count) => {
                let scalar = match *lane {
                    LaneType::Known(scalar) => scalar.to_string(),
                    LaneType::Narrow { is_signed, bytes } => {
                        format!("{}{}", if is_signed { "i" } else { "u" }, 8 * bytes)
                    }
                };
                f.write_str(&Shape::of_lanes((*count).into()).spell(&scalar))
            }
            Self::Atomic(scalar) => write!(f, "atomic<{scalar}>"),
            Self::Matrix(matrix) => {
                let (columns, rows) = if matrix.row_major {
                    (matrix.lanes, matrix.vectors)
                } else {
                    (matrix.vectors, matrix.lanes)
                };
                f.write_str(&Shape::Matrix { columns, rows }.spell(&matrix.scalar.to_string()))
            }
            Self::Struct(inner) => f.write_str(inner.name.as_deref().unwrap_or("struct")),
            Self::Array { element, length: Some(length), .. } => {
                write!(f, "array<{element}, {length}>")
            }
            Self::Array { element, .. } => write!(f, "array<{element}>"),
        }
    }
}

/// The scalar, vector or matrix that `name` means in GLSL or WGSL, `uint16_t` and its like included.
pub(super) fn built_in_type(name: &str) -> Option<(LaneType, Shape)> {
    let known = |(scalar, shape)| (LaneType::Known(scalar), shape);
    let narrow = |is_signed, bytes| LaneType::Narrow { is_signed, bytes };
    let sized = [
        ("float32_t", "f32", LaneType::Known(Scalar::F32)),
        ("float64_t", "f64", LaneType::Known(Scalar::F64)),
        ("int32_t", "i32", LaneType::Known(Scalar::I32)),
        ("uint32_t", "u32", LaneType::Known(Scalar::U32)),
        ("int16_t", "i16", narrow(true, 2)),
        ("uint16_t", "u16", narrow(false, 2)),
        ("int8_t", "i8", narrow(true, 1)),
        ("uint8_t", "u8", narrow(false, 1)),
    ];
    let shape = |scalar, prefix| {
        if name == scalar {
            Some(Shape::Scalar)
        } else {
            Shape::from_name(name.strip_prefix(prefix)?)
        }
    };
    numeric_type(name).map(known).or_else(|| {
        sized.into_iter().find_map(|(scalar, prefix, lane)| Some((lane, shape(scalar, prefix)?)))
    })
}
