// Copyright notices are no documentation.
#ifndef FRAME_H
#define FRAME_H
#define MAX_LAMPS 64
const float TAU = 6.2831853;

// One light, as the culling pass leaves it.
struct Lamp {
    vec3 position; // In "world" space.
    float reach;
    vec3 tint;
    uint kind;
};

/* What every pass
 * knows of the frame. */
layout(std140, set = FRAME_SET, binding = 0) uniform Frame {
    mat4 to_clip;
    // Seconds since the start.
    float clock;
    // float old_clock;
    uint lamp_count;
    float fades[2];
} frame;

layout(std430, set = FRAME_SET, binding = 1) readonly buffer Lamps {
    Lamp lamps[MAX_LAMPS];
    uint live[MAX_LAMPS / 32];
};
#endif
