// Maths types as an engine may have them: with no `[]`, with padding, and not zeroed by `{}`.
#pragma once

namespace engine {

struct Float2 {
  float x, y;
};

struct alignas(16) Float3 {
  Float3() = default;
  Float3(float first, float second, float third) : x(first), y(second), z(third) {}
  float x = -7, y = -7, z = -7;
};

} // namespace engine
