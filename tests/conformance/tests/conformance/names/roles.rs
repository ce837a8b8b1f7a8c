//! Each thing that a schema can name, with the names that are awkward for it.

/// A piece of schema that uses one name.
pub struct Role {
    /// Then the name is an item's or a shader variable's, and so can be in a schema only once.
    pub is_global: bool,
    /// `$` is the name, and `#` a number that no other piece has.
    pub declarations: &'static str,
    /// A body that uses the name, and adds 3 to `arg#`.
    pub body: &'static str,
    pub awkward: &'static str,
}

const NOT_GLOBAL: &str = "self self_ Self crate super type gen dyn raw union _1 _2D __a__ a__b \
    gl gl_x GL_ES webgl _webgl_x __LINE__ VULKAN defined length length64 filter sample half \
    attachmentEXT tileImageEXT RAY_FLAG_NONE RAY_QUERY_INTERSECTION_AABB array bitcast vec3 f32 \
    min main average offset pad_a value light packed source entry index out bytes report room size \
    fields store load prefix maths x None Default SIZE at memory floats word values given \
    error stored new delete undefined NaN Math Object constructor toString __proto__ expected own near errno NAN and detail std pack Fault Result Range point linear matrix float2x2 Texture2D mul result This";

const PLAIN_BODY: &str = "arg# + 3";

const fn inner(declarations: &'static str, body: &'static str) -> Role {
    Role { is_global: false, declarations, body, awkward: NOT_GLOBAL }
}

const fn global(awkward: &'static str, declarations: &'static str, body: &'static str) -> Role {
    Role { is_global: true, declarations, body, awkward }
}

