#pragma once

#include <Sundog_Potential.hpp>

#include <vector>

namespace Sundog {

/// The types of one potential.
struct TypeTable {
  Potential potential = Potential::harmonic_bond;
  std::vector<double> parameters = {};    ///< [type][parameter]
  std::vector<double> parameters_b = {};  ///< the same at lambda = 1; empty if nothing changes
};

/// The parameters of the direct path.
struct InteractionTypes {
  std::vector<TypeTable> tables;  ///< at most one for each potential
  double coulomb_constant = 1;
  std::vector<CorrectionMap> correction_maps = {};
  std::vector<TabulatedFunction> tabulated_functions = {};

  /// Throws if a parameter or a size is out of range.
  void validate() const;
};

}  // namespace Sundog
