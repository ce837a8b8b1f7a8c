//! The schema's closed sets of words.

use crate::diagnostic::Diagnostic;

/// An enum that a schema spells as one of a few strings.
pub(crate) trait Keyword: Copy + 'static {
    /// What a message calls one.
    const NOUN: &'static str;
    const ALL: &'static [Self];

    fn word(self) -> &'static str;

    fn from_word(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|keyword| keyword.word() == word)
    }

    fn parse(word: &str) -> Result<Self, Diagnostic> {
        Self::from_word(word).ok_or_else(|| {
            Diagnostic::error(format!("unknown {} `{word}`", Self::NOUN))
                .suggest(word, Self::ALL.iter().map(|keyword| keyword.word()))
        })
    }
}

macro_rules! keywords {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident: $noun:literal {
        $($(#[$variant_meta:meta])* $variant:ident = $word:literal,)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility enum $name {
            $($(#[$variant_meta])* $variant,)+
        }

        impl $crate::keyword::Keyword for $name {
            const NOUN: &'static str = $noun;
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn word(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str($crate::keyword::Keyword::word(*self))
            }
        }
    };
}
pub(crate) use keywords;

keywords! {
    pub(crate) enum Space: "space" {
        Uniform = "uniform",
        Storage = "storage",
        Push = "push",
        Loose = "loose",
        /// The list of a `[vertex]`, which no `[buffer]` can be.
        Vertex = "vertex",
    }
}

impl Space {
    /// The letter of a buffer's registers in Direct3D.
    #[cfg(any(feature = "hlsl", feature = "check"))]
    pub fn register_class(self, access: Access) -> char {
        match (self, access) {
            (Self::Storage, Access::Read) => 't',
            (Self::Storage, Access::ReadWrite) => 'u',
            _ => 'b',
        }
    }
}

keywords! {
    pub(crate) enum RuleName: "layout" {
        Std140 = "std140",
        Std430 = "std430",
        Scalar = "scalar",
        Wgsl = "wgsl",
        Cbuffer = "cbuffer",
        Structured = "structured",
    }
}

keywords! {
    pub(crate) enum Access: "access" {
        Read = "read",
        ReadWrite = "read_write",
    }
}

keywords! {
    pub(crate) enum Overflow: "overflow policy" {
        Error = "error",
        Truncate = "truncate",
    }
}

keywords! {
    /// How a stored kind of light reaches a point.
    pub(crate) enum LightShape: "shape" {
        Point = "point",
        Spot = "spot",
        Directional = "directional",
        Hemisphere = "hemisphere",
        None = "none",
    }
}

keywords! {
    /// The expressions of a falloff.
    pub(crate) enum FalloffKey: "input" {
        Position = "position",
        Direction = "direction",
        Color = "color",
        Ground = "ground",
        Distance = "distance",
        Cone = "cone",
    }
}

keywords! {
    /// In the order of Vulkan's bits.
    pub(crate) enum Stage: "stage" {
        Vertex = "vertex",
        TessellationControl = "tessellation_control",
        TessellationEvaluation = "tessellation_evaluation",
        Geometry = "geometry",
        Fragment = "fragment",
        Compute = "compute",
        Task = "task",
        Mesh = "mesh",
        RayGeneration = "ray_generation",
        AnyHit = "any_hit",
        ClosestHit = "closest_hit",
        Miss = "miss",
        Intersection = "intersection",
        Callable = "callable",
    }
}

impl Stage {
    /// Those that every API has, in the order of WebGPU's bits.
    pub const USUAL: [Self; 3] = [Self::Vertex, Self::Fragment, Self::Compute];
}

keywords! {
    pub(crate) enum StepMode: "step" {
        Vertex = "vertex",
        Instance = "instance",
    }
}

keywords! {
    /// A qualifier of a storage block in GLSL.
    pub(crate) enum Memory: "memory qualifier" {
        Coherent = "coherent",
        Volatile = "volatile",
        Restrict = "restrict",
        WriteOnly = "writeonly",
    }
}

keywords! {
    /// What hand-written HLSL or Slang is compiled for, which decides its offsets.
    #[non_exhaustive]
    pub enum HlslApi: "API" {
        /// Direct3D 11 or 12.
        Direct3d = "direct3d",
        /// Vulkan, with the compiler's usual layout: DXC's for HLSL, and Slang's for a `.slang` file.
        Vulkan = "vulkan",
        /// Vulkan, with `-fvk-use-scalar-layout`.
        VulkanScalar = "vulkan-scalar",
    }
}

impl std::str::FromStr for HlslApi {
    type Err = crate::diagnostic::Error;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        Ok(<Self as Keyword>::parse(word)?)
    }
}
