#pragma once

#include <impl/model/Sundog_InteractionKind.hpp>
#include <impl/model/Sundog_Interactions.hpp>
#include <impl/model/Sundog_PotentialFacts.hpp>

#include <array>
#include <string>
#include <unordered_map>
#include <vector>

namespace Sundog::Impl {

/// b0 and k of the two bonds of an angle, as a kernel wants them.
using AngleBonds = std::array<double, 4>;

/// Parameters as the kernels want them, for every interaction that is not part of a cluster.
/// All that is given to it must be valid.
class ParameterRows {
 public:
  using Values = ParameterValues;

  std::vector<double> values;  // at lambda = 0
  std::vector<MixedValue> mixed;
  std::vector<double> map_cells, table_cells;
  bool has_restraints = false;

  /// `length_scale` is that of the LengthUnit, which the parameters are already in.
  ParameterRows(double coulomb_constant, const std::vector<CorrectionMap>& maps,
                const std::vector<TabulatedFunction>& functions = {}, double length_scale = 1);

  /// Each returns the row's first quad. `b` and `bonds` may be null, and one of them must be.
  int append(Potential potential, const double* a, const double* b,
             const AngleBonds* bonds = nullptr);
  int find_or_append(const Interaction& term, const AngleBonds* bonds = nullptr);

  int quad_count() const { return int(values.size() / 4); }

  /// The values that lambda mixes linearly.
  Values convert(Potential potential, const double* p) const;

 private:
  SharedParameters shared_;
  std::unordered_map<std::string, int> known_;
  std::string key_;
};

}  // namespace Sundog::Impl
