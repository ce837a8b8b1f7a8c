//! The macros that DXC and Slang define.

use crate::keyword::HlslApi;

/// DXC defines it with `-enable-16bit-types`, under which a `half` takes 2 bytes.
pub(in crate::foreign) const HALF_MACRO: &str = "__HLSL_ENABLE_16_BIT";

/// `#pragma pack_matrix` leaves a token of this text, and then the order.
pub(in crate::foreign) const PACK_MATRIX: &str = "#pack_matrix";

/// In the order of DXC's numbers for them.
const STAGES: &str = "PIXEL VERTEX GEOMETRY HULL DOMAIN COMPUTE LIBRARY RAYGEN INTERSECTION ANYHIT \
    CLOSESTHIT MISS CALLABLE MESH AMPLIFICATION";

#[derive(Clone, Copy)]
pub(in crate::foreign) struct HlslCompiler {
    pub is_slang: bool,
    pub api: HlslApi,
}

impl HlslCompiler {
    pub(super) fn may_define(name: &str) -> bool {
        ["__HLSL", "__hlsl", "__SHADER_", "__SLANG", "__spirv"]
            .iter()
            .any(|own| name.starts_with(own))
    }

    pub(super) fn value(self, name: &str) -> Option<u32> {
        match (name, self.is_slang) {
            ("__SLANG__" | "__SLANG_COMPILER__", true) | ("__hlsl_dx_compiler", false) => Some(1),
            ("__HLSL_VERSION", true) => Some(2018),
            (_, true) => None,
            ("__HLSL_VERSION", _) => Some(2021),
            ("__spirv__", _) => (self.api != HlslApi::Direct3d).then_some(1),
            ("__SHADER_TARGET_MAJOR" | "__SHADER_TARGET_MINOR" | "__SHADER_TARGET_STAGE", _) => {
                Some(6)
            }
            _ => {
                let stage = name.strip_prefix("__SHADER_STAGE_")?;
                (0..)
                    .zip(STAGES.split(' '))
                    .find_map(|(number, own)| (own == stage).then_some(number))
            }
        }
    }

    /// Why lightgen cannot be sure of this macro, and what else it may be.
    pub(super) fn doubt(self, name: &str) -> Option<(&'static str, Vec<Option<u32>>)> {
        let others = match name {
            _ if self.is_slang => return None,
            HALF_MACRO => vec![Some(1)],
            "__HLSL_VERSION" => vec![Some(2018)],
            "__SHADER_TARGET_MINOR" => vec![Some(0)],
            "__SHADER_TARGET_STAGE" => [0, 1, 5].map(Some).into(),
            _ => return None,
        };
        Some(("the compiler's options decide it", others))
    }
}
