#pragma once

// Each pair of a distance restraint must find the others.

#include <Sundog_BondedTopology.hpp>

#include <string>
#include <vector>

namespace Sundog::Impl {

/// What is wrong with the way in which valid pairs make up restraints, or nothing.
std::string fault_in_restraints(const InteractionList& list);

/// For the plans that reorder interactions. Returns the two atoms of every pair of a valid topology
/// that has partners, and makes its `place` that of its restraint's first pair there. As places
/// differ between the molecules of a type, their pairs become intermolecular.
std::vector<int> list_restraint_pairs(BondedTopology& topology);

}  // namespace Sundog::Impl
