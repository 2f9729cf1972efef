// As for the energies, an imaginary step gives the slopes of a site's position.

#include <Sundog_Vec.hpp>
#include <impl/model/Sundog_SiteLevels.hpp>
#include <reference/Sundog_ReferenceEnergies.hpp>
#include <reference/Sundog_ReferenceSites.hpp>

#include <numeric>

namespace Sundog::Impl {
namespace {

using V = Vec<Number>;

V unit(const V& v) {
  const Number length = sqrt(dot(v, v));
  return length.real() > 0 ? (1.0 / length) * v : V{};
}

/// `r` and the result count from the first atom.
V construct(const VirtualSite& site, const std::vector<V>& r) {
  using C = SiteConstruction;
  const std::vector<double>& p = site.parameters;
  switch (site.construction) {
    case C::one: return {};
    case C::two: return p[0] * r[1];
    case C::two_fd: return p[0] * unit(r[1]);
    case C::three: return p[0] * r[1] + p[1] * r[2];
    case C::three_fd: return p[1] * unit(r[1] + p[0] * (r[2] - r[1]));
    case C::three_fad:
      return (p[1] * std::cos(p[0])) * unit(r[1]) +
             (p[1] * std::sin(p[0])) * unit(cross(cross(r[1], r[2]), r[1]));
    case C::three_out: return p[0] * r[1] + p[1] * r[2] + p[2] * cross(r[1], r[2]);
    case C::four_fd: return p[2] * unit(r[1] + p[0] * (r[2] - r[1]) + p[1] * (r[3] - r[1]));
    case C::four_fdn: return p[2] * unit(cross(p[0] * r[2] - r[1], p[1] * r[3] - r[1]));
    case C::weighted: break;
  }
  V sum = {};
  for (std::size_t k = 0; k < r.size(); ++k) sum += p[k] * r[k];
  return (1 / std::accumulate(p.begin(), p.end(), 0.0)) * sum;
}

Number& component(V& v, int axis) { return axis == 0 ? v.x : axis == 1 ? v.y : v.z; }
Vector3 real_part(const V& v) { return {v.x.real(), v.y.real(), v.z.real()}; }

std::vector<V> frame_of(const VirtualSite& site, const Vector3* x, const Box& box) {
  const Vector3& first = x[site.atoms[0]];
  std::vector<V> r;
  r.reserve(site.atoms.size());
  for (const int atom : site.atoms) {
    const Vector3 d =
        box.nearest_image({x[atom][0] - first[0], x[atom][1] - first[1], x[atom][2] - first[2]});
    r.push_back({d[0], d[1], d[2]});
  }
  return r;
}

/// Calls visit(site, the first atom of its molecule), level by level.
template <class Visit>
void for_each_site(const BondedTopology& topology, bool upwards, const Visit& visit) {
  std::vector<std::vector<int>> orders;
  for (const MoleculeType& molecule : topology.molecule_types) {
    const std::vector<int> levels = levels_of_sites(molecule);
    std::vector<int>& order = orders.emplace_back(levels.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) {
      return upwards ? levels[a] < levels[b] : levels[a] > levels[b];
    });
  }
  for_each_molecule(topology, [&](int type, int first_atom) {
    for (const int s : orders[type])
      visit(topology.molecule_types[type].virtual_sites[s], first_atom);
  });
}

/// The share of a force on the site that goes to its atom k.
Vector3 share_of(const VirtualSite& site, std::vector<V>& r, std::size_t k, const Vector3& force) {
  Vector3 share = {};
  if (site.construction == SiteConstruction::weighted) {
    const double weight =
        site.parameters[k] / std::accumulate(site.parameters.begin(), site.parameters.end(), 0.0);
    return {weight * force[0], weight * force[1], weight * force[2]};
  }
  const double length = std::sqrt(dot(r[k], r[k]).real());
  const double step = 1e-30 * (length > 0 ? length : 1);
  for (int axis = 0; axis < 3; ++axis) {
    component(r[k], axis).imag(step);
    share[axis] = dot(construct(site, r), V{force[0], force[1], force[2]}).imag() / step;
    component(r[k], axis).imag(0);
  }
  return share;
}

}  // namespace

void place_sites(const BondedTopology& topology, const Box& box, std::vector<Vector3>& positions) {
  for_each_site(topology, true, [&](const VirtualSite& site, int first_atom) {
    Vector3* x = &positions[first_atom];
    const Vector3 offset = real_part(construct(site, frame_of(site, x, box)));
    for (int c = 0; c < 3; ++c) x[site.site][c] = x[site.atoms[0]][c] + offset[c];
  });
}

void spread_sites(const BondedTopology& topology, const Box& box,
                  const std::vector<Vector3>& positions, BondedReference& results) {
  for_each_site(topology, false, [&](const VirtualSite& site, int first_atom) {
    Vector3* f = &results.forces[first_atom];
    std::vector<V> r = frame_of(site, &positions[first_atom], box);
    const auto move = [&](const Vector3& force, const V& to, int atom) {
      for (int c = 0; c < 3; ++c) {
        f[atom][c] += force[c];
        f[site.atoms[0]][c] -= force[c];
        for (int row = 0; row < 3; ++row)
          results.virial[row][c] -= 0.5 * real_part(to)[row] * force[c];
      }
    };
    const Vector3 force = f[site.site];
    move({-force[0], -force[1], -force[2]}, construct(site, r), site.site);
    for (std::size_t k = 1; k < r.size(); ++k)
      move(share_of(site, r, k, force), r[k], site.atoms[k]);
  });
}

}  // namespace Sundog::Impl
