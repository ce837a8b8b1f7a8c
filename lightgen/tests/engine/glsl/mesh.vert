#version 450
#define FRAME_SET 0
#include "include/frame.h"

layout(push_constant) uniform Args {
    mat4 to_world;
} args;

#if defined(SKINNED) && QUALITY > 1
layout(std140, set = 1, binding = 0) uniform Bones {
    mat4 bones[BONE_COUNT];
    float weight;
};
#endif

void main() {}
