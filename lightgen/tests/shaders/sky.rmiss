#version 460
#extension GL_EXT_ray_tracing : require
layout(location = 0) rayPayloadInEXT vec3 radiance;
layout(set = 0, binding = 11) readonly buffer LightBuffer {
    uint lightCount;
    uint envMapTexIdx;
    float envIntensity;
    uint _pad;
} lightBuf;
void main() { radiance = vec3(lightBuf.envIntensity); }
