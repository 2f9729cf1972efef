#pragma once

#include <array>
#include <set>
#include <string>
#include <utility>

namespace Sundog::Impl {

/// The order in which AMBER's LEaP puts the atoms of impropers, which changes their energies.
/// GROMACS imitates it for force fields that define _FF_AMBER_LEAP_ATOM_REORDERING.
class LeapOrder {
 public:
  using Atoms = std::array<int, 4>;
  using Names = std::array<std::string, 4>;

  /// `names` are those of the matching entry, atom by atom, and empty for a wildcard.
  Atoms reorder(int function, Atoms atoms, Names names, bool has_force);

 private:
  std::set<std::pair<int, Names>> names_seen_;
  std::set<std::pair<int, Atoms>> atoms_seen_;
};

}  // namespace Sundog::Impl
