// What an engine does with a header, and what goes wrong. It prints "ok".
#include "uses.hpp"
#include "prelude.hpp"

#include <list>
#include <vector>

namespace {

using namespace engine::gpu;
using prelude::check;
using Block = std::array<unsigned char, Frame::SIZE>;

template <class Range> Block packed(Range&& lights) {
  Block bytes{};
  check(Frame{}.pack_into(lights, bytes.data(), bytes.size())->lights.stored == 2, "two fit");
  return bytes;
}

void any_range_gives_the_same_bytes() {
  LightPoint lamp;
  lamp.color = glm::vec3(0.5F, 0.25F, 2);
  const std::vector<Light> lights{LightProbe{}, lamp, lamp};
  Block expected{};
  check(bool(Frame{}.pack_into({lamp, lamp}, expected.data(), expected.size())), "braces pack");
  check(packed(lights) == expected, "a vector packs");
  check(packed(std::list<LightPoint>(2, lamp)) == expected, "a list of one kind packs");
  check(packed(Span{lights.data(), lights.size()}) == expected, "a pointer packs");

  const auto frame = Frame::unpack(expected.data(), expected.size());
  check(frame && frame->normal == glm::mat3(1) && frame->lights.size() == 2, "it unpacks");
  check(std::vector(frame->lights.begin(), frame->lights.end()).size() == 2, "it iterates");
  for (const Packed& light : frame->lights) {
    check(light.get_color() == lamp.color && light.as_Point() && !light.as_Sun(), "it decodes");
  }
}

template <class T> void fails(const Result<T>& result, Fault fault, const char* subject) {
  check(!result && result.error.fault == fault, subject);
  check(std::strcmp(result.error.subject, subject) == 0, subject);
}

void faults_are_named() {
  Block bytes{};
  unsigned char* const out = bytes.data();
  const LightSun sun;
  fails(Frame{}.pack_into({}, out, Frame::SIZE - 1), Fault::too_few_bytes, "Frame");
  fails(Frame::unpack(out, Frame::DATA_SIZE - 1), Fault::too_few_bytes, "Frame");
  fails(Frame::update_lights(2, sun, out, Frame::SIZE), Fault::no_such_entry, "Frame.lights");
  fails(Frame::update_lights(0, LightProbe{}, out, Frame::SIZE), Fault::skipped_kind,
        "Frame.lights");
  fails(validate(LightPoint{{1, 1, 1}, 0}), Fault::unmet_condition, "a Point needs range > 0");
  check(bytes == Block{}, "those write nothing");

  const auto overflow = Frame{}.pack_into({sun, sun, sun}, out, Frame::SIZE);
  fails(overflow, Fault::too_many_entries, "Frame.lights");
  check(overflow.error.found == 3 && overflow.error.limit == 2, "an overflow is counted");
  check(Frame::unpack(out, Frame::SIZE)->lights.size() == 2, "the buffer is still valid");
  bytes[Frame::COUNT_OFFSET] = 3;
  fails(Frame::unpack(out, Frame::SIZE), Fault::bad_count, "Frame.lights");
  bytes[Frame::COUNT_OFFSET] = 0;
  bytes[Frame::MODE_OFFSET] = 2;
  fails(Frame::unpack(out, Frame::SIZE), Fault::unknown_code, "Mode");
}

void flags_lists_and_integers_behave() {
  static_assert(contains(Layers::Near | Layers::Far, Layers::Far) && !contains({}, Layers::Near));
  static_assert(Frame::dynamic_stride(256) == 256);
  Frame frame;
  check(frame.cascades.set_splits({1, 2, 3})->dropped == 1, "a list in a struct truncates");
  const std::array<std::int64_t, 4> wrapped{0, INT32_MIN, INT64_MAX, INT64_MIN};
  check(edges(INT64_MIN, INT32_MIN, 1e30) == wrapped, "integers wrap and conversions saturate");
}

} // namespace

int main() {
  any_range_gives_the_same_bytes();
  faults_are_named();
  flags_lists_and_integers_behave();
  std::puts("ok");
}
