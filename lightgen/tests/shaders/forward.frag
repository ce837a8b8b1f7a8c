#version 450
#extension GL_GOOGLE_include_directive : require
#include "lights.glsl"
layout(push_constant) uniform PushConstants {
    mat4 model;
    vec3 baseColor;
    float metallic, roughness, ao;
    float albedoTexIdx;
    float normalTexIdx;
} material;
layout(location = 0) out vec4 color;
void main() { color = vec4(material.baseColor, material.albedoTexIdx) * lighting.lights[lighting.numLights].color; }
