#include <impl/base/Sundog_Require.hpp>
#include <impl/screen/Sundog_AtomBins.hpp>

#include <algorithm>
#include <cmath>

namespace Sundog::Impl {

AtomBins::AtomBins(const GridSystem& system, double longest_distance)
    : cell{}, inverse{}, periodic{}, counts{}, reach{}, distance(longest_distance) {
  const Matrix3 inverted = GridLevel::whole(system.cell, {1, 1, 1}).inverse_steps;
  constexpr double most_bins = 1 << 20;
  for (int d = 0; d < 3; ++d) {
    std::copy_n(system.cell[d].begin(), 3, cell[d]);
    std::copy_n(inverted[d].begin(), 3, inverse[d]);
    periodic[d] = system.periodic[d];
    const double cells = distance * std::hypot(inverted[0][d], inverted[1][d], inverted[2][d]);
    SUNDOG_IMPL_REQUIRE(cells <= GridSystem::max_images, "the basis functions overlap over ",
                        distance, ", which is ", cells, " cells; the limit is ",
                        GridSystem::max_images);
    counts[d] = int(std::clamp(2 / cells, 1.0, most_bins));
    reach[d] = int(cells * counts[d]) + 1;
  }
}

void fail_at_atom(int atom, const double* position) {
  fail("atom ", atom, " lies at (", position[0], ", ", position[1], ", ", position[2],
       "); the limit is ", AtomBins::max_distance_in_cells, " cells from the origin");
}

}  // namespace Sundog::Impl
