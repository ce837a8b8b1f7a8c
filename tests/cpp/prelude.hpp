// What the tests' C++ programs share. Each line that they print starts with a word for its kind.
#pragma once
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <optional>
#include <type_traits>

namespace prelude {

inline void check(bool holds, const char* claim) {
  if (holds) return;
  std::printf("it is not so that %s\n", claim);
  std::exit(1);
}

template <class To, class From> To bits(From from) {
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

/// Gives a scalar, a vector or a matrix of any type its lanes.
template <class Lane, class Whole> void set(Whole& whole, std::initializer_list<Lane> lanes) {
  check(lanes.size() * sizeof(Lane) <= sizeof whole, "the lanes fit");
  std::memcpy(static_cast<void*>(&whole), lanes.begin(), lanes.size() * sizeof(Lane));
}

/// The same for arrays of numbers, which takes them from `next` and converts them.
template <class Whole> void convert(Whole& whole, const double*& next) {
  if constexpr (std::is_arithmetic_v<Whole>) {
    whole = static_cast<Whole>(*next++);
  } else {
    for (auto& part : whole) convert(part, next);
  }
}

template <class Whole> void assign(Whole& whole, std::initializer_list<double> numbers) {
  const double* next = numbers.begin();
  convert(whole, next);
  check(next == numbers.end(), "every number has a place");
}

/// Prints a value's lanes: a float by the bits of a `double`, after a `#`.
template <class Lane, std::size_t Count, class Whole> void show(const Whole& whole) {
  std::array<Lane, Count> lanes{};
  static_assert(sizeof lanes <= sizeof whole);
  std::memcpy(lanes.data(), &whole, sizeof lanes);
  std::printf("lanes");
  for (const Lane lane : lanes) {
    if constexpr (std::is_floating_point_v<Lane>) {
      std::printf(" #%llu", bits<unsigned long long>(static_cast<double>(lane)));
    } else if constexpr (std::is_signed_v<Lane>) {
      std::printf(" %lld", static_cast<long long>(lane));
    } else {
      std::printf(" %llu", static_cast<unsigned long long>(lane));
    }
  }
  std::printf("\n");
}

inline void show_bytes(const void* bytes, std::size_t size) {
  for (std::size_t at = 0; at < size; ++at) {
    std::printf("%02x", static_cast<const unsigned char*>(bytes)[at]);
  }
  std::printf("\n");
}

/// Exactly as many bytes as were asked for, so that the sanitizer sees one more, and not aligned.
class Bytes {
public:
  Bytes(std::size_t size, int filler) : m_block(new unsigned char[size + 1]), m_size(size) {
    std::memset(m_block, filler, size + 1);
  }
  Bytes(const Bytes&) = delete;
  Bytes& operator=(const Bytes&) = delete;
  ~Bytes() { delete[] m_block; }
  [[nodiscard]] unsigned char* data() const { return m_block + 1; }
  [[nodiscard]] std::size_t size() const { return m_size; }

private:
  unsigned char* m_block;
  std::size_t m_size;
};

template <class Report> std::size_t size_of(const Report& report) {
  if constexpr (std::is_integral_v<Report>) {
    return report;
  } else {
    return report.size;
  }
}

/// Prints why a packer or a setter failed, if it did.
template <class Result> bool is_refused(const Result& result) {
  using Fault = decltype(result.error.fault);
  if (result) return false;
  const bool is_overflow = result.error.fault == Fault::too_many_entries;
  std::printf("refused %s %s\n", is_overflow ? "TooMany" : "Other", result.error.subject);
  return true;
}

/// Packs into `out` and prints the bytes, after checking what every packer promises. A buffer that
/// `can_shrink` drops entries to fit a short destination. Gives the size, or 0 if it is refused.
template <class Pack> std::size_t pack(Pack pack_into, const Bytes& out, bool can_shrink) {
  const unsigned char filler = *out.data();
  const auto result = pack_into(out.data(), out.size());
  if (is_refused(result)) return 0;
  const std::size_t size = size_of(*result);
  check(out.data()[size] == filler, "nothing is written past the end");
  const Bytes exact(size, ~filler);
  const Bytes too_short(size - 1, 0);
  check(pack_into(exact.data(), size) && std::memcmp(exact.data(), out.data(), size) == 0,
        "every byte is written");
  check(!pack_into(too_short.data(), size - 1) || can_shrink, "a short destination is refused");
  std::printf("bytes ");
  show_bytes(out.data(), size);
  return size;
}

/// An update with the values that `bytes` hold must write some of them again. Outside its range it
/// may only zero padding, which changes nothing in a packed buffer.
template <class Update> void check_update(const Bytes& bytes, std::size_t size, Update update) {
  const Bytes inverted(size, 0);
  const auto inverse = [&](std::size_t at) {
    return static_cast<unsigned char>(~bytes.data()[at]);
  };
  for (std::size_t at = 0; at < size; ++at) inverted.data()[at] = inverse(at);
  const auto range = update(inverted.data(), size);
  check(range && range->offset + range->size <= size, "an update's range is in the buffer");
  bool has_written = false;
  for (std::size_t at = 0; at < size; ++at) {
    if (inverted.data()[at] == inverse(at)) continue;
    const bool is_inside = at >= range->offset && at < range->offset + range->size;
    check((is_inside || bytes.data()[at] == 0) && inverted.data()[at] == bytes.data()[at],
          "an update writes the same bytes");
    has_written = true;
  }
  check(has_written, "an update writes something");
}

} // namespace prelude
