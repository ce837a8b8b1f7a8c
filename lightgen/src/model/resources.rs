//! Textures and samplers, by the names that WGSL, GLSL and HLSL give them.

use crate::keyword::{Keyword, keywords};
use crate::scalar::Scalar;

keywords! {
    /// Each is spelt as in WebGPU.
    pub(crate) enum Dimension: "dimension" {
        One = "1d",
        Two = "2d",
        TwoArray = "2d-array",
        Three = "3d",
        Cube = "cube",
        CubeArray = "cube-array",
    }
}

keywords! {
    pub(crate) enum SampleType: "sample type" {
        Float = "float",
        UnfilterableFloat = "unfilterable-float",
        Depth = "depth",
        Sint = "sint",
        Uint = "uint",
    }
}

keywords! {
    pub(crate) enum Sampler: "sampler" {
        Filtering = "filtering",
        NonFiltering = "non-filtering",
        Comparison = "comparison",
    }
}

keywords! {
    /// Each is spelt as in WGSL.
    pub(crate) enum TexelAccess: "access" {
        Read = "read",
        Write = "write",
        ReadWrite = "read_write",
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Texture {
    pub dimension: Dimension,
    pub sample_type: SampleType,
    pub is_multisampled: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct StorageTexture {
    pub dimension: Dimension,
    pub format: TexelFormat,
    pub access: TexelAccess,
}

/// WGSL spells it as its two parts, joined.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TexelFormat {
    pub channels: &'static str,
    pub encoding: &'static str,
}

impl Dimension {
    pub fn in_wgsl(self) -> String {
        self.word().replace('-', "_")
    }

    pub fn in_glsl(self) -> &'static str {
        match self {
            Self::One => "1D",
            Self::Two => "2D",
            Self::TwoArray => "2DArray",
            Self::Three => "3D",
            Self::Cube => "Cube",
            Self::CubeArray => "CubeArray",
        }
    }
}

impl TexelAccess {
    #[cfg(feature = "check")]
    pub fn of(reads: bool, writes: bool) -> Self {
        match (reads, writes) {
            (true, true) => Self::ReadWrite,
            (false, true) => Self::Write,
            (_, false) => Self::Read,
        }
    }

    /// Its qualifier, with the space after it.
    pub fn in_glsl(self) -> &'static str {
        match self {
            Self::Read => "readonly ",
            Self::Write => "writeonly ",
            Self::ReadWrite => "",
        }
    }
}

impl SampleType {
    pub fn scalar(self) -> Scalar {
        match self {
            Self::Float | Self::UnfilterableFloat | Self::Depth => Scalar::F32,
            Self::Sint => Scalar::I32,
            Self::Uint => Scalar::U32,
        }
    }
}

impl Texture {
    /// Every one that a schema can name.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        let shapes = Dimension::ALL
            .iter()
            .map(|dimension| (*dimension, false))
            .chain([(Dimension::Two, true)]);
        shapes.flat_map(|(dimension, is_multisampled)| {
            let float =
                if is_multisampled { SampleType::UnfilterableFloat } else { SampleType::Float };
            let depth = (!matches!(dimension, Dimension::One | Dimension::Three))
                .then_some(SampleType::Depth);
            let types = [float, SampleType::Sint, SampleType::Uint].into_iter().chain(depth);
            types.map(move |sample_type| Self { dimension, sample_type, is_multisampled })
        })
    }

    pub fn in_wgsl(self) -> String {
        let (samples, dimension) =
            (if self.is_multisampled { "multisampled_" } else { "" }, self.dimension.in_wgsl());
        match self.sample_type {
            SampleType::Depth => format!("texture_depth_{samples}{dimension}"),
            other => format!("texture_{samples}{dimension}<{}>", other.scalar()),
        }
    }

    /// Whether GLSL ES 3.00 has a combined sampler of it.
    pub fn is_in_webgl(self) -> bool {
        !self.is_multisampled && !matches!(self.dimension, Dimension::One | Dimension::CubeArray)
    }

    /// `noun` is `texture` or `sampler`.
    fn glsl_name(self, noun: &str) -> String {
        let (prefix, samples) = (
            self.sample_type.scalar().glsl_names().1,
            if self.is_multisampled { "MS" } else { "" },
        );
        format!("{prefix}{noun}{}{samples}", self.dimension.in_glsl())
    }

    pub fn in_glsl(self) -> String {
        self.glsl_name("texture")
    }

    /// `noun` is `Texture` or `Sampler`.
    #[cfg(any(feature = "hlsl", feature = "check"))]
    pub fn in_hlsl(self, noun: &str) -> String {
        let samples = if self.is_multisampled { "MS" } else { "" };
        let lanes = if self.sample_type == SampleType::Depth { "" } else { "4" };
        let scalar = self.sample_type.scalar().glsl_names().0;
        format!("{noun}{}{samples}<{scalar}{lanes}>", self.dimension.in_glsl())
    }

    pub fn as_combined_sampler(self) -> String {
        let compares = self.sample_type == SampleType::Depth && !self.is_multisampled;
        self.glsl_name("sampler") + if compares { "Shadow" } else { "" }
    }
}

