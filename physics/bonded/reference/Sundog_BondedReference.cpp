#include <Sundog_BondedReference.hpp>
#include <Sundog_Vec.hpp>
#include <impl/base/Sundog_Require.hpp>
#include <impl/model/Sundog_ParameterChecks.hpp>
#include <reference/Sundog_ReferenceEnergies.hpp>

#include <cmath>
#include <limits>

namespace Sundog {
namespace {

using Impl::Number;
using Impl::Numbers;
using V = Vec<double>;

constexpr double epsilon = std::numeric_limits<double>::epsilon();
constexpr Number step(0, 1e-30);

double length(V v) { return std::sqrt(dot(v, v)); }
V vec_of(const Vector3& v) { return {v[0], v[1], v[2]}; }
Vector3 array_of(V v) { return {v.x, v.y, v.z}; }

/// A distance or an angle. Degenerate geometry has no gradient.
struct Coordinate {
  struct Part {
    int atom, origin;  // the origin takes the reaction
    V bond, gradient;
  };

  double value = 0;
  int part_count = 0;
  Part parts[3] = {};
};

/// One interaction. Its atoms are numbered from 0.
class Evaluator {
 public:
  Evaluator(const Impl::Interaction& term, int first_atom, const std::vector<Vector3>& positions,
            const Box& box, const Impl::ReferenceEnergies& energy, double lambda,
            BondedReference& results)
      : term_(term), box_(box), energy_(energy), lambda_(lambda), results_(results) {
    for (int a = 0; a < term.atom_count; ++a) {
      atoms_[a] = first_atom + term.atoms[a];
      x_[a] = vec_of(positions[atoms_[a]]);
    }
  }

  void add_restraint(const Vector3& anchor) {
    const Vector3 d = box_.nearest_image(array_of(x_[0] - vec_of(anchor)));
    const Numbers slopes = add_energy({d[0], d[1], d[2]}, 3);
    for (int c = 0; c < 3; ++c) {
      results_.forces[atoms_[0]][c] -= slopes[c].real();
      results_.virial[c][c] += 0.5 * (d[c] + anchor[c]) * slopes[c].real();
    }
  }

  void add_interaction() {
    const double r = length(bond(0, 1));
    switch (term_.potential) {
      case Potential::urey_bradley: return add({angle(0, 1, 2), distance(0, 2)});
      case Potential::class2_angle:
      case Potential::linear_angle: return add({angle(0, 1, 2), distance(0, 1), distance(2, 1)});
      case Potential::bending_torsion: return add({dihedral(0), angle(0, 1, 2), angle(1, 2, 3)});
      case Potential::cmap: return add({dihedral(0), dihedral(1)});
      case Potential::pair_14: return r == 0 ? void() : add({distance(0, 1)});
      case Potential::fene_bond:
      case Potential::kremer_grest_bond:
        SUNDOG_IMPL_REQUIRE(!(r >= greatest_length()), "the FENE bond of the atoms in rows ",
                            atoms_[0], " and ", atoms_[1], " has reached its greatest length");
        [[fallthrough]];
      default:
        add({term_.atom_count == 2   ? distance(0, 1)
             : term_.atom_count == 3 ? angle(0, 1, 2)
                                     : dihedral(0)});
    }
  }

 private:
  double greatest_length() const {
    const bool is_plain = term_.potential == Potential::fene_bond;
    return term_.parameters[0] * std::sqrt(is_plain ? 1 : 1 - Impl::least_kremer_grest_slack);
  }

  V bond(int to, int from) const { return vec_of(box_.nearest_image(array_of(x_[to] - x_[from]))); }

  Coordinate distance(int i, int j) const {
    const V r_ij = bond(i, j);
    const double r = length(r_ij);
    return r == 0 ? Coordinate() : Coordinate{r, 1, {{i, j, r_ij, (1 / r) * r_ij}}};
  }

  Coordinate angle(int i, int j, int k) const {
    const V r_ij = bond(i, j);
    const V r_kj = bond(k, j);
    if (length(r_ij) == 0 || length(r_kj) == 0) return {};
    const V u_ij = (1 / length(r_ij)) * r_ij;
    const V u_kj = (1 / length(r_kj)) * r_kj;
    const double sine = length(cross(u_ij, u_kj));
    const double cosine = dot(u_ij, u_kj);
    const double theta = std::atan2(sine, cosine);
    if (sine * sine <= epsilon) return {theta};
    return {theta,
            2,
            {{i, j, r_ij, (-1 / sine / length(r_ij)) * (u_kj - cosine * u_ij)},
             {k, j, r_kj, (-1 / sine / length(r_kj)) * (u_ij - cosine * u_kj)}}};
  }

  Coordinate dihedral(int i) const {
    const int j = i + 1;
    const int k = i + 2;
    const int l = i + 3;
    const V r_ij = bond(i, j);
    const V r_kj = bond(k, j);
    const V r_kl = bond(k, l);
    const V m = cross(r_ij, r_kj);
    const V n = cross(r_kj, r_kl);
    const double central2 = dot(r_kj, r_kj);
    if (dot(m, m) <= epsilon * std::pow(dot(r_ij, r_kj), 2) ||
        dot(n, n) <= epsilon * std::pow(dot(r_kl, r_kj), 2))
      return {};
    const V by_i = (length(r_kj) / dot(m, m)) * m;
    const V by_l = (-length(r_kj) / dot(n, n)) * n;
    const V s = (dot(r_ij, r_kj) / central2) * by_i - (dot(r_kl, r_kj) / central2) * by_l;
    return {std::atan2(length(r_kj) * dot(r_ij, n), dot(m, n)),
            3,
            {{i, j, r_ij, by_i}, {k, j, r_kj, -1.0 * (s + by_l)}, {l, j, r_kj - r_kl, by_l}}};
  }

