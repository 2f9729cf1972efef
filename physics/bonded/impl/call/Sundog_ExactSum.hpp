#pragma once

#include <impl/base/Sundog_Inline.hpp>

#include <cmath>
#include <cstdint>
#include <cstring>

namespace Sundog::Impl {

/// A sum in fixed point, to which threads can add in any order and still get the same bits. It
/// takes 2^31 terms below 2^128, and keeps their digits down to 2^-128. Any other term makes it
/// NaN.
struct ExactSum {
  static constexpr int limb_bits = 32;
  static constexpr int lowest_exponent = -128;
  static constexpr int limb_count = -2 * lowest_exponent / limb_bits;

  std::int64_t limbs[limb_count];
  std::int64_t bad_terms;

  /// `add_to(word, value)` must be atomic.
  template <class Add>
  SUNDOG_IMPL_INLINE void add(double term, const Add& add_to) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &term, sizeof bits);
    const int leading = int(bits >> 52 & 0x7ff) - 1023 - lowest_exponent;
    if (leading >= limb_count * limb_bits) return add_to(bad_terms, 1);
    if (leading < 0) return;
    const int limb = leading / limb_bits;
    const std::uint64_t digits = bits << 11 | std::uint64_t(1) << 63;
    const int in_first = leading % limb_bits + 1;
    const std::uint64_t rest = digits << in_first;
    const std::uint64_t parts[] = {digits >> (64 - in_first), rest >> limb_bits,
                                   std::uint32_t(rest)};
    SUNDOG_IMPL_UNROLLED(k, 3) {
      const auto part = std::int64_t(parts[k]);
      if (part != 0 && limb >= k) add_to(limbs[limb - k], term < 0 ? -part : part);
    }
  }

  void operator+=(const ExactSum& other) {
    for (int limb = 0; limb < limb_count; ++limb) limbs[limb] += other.limbs[limb];
    bad_terms += other.bad_terms;
  }

  double value() const {
    double sum = 0;
    for (int limb = limb_count - 1; limb >= 0; --limb) {
      if (limbs[limb] != 0)
        sum += std::ldexp(double(limbs[limb]), lowest_exponent + limb * limb_bits);
    }
    return bad_terms == 0 ? sum : NAN;
  }
};

}  // namespace Sundog::Impl
