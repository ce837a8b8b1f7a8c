// Only Slang and the compilers for Vulkan know Vulkan's attributes. glslang defines the last macro.
#ifndef LIGHTGEN_VK
#if defined(__spirv__) || defined(__SLANG__) || defined(GL_GOOGLE_include_directive)
#define LIGHTGEN_VK(attribute) [[vk::attribute]]
#else
#define LIGHTGEN_VK(attribute)
#endif
#endif

// Two f16, from the low bits up.
float2 lightgen_unpack2x16float(uint word) {
#ifdef __SLANG__
    // Slang's f16tof32 would need a device with 16-bit types.
    uint2 halves = uint2(word & 0xFFFFu, word >> 16u);
    uint2 bits = (halves & 0x7FFFu) << 13u;
    float2 tiny = float2(halves & 0x3FFu) * 5.9604645e-8f;
    uint2 bias = select(bits < 0x0F800000u, (uint2)0x38000000u, (uint2)0x70000000u);
    uint2 magnitude = select(bits < 0x00800000u, asuint(tiny), bits + bias);
    return asfloat(magnitude | ((halves & 0x8000u) << 16u));
#else
    return f16tof32(uint2(word, word >> 16u));
#endif
}

// The low word comes first.
uint2 lightgen_words_of_double(double value) {
    uint low, high;
    asuint(value, low, high);
    return uint2(low, high);
}