  /// Returns the slopes by the coordinates.
  Numbers add_energy(const Numbers& q, int count) {
    const Potential potential = term_.potential;
    const Numbers p = energy_.mixed(term_, lambda_);
    const double coulomb = potential == Potential::pair_14 ? energy_.coulomb(q, p).real() : 0;
    const Number energy = energy_(potential, q, energy_.mixed(term_, lambda_ + step));
    results_.energies[int(term_of(potential))] += energy.real() - coulomb;
    results_.energies[int(Term::coulomb_14)] += coulomb;
    results_.dvdl += energy.imag() / step.imag();
    Numbers slopes;
    for (int c = 0; c < count; ++c) {
      Numbers stepped = q;
      stepped[c] += step * (q[c] == 0.0 ? 1 : std::abs(q[c].real()));  // in any unit of length
      slopes[c] = energy_(potential, stepped, p).imag() / stepped[c].imag();
    }
    return slopes;
  }

  void add(std::initializer_list<Coordinate> coordinates) {
    Numbers q;
    int count = 0;
    for (const Coordinate& coordinate : coordinates) q[count++] = coordinate.value;
    const Numbers slopes = add_energy(q, count);
    for (int c = 0; c < count; ++c) {
      const Coordinate& coordinate = coordinates.begin()[c];
      for (int p = 0; p < coordinate.part_count; ++p) {
        const auto& [atom, origin, r, gradient] = coordinate.parts[p];
        const Vector3 force = array_of(-slopes[c].real() * gradient);
        push(atom, force, 1);
        push(origin, force, -1);
        for (int i = 0; i < 9; ++i)
          results_.virial[i / 3][i % 3] -= 0.5 * array_of(r)[i / 3] * force[i % 3];
      }
    }
  }

  void push(int atom, const Vector3& force, double sign) {
    const int shift = shift_of(atom);
    for (int c = 0; c < 3; ++c) {
      results_.forces[atoms_[atom]][c] += sign * force[c];
      if (shift != shift_index(0, 0, 0)) results_.shift_forces[shift][c] += sign * force[c];
    }
  }

  /// What takes the atom to its place in the chain that starts at the second atom.
  int shift_of(int atom) const {
    V shift = atom == 0 ? bond(0, 1) : V{};
    for (int a = 2; a <= atom; ++a) shift += bond(a, a - 1);
    Vector3 left = array_of(shift - (x_[atom] - x_[1]));
    int steps[3] = {};
    for (int axis = 2; axis >= 0; --axis) {
      const double count =
          box_.periodic[axis] ? std::round(left[axis] / box_.vectors[axis][axis]) : 0;
      if (!(std::abs(count) <= (axis == 0 ? 2 : 1))) return shift_index(0, 0, 0);
      steps[axis] = int(count);
      for (int c = 0; c < axis; ++c) left[c] -= count * box_.vectors[axis][c];
    }
    return shift_index(steps[0], steps[1], steps[2]);
  }

  const Impl::Interaction& term_;
  const Box& box_;
  const Impl::ReferenceEnergies& energy_;
  double lambda_;
  BondedReference& results_;
  int atoms_[Impl::max_interaction_atoms] = {};
  V x_[Impl::max_interaction_atoms] = {};
};

}  // namespace

BondedReference reference_bonded_forces(const BondedTopology& topology,
                                        const std::vector<Vector3>& positions, const Box& box,
                                        const BondedReferenceOptions& options) {
  const Impl::CallName call("Sundog::reference_bonded_forces");
  topology.validate();
  box.validate();
  Impl::require_charges_once(Impl::pair_charges_of(topology), false);
  const auto require_all_atoms = [&](const std::vector<Vector3>& given, const char* what) {
    SUNDOG_IMPL_REQUIRE(std::int64_t(given.size()) >= topology.atom_count(), given.size(), what,
                        " for ", topology.atom_count(), " atoms");
  };
  require_all_atoms(positions, " positions");
  if (topology.interaction_count(Term::position_restraint) > 0)
    require_all_atoms(options.restraint_positions, " restraint positions");

  Impl::ReferenceEnergies energy{topology.coulomb_constant, {}};
  for (const CorrectionMap& map : topology.correction_maps)
    energy.maps.push_back(Impl::cells_of(map));
  BondedReference reference;
  reference.forces.resize(positions.size());
  Impl::for_each_interaction(topology, [&](const Impl::Interaction& term, int first_atom) {
    Evaluator evaluator(term, first_atom, positions, box, energy, options.lambda, reference);
    term.potential == Potential::position_restraint
        ? evaluator.add_restraint(options.restraint_positions[first_atom + term.atoms[0]])
        : evaluator.add_interaction();
  });
  return reference;
}

}  // namespace Sundog
