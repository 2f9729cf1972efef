#pragma once

// The communication of a molecular dynamics code, which Sundog and two hand-written peers each do.

#include <Sundog_Halo.hpp>
#include <Sundog_ParticleDomain.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <memory>

namespace Sundog::Tools {

/// This rank's cube in a periodic box.
struct CubicCell {
  int rank;
  std::array<int, 3> ranks, position;
  double edge, cutoff;

  double period(int axis) const { return edge * ranks[axis]; }
  double low(int axis) const { return edge * position[axis]; }

  int neighbour(int axis, int side) const {
    std::array<int, 3> there = position;
    there[axis] = (there[axis] + side + ranks[axis]) % ranks[axis];
    return (there[2] * ranks[1] + there[1]) * ranks[0] + there[0];
  }

  /// What a position gains on its way to that neighbour.
  double shift(int axis, int side) const {
    const int there = position[axis] + side;
    return there < 0 || there >= ranks[axis] ? -side * period(axis) : 0;
  }
};

/// The Views have room for all rows.
struct Atoms {
  using Vectors = Kokkos::View<double* [3], Kokkos::LayoutRight>;

  Vectors x, v, f;
  Kokkos::View<std::int64_t*> ids;
  int home = 0, rows = 0;
};

class ParticleCode {
 public:
  virtual ~ParticleCode() = default;

  /// Moves the positions, velocities and ids.
  virtual void migrate() = 0;

  /// And sends their positions and ids.
  virtual void find_ghosts() = 0;

  virtual void send_positions() = 0;
  virtual void return_forces() = 0;
};

/// Both work as LAMMPS does: a pass over the atoms for each axis, and for each of six swaps. The
/// cutoff must be less than the cell's edge. The first is for the host alone.
std::unique_ptr<ParticleCode> plain_loops(const CubicCell& cell, Atoms& atoms);
std::unique_ptr<ParticleCode> plain_kokkos(const CubicCell& cell, Atoms& atoms);

}  // namespace Sundog::Tools
