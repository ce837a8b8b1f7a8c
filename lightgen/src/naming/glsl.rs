//! Names that GLSL 4.60, GLSL ES 3.00, WebGL or the common Vulkan extensions reserve.
//!
//! They are here and not with the rest of GLSL because hosts and `check` need the names of loose
//! uniforms.

use std::collections::BTreeSet;

use super::suffixes::RESERVED_STEMS;
use super::vocabulary::Vocabulary;
use super::words::Words;
use crate::keyword::Keyword;
use crate::model::Shape;
use crate::scalar::Scalar;

pub(crate) const VOCABULARY: Vocabulary = Vocabulary {
    language: "GLSL",
    is_keyword: |name| {
        let has_reserved_prefix = RESERVED_STEMS
            .iter()
            .any(|stem| name.strip_prefix(stem).is_some_and(|rest| rest.starts_with('_')));
        // glslang takes these for an array's methods, so such a member could not be read.
        matches!(name, "length" | "length64")
            || is_item_guard(name)
            || has_reserved_prefix
            || is_numeric_type(name)
            || is_opaque_type(name)
            || KEYWORDS.has(name)
            || ["EXT", "NV", "AMD"]
                .iter()
                .filter_map(|vendor| name.strip_suffix(vendor))
                .any(|stem| EXTENSION_KEYWORDS.has(stem))
    },
    is_indispensable: |_| false,
    is_predeclared: |name| FUNCTIONS.has(name) || is_texture_function(name),
    macros: BTreeSet::new(),
    misread_items: BTreeSet::new(),
    hiding_members: BTreeSet::new(),
    agreeing_constants: BTreeSet::new(),
};

/// One field's part of the name by which GL knows a loose uniform.
pub(crate) fn uniform_part(field: &str, is_outermost: bool) -> String {
    if is_outermost { VOCABULARY.global(field) } else { VOCABULARY.member(field) }
}

fn is_numeric_type(name: &str) -> bool {
    let prefixes = [
        "", "b", "d", "f", "h", "i", "u", "f16", "f32", "f64", "i8", "i16", "i32", "i64", "u8",
        "u16", "u32", "u64",
    ];
    Scalar::ALL.iter().any(|scalar| scalar.glsl_names().0 == name)
        || prefixes
            .iter()
            .any(|prefix| name.strip_prefix(prefix).and_then(Shape::from_name).is_some())
}

/// `sampler2D`, `uimage2DArray`, `subpassInputMS` and all their relatives.
fn is_opaque_type(name: &str) -> bool {
    static SHAPES: Words = Words::new(
        "1D 1DArray 2D 2DArray 2DMS 2DMSArray 2DRect 3D 3DRect Buffer Cube CubeArray ExternalOES",
    );
    let is_untyped = |name: &str| {
        let shape = ["sampler", "image", "texture"].iter().find_map(|kind| name.strip_prefix(kind));
        matches!(name, "subpassInput" | "subpassInputMS")
            || shape.is_some_and(|shape| SHAPES.has(shape.strip_suffix("Shadow").unwrap_or(shape)))
    };
    let mut without_prefix = ["", "i", "u", "f16", "i64", "u64"]
        .into_iter()
        .filter_map(|prefix| name.strip_prefix(prefix));
    matches!(name, "sampler" | "samplerShadow") || without_prefix.any(is_untyped)
}

/// `textureProjLodOffset` and all its relatives.
fn is_texture_function(name: &str) -> bool {
    let parts = [
        "Proj", "Gather", "Query", "Lod", "Levels", "Grad", "Offsets", "Offset", "Samples", "Size",
    ];
    let rest =
        |rest| parts.iter().fold(rest, |rest: &str, part| rest.strip_prefix(part).unwrap_or(rest));
    name.strip_prefix("texture").map(rest) == Some("")
}

/// Reserved with a vendor's suffix.
static EXTENSION_KEYWORDS: Words = Words::new(
    "\
    accelerationStructure callableData callableDataIn fcoopmat hitAttribute hitObject \
    hitObjectAttribute icoopmat ignoreIntersection nonuniform perprimitive pervertex perview \
    rayPayload rayPayloadIn rayQuery task taskPayloadShared terminateRay ucoopmat",
);

static KEYWORDS: Words = Words::new(
    "\
    active asm atomic_uint attachmentEXT attribute break buffer case cast centroid class coherent \
    common const continue default demote devicecoherent discard do else enum extern external \
    false filter fixed flat float32_t float64_t for goto half highp iattachmentEXT if in inline \
    inout input int16_t int32_t int8_t interface invariant layout long lowp mediump namespace \
    noinline nonprivate noperspective out output packed partition patch precise precision public \
    queuefamilycoherent readonly resource restrict return sample shadercallcoherent shared short \
    sizeof smooth static struct subgroupcoherent subroutine superp switch template \
    terminateInvocation this tileImageEXT true typedef uattachmentEXT uint16_t uint32_t uint8_t \
    uniform union unsigned using varying void volatile VULKAN while workgroupcoherent writeonly",
);

static FUNCTIONS: Words = Words::new(
    "\
    abs acos acosh all any asin asinh atan atanh atomicAdd atomicAnd atomicCompSwap \
    atomicExchange atomicMax atomicMin atomicOr atomicXor barrier bitCount bitfieldExtract \
    bitfieldInsert bitfieldReverse ceil clamp cos cosh cross degrees determinant dFdx dFdxCoarse \
    dFdxFine dFdy dFdyCoarse dFdyFine distance dot EmitVertex EndPrimitive equal exp exp2 \
    faceforward findLSB findMSB floatBitsToInt floatBitsToUint floor fma fract frexp fwidth \
    fwidthCoarse fwidthFine greaterThan greaterThanEqual groupMemoryBarrier imageLoad \
    imageSamples imageSize imageStore imulExtended intBitsToFloat interpolateAtCentroid \
    interpolateAtOffset interpolateAtSample inverse inversesqrt isinf isnan ldexp lessThan \
    lessThanEqual log log2 main matrixCompMult max memoryBarrier memoryBarrierBuffer \
    memoryBarrierImage memoryBarrierShared min mix mod modf normalize not notEqual outerProduct \
    packDouble2x32 packHalf2x16 packSnorm2x16 packSnorm4x8 packUnorm2x16 packUnorm4x8 pow radians \
    reflect refract round roundEven sign sin sinh smoothstep sqrt step subpassLoad tan tanh \
    texelFetch texelFetchOffset transpose trunc uaddCarry uintBitsToFloat umulExtended \
    unpackDouble2x32 unpackHalf2x16 unpackSnorm2x16 unpackSnorm4x8 unpackUnorm2x16 unpackUnorm4x8 \
    usubBorrow",
);

/// Whether it has the form of an item's guard. The hashes themselves depend on the names.
pub(crate) fn is_item_guard(name: &str) -> bool {
    let parts = name.strip_prefix("LIGHTGEN_").and_then(|rest| rest.rsplit_once('_'));
    parts.is_some_and(|(_, hash)| {
        hash.len() == 8 && hash.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'A'..=b'F'))
    })
}
