#version 450
layout(constant_id = 0) const int CASCADES = 3;
layout(constant_id = 1) const bool SOFT = true;
layout(binding = 0) buffer Shadows { vec4 splits[SOFT && CASCADES > 0 ? 2 * CASCADES : 1]; };

void main() { splits[0] = vec4(0.0); }
