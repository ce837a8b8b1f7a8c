//! Where each layout rule places a member, and the sizes and alignments that it gives.
//!
//! Sources: OpenGL 4.6 section 7.6.2.2, `GL_EXT_scalar_block_layout` as glslang implements it,
//! WGSL's "Memory Layout", and what DXC does for Direct3D.

use crate::keyword::RuleName;
use crate::scalar::Scalar;

/// A `cbuffer` is read in rows of this many bytes.
pub(crate) const ROW: u64 = 16;

/// The bytes that a value takes, and the multiple at which it must start.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Extent {
    pub size: u64,
    pub align: u64,
}

/// Their order only sorts sets of them. [`Self::tightness`] compares them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LayoutRule {
    Std140,
    /// Also WGSL's: its uniforms forbid some of these offsets, but never move one.
    Std430,
    Scalar,
    /// `#[repr(C)]` and Direct3D's structured buffers: `Scalar` with tail padding.
    C,
    /// No vector crosses a row. Anything larger starts one, and is not padded to the end of its last.
    Cbuffer,
}

impl From<RuleName> for LayoutRule {
    fn from(rule: RuleName) -> Self {
        match rule {
            RuleName::Std140 => Self::Std140,
            RuleName::Std430 | RuleName::Wgsl => Self::Std430,
            RuleName::Scalar => Self::Scalar,
            RuleName::Cbuffer => Self::Cbuffer,
            RuleName::Structured => Self::C,
        }
    }
}

impl LayoutRule {
    pub fn name(self) -> &'static str {
        match self {
            Self::Std140 => "std140",
            Self::Std430 => "std430",
            Self::Scalar => "scalar",
            Self::C => "structured",
            Self::Cbuffer => "cbuffer",
        }
    }

    /// Padding can reach the offsets of a less tight rule from a tighter one, but not the other way.
    pub fn tightness(self) -> u8 {
        match self {
            Self::Std140 => 0,
            Self::Std430 => 1,
            Self::Cbuffer => 2,
            Self::C => 3,
            Self::Scalar => 4,
        }
    }

    /// The offset of a `member` that follows others which have `reached` this byte.
    pub fn place(self, reached: u64, member: Extent) -> u64 {
        let aligned = reached.next_multiple_of(member.align);
        match self {
            Self::Cbuffer if aligned % ROW + member.size > ROW => aligned.next_multiple_of(ROW),
            Self::Std140 | Self::Std430 | Self::Scalar | Self::C | Self::Cbuffer => aligned,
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
            Self::Scalar | Self::C | Self::Cbuffer => 1,
        };
        Extent { size: bytes * lanes, align: bytes * aligned_lanes }
    }

    /// A struct whose members end at `content.size`.
    pub fn aggregate(self, content: Extent) -> Extent {
        let starts_row = matches!(self, Self::Std140 | Self::Cbuffer);
        let align = if starts_row { content.align.max(ROW) } else { content.align };
        let is_padded = !matches!(self, Self::Scalar | Self::Cbuffer);
        let size = if is_padded { content.size.next_multiple_of(align) } else { content.size };
        Extent { size, align }
    }

    pub fn stride(self, element: Extent) -> u64 {
        element.size.next_multiple_of(self.aggregate(element).align)
    }

    /// From one column, or row, of this many lanes to the next.
    pub fn matrix_stride(self, scalar: Scalar, lanes: u8) -> u64 {
        self.stride(self.vector(scalar, lanes.into()))
    }

    /// A matrix that lies as this many columns, or rows, of this many lanes.
    pub fn matrix(self, scalar: Scalar, vectors: u8, lanes: u8) -> Extent {
        // DXC gives the last vector of a 16-bit matrix 4 bytes a lane.
        let bytes = if self == Self::Cbuffer { scalar.size().max(4) } else { scalar.size() };
        self.array(self.lanes(bytes, lanes.into()), vectors.into())
    }

    /// The caller bounds both factors by 2^31.
    pub fn array(self, element: Extent, length: u64) -> Extent {
        let end =
            length.checked_sub(1).map_or(0, |last| last * self.stride(element) + element.size);
        self.aggregate(Extent { size: end, align: element.align })
    }
}

/// A struct's members, placed one after another under a rule.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    pub rule: LayoutRule,
    /// Where the latest member ends.
    pub reached: u64,
    /// Where the furthest member ends, and the greatest alignment.
    pub content: Extent,
}

impl Cursor {
    pub fn new(rule: LayoutRule) -> Self {
        Self { rule, reached: 0, content: Extent { size: 0, align: 1 } }
    }

    /// Where the rule would put `member` next.
    pub fn next_offset(self, member: Extent) -> u64 {
        self.rule.place(self.reached, member)
    }

    /// Adds `member` where the rule puts it, and returns that offset.
    pub fn push(&mut self, member: Extent) -> u64 {
        let offset = self.next_offset(member);
        self.put_at(offset, member);
        offset
    }

    /// Adds a member that states its offset.
    pub fn put_at(&mut self, offset: u64, member: Extent) {
        self.reached = offset + member.size;
        self.content = Extent {
            size: self.content.size.max(self.reached),
            align: self.content.align.max(member.align),
        };
    }

    /// The extent of a struct of the members so far.
    pub fn finish(self) -> Extent {
        self.rule.aggregate(self.content)
    }
}

/// A value for each rule.
#[derive(Clone, Copy)]
pub(crate) struct PerRule<T>([T; 5]);

impl<T: Copy> PerRule<T> {
    pub fn from_fn(value: impl Fn(LayoutRule) -> T) -> Self {
        use LayoutRule::*;
        Self([Std140, Std430, Scalar, C, Cbuffer].map(value))
    }

    pub fn get(&self, rule: LayoutRule) -> T {
        let [std140, std430, scalar, c, cbuffer] = self.0;
        match rule {
            LayoutRule::Std140 => std140,
            LayoutRule::Std430 => std430,
            LayoutRule::Scalar => scalar,
            LayoutRule::C => c,
            LayoutRule::Cbuffer => cbuffer,
        }
    }
}
