//! The sizes and alignments that each layout rule gives.
//!
//! Sources: OpenGL 4.6 section 7.6.2.2, `GL_EXT_scalar_block_layout` as glslang implements it,
//! and WGSL's "Memory Layout".

use crate::keyword::{Rule, Scalar};

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Extent {
    pub size: u64,
    pub align: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Arithmetic {
    Std140,
    /// Also WGSL's: its uniforms forbid some of these offsets, but never move one.
    Std430,
    Scalar,
    /// `#[repr(C)]`: `Scalar` with tail padding.
    C,
}

impl From<Rule> for Arithmetic {
    fn from(rule: Rule) -> Self {
        match rule {
            Rule::Std140 => Self::Std140,
            Rule::Std430 | Rule::Wgsl => Self::Std430,
            Rule::Scalar => Self::Scalar,
        }
    }
}

impl Arithmetic {
    pub(super) const ALL: [Self; 4] = [Self::Std140, Self::Std430, Self::Scalar, Self::C];

    pub fn name(self) -> &'static str {
        match self {
            Self::Std140 => "std140",
            Self::Std430 => "std430",
            Self::Scalar => "scalar",
            Self::C => "repr(C)",
        }
    }

    /// A scalar is a vector of one lane.
    pub fn vector(self, scalar: Scalar, lanes: u64) -> Extent {
        self.lanes(scalar.size(), lanes)
    }

    /// A vector of scalars that take `bytes` each.
    pub fn lanes(self, bytes: u64, lanes: u64) -> Extent {
        let aligned_lanes = match self {
            Self::Std140 | Self::Std430 => lanes.next_power_of_two(),
            Self::Scalar | Self::C => 1,
        };
        Extent { size: bytes * lanes, align: bytes * aligned_lanes }
    }

    /// A struct whose members end at `content.size`.
    pub fn aggregate(self, content: Extent) -> Extent {
        let align = if self == Self::Std140 { content.align.max(16) } else { content.align };
        let size =
            if self == Self::Scalar { content.size } else { content.size.next_multiple_of(align) };
        Extent { size, align }
    }

    pub fn stride(self, element: Extent) -> u64 {
        element.size.next_multiple_of(self.aggregate(element).align)
    }

    /// From one column, or row, of this many lanes to the next.
    pub fn matrix_stride(self, scalar: Scalar, lanes: u8) -> u64 {
        self.stride(self.vector(scalar, lanes.into()))
    }

    /// Also a matrix, as an array of vectors. The caller bounds both factors by 2^31.
    pub fn array(self, element: Extent, length: u64) -> Extent {
        let end =
            length.checked_sub(1).map_or(0, |last| last * self.stride(element) + element.size);
        self.aggregate(Extent { size: end, align: element.align })
    }
}

/// A struct's members, placed one after another.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    next: u64,
    /// Where the last member ends, and the greatest alignment.
    pub content: Extent,
}

impl Cursor {
    pub const START: Self = Self { next: 0, content: Extent { size: 0, align: 1 } };

    /// Where a member goes that does not state its offset.
    pub fn offset(self, align: u64) -> u64 {
        self.next.next_multiple_of(align)
    }

    pub fn place(&mut self, offset: u64, member: Extent) {
        self.next = offset + member.size;
        self.content = Extent {
            size: self.content.size.max(self.next),
            align: self.content.align.max(member.align),
        };
    }
}
