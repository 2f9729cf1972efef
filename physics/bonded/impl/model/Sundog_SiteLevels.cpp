#include <impl/base/Sundog_Search.hpp>
#include <impl/base/Sundog_Text.hpp>
#include <impl/model/Sundog_Interactions.hpp>
#include <impl/model/Sundog_SiteLevels.hpp>

#include <cmath>
#include <numeric>

namespace Sundog::Impl {
namespace {

std::string fault_in_site(const VirtualSite& site, int atom_count) {
  if (site.construction > SiteConstruction::weighted)
    return concatenate(int(site.construction), " is not a Sundog::SiteConstruction");
  const bool is_weighted = site.construction == SiteConstruction::weighted;
  const int given = std::max(1, int(site.atoms.size()));
  const auto [atoms, parameters] =
      is_weighted ? SiteShape{given, given} : shape_of(site.construction);
  if (int(site.atoms.size()) != atoms || int(site.parameters.size()) != parameters)
    return concatenate("it takes ", atoms, " atoms and ", parameters, " parameters, but has ",
                       site.atoms.size(), " and ", site.parameters.size());
  const auto is_outside = [&](int atom) { return atom < 0 || atom >= atom_count; };
  if (is_outside(site.site) || std::any_of(site.atoms.begin(), site.atoms.end(), is_outside))
    return concatenate("it has an atom outside [0, ", atom_count, ')');
  const double sum = std::accumulate(site.parameters.begin(), site.parameters.end(), 0.0);
  if (!std::isfinite(sum)) return "a parameter is not finite";
  return is_weighted && sum == 0 ? "its weights add up to zero" : "";
}

[[noreturn]] void fail_at(const MoleculeType& molecule, const VirtualSite& site,
                          const std::string& cause) {
  fail("molecule type ", quote(molecule.name), ", virtual site ", site.site, ": ", cause);
}

}  // namespace

SiteShape shape_of(SiteConstruction construction) {
  constexpr SiteShape shapes[] = {{1, 0}, {2, 1}, {2, 1}, {3, 2}, {3, 2},
                                  {3, 2}, {3, 3}, {4, 3}, {4, 3}};
  static_assert(std::size(shapes) == std::size_t(SiteConstruction::weighted));
  return shapes[int(construction)];
}

std::vector<int> sites_of_atoms(const MoleculeType& molecule) {
  std::vector<int> sites(molecule.atom_count, no_site);
  int index = 0;
  for (const VirtualSite& site : molecule.virtual_sites) {
    const std::string fault = fault_in_site(site, molecule.atom_count);
    if (!fault.empty()) fail_at(molecule, site, fault);
    if (sites[site.site] != no_site) fail_at(molecule, site, "it has two constructions");
    sites[site.site] = index++;
  }
  return sites;
}

std::vector<int> levels_of_sites(const MoleculeType& molecule) {
  std::vector<int> levels(molecule.virtual_sites.size());
  if (levels.empty()) return levels;
  const std::vector<int> sites = sites_of_atoms(molecule);
  for (bool has_risen = true; has_risen;) {
    has_risen = false;
    for (std::size_t s = 0; s < levels.size(); ++s) {
      for (const int atom : molecule.virtual_sites[s].atoms) {
        if (sites[atom] == no_site || levels[sites[atom]] < levels[s]) continue;
        levels[s] = levels[sites[atom]] + 1;
        has_risen = true;
      }
      if (levels[s] >= VirtualSite::max_nesting)
        fail_at(molecule, molecule.virtual_sites[s],
                concatenate("it is built on itself, or on sites that are nested more than ",
                            VirtualSite::max_nesting, " deep"));
    }
  }
  return levels;
}

bool has_forces_on_sites(const BondedTopology& topology) {
  std::vector<std::vector<int>> sites(topology.molecule_types.size());
  std::vector<std::pair<std::int64_t, int>> runs;  // their first atoms and their types
  std::int64_t first_atom = 0;
  bool found = false;
  for (const BondedTopology::Molecules& run : topology.molecules) {
    const MoleculeType& molecule = topology.molecule_types[run.type];
    if (run.count == 0 || molecule.atom_count == 0) continue;
    runs.emplace_back(first_atom, run.type);
    first_atom += run.count * molecule.atom_count;
    std::vector<int>& own = sites[run.type];
    if (molecule.virtual_sites.empty() || !own.empty()) continue;
    own = sites_of_atoms(molecule);
    for (const InteractionList& list : molecule.lists) {
      for (const int atom : list.atoms) found |= own[atom] != no_site;
    }
  }
  for (const InteractionList& list : topology.intermolecular.lists) {
    for (const int atom : list.atoms) {
      const auto [first, type] =
          runs[last_not_above(atom, int(runs.size()), [&](int r) { return runs[r].first; })];
      found |= !sites[type].empty() && sites[type][(atom - first) % sites[type].size()] != no_site;
    }
  }
  return found;
}

}  // namespace Sundog::Impl
