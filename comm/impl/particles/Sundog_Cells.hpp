#pragma once

// The geometry of a particle halo. Along each axis, a particle's fractional coordinate alone says
// which cells below and above its own need it.

#include <Sundog_ParticleDomain.hpp>
#include <impl/base/Sundog_Inline.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace Sundog::Impl {

inline constexpr int max_reach = 10;

/// One axis of a rank's cell, in fractional coordinates.
struct CellAxis {
  double normal[3];        // times a position relative to the origin, the coordinate
  double lowest, highest;  // of a home particle
  int below, above;        // the cells that may need one
  double needed_below[max_reach], needed_above[max_reach];  // by the next cell, the one after it...
};

/// What a search asks of each position. The answers are numbered. The first is whether it lies
/// outside the cell, and the others whether a cell below or above needs it, axis by axis.
struct CellTests {
  static constexpr int outside = 0;

  double origin[3];
  CellAxis axes[3];

  /// Whether it is a ghost at this offset from the receiver's cell.
  int test_of(int axis, int offset) const {
    return first_of(axis) + (offset > 0 ? offset : axes[axis].below - offset) - 1;
  }
  int count() const { return first_of(3); }

 private:
  int first_of(int axis) const {
    return axis == 0 ? 1 : first_of(axis - 1) + axes[axis - 1].below + axes[axis - 1].above;
  }
};

/// All that decides who trades with whom.
struct CellPattern {
  std::array<int, 3> ranks = {}, pulses = {};
  std::array<bool, 3> periodic = {};
  Shell shell = Shell::full;

  bool operator==(const CellPattern& b) const {
    return ranks == b.ranks && pulses == b.pulses && periodic == b.periodic && shell == b.shell;
  }
};

using CellOffset = std::array<int, 3>;

/// A domain, as one rank sees it.
class Cells {
 public:
  struct Neighbour {
    int rank;
    std::array<int, 3> image;  // of its cell, as seen from here
  };

  /// Throws if the domain makes no sense, or positions of this relative precision cannot resolve
  /// it.
  Cells(const ParticleDomain& domain, int rank, int rank_count, double rounding);

  CellPattern pattern() const;
  CellTests ghost_tests() const;

  /// Has one test. What it does not find outside is in this cell and in the box, however rounded.
  CellTests interior_test() const;

  /// None beyond an open boundary.
  std::optional<Neighbour> at(const CellOffset& offset) const;

  /// The offsets along an axis from which ghosts come, in the order of their arrival.
  std::vector<int> steps(int axis) const;

  /// Likewise in all three, starting with the home cell. Ghosts keep this order in either routing.
  std::vector<CellOffset> zones() const;

 private:
  CellAxis axis(int axis, double leeway) const;
  double face(int axis, int cell) const;
  void measure_axis(int axis, double rounding);

  const ParticleDomain& domain_;
  Matrix3 normals_;      // times a position relative to the origin, its fractional coordinates
  Vector3 leeway_ = {};  // how far outside its cell a home particle is accepted, as a fraction
  Vector3 stray_ = {};   // the part of that which rounding accounts for
  Vector3 range_ = {};   // how far from a cell its ghosts may be, likewise
  std::array<int, 3> position_, pulses_ = {};
};

/// The diagonal of a box, with 1 for an axis that has no vector.
Vector3 edges_of(const Box& box);

/// Equal for equal domains, and almost surely for no others.
std::int64_t fingerprint_of(const ParticleDomain& domain);

}  // namespace Sundog::Impl
