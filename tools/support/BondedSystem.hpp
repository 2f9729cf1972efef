#pragma once

#include <Sundog_BondedTopology.hpp>
#include <Sundog_Box.hpp>
#include <Sundog_GromacsFiles.hpp>

#include <array>
#include <string>
#include <vector>

namespace Sundog::Tools {

struct BondedSystem {
  BondedTopology topology;
  std::vector<Vector3> positions;
  Box box;
};

/// Throws if the two files disagree on the number of atoms.
BondedSystem read_system(const std::string& top, const std::string& gro,
                         const TopOptions& options = {});

/// Copies of the system side by side, each with all its atoms in turn, as `gmx genconf` orders
/// them. Molecules are made whole first, because a bond across a face would no longer find its
/// atom.
BondedSystem replicate(const BondedSystem& system, const std::array<int, 3>& copies);

}  // namespace Sundog::Tools
