//! The habits of HLSL compilers and of Slang, undone so that a module reads as its source does.

use std::rc::Rc;

use super::instructions::Declarations;
use crate::diagnostic::Diagnostic;
use crate::foreign::types::{LaneType, ShaderMember, Struct, Ty};
use crate::layout::Matrix;
use crate::layout::fit::Holding;
use crate::scalar::Scalar;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Origin {
    /// GLSL, WGSL or any language whose matrices are SPIR-V's own.
    #[default]
    Direct,
    Dxc,
    HlslByGlslang,
    Slang,
    /// glslang, which compiles both GLSL and HLSL, and whose note of the language was stripped.
    Unstated,
}

/// DXC calls a block `type.ConstantBuffer.Scene`, and Slang `SLANG_ParameterGroup_Scene_std140`.
const PREFIXES: [&str; 5] = [
    "type.",
    "ConstantBuffer.",
    "PushConstant.",
    "ShaderRecordBufferKHR.",
    "SLANG_ParameterGroup_",
];
const SLANG_SUFFIXES: [&str; 5] = ["_std140", "_std430", "_natural", "_scalar", "_c"];

/// The blocks in which compilers gather what is declared in none, and lightgen's names for them.
const GATHERED: [(&str, &str); 4] = [
    ("$Globals", "Globals"),
    ("$Global", "Globals"),
    ("GlobalParams", "Globals"),
    ("EntryPointParams", "Parameters"),
];

pub(super) struct Named {
    pub body: Rc<Struct>,
    pub instance: Option<String>,
    pub holding: Holding,
}

/// Compilers make these names up for the array in a `StructuredBuffer`.
pub(super) fn is_placeholder(member: &str) -> bool {
    ["@data", "__member0"].contains(&member)
}

impl Origin {
    /// The numbers are those of SPIR-V's registry of languages and of tools.
    pub fn of(module: &Declarations) -> Self {
        const HLSL: u32 = 5;
        const SLANG: u32 = 11;
        const GLSLANG_TOOL: u32 = 8;
        const SHADERC_TOOL: u32 = 13;
        const DXC_TOOL: u32 = 14;
        const SLANG_TOOL: u32 = 40;
        match (module.language, module.generator) {
            (Some(SLANG), _) | (_, SLANG_TOOL) => Self::Slang,
            (Some(HLSL), GLSLANG_TOOL | SHADERC_TOOL) => Self::HlslByGlslang,
            (Some(HLSL), _) | (_, DXC_TOOL) => Self::Dxc,
            (None, GLSLANG_TOOL | SHADERC_TOOL) => Self::Unstated,
            _ => Self::Direct,
        }
    }

    /// A row of an HLSL matrix is a column of SPIR-V's, so `column_major` becomes `RowMajor`.
    pub fn transposes_matrices(self) -> bool {
        matches!(self, Self::Dxc | Self::HlslByGlslang | Self::Slang)
    }

    pub fn structure(self, name: Option<String>, members: Vec<ShaderMember>) -> Result<Ty, String> {
        let mut name = name.as_deref();
        if let (Self::Slang, Some(own)) = (self, name) {
            if let Some(wrapped) = unwrapped(own, &members) {
                return Ok(wrapped);
            }
            name = SLANG_SUFFIXES.iter().find_map(|suffix| own.strip_suffix(suffix)).or(name);
        }
        let name = name.map(|name| {
            PREFIXES.iter().fold(name, |name, prefix| name.trim_start_matches(prefix)).to_owned()
        });
        Struct::new(name, None, members, 0).map(Ty::Struct)
    }

    /// A block and its variable, without the names that the compiler made up for them.
    pub fn block(self, body: Rc<Struct>, instance: Option<String>) -> Result<Named, String> {
        let is_slangs = self == Self::Slang
            && body.name.as_deref().is_some_and(|name| name.ends_with("StructuredBuffer"));
        if let [only @ ShaderMember { ty: Ty::Array { element, length: None, .. }, .. }] =
            &body.members[..]
            && (is_slangs || (only.name.is_none() && body.name.is_some() && self != Self::Direct))
        {
            // A module does not tell `ByteAddressBuffer` from `StructuredBuffer<uint>`.
            let has_words = matches!(**element, Ty::Lanes(LaneType::Known(Scalar::U32), 1));
            return Ok(Named {
                body: Struct::around(
                    Some(only.ty.clone()),
                    instance.as_deref().unwrap_or_default(),
                    None,
                )?,
                instance,
                holding: if has_words { Holding::Words } else { Holding::Entries },
            });
        }
        let own = GATHERED
            .iter()
            .find(|(made_up, _)| self != Self::Direct && body.name.as_deref() == Some(made_up));
        let (body, instance) = match own {
            Some((_, name)) => {
                (Struct::new(Some((*name).into()), None, body.members.clone(), body.size)?, None)
            }
            // A `cbuffer`'s variable has its name.
            None if matches!(self, Self::Dxc | Self::Slang) && instance == body.name => {
                (body, None)
            }
            None if self == Self::HlslByGlslang && instance == body.name => {
                (Struct::new(None, None, body.members.clone(), body.size)?, instance)
            }
            None => (body, instance),
        };
        Ok(Named { body, instance, holding: Holding::Members })
    }

    /// A row-major matrix is rare in GLSL, and is what HLSL's usual order becomes.
    pub fn matrix_hazard(self, body: &Struct) -> Option<Diagnostic> {
        let is_row_major = |member: &&ShaderMember| matches!(member.ty.innermost(), Ty::Matrix(own) if own.row_major);
        (self == Self::Unstated && body.nested_members().iter().any(is_row_major)).then(|| {
            Diagnostic::warning(
                "the shader does not name its language, so its row-major matrices are read as \
                 GLSL's; from HLSL they would be column-major",
            )
            .help("compile it with `-g`, which keeps `OpSource`")
        })
    }
}

/// Slang puts an array, and some matrices, in a struct of its own.
fn unwrapped(name: &str, members: &[ShaderMember]) -> Option<Ty> {
    let [ShaderMember { offset: 0, ty: array @ Ty::Array { element, length, stride, .. }, .. }] =
        members
    else {
        return None;
    };
    match (&**element, *length) {
        _ if name.starts_with("_Array_") => Some(array.clone()),
        (&Ty::Lanes(LaneType::Known(scalar), lanes @ 2..), Some(vectors @ 2..=4))
            if name.starts_with("_MatrixStorage_") =>
        {
            let (vectors, row_major) = (vectors as u8, !name.contains("ColMajor"));
            Some(Ty::Matrix(Matrix { scalar, vectors, lanes, stride: *stride, row_major }))
        }
        _ => None,
    }
}
