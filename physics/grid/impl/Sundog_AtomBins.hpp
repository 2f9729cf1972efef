#pragma once

#include <Sundog_Box.hpp>

#include <array>
#include <vector>

namespace Sundog::Impl {

/// Finds the atoms and periodic images within a fixed distance of an atom.
class AtomBins {
 public:
  struct Neighbour {
    int atom;
    Vector3 displacement;
  };

  /// Throws if the distance spans more than `most_images` cells.
  AtomBins(const Matrix3& cell, const std::vector<Vector3>& positions, double distance,
           int most_images);

  /// Those that are not numbered lower, by rising number. The atom itself is among them.
  std::vector<Neighbour> later_neighbours(int atom) const;

 private:
  using Triple = std::array<int, 3>;

  int index_of(const Triple& bin) const;

  Matrix3 cell_;
  double distance_;
  Triple counts_ = {}, reach_ = {};
  std::vector<Vector3> wrapped_;
  std::vector<Triple> bin_of_atom_;
  std::vector<std::vector<int>> atoms_in_bin_;
};

}  // namespace Sundog::Impl
