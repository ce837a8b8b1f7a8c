//! Names that WGSL reserves, from the specification's "Keyword Summary" and "Reserved Words".

use std::collections::BTreeSet;

use crate::model::numeric_type;
use crate::naming::{Vocabulary, Words};

pub(super) const VOCABULARY: Vocabulary = Vocabulary {
    language: "WGSL",
    is_keyword: |name| RESERVED.has(name),
    is_indispensable: |name| numeric_type(name).is_some() || super::literals::value(name).is_some(),
    is_predeclared: |name| {
        PREDECLARED.has(name) || name.starts_with("texture_") && is_texture_type(name)
    },
    macros: BTreeSet::new(),
    misread_items: BTreeSet::new(),
    hiding_members: BTreeSet::new(),
    agreeing_constants: BTreeSet::new(),
};

fn is_texture_type(name: &str) -> bool {
    static PARTS: Words = Words::new("1d 2d 3d array cube depth external multisampled storage");
    name.split('_').skip(1).all(|word| PARTS.has(word))
}

static RESERVED: Words = Words::new(
    "\
    abstract active alias alignas alignof as asm asm_fragment async attribute auto await become \
    binding_array break case cast catch class co_await co_return co_yield coherent column_major \
    common compile compile_fragment concept const const_assert const_cast consteval constexpr \
    constinit continue continuing crate debugger decltype default delete demote demote_to_helper \
    diagnostic discard do dynamic_cast else enable enum explicit export extends extern external \
    fallthrough false filter final finally fn for friend from fxgroup get goto groupshared highp \
    if impl implements import inline instanceof interface layout let loop lowp macro macro_rules \
    match mediump meta mod module move mut mutable namespace new nil noexcept noinline \
    nointerpolation non_coherent noncoherent noperspective NULL null nullptr of operator \
    override package packoffset partition pass patch pixelfragment precise precision premerge \
    priv protected pub public readonly ref regardless register reinterpret_cast require requires \
    resource restrict return Self self set shared sizeof smooth snorm static static_assert \
    static_cast std struct subroutine super switch target template this thread_local throw trait \
    true try type typedef typeid typename typeof union unless unorm unsafe unsized use using var \
    varying virtual volatile wgsl where while with writeonly yield",
);

/// Type generators, access modes, address spaces and built-in functions.
static PREDECLARED: Words = Words::new(
    "\
    abs acos acosh all any array arrayLength asin asinh atan atan2 atanh atomic atomicAdd \
    atomicAnd atomicCompareExchangeWeak atomicExchange atomicLoad atomicMax atomicMin atomicOr \
    atomicStore atomicSub atomicXor bitcast ceil clamp cos cosh countLeadingZeros countOneBits \
    countTrailingZeros cross debugPrintf degrees determinant distance dot dot4I8Packed \
    dot4U8Packed dpdx dpdxCoarse dpdxFine dpdy dpdyCoarse dpdyFine exp exp2 extractBits \
    faceForward firstLeadingBit firstTrailingBit floor fma fract frexp function fwidth \
    fwidthCoarse fwidthFine immediate insertBits inverseSqrt ldexp length log log2 max min mix \
    modf normalize pack2x16float pack2x16snorm pack2x16unorm pack4x8snorm pack4x8unorm pack4xI8 \
    pack4xI8Clamp pack4xU8 pack4xU8Clamp pow private ptr push_constant quadBroadcast \
    quadSwapDiagonal quadSwapX quadSwapY quantizeToF16 radians read read_write reflect refract \
    reverseBits round sampler sampler_comparison saturate select sign sin sinh smoothstep sqrt \
    step storage storageBarrier subgroupAdd subgroupAll subgroupAnd subgroupAny subgroupBallot \
    subgroupBroadcast subgroupBroadcastFirst subgroupElect subgroupExclusiveAdd \
    subgroupExclusiveMul subgroupInclusiveAdd subgroupInclusiveMul subgroupMax subgroupMin \
    subgroupMul subgroupOr subgroupShuffle subgroupShuffleDown subgroupShuffleUp \
    subgroupShuffleXor subgroupXor tan tanh textureBarrier textureDimensions textureGather \
    textureGatherCompare textureLoad textureNumLayers textureNumLevels textureNumSamples \
    textureSample textureSampleBaseClampToEdge textureSampleBias textureSampleCompare \
    textureSampleCompareLevel textureSampleGrad textureSampleLevel textureStore transpose trunc \
    uniform unpack2x16float unpack2x16snorm unpack2x16unorm unpack4x8snorm unpack4x8unorm \
    unpack4xI8 unpack4xU8 workgroup workgroupBarrier workgroupUniformLoad write",
);
