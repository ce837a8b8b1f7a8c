#version 450
layout(push_constant) uniform PushConstants {
    mat4 model;
    vec3 baseColor;
    float metallic;
    float roughness;
    float ao;
    vec2 padding;
} pc;
void main() { gl_Position = pc.model * vec4(pc.baseColor, pc.ao); }
