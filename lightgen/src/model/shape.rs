//! Scalars, vectors and matrices, and the names that WGSL and GLSL give them.

use crate::keyword::Keyword;
use crate::scalar::Scalar;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Scalar,
    Vector(u8),
    Matrix { columns: u8, rows: u8 },
}

impl Shape {
    pub fn lanes(self) -> usize {
        match self {
            Self::Scalar => 1,
            Self::Vector(lanes) => lanes.into(),
            Self::Matrix { columns, rows } => usize::from(columns) * usize::from(rows),
        }
    }

    /// A scalar or a vector.
    pub fn of_lanes(count: usize) -> Self {
        if count == 1 { Self::Scalar } else { Self::Vector(count as u8) }
    }

    /// What indexing gives: a vector's lane, or a matrix's column.
    pub fn part(self) -> Option<Self> {
        match self {
            Self::Scalar => None,
            Self::Vector(_) => Some(Self::Scalar),
            Self::Matrix { rows, .. } => Some(Self::Vector(rows)),
        }
    }

    /// The WGSL name of this shape made of `scalar`.
    pub fn spell(self, scalar: &str) -> String {
        let base = match self {
            Self::Scalar => return scalar.to_owned(),
            Self::Vector(lanes) => format!("vec{lanes}"),
            Self::Matrix { columns, rows } => format!("mat{columns}x{rows}"),
        };
        match WGSL_SUFFIXES.iter().find(|(_, named)| named.word() == scalar) {
            Some((suffix, _)) => format!("{base}{suffix}"),
            None => format!("{base}<{scalar}>"),
        }
    }

    /// The HLSL name of this shape made of `scalar`, in which the rows come first.
    #[cfg(feature = "hlsl")]
    pub fn in_hlsl(self, scalar: &str) -> String {
        match self {
            Self::Scalar => scalar.into(),
            Self::Vector(lanes) => format!("{scalar}{lanes}"),
            Self::Matrix { columns, rows } => format!("{scalar}{rows}x{columns}"),
        }
    }

    /// `vec3`, `mat4` or `mat4x3`.
    pub fn from_name(name: &str) -> Option<Self> {
        let dimension =
            |digit: &str| digit.parse().ok().filter(|n| digit.len() == 1 && (2..=4).contains(n));
        if let Some(lanes) = name.strip_prefix("vec") {
            return Some(Self::Vector(dimension(lanes)?));
        }
        let dimensions = name.strip_prefix("mat")?;
        let (columns, rows) = dimensions.split_once('x').unwrap_or((dimensions, dimensions));
        Some(Self::Matrix { columns: dimension(columns)?, rows: dimension(rows)? })
    }

    pub(super) fn allows(self, scalar: Scalar) -> bool {
        scalar.is_float() || !matches!(self, Self::Matrix { .. })
    }
}

const WGSL_SUFFIXES: [(&str, Scalar); 4] =
    [("f", Scalar::F32), ("i", Scalar::I32), ("u", Scalar::U32), ("h", Scalar::F16)];

/// The scalar, vector or matrix that `name` means in WGSL or GLSL.
pub(crate) fn numeric_type(name: &str) -> Option<(Scalar, Shape)> {
    any_numeric_type(name).filter(|(scalar, _)| !scalar.is_small())
}

/// The same, or else one of small integers, whose names a schema's own items may take.
pub(crate) fn any_numeric_type(name: &str) -> Option<(Scalar, Shape)> {
    let scalars = || Scalar::ALL.iter().copied();
    if let Some(scalar) = scalars().find(|s| s.word() == name || s.glsl_names().0 == name) {
        return Some((scalar, Shape::Scalar));
    }
    let glsl = scalars().map(|scalar| (scalar, name.strip_prefix(scalar.glsl_names().1)));
    let wgsl = WGSL_SUFFIXES.map(|(suffix, scalar)| (scalar, name.strip_suffix(suffix)));
    glsl.chain(wgsl).find_map(|(scalar, rest)| {
        Some((scalar, Shape::from_name(rest?).filter(|shape| shape.allows(scalar))?))
    })
}