pub const ROLES: [Role; 19] = [
    inner("struct.Field#.fields = ['other#: u32', '$: u32']", "Field#(arg#, 3).$ + arg#"),
    inner(
        "struct.Coded#.fields = [{ name = '$', type = 'vec2f', format = 'unorm5' }]
        buffer.Rows# = { space = 'uniform', fields = [{ name = '$', type = 'mat2x2f', row_major = true }] }",
        PLAIN_BODY,
    ),
    inner(
        "buffer.Listed# = { space = 'uniform', fields = ['own#: f32', { name = 'count#', type = 'u32', count_of = '$' }, '$: array<f32, 2>'] }",
        PLAIN_BODY,
    ),
    inner("enum.Enum#.values.$ = 1\nflags.Flags#.bits.$ = 1", "arg# + Enum#.$ + Flags#.$"),
    inner(
        "function.pass# = { params = ['$: u32'], returns = 'u32', body = '(vec2u(1, 2) + $).y' }",
        "pass#(arg#) + 1",
    ),
    inner("", "let $ = arg# + 1; let kept# = $; let $ = max($, 1) + 2; u32(f32($)) + kept# - arg# - 1"),
    inner(
        "light.Lamp# = { kinds.$.fields = ['x: f32'], kinds.Other# = {} }
        packing.Kinds# = { from = 'Lamp#', kinds.$ = { code = 0, slots.x = 'x' }, kinds.Other#.code = 1 }
        function.read# = { params = ['p: Kinds#'], returns = 'f32', kinds.$ = 'x', kinds.Other# = '0' }",
        PLAIN_BODY,
    ),
    inner(
        "light.Lamp#.kinds.One.fields = ['$: vec2f']
        packing.Slots# = { from = 'Lamp#', let = ['$ = $ * 2'], slots.$.format = 'unorm7', kinds.One.code = 0 }
        function.read# = { params = ['p#: Slots#'], returns = 'vec2f', kinds.One = '$' }",
        PLAIN_BODY,
    ),
    global(
        "RAY_FLAG_CULL_OPAQUE RAY_QUERY_INTERSECTION_NONE WGSL _1 _2d average __FILE__ read__write NaN then length Number M_PI INFINITY",
        "const.$ = { type = 'u32', value = 3 }
        struct.Sized#.fields = ['all: array<vec4f, $>']",
        "let _1 = arg# + $; _1",
    ),
    global(
        "Option _3 gl Debug Hash RAY Object Record Fault std",
        "enum.$.values = { One = 1, FLAG_NONE = 2 }\nstruct.Holder#.fields = ['held: $']",
        "arg# + $.One + $.FLAG_NONE",
    ),
    global(
        "Some Ok _4 GL Array Matrix None contains",
        "flags.$.bits = { Low = 0, High = 1 }\nstruct.Holder#.fields = ['held: $']",
        "let _4 = arg# + ($.Low | $.High); _4",
    ),
    global(
        "offset set binding std140 Self Result Clone Iterator Borrow String Into Fn _5 sampler2D \
        RAY_FLAG_SKIP_AABBS addSaturate TightBytes DecodeF32Unorm3 Buffer RayDesc Memory Bytes Promise Error number string any Entries detail",
        "struct.$.fields = ['held: u32']
        struct.Around#.fields = ['$: $', 'again: array<$, 2>', { name = 'f', type = 'f32', format = 'unorm3' }]
        buffer.Holder# = { space = 'uniform', fields = ['$: $', 'around: Around#'] }
        function.make# = { params = ['a: u32'], returns = '$', body = '$(a)' }
        function.hide# = { params = ['$: u32'], returns = '$', body = 'make#($)' }",
        "hide#(arg#).held + 3",
    ),
    global(
        "gl Gl_ webgl Uniform Type _6 Range I J Math DataView pack Span",
        "buffer.$ = { space = 'uniform', fields = [{ name = 'all', type = 'array<f32, 2>', overflow = 'error' }] }",
        PLAIN_BODY,
    ),
    global(
        "transpose in RAY_FLAG_FORCE_OPAQUE countLeadingZeros k _7",
        "buffer.Named# = { space = 'uniform', instance = '$', fields = [{ name = 'm', type = 'array<mat2x2f, 2>', row_major = true }] }",
        PLAIN_BODY,
    ),
    global(
        "texture input subtractSaturate _8",
        "buffer.Loose# = { space = 'loose', targets = ['rust', 'typescript', 'cpp', 'glsl-es'], fields = ['$: vec4f'] }",
        PLAIN_BODY,
    ),
    global(
        "_9 Copy light_ crate Infinity never Status",
        "light.$.kinds.One.fields = ['x: f32']
        packing.Near# = { from = '$', slots.x = 'x', kinds.One.code = 0 }
        packing.Far# = { from = '$', slots.x = 'x', kinds.One.code = 0 }
        buffer.Scene# = { space = 'uniform', fields = ['near: option<Near#>', 'far: option<Far#>'] }",
        PLAIN_BODY,
    ),
    global(
        "DecodeOctahedral _10 webgl_ sampler Err Uint8Array PackError load",
        "struct.Source#.fields = ['v: vec3f']
        packing.$ = { from = 'Source#', slots.v.format = 'oct16' }",
        PLAIN_BODY,
    ),
    global(
        "lerp asuint subgroupAdd countTrailingZeros unpack8 debugPrintfEXT self super match store load \
        require packed maths drop x lightgen_saturating_u32 remainder_f32 RAY_FLAG_SKIP_TRIANGLES _11 new eval default collect memory f32_ exports validate assert near",
        "function.$ = { params = ['a#: u32'], returns = 'u32', body = 'a# + 3' }",
        "(vec2u(0, 0) + $(u32(f32(arg#) % 1e6))).y",
    ),
    global(
        "_12 gl_ loop",
        "light.Lamp#.kinds.One.fields = ['position: vec3f', 'color: vec3f']
        packing.Lit# = { from = 'Lamp#', slots = { position = 'position', color = 'color' }, kinds.One = { code = 0, shape = 'point' } }
        falloff.$ = { of = 'Lit#', distance = '1 / (d * d)' }",
        PLAIN_BODY,
    ),
];
