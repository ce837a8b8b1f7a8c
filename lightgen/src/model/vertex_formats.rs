//! The formats that hardware decodes, as WebGPU's `GPUVertexFormat` lists them.

use crate::scalar::Scalar;
use crate::syntax::Format;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct VertexFormat {
    pub component: Component,
    /// Of one component. With 10, there are three of those and one of 2.
    pub bits: u32,
    pub lanes: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Component {
    Unorm,
    Snorm,
    Uint,
    Sint,
    Float,
}

impl VertexFormat {
    /// For a field with this many `lanes` of a 32-bit `scalar`; `None` if no hardware has it.
    pub(super) fn of(scalar: Scalar, lanes: u8, format: Option<Format>) -> Option<Self> {
        let plain = match scalar {
            Scalar::F32 => Component::Float,
            Scalar::I32 => Component::Sint,
            _ => Component::Uint,
        };
        let (component, bits) = match format {
            None | Some(Format::F32) => (plain, 32),
            Some(Format::F16) => (Component::Float, 16),
            Some(Format::Unorm(10)) if lanes == 3 => (Component::Unorm, 10),
            Some(Format::Unorm(bits @ (8 | 16))) => (Component::Unorm, bits),
            Some(Format::Snorm(bits @ (8 | 16))) => (Component::Snorm, bits),
            Some(Format::Bits(bits @ (8 | 16 | 32))) => (plain, bits),
            Some(_) => return None,
        };
        // Only 32-bit components come in threes. A shader may take fewer lanes than there are.
        Some(Self { component, bits, lanes: if lanes == 3 && bits < 32 { 4 } else { lanes } })
    }

    pub(super) fn words(count: u8) -> Self {
        Self { component: Component::Uint, bits: 32, lanes: count }
    }

    pub fn size(self) -> u64 {
        if self.bits == 10 { 4 } else { u64::from(self.bits / 8 * u32::from(self.lanes)) }
    }

    /// WebGPU's.
    pub fn name(self) -> String {
        let component = format!("{:?}", self.component).to_lowercase();
        match (self.bits, self.lanes) {
            (10, _) => "unorm10-10-10-2".into(),
            (bits, 1) => format!("{component}{bits}"),
            (bits, lanes) => format!("{component}{bits}x{lanes}"),
        }
    }

    /// Its `VkFormat`. Those of one shape are numbered in a row.
    pub fn in_vulkan(self) -> u32 {
        let lanes = usize::from(self.lanes).clamp(1, 4) - 1;
        let of_narrow = match self.component {
            Component::Unorm => 0,
            Component::Snorm => 1,
            Component::Uint => 4,
            Component::Sint => 5,
            Component::Float => 6,
        };
        match self.bits {
            8 => [9, 16, 23, 37][lanes] + of_narrow,
            10 => 64,
            16 => [70, 77, 84, 91][lanes] + of_narrow,
            _ => [98, 101, 104, 107][lanes] + of_narrow.saturating_sub(4),
        }
    }

    /// The `type` of `glVertexAttribPointer`.
    pub fn in_gl(self) -> u32 {
        let is_unsigned = matches!(self.component, Component::Unorm | Component::Uint);
        match (self.component, self.bits) {
            (Component::Float, 16) => 0x140B,
            (Component::Float, _) => 0x1406,
            (_, 10) => 0x8368,
            (_, 8) => 0x1400 + u32::from(is_unsigned),
            (_, 16) => 0x1402 + u32::from(is_unsigned),
            _ => 0x1404 + u32::from(is_unsigned),
        }
    }
}
