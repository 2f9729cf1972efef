#include <Sundog_BondedReference.hpp>
#include <impl/Sundog_Interactions.hpp>
#include <impl/Sundog_Require.hpp>
#include <impl/Sundog_Vec.hpp>

#include <cmath>
#include <limits>

namespace Sundog {
namespace {

using Vec = Impl::Vec<double>;
using Impl::pi;

constexpr double epsilon = std::numeric_limits<double>::epsilon();

struct EnergyAndSlope {
  double energy, slope;
};

EnergyAndSlope harmonic(double deviation, double k) {
  return {0.5 * k * deviation * deviation, k * deviation};
}

EnergyAndSlope torsion(Potential potential, const double* p, double phi) {
  if (potential == Potential::harmonic_improper) {
    const double deviation = phi - p[0];
    return harmonic(deviation - 2 * pi * std::floor((deviation + pi) / (2 * pi)), p[1]);
  }
  if (potential == Potential::ryckaert_bellemans) {
    EnergyAndSlope v = {p[0], 0};
    for (int n = 1; n < 6; ++n) {
      v.energy += p[n] * std::pow(-std::cos(phi), n);
      v.slope += n * p[n] * std::pow(-std::cos(phi), n - 1) * std::sin(phi);
    }
    return v;
  }
  return {p[1] * (1 + std::cos(p[2] * phi - p[0])), -p[1] * p[2] * std::sin(p[2] * phi - p[0])};
}

double length(Vec v) { return std::sqrt(dot(v, v)); }

/// The interactions of one molecule.
struct Evaluator {
  const Box& box;
  double coulomb_constant;
  const Vector3* x;
  Vector3* forces;
  BondedResults& results;

  Vec displacement(int to, int from) const {
    const Vector3 d =
        box.nearest_image({x[to][0] - x[from][0], x[to][1] - x[from][1], x[to][2] - x[from][2]});
    return {d[0], d[1], d[2]};
  }

  /// Adds a force to `atom`, which lies at `r` from `origin`, and its reaction to `origin`.
  void push(int atom, int origin, Vec r, Vec force) const {
    const Vector3 arm = {r.x, r.y, r.z};
    const Vector3 f = {force.x, force.y, force.z};
    for (int a = 0; a < 3; ++a) {
      forces[atom][a] += f[a];
      forces[origin][a] -= f[a];
      for (int b = 0; b < 3; ++b) results.virial[a][b] -= 0.5 * arm[a] * f[b];
    }
  }

  double bond(int i, int j, const double* p) const {
    const Vec r_ij = displacement(i, j);
    const double r = length(r_ij);
    const auto [energy, slope] = harmonic(r - p[0], p[1]);
    if (r > 0) push(i, j, r_ij, (-slope / r) * r_ij);
    return energy;
  }

  double angle(int i, int j, int k, const double* p) const {
    const Vec r_ij = displacement(i, j);
    const Vec r_kj = displacement(k, j);
    if (length(r_ij) == 0 || length(r_kj) == 0) return harmonic(-p[0], p[1]).energy;
    const Vec u_ij = (1 / length(r_ij)) * r_ij;
    const Vec u_kj = (1 / length(r_kj)) * r_kj;
    const double sine = length(cross(u_ij, u_kj));
    const double cosine = dot(u_ij, u_kj);
    const auto [energy, slope] = harmonic(std::atan2(sine, cosine) - p[0], p[1]);
    if (sine * sine > epsilon) {
      push(i, j, r_ij, (slope / sine / length(r_ij)) * (u_kj - cosine * u_ij));
      push(k, j, r_kj, (slope / sine / length(r_kj)) * (u_ij - cosine * u_kj));
    }
    return energy;
  }

  double dihedral(Potential potential, int i, int j, int k, int l, const double* p) const {
    const Vec r_ij = displacement(i, j);
    const Vec r_kj = displacement(k, j);
    const Vec r_kl = displacement(k, l);
    const Vec m = cross(r_ij, r_kj);
    const Vec n = cross(r_kj, r_kl);
    const double axle2 = dot(r_kj, r_kj);
    if (dot(m, m) <= epsilon * axle2 || dot(n, n) <= epsilon * axle2) {
      return torsion(potential, p, 0).energy;
    }
    const double phi = std::atan2(length(r_kj) * dot(r_ij, n), dot(m, n));
    const auto [energy, slope] = torsion(potential, p, phi);
    const Vec f_i = (-slope * length(r_kj) / dot(m, m)) * m;
    const Vec f_l = (slope * length(r_kj) / dot(n, n)) * n;
    const Vec s = (dot(r_ij, r_kj) / axle2) * f_i - (dot(r_kl, r_kj) / axle2) * f_l;
    push(i, j, r_ij, f_i);
    push(k, j, r_kj, -1.0 * (s + f_l));
    push(l, j, r_kj - r_kl, f_l);
    return energy;
  }

  /// Returns the Lennard-Jones energy, and adds the Coulomb energy itself.
  double pair(int i, int j, const double* p) const {
    const Vec r_ij = displacement(i, j);
    const double r = length(r_ij);
    if (r == 0) return 0;
    const double dispersion = p[0] / std::pow(r, 6);
    const double repulsion = p[1] / std::pow(r, 12);
    const double coulomb = coulomb_constant * p[2] / r;
    push(i, j, r_ij, ((12 * repulsion - 6 * dispersion + coulomb) / (r * r)) * r_ij);
    results.energies[int(Term::coulomb_14)] += coulomb;
    return repulsion - dispersion;
  }

  double evaluate(Potential potential, const int* a, const double* p) const {
    switch (potential) {
      case Potential::harmonic_bond: return bond(a[0], a[1], p);
      case Potential::harmonic_angle: return angle(a[0], a[1], a[2], p);
      case Potential::urey_bradley:
        return angle(a[0], a[1], a[2], p) +
               (length(displacement(a[0], a[2])) > 0 ? bond(a[0], a[2], p + 2) : 0);
      case Potential::pair_14: return pair(a[0], a[1], p);
      default: return dihedral(potential, a[0], a[1], a[2], a[3], p);
    }
  }

  void operator()(const Impl::Interaction& term) const {
    const double energy = evaluate(term.potential, term.atoms, term.parameters);
    results.energies[int(Impl::term_of(term.potential))] += energy;
  }
};

}  // namespace

BondedReference reference_bonded_forces(const BondedTopology& topology,
                                        const std::vector<Vector3>& positions, const Box& box) {
  topology.validate();
  box.validate();
  SUNDOG_IMPL_REQUIRE(std::int64_t(positions.size()) >= topology.atom_count(),
                      "Sundog::reference_bonded_forces: ", positions.size(), " positions for ",
                      topology.atom_count(), " atoms");
  BondedReference reference;
  reference.forces.resize(positions.size());
  Impl::for_each_molecule(topology, [&](int type, int first) {
    Impl::for_each_interaction(topology.molecule_types[type],
                               Evaluator{box, topology.coulomb_constant, &positions[first],
                                         &reference.forces[first], reference});
  });
  return reference;
}

}  // namespace Sundog
