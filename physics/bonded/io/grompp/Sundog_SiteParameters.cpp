// The parameters that put a site where its bonds and angles at rest would put an atom. The site is
// s, and it is built on i, j, k and l.

#include <impl/base/Sundog_Inline.hpp>
#include <io/grompp/Sundog_RawMolecule.hpp>

#include <cmath>

namespace Sundog::Impl {
namespace {

using C = SiteConstruction;
using Parameters = std::vector<double>;

/// What the topology lacks is NaN.
class RestGeometry {
 public:
  explicit RestGeometry(const RawMolecule& molecule) : lengths_(lengths_in(molecule)) {
    for (const Potential potential : angle_potentials) {
      for_each_interaction(molecule, [&](const Interaction& term) {
        if (term.potential == potential)
          angles_.emplace(std::pair(term.atoms[1], pair_of(term.atoms[0], term.atoms[2])),
                          term.parameters[0]);
      });
    }
  }

  double length(int a, int b) const { return value_in(lengths_, pair_of(a, b)); }
  double angle(int a, int middle, int b) const {
    return value_in(angles_, std::pair(middle, pair_of(a, b)));
  }

 private:
  template <class Map>
  static double value_in(const Map& map, const typename Map::key_type& key) {
    const auto found = map.find(key);
    return found != map.end() ? found->second : NAN;
  }

  PairLengths lengths_;
  std::map<std::pair<int, AtomPair>, double> angles_;
};

/// Whether j and k are the two dummy masses that stand for a CH3 or NH3 group.
bool is_on_dummy_masses(const RawMolecule& molecule, const VirtualSite& site) {
  const auto both_start_with = [&](std::string_view stem) {
    return std::all_of(site.atoms.begin() + 1, site.atoms.end(), [&](int atom) {
      return to_lower(molecule.type_names[atom].substr(0, stem.size())) == stem;
    });
  };
  return both_start_with("mch3") || both_start_with("mnh");
}

/// The group's heavy atom follows the masses in the topology. One hydrogen lies in their plane with
/// i, and the others a third of a turn away.
Parameters on_dummy_masses(const RestGeometry& rest, const VirtualSite& site) {
  const int i = site.atoms[0];
  const int heavy = std::max(site.atoms[1], site.atoms[2]) + 1;
  const double arm = rest.length(i, site.atoms[1]);
  const double half_span = rest.length(site.atoms[1], site.atoms[2]) / 2;
  const double height =
      arm == rest.length(i, site.atoms[2]) ? std::sqrt(arm * arm - half_span * half_span) : NAN;
  const bool is_heavy = site.site == heavy;
  const double bond = is_heavy ? 0 : rest.length(heavy, site.site);
  const double theta = is_heavy ? 0 : rest.angle(i, heavy, site.site);
  const double along = (rest.length(i, heavy) - bond * std::cos(theta)) / (2 * height);
  const double aside = bond * std::sin(theta) / (2 * half_span);
  if (site.construction == C::three) return {along + aside, along - aside};
  return {along - aside / 2, along + aside / 2, aside * std::sqrt(0.75) / height};
}

Parameters out_of_plane(const RestGeometry& rest, int s, int i, int j, int k) {
  const double on_j = rest.length(s, i) * std::cos(rest.angle(s, i, j));
  const double on_k = rest.length(s, i) * std::cos(rest.angle(s, i, k));
  const double cosine = std::cos(rest.angle(j, i, k));
  const double sine2 = 1 - cosine * cosine;
  const double along_j = (on_j - on_k * cosine) / sine2;
  const double along_k = (on_k - on_j * cosine) / sine2;
  const double height2 = std::pow(rest.length(s, i), 2) - along_j * on_j - along_k * on_k;
  return {along_j / rest.length(i, j), along_k / rest.length(i, k),
          -std::sqrt(height2 / sine2) / (rest.length(i, j) * rest.length(i, k))};
}

/// Seen along the bond to the site, the weighted mean of j, k and l must lie on it.
Parameters opposite_three(const RestGeometry& rest, int s, int i, const int* others) {
  const auto polar = [&](int atom) { return rest.angle(s, i, atom); };
  double x[3] = {};
  double y[3] = {};
  for (int n = 0; n < 3; ++n) {
    const double cosine = n == 0 ? 1
                                 : (std::cos(rest.angle(others[0], i, others[n])) -
                                    std::cos(polar(others[0])) * std::cos(polar(others[n]))) /
                                       (std::sin(polar(others[0])) * std::sin(polar(others[n])));
    const double radius = rest.length(i, others[n]) * std::sin(polar(others[n]));
    x[n] = radius * cosine;
    y[n] = radius * std::sqrt(1 - cosine * cosine);  // l lies on the other side
  }
  const double area = (x[0] - x[1]) * y[2] + (x[0] - x[2]) * y[1];
  return {x[0] * y[2] / area, x[0] * y[1] / area, -rest.length(s, i)};
}

Parameters derived(const RawMolecule& molecule, const RestGeometry& rest, const VirtualSite& site) {
  const int s = site.site;
  const int i = site.atoms[0];
  const auto across = [&](int n) {
    return rest.length(i, site.atoms[n]) * std::sin(rest.angle(s, i, site.atoms[n]));
  };
  const auto along = [&](int n) {
    return rest.length(i, site.atoms[n]) * std::cos(rest.angle(s, i, site.atoms[n]));
  };
  switch (site.construction) {
    case C::three:
      return is_on_dummy_masses(molecule, site) ? on_dummy_masses(rest, site) : Parameters{NAN};
    case C::three_fd: return {across(1) / (across(1) + across(2)), -rest.length(s, i)};
    case C::three_fad: return {rest.angle(s, i, site.atoms[1]), rest.length(s, i)};
    case C::three_out:
      return is_on_dummy_masses(molecule, site)
                 ? on_dummy_masses(rest, site)
                 : out_of_plane(rest, s, i, site.atoms[1], site.atoms[2]);
    case C::four_fd: return opposite_three(rest, s, i, &site.atoms[1]);
    case C::four_fdn: return {along(1) / along(2), along(1) / along(3), rest.length(s, i)};
    default: return {NAN};
  }
}

}  // namespace

void derive_site_parameters(RawMolecule& molecule) {
  if (molecule.unset_sites.empty()) return;
  const RestGeometry rest(molecule);
  for (const auto& [index, is_mirrored, where] : molecule.unset_sites) {
    VirtualSite& site = molecule.virtual_sites[index];
    Parameters& p = site.parameters = derived(molecule, rest, site);
    if (!std::all_of(p.begin(), p.end(), [](double value) { return std::isfinite(value); }))
      where.fail(
          "the site has no parameters, and the bonds, constraints and angles around it do not give "
          "any");
    if (is_mirrored) p[site.construction == C::three_fad ? 0 : 2] *= -1;
  }
}

}  // namespace Sundog::Impl