impl StorageTexture {
    pub(super) const DIMENSIONS: [Dimension; 4] =
        [Dimension::One, Dimension::Two, Dimension::TwoArray, Dimension::Three];

    #[cfg(feature = "check")]
    pub(super) fn all() -> impl Iterator<Item = Self> {
        let shapes = Self::DIMENSIONS
            .into_iter()
            .flat_map(|dimension| TexelFormat::all().map(move |format| (dimension, format)));
        shapes.flat_map(|(dimension, format)| {
            TexelAccess::ALL.iter().map(move |&access| Self { dimension, format, access })
        })
    }

    pub fn in_glsl(self) -> String {
        let prefix = match self.format.encoding {
            "uint" => "u",
            "sint" => "i",
            _ => "",
        };
        format!("{prefix}image{}", self.dimension.in_glsl())
    }

    /// Direct3D reads a normalised texel right only if its type says that it is one.
    #[cfg(any(feature = "hlsl", feature = "check"))]
    pub fn in_hlsl(self) -> String {
        let texel = match self.format.encoding {
            "uint" => "uint4",
            "sint" => "int4",
            "unorm" => "unorm float4",
            "snorm" => "snorm float4",
            _ => "float4",
        };
        format!("RWTexture{}<{texel}>", self.dimension.in_glsl())
    }

    pub fn in_wgsl(self) -> String {
        format!(
            "texture_storage_{}<{}, {}>",
            self.dimension.in_wgsl(),
            self.format.name(),
            self.access
        )
    }
}

impl TexelFormat {
    /// From the table "Texel Formats for Storage Textures" of WGSL.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        const FAMILIES: [(&str, &str); 6] = [
            ("r8 rg8 rgba8", "unorm snorm uint sint"),
            ("r16 rg16 rgba16", "unorm snorm uint sint float"),
            ("r32 rg32 rgba32", "uint sint float"),
            ("bgra8", "unorm"),
            ("rgb10a2", "unorm uint"),
            ("rg11b10", "ufloat"),
        ];
        FAMILIES.into_iter().flat_map(|(layouts, encodings)| {
            layouts.split(' ').flat_map(move |channels| {
                encodings.split(' ').map(move |encoding| Self { channels, encoding })
            })
        })
    }

    /// Its layout qualifier, if GLSL has one.
    pub fn in_glsl(self) -> Option<String> {
        let suffix = match self.encoding {
            "uint" => "ui",
            "sint" => "i",
            "float" => "f",
            "snorm" => "_snorm",
            _ => "",
        };
        match self.channels {
            "bgra8" => None,
            "rgb10a2" => Some(format!("rgb10_a2{suffix}")),
            "rg11b10" => Some("r11f_g11f_b10f".into()),
            channels => Some(format!("{channels}{suffix}")),
        }
    }

    /// What `vk::image_format` calls it.
    #[cfg(any(feature = "hlsl", feature = "check"))]
    pub fn in_hlsl(self) -> String {
        match self.in_glsl() {
            Some(_) if self.channels == "rg11b10" => "r11g11b10f".into(),
            Some(qualifier) => qualifier.replace('_', ""),
            None => "unknown".into(),
        }
    }

    pub fn name(self) -> String {
        [self.channels, self.encoding].concat()
    }
}
