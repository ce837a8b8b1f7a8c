// The fixed helpers of the generated C++. A header gets a copy of those that it mentions, inside
// its own namespace, and the includes that it needs.
//
// Each helper is one paragraph, which ends with a `// name` that generated headers leave out.
#pragma once
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>
#define LIGHTGEN_IN_LINE

/// Why packing or unpacking failed.
enum class Fault {
  none,
  /// There are `found` bytes, and `limit` are needed.
  too_few_bytes,
  /// A list was given `found` entries, and has room for `limit`.
  too_many_entries,
  /// The index `found` is not below the capacity `limit`.
  no_such_entry,
  /// The list does not store lights of this kind.
  skipped_kind,
  /// No member of the enum has the code `found`.
  unknown_code,
  /// A list's count is no whole number from 0 to `limit`.
  bad_count,
  /// A light does not meet a `require` condition.
  unmet_condition,
}; // Fault

struct PackError {
  Fault fault = Fault::none;
  /// The buffer, field, enum or condition at fault, as the schema spells it.
  const char* subject = "";
  std::size_t found = 0;
  std::size_t limit = 0;
}; // PackError

struct Nothing {}; // Nothing

/// A value, or why there is none. It is true if there is one.
template <class T = Nothing> struct [[nodiscard]] Result {
  T value{};
  PackError error{};
  explicit operator bool() const { return error.fault == Fault::none; }
  const T& operator*() const { return value; }
  const T* operator->() const { return &value; }
}; // Result

/// What became of the entries given for a list.
struct ListReport {
  /// The entries that the list now holds, a `when_empty` light included.
  std::size_t stored = 0;
  /// The entries at the end that it had no room for. Skipped kinds are not counted.
  std::size_t dropped = 0;
}; // ListReport

/// Some bytes of a packed buffer, counted from its start.
struct ByteRange {
  std::size_t offset = 0;
  std::size_t size = 0;
}; // ByteRange

/// A pointer and a length as a range, where there is no `std::span`.
template <class T> struct Span {
  const T* first = nullptr;
  std::size_t length = 0;
  std::size_t size() const { return length; }
  const T* begin() const { return first; }
  const T* end() const { return first + length; }
};
template <class T> Span(const T*, std::size_t) -> Span<T>; // Span

/// A list inside a struct, with room for `Capacity` entries.
template <class T, std::size_t Capacity> class BoundedList {
public:
  std::size_t size() const { return m_size; }
  const T& operator[](std::size_t index) const { return m_entries[index]; }
  T& operator[](std::size_t index) { return m_entries[index]; }
  const T* begin() const { return m_entries.data(); }
  const T* end() const { return m_entries.data() + m_size; }
  /// After `unpack`: by how many an atomic count ran past the capacity.
  std::size_t dropped = 0;
  void clear() { m_size = dropped = 0; }
  /// False if it is full.
  [[nodiscard]] bool push_back(const T& entry) {
    if (m_size == Capacity) return false;
    m_entries[m_size++] = entry;
    return true;
  }
  /// Replaces its entries with those that fit.
  template <class Range> ListReport assign(Range&& entries) {
    clear();
    std::size_t refused = 0;
    for (const auto& entry : entries) refused += push_back(entry) ? 0U : 1U;
    return {m_size, refused};
  }
  // Those past its size mean nothing.
private:
  std::array<T, Capacity> m_entries{};
  std::size_t m_size = 0;
}; // BoundedList

