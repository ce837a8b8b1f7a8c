// Sums glTF lights with the generated falloff, or with one of two written by hand.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "../../generated/gltf/LightStorage.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec3 lit;

vec3 by_hand(PunctualLight light, vec3 position, vec3 normal) {
    vec3 toward = -light.direction;
#ifdef TRUSTING
    float attenuation = 1.0;
    if (light.kind != PUNCTUAL_LIGHT_DIRECTIONAL) {
#else
    // As in the generated one, a code that is no kind's gives no light.
    uint kind = light.kind;
    float attenuation = float(kind == PUNCTUAL_LIGHT_DIRECTIONAL);
    if (kind == PUNCTUAL_LIGHT_POINT || kind == PUNCTUAL_LIGHT_SPOT) {
#endif
        vec3 offset = light.position - position;
        float d = length(offset);
        toward = offset / max(d, 1e-18);
        float x = light.range > 0.0 ? d / light.range : 0.0;
        x *= x;
        attenuation = clamp(1.0 - x * x, 0.0, 1.0) / max(d * d, 1e-8);
        if (light.kind == PUNCTUAL_LIGHT_SPOT) {
            float ramp = clamp(-dot(toward, light.direction) * light.coneScale + light.coneOffset, 0.0, 1.0);
            attenuation *= ramp * ramp;
        }
    }
    return light.color * (light.intensity * attenuation * max(dot(normal, toward), 0.0));
}

void main() {
    vec3 sum = vec3(0.0);
    for (uint index = 0u; index < scene.count; index++) {
#ifdef GENERATED
        sum += punctual_irradiance(scene.lights[index], position, normal);
#else
        sum += by_hand(scene.lights[index], position, normal);
#endif
    }
    lit = sum;
}
