#version 450
#define FRAME_SET 0
#include "include/frame.h"

layout(push_constant) uniform Args {
    mat4 to_world;
    vec4 albedo;
} args;

void main() {}
