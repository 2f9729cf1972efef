#pragma once

#include <Sundog_BondedTopology.hpp>

#include <cstdint>
#include <vector>

namespace Sundog::Impl {

inline constexpr int no_site = -1;

struct SiteShape {
  int atoms, parameters;
};

/// Of any construction but the weighted one.
SiteShape shape_of(SiteConstruction construction);

/// For each atom, its index among the molecule's sites, or no_site. It throws if a site is not
/// valid.
std::vector<int> sites_of_atoms(const MoleculeType& molecule);

/// For each site: 0 if it is built on no other, or else one more than the highest of those. It also
/// throws if they form a ring.
std::vector<int> levels_of_sites(const MoleculeType& molecule);

/// Whether any interaction of a valid topology has a site among its atoms.
bool has_forces_on_sites(const BondedTopology& topology);

}  // namespace Sundog::Impl
