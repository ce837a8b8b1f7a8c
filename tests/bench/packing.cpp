// Times the generated C++ beside hand-written loops, and prints a table.
#include "entries.hpp"
#include "gltf.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

namespace {

using Bytes = std::vector<unsigned char>;
using Vec3 = std::array<float, 3>;

std::size_t allocations = 0;
std::mt19937 dice;

float number() { return std::uniform_real_distribution<float>(0.1F, 1)(dice); }
Vec3 vector() { return {number(), number(), number()}; }

void check(bool holds, const char* claim) {
  if (holds) return;
  std::printf("it is not so that %s\n", claim);
  std::exit(1);
}

// ---- By hand, field by field. Filling a mirror struct and copying that is slower ----

[[gnu::noinline]] bool by_hand(const std::vector<entries::Dense>& all, Bytes& bytes) {
  if (bytes.size() < all.size() * 64) return false;
  unsigned char* out = bytes.data();
  for (const auto& own : all) {
    std::memcpy(out, &own.position, 16);
    std::memcpy(out + 16, &own.color, 16);
    std::memcpy(out + 32, &own.direction, 16);
    std::memcpy(out + 48, &own.cone, 16);
    out += 64;
  }
  return true;
}

[[gnu::noinline]] bool by_hand(const std::vector<entries::Padded>& all, Bytes& bytes) {
  if (bytes.size() < all.size() * 80) return false;
  unsigned char* out = bytes.data();
  for (const auto& own : all) {
    std::memcpy(out, &own.position, 12);
    std::memset(out + 12, 0, 4);
    std::memcpy(out + 16, &own.direction, 12);
    std::memcpy(out + 28, &own.range, 4);
    std::memcpy(out + 32, &own.color, 12);
    std::memset(out + 44, 0, 4);
    std::memcpy(out + 48, &own.cone, 8);
    std::memset(out + 56, 0, 8);
    std::memcpy(out + 64, &own.tint, 12);
    std::memcpy(out + 76, &own.kind, 4);
    out += 80;
  }
  return true;
}

Vec3 unit(const Vec3& v) {
  const float squared = v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
  if (!(squared > 0 && squared < INFINITY)) return {};
  const float scale = 1 / std::sqrt(squared);
  return {v[0] * scale, v[1] * scale, v[2] * scale};
}

float reach(float range) { return range == INFINITY ? 0 : range; }

[[gnu::noinline]] bool by_hand(const std::vector<gltf::Light>& all, Bytes& bytes) {
  if (bytes.size() < 16 + all.size() * 64) return false;
  const std::array<std::uint32_t, 4> header{static_cast<std::uint32_t>(all.size())};
  std::memcpy(bytes.data(), &header, sizeof header);
  unsigned char* out = bytes.data() + sizeof header;
  const auto put = [&](int at, const auto& value) { std::memcpy(out + at, &value, sizeof value); };
  const auto put_common = [&](const auto& light, std::uint32_t kind) {
    put(28, kind);
    put(32, light.color);
    put(44, light.intensity);
    std::memset(out + 48, 0, 16);
  };
  for (const auto& light : all) {
    if (const auto* sun = std::get_if<gltf::LightDirectional>(&light)) {
      std::memset(out, 0, 16);
      put(16, unit(sun->direction));
      put_common(*sun, 0);
    } else if (const auto* bulb = std::get_if<gltf::LightPoint>(&light)) {
      put(0, bulb->position);
      put(12, reach(bulb->range));
      std::memset(out + 16, 0, 12);
      put_common(*bulb, 1);
    } else if (const auto* spot = std::get_if<gltf::LightSpot>(&light)) {
      const float edge = std::cos(spot->outerConeAngle);
      const float scale = 1 / std::max(std::cos(spot->innerConeAngle) - edge, 0.001F);
      put(0, spot->position);
      put(12, reach(spot->range));
      put(16, unit(spot->direction));
      put_common(*spot, 2);
      put(48, scale);
      put(52, -edge * scale);
    }
    out += 64;
  }
  return true;
}

template <class Buffer, class Entry>
[[gnu::noinline]] bool generated(const std::vector<Entry>& all, Bytes& bytes) {
  return bool(Buffer{}.pack_into(all, bytes.data(), bytes.size()));
}

// ---- The scenes, and the clock ----

void draw(entries::Dense& own) {
  for (auto* lanes : {&own.position, &own.color, &own.direction, &own.cone}) lanes->fill(number());
}

void draw(entries::Padded& own) {
  own = {vector(), vector(), number(), vector(), {number(), number()}, vector(), 2};
}

void draw(gltf::Light& light) {
  const float share = number();
  if (share < 0.2F) {
    light = gltf::LightDirectional{vector(), number(), vector()};
  } else if (share < 0.65F) {
    light = gltf::LightPoint{vector(), number(), vector(), number()};
  } else {
    light = gltf::LightSpot{vector(), number(), vector(), vector(), number(), number() / 2, 1};
  }
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

template <class Buffer, class Entry> void row(const char* what, std::size_t count) {
  std::vector<Entry> all(count);
  for (Entry& entry : all) draw(entry);
  Bytes expected(Buffer::size_for(count), 1);
  Bytes out(expected.size(), 2);
  const std::size_t before = allocations;
  check(by_hand(all, expected) && generated<Buffer>(all, out) && out == expected, "they agree");
  check(allocations == before, "packing allocates nothing");

  using Packer = bool (*)(const std::vector<Entry>&, Bytes&);
  const std::size_t repeats = 20000 / count + 1;
  const auto time = [&](Packer pack) {
    const auto start = std::chrono::steady_clock::now();
    for (std::size_t repeat = 0; repeat < repeats; ++repeat) check(pack(all, out), "it packs");
    const std::chrono::duration<double, std::micro> taken =
        std::chrono::steady_clock::now() - start;
    return taken.count() / static_cast<double>(repeats);
  };
  std::vector<double> times;
  std::vector<double> ratios;
  for (int round = 0; round < 501; ++round) {
    // They take turns to go first.
    double ours = round % 2 == 0 ? time(generated<Buffer, Entry>) : 0;
    times.push_back(time(by_hand));
    if (round % 2 != 0) ours = time(generated<Buffer, Entry>);
    ratios.push_back(ours / times.back());
  }
  std::printf("| %zu %s | %.2f µs | %.2f |\n", count, what, median(times), median(ratios));
}

template <class Buffer, class Entry> void rows(const char* what) {
  for (const std::size_t count : {16U, 1024U, 100000U}) row<Buffer, Entry>(what, count);
}

} // namespace

void* operator new(std::size_t size) {
  ++allocations;
  return std::malloc(size);
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }

// NOLINTNEXTLINE(bugprone-exception-escape): with no memory there is nothing to measure.
int main() {
  std::puts("| Entries | By hand takes | Generated |\n|-|-|-|");
  rows<entries::DenseList, entries::Dense>("dense");
  rows<entries::PaddedList, entries::Padded>("padded");
  rows<gltf::LightStorage, gltf::Light>("glTF lights of mixed kinds");
}
