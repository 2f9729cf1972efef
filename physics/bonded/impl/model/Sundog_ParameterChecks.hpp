#pragma once

#include <Sundog_BondedTopology.hpp>
#include <impl/model/Sundog_PotentialFacts.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace Sundog::Impl {

/// What is wrong with one set of parameters, or nothing. `b` may be null.
std::string fault_in_parameters(Potential potential, const double* a, const double* b,
                                const SharedTables& shared);

/// Throws unless the constant, the maps and the functions are usable.
void validate_shared_parameters(double coulomb_constant, const std::vector<CorrectionMap>& maps,
                                const std::vector<TabulatedFunction>& functions);

/// That of the molecules that are used and have a Coulomb term. Throws if they disagree. The
/// topology must be valid.
PairCharges pair_charges_of(const BondedTopology& topology);

/// Throws if the charges would be counted twice, or not at all.
void require_charges_once(PairCharges source, bool call_has_charges);

}  // namespace Sundog::Impl
