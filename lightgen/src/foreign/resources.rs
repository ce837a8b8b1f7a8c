//! A shader's textures, samplers and vertex inputs.

use std::fmt;

use crate::model::{Count, Resource, SampleType, Shape, TexelAccess};
use crate::scalar::Scalar;
use crate::source::Span;

/// A resource that is no buffer.
pub(crate) struct Handle {
    pub name: Option<String>,
    pub span: Option<Span>,
    /// Its set and its binding.
    pub slot: Option<(u64, u64)>,
    pub count: Option<Count>,
    pub ty: HandleType,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum HandleType {
    /// Without spaces.
    #[cfg(feature = "naga")]
    Wgsl(String),
    /// SPIR-V's are named as GLSL's are. `format` is in lower case, without underscores.
    Glsl { name: String, format: Option<String>, access: TexelAccess },
}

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
    /// Whether a shader that declares this may be given that resource.
    pub fn accepts(&self, resource: &Resource) -> bool {
        let mut narrowed = resource.clone();
        match (self, &mut narrowed) {
            (Self::Glsl { name, format, access }, Resource::StorageTexture(own)) => {
                return *name == own.in_glsl()
                    && (own.access == TexelAccess::ReadWrite || own.access == *access)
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
        // Only GLSL leaves a format out, and the one that has no qualifier is no good guess.
        let has_format = |own: &Resource| match (self, own) {
            (Self::Glsl { format, .. }, Resource::StorageTexture(_)) => format.is_some(),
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
                *name == own.in_glsl() && own.access == *access && *format == bare_format(resource)
            }

            (Self::Glsl { name, .. }, _) => *name == resource.in_glsl(),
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
            Self::Glsl { name, format, access } => {
                let format = format.iter().map(|format| format!("layout({format}) "));
                write!(f, "{}{}{name}", format.collect::<String>(), access.in_glsl())
            }
        }
    }
}
