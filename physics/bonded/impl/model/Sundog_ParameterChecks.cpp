#include <Sundog_InteractionTypes.hpp>
#include <impl/base/Sundog_Require.hpp>
#include <impl/model/Sundog_Interactions.hpp>
#include <impl/model/Sundog_ParameterChecks.hpp>
#include <impl/model/Sundog_PotentialFacts.hpp>
#include <impl/model/Sundog_TableCells.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace Sundog {
namespace Impl {

std::string fault_in_parameters(Potential potential, const double* a, const double* b,
                                const SharedTables& shared) {
  const int count = parameters_per_interaction(potential);
  for (int p = 0; p < count; ++p) {
    if (!std::isfinite(a[p])) return concatenate("parameter ", p, " is ", a[p]);
    if (b != nullptr && !std::isfinite(b[p]))
      return concatenate("parameter ", p, " of state B is ", b[p]);
  }
  if (b != nullptr && !has_state_b(potential) && !std::equal(a, a + count, b))
    return "this potential has no state B";
  return facts_of(potential).fault_in(a, b != nullptr ? b : a, shared);
}

void validate_shared_parameters(double coulomb_constant, const std::vector<CorrectionMap>& maps,
                                const std::vector<TabulatedFunction>& functions) {
  SUNDOG_IMPL_REQUIRE(std::isfinite(coulomb_constant), "the Coulomb constant is ",
                      coulomb_constant);
  std::int64_t total = 0;
  for (std::size_t index = 0; index < maps.size(); ++index) {
    const auto& [points, energies] = maps[index];
    SUNDOG_IMPL_REQUIRE(points > 0 && points % 2 == 0 && points <= CorrectionMap::max_points,
                        "correction map ", index, " has ", points,
                        " points a side; it needs an even number up to ",
                        CorrectionMap::max_points);
    SUNDOG_IMPL_REQUIRE(energies.size() == std::size_t(points) * points, "correction map ", index,
                        " has ", energies.size(), " energies for ", points, " x ", points,
                        " points");
    for (const double energy : energies)
      SUNDOG_IMPL_REQUIRE(std::isfinite(energy), "correction map ", index, " holds ", energy);
    total += points * points;
  }
  SUNDOG_IMPL_REQUIRE(total <= BondedTopology::max_map_points, "the correction maps have ", total,
                      " points; the limit is ", BondedTopology::max_map_points);
  total = 0;
  for (std::size_t index = 0; index < functions.size(); ++index) {
    const std::string fault = fault_in_function(functions[index]);
    SUNDOG_IMPL_REQUIRE(fault.empty(), "tabulated function ", index, ": ", fault);
    total += std::int64_t(functions[index].values.size());
  }
  SUNDOG_IMPL_REQUIRE(total <= BondedTopology::max_table_points, "the tabulated functions have ",
                      total, " points; the limit is ", BondedTopology::max_table_points);
}

}  // namespace Impl

void InteractionTypes::validate() const {
  const Impl::CallName call("Sundog::InteractionTypes::validate");
  Impl::validate_shared_parameters(coulomb_constant, correction_maps, tabulated_functions);
  bool seen[potential_count] = {};
  for (const auto& [potential, a, b] : tables) {
    const char* name = name_of(term_of(potential));
    const std::size_t count = parameters_per_interaction(potential);
    SUNDOG_IMPL_REQUIRE(!std::exchange(seen[int(potential)], true), "there are two tables of ",
                        name);
    SUNDOG_IMPL_REQUIRE(a.size() % count == 0 && (b.empty() || b.size() == a.size()),
                        "the table of ", name, " has ", a.size(), " parameters and ", b.size(),
                        " for state B, which are not rows of ", count);
    for (std::size_t at = 0; at < a.size(); at += count) {
      const std::string fault =
          Impl::fault_in_parameters(potential, &a[at], b.empty() ? nullptr : &b[at],
                                    {correction_maps.size(), tabulated_functions});
      SUNDOG_IMPL_REQUIRE(fault.empty(), name, " type ", at / count, ": ", fault);
    }
  }
}

}  // namespace Sundog
