#pragma once

#include <Sundog_Box.hpp>

#include <cstdint>
#include <optional>

namespace Sundog {

/// For terms that pass from state A to B at a pace of their own. What is not given follows lambda.
struct LambdaComponents {
  std::optional<double> restraints = {};
  std::optional<double> coulomb = {}, van_der_waals = {};  ///< of the pairs
};

/// What a barostat does to the positions that atoms are restrained to, as GROMACS's
/// refcoord-scaling. It changes only the virial: the caller moves those positions.
struct RestraintScaling {
  enum Kind : std::uint8_t { none, centre_of_mass, all };

  Kind kind = none;
  Vector3 centre = {},
          centre_b = {};  ///< of their mass; the second goes with restraint_positions_b
};

}  // namespace Sundog
