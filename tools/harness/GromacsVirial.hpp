#pragma once

#include <harness/BondedSystem.hpp>

namespace Sundog::Tools {

/// What GROMACS adds to the right virial. Where a vector of an angle restraint crosses a face of
/// the box, it gives the shift force the wrong sign, so its virial changes when the system is
/// moved.
Matrix3 error_of_gromacs_virial(const BondedSystem& system);

}  // namespace Sundog::Tools
