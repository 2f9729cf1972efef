#pragma once

#include <Sundog_GridSystem.hpp>

namespace Sundog::Bench {

/// Water at its density, in a made-up double-zeta basis with polarisation, on four levels from
/// 150 Hartree. `molecules` is a power of two.
GridSystem water(int molecules, bool triclinic);

}  // namespace Sundog::Bench
