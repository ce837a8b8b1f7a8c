//! The layout rule that each compiler applies to each kind of buffer.

use crate::foreign::preprocessor::HlslCompiler;
use crate::foreign::types::Ty;
use crate::keyword::HlslApi;
use crate::keyword::{RuleName, Space};
use crate::layout_rule::{Extent, LayoutRule};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Placement {
    pub rule: RuleName,
    /// DXC's way on Vulkan: a vector lies as in a `cbuffer`, and all else by the rule.
    pub is_relaxed: bool,
}

impl Placement {
    pub fn of(space: Space, HlslCompiler { is_slang, api }: HlslCompiler) -> Self {
        let rule = match (api, space) {
            (HlslApi::Direct3d, Space::Storage) => RuleName::Structured,
            (HlslApi::Direct3d, _) => RuleName::Cbuffer,
            (HlslApi::Vulkan, Space::Uniform) => RuleName::Std140,
            (HlslApi::Vulkan, _) => RuleName::Std430,
            (HlslApi::VulkanScalar, _) => RuleName::Scalar,
        };
        Self { rule, is_relaxed: api == HlslApi::Vulkan && !is_slang }
    }

    /// That which Slang's second argument names, as in `StructuredBuffer<T, ScalarDataLayout>`.
    pub fn named(name: &str) -> Option<Self> {
        let rule = match name {
            "Std140DataLayout" => RuleName::Std140,
            "Std430DataLayout" => RuleName::Std430,
            "ScalarDataLayout" => RuleName::Scalar,
            "CDataLayout" => RuleName::Structured,
            _ => return None,
        };
        Some(Self { rule, is_relaxed: false })
    }

    pub fn is_direct3d(self) -> bool {
        matches!(self.rule, RuleName::Cbuffer | RuleName::Structured)
    }

    pub fn extent(self, ty: &Ty) -> Extent {
        ty.extent(self.rule.into())
    }

    /// The offset of a member that follows others which have `reached` this byte.
    pub fn place(self, reached: u64, ty: &Ty) -> u64 {
        let rule = match ty {
            Ty::Lanes(lane, _) if self.is_relaxed && lane.size() <= 4 => LayoutRule::Cbuffer,
            _ => self.rule.into(),
        };
        rule.place(reached, ty.extent(rule))
    }
}