/// The live entries of a buffer's list. Each is read from the packed bytes when it is asked for.
template <class T> struct Entries {
  const unsigned char* bytes = nullptr;
  std::size_t length = 0;
  T (*load)(const unsigned char*, std::size_t, PackError&) = nullptr;
  /// By how many an atomic count ran past the room that the list has.
  std::size_t dropped = 0;
  std::size_t size() const { return length; }
  T operator[](std::size_t index) const {
    PackError checked_by_unpack;
    return load(bytes, index, checked_by_unpack);
  }
  struct Cursor {
    using iterator_category = std::input_iterator_tag;
    using value_type = T;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = T;
    const Entries* entries = nullptr;
    std::size_t position = 0;
    T operator*() const { return (*entries)[position]; }
    Cursor& operator++() { return ++position, *this; }
    Cursor operator++(int) { return {entries, position++}; }
    bool operator==(const Cursor& other) const { return position == other.position; }
    bool operator!=(const Cursor& other) const { return position != other.position; }
  };
  Cursor begin() const { return {this, 0}; }
  Cursor end() const { return {this, length}; }
}; // Entries

/// One `glUniform` call.
struct LooseUniform {
  /// Its position in `UNIFORMS`.
  std::size_t index;
  const char* name;
  /// `GL_FLOAT_VEC3` or its like.
  std::uint32_t gl_type;
  std::size_t entries;
  /// Where its data lies in the packed bytes.
  std::size_t offset;
  std::size_t size;
}; // LooseUniform

