#version 450
// The fourth digit is wrong.
const float TAU = 6.2841853;

// It only shares a name.
struct Lamp { float glow; };

layout(std140, set = 0, binding = 0) uniform Frame {
    mat4 to_clip;
    float clock;
} frame;

void main() {}
