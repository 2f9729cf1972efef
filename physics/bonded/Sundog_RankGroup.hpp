#pragma once

#include <Sundog_Error.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <string>

namespace Sundog {

/// The ranks that share a system, so that a check can be collective without knowing MPI.
struct RankGroup {
  int rank = 0, size = 1;

  /// Replaces each value by its sum over the ranks, as MPI_Allreduce does. One rank needs none.
  std::function<void(double* values, int count)> sum = {};
};

/// Some interactions are computed on no rank, because their atoms are farther apart than the halo
/// reaches.
class LostInteractions : public Error {
 public:
  LostInteractions(const std::string& message, const std::array<std::int64_t, 2>& farthest,
                   double distance)
      : Error(message), atoms(farthest), cutoff(distance) {}

  std::array<std::int64_t, 2> atoms;  ///< the ids of the two that are farthest apart
  double cutoff;                      ///< any above this would have been enough for all
};

}  // namespace Sundog