namespace detail {

template <class T> T get(const unsigned char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
} // get

template <class T> void put(unsigned char* out, T value) {
  std::memcpy(out, &value, sizeof value);
} // put

template <class To, class From> To pun(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
} // pun

/// One number of an engine's own vector or matrix.
template <class T, class Whole> T lane(const Whole& whole, std::size_t index) {
  return get<T>(reinterpret_cast<const unsigned char*>(&whole) + index * sizeof(T));
} // lane

template <class T, class Whole> void set_lane(Whole& whole, std::size_t index, T value) {
  put(reinterpret_cast<unsigned char*>(&whole) + index * sizeof(T), value);
} // set_lane

/// An engine's own vector or matrix. Its constructor may take the lanes in another order, or not at
/// all.
template <class Whole, class T, std::size_t Count> Whole made(const T (&lanes)[Count]) {
  Whole whole{};
  std::memcpy(static_cast<void*>(&whole), lanes, sizeof lanes);
  return whole;
} // made

template <std::size_t Length, class T> std::array<T, Length> filled(const T& entry) {
  std::array<T, Length> entries{};
  entries.fill(entry);
  return entries;
} // filled

/// Counts one more entry, and says whether there is room for it.
inline bool admit(ListReport& report, std::size_t room) {
  if (report.stored < room) {
    ++report.stored;
    return true;
  }
  ++report.dropped;
  return false;
} // admit

template <class Range, class = void> inline constexpr bool has_size = false;
template <class Range>
inline constexpr bool has_size<Range, std::void_t<decltype(std::declval<Range&>().size())>> =
    true; // has_size

/// Gives `store` each entry for which there is room, with its index.
template <class Range, class Store>
LIGHTGEN_IN_LINE inline ListReport store_each(Range& entries, std::size_t room, Store store) {
  std::size_t length = 0;
  if constexpr (has_size<Range>) {
    // Then the loop need not count.
    if (static_cast<std::size_t>(entries.size()) <= room) {
      for (const auto& entry : entries) store(entry, length++);
      return {length, 0};
    }
  }
  for (const auto& entry : entries) {
    if (length < room) store(entry, length);
    ++length;
  }
  return length <= room ? ListReport{length, 0} : ListReport{room, length - room};
} // store_each

inline PackError too_many(const char* list, const ListReport& report) {
  return {Fault::too_many_entries, list, report.stored + report.dropped, report.stored};
} // too_many

template <class Count>
std::size_t checked_count(Count count, std::size_t room, const char* list, PackError& error) {
  const auto number = static_cast<double>(count);
  if (number >= 0 && number <= static_cast<double>(room)) {
    const auto whole = static_cast<std::size_t>(number);
    if (static_cast<double>(whole) == number) return whole;
  }
  error = {Fault::bad_count, list, 0, room};
  return 0;
} // checked_count

/// How many entries of an array there are up to its last byte that is not zero.
inline std::size_t used_entries(const unsigned char* array, std::size_t size, std::size_t stride) {
  while (size > 0 && array[size - 1] == 0) --size;
  return (size + stride - 1) / stride;
} // used_entries

/// Keeps a product apart from the sum that follows it. Fused, they would be rounded only once.
template <class Float> Float rounded(Float product) {
#if defined(__GNUC__) && (defined(__FMA__) || defined(__FMA4__) || defined(__AVX512F__))
  __asm__("" : "+x"(product));
#elif defined(__GNUC__) && defined(__aarch64__)
  __asm__("" : "+w"(product));
#elif defined(__GNUC__) && defined(__FP_FAST_FMAF)
  __asm__("" : "+m"(product));
#endif
  return product;
} // rounded

/// Unlike `std::min`, it passes over a NaN.
template <class T> T least(T a, T b) { return a <= b || b != b ? a : b; } // least

/// Unlike `std::max`, it passes over a NaN.
template <class T> T greatest(T a, T b) { return a >= b || b != b ? a : b; } // greatest

template <class Signed> std::make_unsigned_t<Signed> as_unsigned(Signed x) {
  return static_cast<std::make_unsigned_t<Signed>>(x);
} // as_unsigned

template <class Signed> Signed wrapping_add(Signed a, Signed b) {
  return static_cast<Signed>(as_unsigned(a) + as_unsigned(b));
} // wrapping_add

template <class Signed> Signed wrapping_sub(Signed a, Signed b) {
  return static_cast<Signed>(as_unsigned(a) - as_unsigned(b));
} // wrapping_sub

template <class Signed> Signed wrapping_mul(Signed a, Signed b) {
  return static_cast<Signed>(as_unsigned(a) * as_unsigned(b));
} // wrapping_mul

template <class Integer> Integer wrapping_neg(Integer x) {
  return wrapping_sub(Integer{0}, x);
} // wrapping_neg

template <class Signed> Signed wrapping_abs(Signed x) {
  return x < 0 ? wrapping_neg(x) : x;
} // wrapping_abs

/// As in WGSL, an integer over 0 is itself.
template <class Integer> Integer quotient(Integer a, Integer b) {
  if (std::is_signed_v<Integer> && b == static_cast<Integer>(-1)) return wrapping_neg(a);
  return b == 0 ? a : a / b;
} // quotient

template <class Integer> Integer modulo(Integer a, Integer b) {
  return wrapping_sub(a, b == 0 ? a : wrapping_mul(quotient(a, b), b));
} // modulo

template <class Integer, class Count> Integer shift_left(Integer x, Count count) {
  return static_cast<Integer>(as_unsigned(x) << (as_unsigned(count) % (8 * sizeof x)));
} // shift_left

template <class Integer, class Count> Integer shift_right(Integer x, Count count) {
  return x >> (as_unsigned(count) % (8 * sizeof x));
} // shift_right

/// The nearest integer towards zero that the type has. NaN gives 0.
template <class Integer, class Float> Integer saturated(Float x) {
  constexpr Integer low = (std::numeric_limits<Integer>::min)();
  constexpr Integer high = (std::numeric_limits<Integer>::max)();
  if (x <= static_cast<Float>(low)) return low;
  if (x >= static_cast<Float>(high)) return high;
  return x == x ? static_cast<Integer>(x) : 0;
} // saturated

template <class Float>
inline constexpr Float infinity = std::numeric_limits<Float>::infinity(); // infinity

template <class Float>
inline constexpr Float not_a_number = std::numeric_limits<Float>::quiet_NaN(); // not_a_number

/// Rounds to the nearest `f16`, ties to even; what is too large becomes infinite.
inline std::uint16_t to_half(float x) {
  const auto bits = pun<std::uint32_t>(x);
  const std::uint32_t magnitude = bits & 0x7fffffffU;
  std::uint32_t half = (magnitude - 0x38000000U + 0xfffU + ((magnitude >> 13) & 1U)) >> 13;
  if (magnitude < 0x38800000U) half = pun<std::uint32_t>(pun<float>(magnitude) + 0.5F) & 0x7ffU;
  if (magnitude >= 0x47800000U) half = magnitude > 0x7f800000U ? 0x7e00U : 0x7c00U;
  return static_cast<std::uint16_t>(half | ((bits >> 16) & 0x8000U));
} // to_half

inline float from_half(std::uint32_t half) {
  const std::uint32_t bits = (half & 0x7fffU) << 13;
  const std::uint32_t magnitude =
      bits < 0x0f800000U ? pun<std::uint32_t>(pun<float>(bits) * 0x1p112F) : bits | 0x7f800000U;
  return pun<float>(magnitude | ((half & 0x8000U) << 16));
} // from_half

/// What `value[0]` is, for a C array, a `std::array`, and most vectors and matrices.
template <class T>
using Entry = std::remove_cv_t<std::remove_reference_t<decltype(std::declval<T&>()[0])>>; // Entry

/// The size of `value[0]`, or 0 if a `T` has no `[]`.
template <class T, class = void> inline constexpr std::size_t entry_size = 0;
template <class T>
inline constexpr std::size_t entry_size<T, std::void_t<Entry<T>>> = sizeof(Entry<T>); // entry_size

/// It converts to a `Scalar` and to nothing else, and so finds an aggregate's first number.
template <class Scalar> struct Only {
  template <class T, std::enable_if_t<std::is_same_v<T, Scalar>, int> = 0> operator T() const;
}; // Only

template <int Rank> struct Preference : Preference<Rank - 1> {};
template <> struct Preference<0> {}; // Preference

/// Whether the numbers inside a `T` are `Scalar`s. The first way that `T` allows is taken.
template <class Scalar, class T> constexpr bool is_made_of();
template <class Scalar, class T,
          std::enable_if_t<std::is_member_object_pointer_v<decltype(&T::x)>, int> = 0>
constexpr bool has_lanes(Preference<4>) {
  return is_made_of<Scalar, decltype(T::x)>();
}
template <class Scalar, class T, std::enable_if_t<!std::is_pointer_v<T>, Entry<T>*> = nullptr>
constexpr bool has_lanes(Preference<3>) {
  return is_made_of<Scalar, Entry<T>>();
}
template <class Scalar, class T, class Lanes = decltype(T::m)>
constexpr bool has_lanes(Preference<2>) {
  return is_made_of<Scalar, Lanes>();
}
template <class Scalar, class T, class Held = typename T::value_type>
constexpr bool has_lanes(Preference<1>) {
  return is_made_of<Scalar, Held>();
}
template <class Scalar, class T, class = void> inline constexpr bool starts_with = false;
template <class Scalar, class T>
inline constexpr bool starts_with<Scalar, T, std::void_t<decltype(T{Only<Scalar>{}})>> =
    std::is_aggregate_v<T>;
template <class Scalar, class T> constexpr bool has_lanes(Preference<0>) {
  using Lane = Only<Scalar>;
  return starts_with<Scalar, T> || std::is_constructible_v<T, Lane, Lane> ||
         std::is_constructible_v<T, Lane, Lane, Lane> ||
         std::is_constructible_v<T, Lane, Lane, Lane, Lane>;
}
template <class Scalar, class T> constexpr bool is_made_of() {
  if constexpr (std::is_enum_v<T>) {
    return is_made_of<Scalar, std::underlying_type_t<T>>();
  } else if constexpr (std::is_arithmetic_v<T>) {
    // `long` and `long long` are one type to a GPU.
    return sizeof(T) == sizeof(Scalar) && std::is_signed_v<T> == std::is_signed_v<Scalar> &&
           std::is_integral_v<T> == std::is_integral_v<Scalar>;
  } else {
    return has_lanes<Scalar, T>(Preference<4>{});
  }
} // is_made_of

} // namespace detail
