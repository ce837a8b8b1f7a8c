//! Names that DXC, FXC, Slang or glslang reserve in HLSL.

use std::collections::BTreeSet;

use crate::layout::Selection;
use crate::model::Type;
use crate::naming::glsl::is_item_guard;
use crate::naming::{Vocabulary, WORDS_MEMBER, Words, hlsl};

pub(super) const VOCABULARY: Vocabulary = Vocabulary {
    language: "HLSL",
    is_keyword: |name| {
        KEYWORDS.has(name)
            || hlsl::numeric_type(name).is_some()
            || hlsl::is_resource(name)
            || is_item_guard(name)
            || name.starts_with(WORDS_MEMBER)
    },
    is_indispensable: |name| ALWAYS_CALLED.has(name),
    is_predeclared: |name| {
        let families = ["RAY_FLAG", "RAYTRACING_PIPELINE_FLAG", "STATE_OBJECT_FLAG"];
        PREDECLARED.has(name) || families.iter().any(|prefix| name.starts_with(prefix))
    },
    macros: BTreeSet::new(),
    misread_items: BTreeSet::new(),
    hiding_members: BTreeSet::new(),
    agreeing_constants: BTreeSet::new(),
};

/// As in C++, a member's name hides a type or a constant from the rest of its struct.
pub(super) fn hiding_members(selection: &Selection<'_>) -> BTreeSet<String> {
    let records = selection.records().map(|layout| {
        layout
            .fields
            .iter()
            .map(|placed| (&placed.field.name.value, placed.field.ty.clone()))
            .collect()
    });
    let kinds = selection.packings.iter().flat_map(|packing| packing.decodable()).map(|form| {
        form.whole_slots().iter().map(|slot| (&slot.name().value, slot.decoded_type())).collect()
    });
    let hiding = records.chain(kinds).flat_map(|members: Vec<(&String, Type)>| {
        let mentioned: BTreeSet<String> = members.iter().flat_map(|(_, ty)| names_in(ty)).collect();
        members
            .into_iter()
            .map(|(name, _)| name.clone())
            .filter(move |name| mentioned.contains(name))
    });
    hiding.map(|name| VOCABULARY.global(&name)).collect()
}

fn names_in(ty: &Type) -> Vec<String> {
    match ty {
        Type::Struct(record) => vec![record.name().value.clone()],
        Type::Array(entry, length) => {
            let constant = length.iter().flat_map(|length| &length.constant);
            constant.map(|own| own.header.name.value.clone()).chain(names_in(entry)).collect()
        }
        Type::Numeric(..) | Type::Atomic(_) | Type::Enum(_) => Vec::new(),
    }
}

/// Code may call these where the schema names no function.
static ALWAYS_CALLED: Words = Words::new(
    "asdouble asfloat asint asuint lightgen_unpack2x16float lightgen_words_of_double mul sign transpose",
);

static KEYWORDS: Words = Words::new(
    "\
    LIGHTGEN_VK NULL VULKAN GL_GOOGLE_include_directive asm asm_fragment auto break case catch cbuffer centroid char class \
    column_major compile compile_fragment const const_cast continue default delete discard do \
    dynamic_cast else enum explicit export extern false for friend fxgroup globallycoherent goto \
    groupshared if in inline inout interface line lineadj linear long matrix mutable namespace new \
    nointerpolation noperspective operator out packoffset pass pixelfragment point precise private \
    protected public register reinterpret_cast return row_major sample sampler_state shared short \
    signed sizeof snorm stateblock stateblock_state static static_cast string struct switch tbuffer \
    Technique technique technique10 technique11 template texture this This throw triangle triangleadj true try \
    typedef typename uniform union unorm unsigned using vector vertexfragment virtual void volatile while",
);

static PREDECLARED: Words = Words::new(
    "\
    abort abs acos all and any asin atan atan2 ceil clamp clip cos cosh countbits cross ddx ddy degrees \
    determinant distance dot dst exp exp2 f16tof32 f32tof16 faceforward firstbithigh firstbitlow floor \
    fma fmod frac frexp fwidth isfinite isinf isnan ldexp length lerp lit log log10 log2 mad main max \
    min modf noise normalize or pow printf radians rcp reflect refract reversebits round rsqrt saturate \
    select sin sincos sinh smoothstep sqrt step tan tanh trunc vk ext_result_id ext_type \
    BuiltInTriangleIntersectionAttributes GlobalRootSignature LocalRootSignature ProceduralPrimitiveHitGroup \
    RayDesc RayQuery RaytracingPipelineConfig RaytracingPipelineConfig1 RaytracingShaderConfig \
    ResourceDescriptorHeap SamplerDescriptorHeap StateObjectConfig SubobjectToExportsAssociation TriangleHitGroup \
    CANDIDATE_NON_OPAQUE_TRIANGLE CANDIDATE_PROCEDURAL_PRIMITIVE CANDIDATE_TYPE COMMITTED_NOTHING \
    COMMITTED_PROCEDURAL_PRIMITIVE_HIT COMMITTED_STATUS COMMITTED_TRIANGLE_HIT HIT_KIND_NONE \
    HIT_KIND_TRIANGLE_BACK_FACE HIT_KIND_TRIANGLE_FRONT_FACE SAMPLER_FEEDBACK_MIN_MIP SAMPLER_FEEDBACK_MIP_REGION_USED",
);
