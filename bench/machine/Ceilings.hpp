#pragma once

#include <cstdint>
#include <map>

namespace Sundog::Bench {

/// What one rank gets of the machine while all are busy. Each is the best of several runs, made
/// when it is first asked for. All members are collective.
class Ceilings {
 public:
  /// Bytes read plus written in a second, by a copy about this large, since caches hold a small
  /// one.
  double copy_rate(double bytes);

  /// Flops in a second, in double.
  double fma_rate();

  /// Of an empty kernel.
  double launch_seconds(bool with_wait);

 private:
  std::map<std::int64_t, double> copy_rates_;
  double fma_rate_ = 0;
  std::map<bool, double> launch_seconds_;
};

}  // namespace Sundog::Bench
