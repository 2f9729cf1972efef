#include <impl/planning/Sundog_Records.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <unordered_map>

namespace Sundog::Impl {
namespace {

std::uint64_t key_of(int a, int b) {
  return std::uint64_t(std::min(a, b)) << 32 | unsigned(std::max(a, b));
}

bool fits_in_an_angle(const Interaction& term) {
  return term.parameters_b == nullptr &&
         (term.potential == Potential::harmonic_bond || term.potential == Potential::gromos_bond);
}

bool has_room_for_bonds(const Interaction& term) {
  return term.atom_count == 3 && term.parameters_b == nullptr &&
         facts_of(term.potential).kernel_parameters <= 4 * InteractionKind::bonds_quad;
}

}  // namespace

PlannedSingle single_of(const Interaction& term, ParameterRows& rows, const AngleBonds* bonds) {
  PlannedSingle record = {{},
                          rows.find_or_append(term, bonds),
                          InteractionKind::of(term.potential, term.parameters_b != nullptr),
                          1};
  for (int a = 0; a < max_interaction_atoms; ++a)
    record.atoms[a] = a < term.atom_count ? term.atoms[a] : empty_slot;
  return record;
}

std::vector<PlannedSingle> build_singles(const std::vector<Interaction>& terms,
                                         ParameterRows& rows) {
  std::unordered_map<std::uint64_t, std::size_t> bond_between;
  for (std::size_t t = 0; t < terms.size(); ++t) {
    if (fits_in_an_angle(terms[t]))
      bond_between.emplace(key_of(terms[t].atoms[0], terms[t].atoms[1]), t);
  }
  std::vector<bool> done(terms.size());
  std::vector<PlannedSingle> records;
  for (std::size_t t = 0; t < terms.size(); ++t) {
    const Interaction& angle = terms[t];
    if (!has_room_for_bonds(angle)) continue;
    AngleBonds bonds = {};
    std::optional<Potential> bond_potential;
    int bond_count = 0;
    for (int side = 0; side < 2; ++side) {
      const auto found = bond_between.find(key_of(angle.atoms[2 * side], angle.atoms[1]));
      if (found == bond_between.end() || done[found->second]) continue;
      const Interaction& bond = terms[found->second];
      if (bond_potential && bond_potential != bond.potential) continue;
      bond_potential = bond.potential;
      std::copy_n(rows.convert(bond.potential, bond.parameters).begin(), 2, &bonds[2 * side]);
      done[found->second] = true;
      ++bond_count;
    }
    if (!bond_potential) continue;
    records.emplace_back(single_of(angle, rows, &bonds)).interactions += bond_count;
    InteractionKind& kind = records.back().kind;
    kind.has_bonds = true;
    kind.bond_potential = *bond_potential;
    kind.second_term = term_of(*bond_potential);
    done[t] = true;
  }
  for (std::size_t t = 0; t < terms.size(); ++t) {
    if (!done[t]) records.push_back(single_of(terms[t], rows));
  }
  return records;
}

}  // namespace Sundog::Impl
