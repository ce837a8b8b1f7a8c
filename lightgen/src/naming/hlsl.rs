//! The names of HLSL's and Slang's own types, which generated code avoids and `check` reads.

use super::words::Words;
use crate::scalar::Scalar;

/// The scalars as a buffer holds them without `-enable-16bit-types`.
const SCALARS: [(&str, Scalar); 25] = [
    ("bool", Scalar::Bool),
    ("double", Scalar::F64),
    ("dword", Scalar::U32),
    ("float", Scalar::F32),
    ("float16_t", Scalar::F16),
    ("float32_t", Scalar::F32),
    ("float64_t", Scalar::F64),
    ("half", Scalar::F32),
    ("int", Scalar::I32),
    ("int8_t", Scalar::I8),
    ("int8_t4_packed", Scalar::U32),
    ("int16_t", Scalar::I16),
    ("int32_t", Scalar::I32),
    ("int64_t", Scalar::I64),
    ("min10float", Scalar::F32),
    ("min12int", Scalar::I32),
    ("min16float", Scalar::F32),
    ("min16int", Scalar::I32),
    ("min16uint", Scalar::U32),
    ("uint", Scalar::U32),
    ("uint8_t", Scalar::U8),
    ("uint8_t4_packed", Scalar::U32),
    ("uint16_t", Scalar::U16),
    ("uint32_t", Scalar::U32),
    ("uint64_t", Scalar::U64),
];

/// What follows a scalar's name: nothing, the lanes of a vector, or the rows and then the columns
/// of a matrix. Any of them may be 1.
#[derive(Clone, Copy)]
pub(crate) enum Dimensions {
    Scalar,
    Vector(u8),
    Matrix(u8, u8),
}

/// The scalar, vector or matrix that `name` means, with the scalar's own name.
pub(crate) fn numeric_type(name: &str) -> Option<((&'static str, Scalar), Dimensions)> {
    SCALARS.into_iter().find_map(|scalar| {
        let dimensions = match *name.strip_prefix(scalar.0)?.as_bytes() {
            [] => Dimensions::Scalar,
            [lanes @ b'1'..=b'4'] => Dimensions::Vector(lanes - b'0'),
            [rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
                Dimensions::Matrix(rows - b'0', columns - b'0')
            }
            _ => return None,
        };
        Some((scalar, dimensions))
    })
}

/// Whether it names a texture, a sampler, a buffer or their like.
pub(crate) fn is_resource(name: &str) -> bool {
    static OTHERS: Words = Words::new(
        "AppendStructuredBuffer BlendState ComputeShader ConstantBuffer ConsumeStructuredBuffer DepthStencilState \
         DepthStencilView DomainShader GeometryShader HullShader InputPatch LineStream OutputPatch \
         ParameterBlock PixelShader PointStream RasterizerState RaytracingAccelerationStructure \
         RenderTargetView SamplerComparisonState SamplerState SubpassInput SubpassInputMS TextureBuffer \
         TriangleStream VertexShader sampler sampler1D sampler2D sampler3D samplerCUBE",
    );
    static BUFFERS: Words = Words::new("Buffer ByteAddressBuffer StructuredBuffer");
    static SHAPES: Words = Words::new("1D 1DArray 2D 2DArray 2DMS 2DMSArray 3D Cube CubeArray");
    let mut stems = ["", "RW", "W", "RasterizerOrdered", "Feedback"]
        .into_iter()
        .filter_map(|own| name.strip_prefix(own));
    OTHERS.has(name)
        || stems.any(|stem| {
            let shape = stem.strip_prefix("Texture").or(stem.strip_prefix("Sampler"));
            BUFFERS.has(stem) || shape.is_some_and(|own| SHAPES.has(own.trim_end_matches("Shadow")))
        })
}
