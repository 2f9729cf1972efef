#include <impl/model/Sundog_Interactions.hpp>
#include <impl/sites/Sundog_SiteTables.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

namespace Sundog::Impl {
namespace {

using C = SiteConstruction;

/// A length of the site, or zero if it has none.
double length_in(const VirtualSite& site) {
  const double last = site.parameters.empty() ? 0 : std::abs(site.parameters.back());
  switch (site.construction) {
    case C::two_fd:
    case C::three_fd:
    case C::three_fad:
    case C::four_fd:
    case C::four_fdn: return last;
    case C::three_out: return last > 0 ? 1 / last : 0;
    default: return 0;
  }
}

LengthUnit unit_for(const BondedTopology& topology) {
  constexpr int most = 120;  // the scale must be a float
  std::vector<double> lengths;
  for_each_used_type(topology, [&](const MoleculeType& molecule) {
    for (const VirtualSite& site : molecule.virtual_sites) {
      if (length_in(site) > 0) lengths.push_back(length_in(site));
    }
  });
  if (lengths.empty()) return {};
  const auto median = lengths.begin() + std::ptrdiff_t(lengths.size() / 2);
  std::nth_element(lengths.begin(), median, lengths.end());
  return {std::ldexp(1.0, -std::clamp(std::ilogb(*median), -most, most))};
}

struct Formula {
  SiteRule::Kind kind;
  std::vector<double> values;
};

Formula formula_of(const VirtualSite& site, double scale) {
  using R = SiteRule;
  std::vector<double> p = site.parameters;
  switch (site.construction) {
    case C::one: return {R::weighted, {1}};
    case C::two: return {R::weighted, {1 - p[0], p[0]}};
    case C::two_fd: return {R::fixed_distance, {scale * p[0], 1}};
    case C::three: return {R::weighted, {1 - p[0] - p[1], p[0], p[1]}};
    case C::three_fd: return {R::fixed_distance, {scale * p[1], 1 - p[0], p[0]}};
    case C::three_fad:
      return {R::fixed_angle, {scale * p[1] * std::cos(p[0]), scale * p[1] * std::sin(p[0]), 0}};
    case C::three_out: return {R::out_of_plane, {p[0], p[1], p[2] / scale}};
    case C::four_fd: return {R::fixed_distance, {scale * p[2], 1 - p[0] - p[1], p[0], p[1]}};
    case C::four_fdn: return {R::normal, {p[0], p[1], scale * p[2], 0}};
    case C::weighted: break;
  }
  const double sum = std::accumulate(p.begin(), p.end(), 0.0);
  for (double& weight : p) weight /= sum;
  return {R::weighted, p};
}

void append_type(const MoleculeType& molecule, SiteTables& tables) {
  const int first_rule = int(tables.rules.size());
  for (const int site : sites_of_atoms(molecule))
    tables.rule_of_key.push_back(site == no_site ? no_site : first_rule + site);
  const std::vector<int> levels = levels_of_sites(molecule);
  for (std::size_t s = 0; s < levels.size(); ++s) {
    const VirtualSite& site = molecule.virtual_sites[s];
    const auto [kind, values] = formula_of(site, tables.unit.scale);
    tables.rules.push_back(
        {kind, std::uint8_t(levels[s]), int(site.atoms.size()), std::int64_t(tables.atoms.size())});
    tables.atoms.insert(tables.atoms.end(), site.atoms.begin(), site.atoms.end());
    tables.values.insert(tables.values.end(), values.begin(), values.end());
    tables.level_count = std::max(tables.level_count, levels[s] + 1);
  }
}

}  // namespace

SiteTables build_site_tables(const BondedTopology& topology) {
  SiteTables tables;
  tables.unit = unit_for(topology);
  std::vector<std::optional<std::int64_t>> keys(topology.molecule_types.size());
  for (const auto& [type, count] : topology.molecules) {
    const MoleculeType& molecule = topology.molecule_types[type];
    if (count == 0 || molecule.atom_count == 0) continue;
    if (!keys[type]) {
      keys[type] = std::int64_t(tables.rule_of_key.size());
      append_type(molecule, tables);
    }
    tables.runs.push_back({tables.atom_count, *keys[type], molecule.atom_count});
    tables.atom_count += count * molecule.atom_count;
  }
  return tables;
}

}  // namespace Sundog::Impl
