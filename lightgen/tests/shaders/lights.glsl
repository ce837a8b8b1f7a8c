#ifndef MAX_LIGHTS
#define MAX_LIGHTS 8
#endif
struct Light { vec4 position, direction, color, params; mat4 lightSpaceMatrix; };
layout(set = 0, binding = 1) uniform LightUBO {
    Light lights[MAX_LIGHTS];
    int numLights;
    float ambientIntensity;
} lighting;
