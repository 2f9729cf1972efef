#include <impl/base/Sundog_Inline.hpp>
#include <impl/base/Sundog_Require.hpp>
#include <impl/model/Sundog_MapCells.hpp>
#include <impl/model/Sundog_ParameterRows.hpp>
#include <impl/model/Sundog_TableCells.hpp>

#include <algorithm>
#include <cmath>

namespace Sundog::Impl {

ParameterRows::ParameterRows(double coulomb_constant, const std::vector<CorrectionMap>& maps,
                             const std::vector<TabulatedFunction>& functions, double length_scale)
    : shared_{coulomb_constant, {}, {}, length_scale} {
  for (const TabulatedFunction& function : functions) {
    const std::size_t first = table_cells.size() / 4;
    shared_.functions.push_back(
        {double(first), double(function.values.size()), spacing_of(function)});
    append_cells(function, table_cells);
  }
  int first_cell = 0;
  for (const CorrectionMap& map : maps) {
    shared_.maps.push_back({double(first_cell), double(map.points)});
    first_cell += map.points * map.points;
    for (const MapCell& cell : cells_of(map))
      map_cells.insert(map_cells.end(), cell.begin(), cell.end());
  }
}

ParameterRows::Values ParameterRows::convert(Potential potential, const double* p) const {
  Values given = {};
  std::copy_n(p, parameters_per_interaction(potential), given.begin());
  return facts_of(potential).convert(given, shared_);
}

int ParameterRows::append(Potential potential, const double* a, const double* b,
                          const AngleBonds* bonds) {
  constexpr int most_quads = 2'000'000'000;
  const int row = quad_count();
  SUNDOG_IMPL_REQUIRE(row < most_quads, "there are too many distinct sets of parameters");
  has_restraints |= atoms_per_interaction(potential) == 1;

  const auto first = std::int64_t(values.size());
  const Values state_a = convert(potential, a);
  const int length = std::max(round_up(facts_of(potential).kernel_parameters, 4),
                              b != nullptr || bonds != nullptr ? 8 : 4);
  values.insert(values.end(), state_a.begin(), state_a.begin() + length);
  if (bonds != nullptr) values.insert(values.end(), bonds->begin(), bonds->end());

  const bool has_phase = facts_of(potential).has_phase;
  if (has_phase) {
    values[first] = std::cos(state_a[0]);
    values[first + 3] = std::sin(state_a[0]);
  }
  if (b == nullptr) return row;

  const Values state_b = convert(potential, b);
  for (int v = 0; v < length; ++v) {
    const double change = state_b[v] - state_a[v];
    values.push_back(change);
    if (change == 0) continue;
    const bool is_phase = has_phase && v == 0;
    const LambdaComponent component = lambda_component_of(potential, v);
    mixed.push_back({first + v, is_phase ? MixedValue::cosine : MixedValue::linear, component,
                     state_a[v], change});
    if (is_phase) mixed.push_back({first + 3, MixedValue::sine, component, state_a[v], change});
  }
  return row;
}

int ParameterRows::find_or_append(const Interaction& term, const AngleBonds* bonds) {
  const int count = parameters_per_interaction(term.potential);
  const auto add_to_key = [&](const double* from, int length) {
    key_.append(reinterpret_cast<const char*>(from), length * sizeof(double));
  };
  key_ = {char(term.potential), bonds != nullptr ? 'a' : ' '};
  add_to_key(term.parameters, count);
  if (term.parameters_b != nullptr) add_to_key(term.parameters_b, count);
  if (bonds != nullptr) add_to_key(bonds->data(), int(bonds->size()));
  const auto [entry, is_new] = known_.try_emplace(key_);
  if (is_new) entry->second = append(term.potential, term.parameters, term.parameters_b, bonds);
  return entry->second;
}

}  // namespace Sundog::Impl
