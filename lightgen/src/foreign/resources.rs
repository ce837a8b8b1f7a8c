//! A shader's textures, samplers and vertex inputs.

use std::fmt;

use crate::model::{Count, Resource, SampleType, Shape, TexelAccess};
use crate::scalar::Scalar;
use crate::source::Span;

/// A resource that is no buffer.
#[derive(Clone)]
pub(crate) struct Handle {
    pub name: Option<String>,
    pub span: Option<Span>,
    /// Its set and its binding.
    pub slot: Option<(u64, u64)>,
    pub count: Option<Count>,
    pub ty: HandleType,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum HandleType {
    /// Without spaces.
    #[cfg(feature = "naga")]
    Wgsl(String),
    /// SPIR-V's are named as GLSL's are. `format` is in lower case, without underscores.
    /// What was compiled from HLSL states no `access`.
    Glsl { name: String, format: Option<String>, access: Option<TexelAccess> },
    /// `kind` is such as `RWTexture2D`.
    Hlsl { kind: String, texel: Scalar, format: Option<String> },
}

#[derive(Clone)]
pub(crate) struct Input {
    pub name: Option<String>,
    pub span: Option<Span>,
    /// The struct that it is a member of, or a name made from its entry point's.
    pub owner: Option<String>,
    pub location: Option<u64>,
    /// `None` for an array, or a type that lightgen does not know.
    pub ty: Option<(Scalar, Shape)>,
}

impl HandleType {
    pub fn of_hlsl(kind: &str, texel: Scalar, format: Option<&str>) -> Self {
        let format = format.map(|own| own.replace('_', "")).filter(|own| own != "unknown");
        Self::Hlsl { kind: kind.into(), texel: texel.widened().on_host(), format }
    }

    /// The letter of its register, in HLSL.
    pub fn register_class(&self) -> Option<char> {
        let Self::Hlsl { kind, .. } = self else { return None };
        let starts = [
            ("RW", 'u'),
            ("W", 'u'),
            ("Rasterizer", 'u'),
            ("SamplerS", 's'),
            ("SamplerComparison", 's'),
        ];
        Some(
            starts
                .iter()
                .find(|(start, _)| kind.starts_with(start))
                .map_or('t', |(_, class)| *class),
        )
    }

    /// Whether a shader that declares this may be given that resource.
    pub fn accepts(&self, resource: &Resource) -> bool {
        let mut narrowed = resource.clone();
        match (self, &mut narrowed) {
            (Self::Glsl { name, format, access }, Resource::StorageTexture(own)) => {
                return *name == own.in_glsl()
                    && access.is_none_or(|access| {
                        own.access == TexelAccess::ReadWrite || own.access == access
                    })
                    && (format.is_none() || *format == bare_format(resource));
            }
            // In GLSL it is the call that decides whether a sampler compares.
            (Self::Glsl { name, .. }, Resource::Sampler(_)) => {
                return ["sampler", "samplerShadow"].contains(&name.as_str());
            }
            // WebGPU lets a shader only write what it may also read.
            #[cfg(feature = "naga")]
            (Self::Wgsl(_), Resource::StorageTexture(own))
                if own.access == TexelAccess::ReadWrite =>
            {
                own.access = TexelAccess::Write;
            }
            // A depth texture can be read as plain floats.
            (Self::Glsl { .. }, Resource::CombinedSampler(own))
                if own.sample_type == SampleType::Depth =>
            {
                own.sample_type = SampleType::Float;
            }
            _ => {}
        }
        self.spells(resource) || self.spells(&narrowed)
    }

    /// The resource that lightgen would declare in just this way.
    pub fn resource(&self) -> Option<Resource> {
        // A shader may leave a format out, and the one that has no qualifier is no good guess.
        let has_format = |own: &Resource| match (self, own) {
            (Self::Glsl { format, .. }, Resource::StorageTexture(_)) => format.is_some(),
            // HLSL does not say that a shader only reads, or only writes.
            (Self::Hlsl { format, .. }, Resource::StorageTexture(own)) => {
                format.is_some() && own.access == TexelAccess::ReadWrite
            }
            _ => true,
        };
        Resource::built_in().find(|own| has_format(own) && self.spells(own))
    }

    fn spells(&self, resource: &Resource) -> bool {
        match (self, resource) {
            (_, Resource::Buffer { .. }) => false,
            #[cfg(feature = "naga")]
            (Self::Wgsl(name), _) => *name == resource.type_name().replace(' ', ""),
            (Self::Glsl { name, format, access }, Resource::StorageTexture(own)) => {
                *name == own.in_glsl()
                    && own.access == access.unwrap_or(TexelAccess::ReadWrite)
                    && *format == bare_format(resource)
            }
            (Self::Glsl { name, .. }, _) => *name == resource.in_glsl(),
            (Self::Hlsl { kind, texel, format }, _) => {
                let theirs = resource.in_hlsl();
                let (their_kind, their_texel) =
                    theirs.split_once('<').unwrap_or((&theirs, "float"));
                let has_format = |own: &String| matches!(resource, Resource::StorageTexture(texture) if texture.format.in_hlsl() == *own);
                let kind = kind.trim_end_matches("Shadow").replace("RasterizerOrdered", "RW");
                (kind == their_kind || format!("R{kind}") == their_kind)
                    && their_texel
                        .rsplit(' ')
                        .next()
                        .is_some_and(|own| own.starts_with(texel.glsl_names().0))
                    && format.iter().all(has_format)
            }
        }
    }
}

fn bare_format(resource: &Resource) -> Option<String> {
    let Resource::StorageTexture(texture) = resource else { return None };
    texture.format.in_glsl().map(|qualifier| qualifier.replace('_', ""))
}

impl fmt::Display for HandleType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            #[cfg(feature = "naga")]
            Self::Wgsl(name) => f.write_str(&name.replace(',', ", ")),
            Self::Hlsl { kind, .. } if !kind.contains("Texture") => f.write_str(kind),
            Self::Hlsl { kind, texel, format } => {
                let format = format.iter().map(|format| format!(" of {format}"));
                write!(f, "{kind}<{}>{}", texel.glsl_names().0, format.collect::<String>())
            }
            Self::Glsl { name, format, access } => {
                let format = format.iter().map(|format| format!("layout({format}) "));
                write!(
                    f,
                    "{}{}{name}",
                    format.collect::<String>(),
                    access.map_or("", TexelAccess::in_glsl)
                )
            }
        }
    }
}
