#version 450
#define FRAME_SET 1
#include "../include/frame.h"

#if !defined(HORIZONTAL) && !defined(VERTICAL)
#error "Say which way to blur."
#endif

layout(push_constant) uniform Args {
    vec2 texel;
    uint radius;
} args;

void main() {}
