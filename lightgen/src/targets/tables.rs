//! The table of each target.

use super::capabilities::{
    Api, BlockEnd, Capabilities, Files, Matrices, Padding, Side, SpaceCapabilities,
};
use super::names::Target;
use crate::keyword::Space;
use crate::layout_rule::LayoutRule;
use crate::scalar::Scalar;

impl Target {
    /// Whether hosts hold its text in constants.
    pub(crate) fn is_quoted(self) -> bool {
        matches!(self.capabilities().files, Files::Concatenated | Files::Included)
    }

    pub(crate) fn capabilities(self) -> &'static Capabilities {
        match self {
            Self::Rust => &RUST,
            Self::Wgsl => &WGSL,
            Self::Glsl => &GLSL,
            Self::GlslEs => &GLSL_ES,
            Self::Spirv => &SPIRV,
            Self::TypeScript => &TYPESCRIPT,
            Self::Cpp => &CPP,
            Self::Wesl => &WESL,
            Self::Hlsl => &HLSL,
        }
    }
}

const fn missing(feature: &'static str, is_on: bool) -> Option<&'static str> {
    if is_on { None } else { Some(feature) }
}

/// A space with no restriction of its own.
const fn space(
    space: Space,
    rules: &'static [LayoutRule],
    block_end: BlockEnd,
) -> SpaceCapabilities {
    SpaceCapabilities {
        space,
        rules,
        rules_by_extension: &[],
        is_in_memory: true,
        has_arrays: true,
        aggregate_align: None,
        block_end,
        largest_entry: None,
    }
}

const EVERY_FORM: &[&str] = &["array", "coherent", "reference", "volatile", "writeonly"];

/// The packers can write any layout. This is what its `#[repr(C)]` twins can express.
const RUST: Capabilities = Capabilities {
    language: "Rust",
    side: Side::Host,
    api: None,
    made_from: None,
    missing_feature: None,
    extension: "rs",
    files: Files::OneText,
    spaces: &[
        space(Space::Uniform, &[LayoutRule::C], BlockEnd::PaddedFixedPart),
        space(Space::Storage, &[LayoutRule::C], BlockEnd::PaddedFixedPart),
        space(Space::Push, &[LayoutRule::C], BlockEnd::PaddedFixedPart),
        space(Space::Loose, &[LayoutRule::C], BlockEnd::PaddedFixedPart),
    ],
    missing_scalars: &[],
    has_small_integers: true,
    stored_bool: Scalar::U32,
    declares_float_bits_as_floats: false,
    has_atomic_types: false,
    matrices: Matrices::AsArrays,
    padding: Padding::Everywhere,
    has_nested_arrays: true,
    has_zero_values: true,
    has_include_guards: false,
    has_separate_textures: true,
    has_input_structs: false,
    has_nameless_blocks: false,
    has_combined_samplers: true,
    block_forms: EVERY_FORM,
    has_loaders: false,
};

/// Its packers can write any layout, and it has no struct that lies in memory.
const TYPESCRIPT: Capabilities = Capabilities {
    language: "TypeScript",
    missing_feature: missing("typescript", cfg!(feature = "typescript")),
    extension: "ts",
    spaces: &[],
    ..RUST
};

/// Its twins lie in memory as Rust's do.
const CPP: Capabilities = Capabilities {
    language: "C++",
    missing_feature: missing("cpp", cfg!(feature = "cpp")),
    extension: "hpp",
    ..RUST
};

const WGSL: Capabilities = Capabilities {
    language: "WGSL",
    side: Side::Shader,
    api: Some(Api::WebGpu),
    made_from: None,
    missing_feature: None,
    extension: "wgsl",
    files: Files::Concatenated,
    spaces: &[
        // Where WGSL is translated for WebGL 2, a uniform's size must be a multiple of 16, and any
        // matrix in it is read at a stride of 16.
        SpaceCapabilities {
            aggregate_align: Some(16),
            ..space(Space::Uniform, &[LayoutRule::Std430], BlockEnd::Padded)
        },
        space(Space::Storage, &[LayoutRule::Std430], BlockEnd::Open),
        SpaceCapabilities {
            has_arrays: false,
            ..space(Space::Push, &[LayoutRule::Std430], BlockEnd::Open)
        },
    ],
    missing_scalars: &[Scalar::F64, Scalar::I64, Scalar::U64],
    has_small_integers: false,
    stored_bool: Scalar::U32,
    declares_float_bits_as_floats: true,
    has_atomic_types: true,
    matrices: Matrices::ByColumns,
    padding: Padding::WhereNeeded,
    has_nested_arrays: true,
    has_zero_values: true,
    has_include_guards: false,
    has_separate_textures: true,
    has_input_structs: true,
    has_nameless_blocks: false,
    has_combined_samplers: false,
    block_forms: &[],
    has_loaders: false,
};

const WESL: Capabilities = Capabilities {
    language: "WESL",
    missing_feature: missing("wesl", cfg!(feature = "wesl")),
    extension: "wesl",
    files: Files::Imported,
    ..WGSL
};

const SPIRV: Capabilities = Capabilities {
    language: "SPIR-V",
    api: Some(Api::Vulkan),
    made_from: Some(Target::Wgsl),
    missing_feature: missing("naga", cfg!(feature = "naga")),
    extension: "spv",
    files: Files::OneBinary,
    ..WGSL
};

/// The extension is `GL_EXT_scalar_block_layout`.
const fn vulkan_space(own: Space, rules_by_extension: &'static [LayoutRule]) -> SpaceCapabilities {
    let rules = &[LayoutRule::Std140, LayoutRule::Std430, LayoutRule::Scalar];
    SpaceCapabilities { rules_by_extension, ..space(own, rules, BlockEnd::StatedOffsets) }
}

const GLSL: Capabilities = Capabilities {
    language: "Vulkan GLSL",
    side: Side::Shader,
    api: Some(Api::Vulkan),
    made_from: None,
    missing_feature: None,
    extension: "glsl",
    files: Files::Included,
    spaces: &[
        vulkan_space(Space::Uniform, &[LayoutRule::Std430, LayoutRule::Scalar]),
        vulkan_space(Space::Storage, &[LayoutRule::Scalar]),
        vulkan_space(Space::Push, &[LayoutRule::Scalar]),
    ],
    missing_scalars: &[],
    has_small_integers: true,
    stored_bool: Scalar::Bool,
    declares_float_bits_as_floats: true,
    has_atomic_types: false,
    matrices: Matrices::ByColumnsOrRows,
    padding: Padding::WhereNeeded,
    has_nested_arrays: true,
    has_zero_values: false,
    has_include_guards: true,
    has_separate_textures: true,
    has_input_structs: false,
    has_nameless_blocks: true,
    has_combined_samplers: true,
    block_forms: EVERY_FORM,
    has_loaders: false,
};

const GLSL_ES: Capabilities = Capabilities {
    language: "GLSL ES",
    api: Some(Api::WebGl),
    extension: "es.glsl",
    files: Files::Concatenated,
    spaces: &[
        space(Space::Uniform, &[LayoutRule::Std140], BlockEnd::Open),
        SpaceCapabilities {
            is_in_memory: false,
            ..space(Space::Loose, &[LayoutRule::Std140], BlockEnd::Open)
        },
    ],
    missing_scalars: &[Scalar::F16, Scalar::F64, Scalar::I64, Scalar::U64],
    has_small_integers: false,
    has_nested_arrays: false,
    has_include_guards: false,
    has_separate_textures: false,
    has_input_structs: false,
    block_forms: &[],
    ..GLSL
};

/// In each space, the rules are the loosest and the tightest that a compiler may apply. What lands
/// at one offset under both does so under any rule between them, such as DXC's for Vulkan.
const HLSL: Capabilities = Capabilities {
    language: "HLSL",
    missing_feature: missing("hlsl", cfg!(feature = "hlsl")),
    extension: "hlsli",
    spaces: &[
        space(Space::Uniform, &[LayoutRule::Std140, LayoutRule::Cbuffer], BlockEnd::Open),
        SpaceCapabilities {
            largest_entry: Some(2048),
            ..space(Space::Storage, &[LayoutRule::Std430, LayoutRule::Scalar], BlockEnd::Padded)
        },
        // Direct3D allows no array in root constants.
        SpaceCapabilities {
            has_arrays: false,
            ..space(Space::Push, &[LayoutRule::Std430, LayoutRule::Cbuffer], BlockEnd::Open)
        },
    ],
    has_small_integers: false,
    stored_bool: Scalar::U32,
    matrices: Matrices::Qualified,
    has_zero_values: true,
    has_combined_samplers: false,
    has_input_structs: true,
    block_forms: &["array", "coherent"],
    has_loaders: true,
    ..GLSL
};
