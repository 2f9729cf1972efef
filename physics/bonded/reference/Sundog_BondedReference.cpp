#include <Sundog_BondedReference.hpp>
#include <Sundog_Vec.hpp>
#include <impl/base/Sundog_Require.hpp>
#include <impl/model/Sundog_ParameterChecks.hpp>
#include <reference/Sundog_ReferenceEnergies.hpp>
#include <reference/Sundog_ReferenceSites.hpp>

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
V unit(V v) { return length(v) > 0 ? (1 / length(v)) * v : V{}; }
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
            const Box& box, const Impl::ReferenceEnergies& energy, const Impl::Lambdas& lambdas,
            BondedReference& results)
      : term_(term),
        box_(box),
        energy_(energy),
        lambdas_(lambdas),
        results_(results),
        molecule_(&positions[first_atom]) {
    for (int a = 0; a < term.atom_count; ++a) {
      atoms_[a] = first_atom + term.atoms[a];
      x_[a] = vec_of(positions[atoms_[a]]);
    }
  }

  void add_restraint(const BondedReferenceOptions& options) {
    const V state_a = vec_of(options.restraint_positions[atoms_[0]]);
    const bool moves =
        term_.potential == Potential::position_restraint && !options.restraint_positions_b.empty();
    const V to_state_b = moves ? vec_of(options.restraint_positions_b[atoms_[0]]) - state_a : V{};
    const V anchor = state_a + lambdas_[Impl::restraint_lambda] * to_state_b;
    const Vector3 d = box_.nearest_image(array_of(x_[0] - anchor));
    const Numbers slopes = add_energy({d[0], d[1], d[2]}, 3);
    const auto& [scaling, centre_a, centre_b] = options.restraint_scaling;
    const V centre = vec_of(centre_a) + (moves ? lambdas_[Impl::restraint_lambda] : 0) *
                                            (vec_of(centre_b) - vec_of(centre_a));
    const V fixed = scaling == RestraintScaling::none  ? anchor
                    : scaling == RestraintScaling::all ? V{}
                                                       : anchor - centre;
    for (int c = 0; c < 3; ++c) {
      results_.forces[atoms_[0]][c] -= slopes[c].real();
      results_.virial[c][c] += 0.5 * (d[c] + array_of(fixed)[c]) * slopes[c].real();
      results_.dvdl -= slopes[c].real() * array_of(to_state_b)[c];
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
      case Potential::cross_bond_bond: return add({distance(0, 1), distance(2, 1)});
      case Potential::cross_bond_angle:
        return add({distance(0, 1), distance(2, 1), distance(0, 2)});
      case Potential::thole_polarization:
        return add({distance(0, 2), distance(1, 3), distance(0, 3), distance(1, 2)});
      case Potential::water_polarization: return add_water_polarization();
      case Potential::distance_restraint: return add_distance_restraint();
      case Potential::angle_restraint:
        return add({angle_of({1, 0, bond(1, 0), {}}, {3, 2, bond(3, 2), {}})});
      case Potential::angle_restraint_z: return add({angle_to_z()});
      case Potential::tabulated_bond:
      case Potential::tabulated_link:
        SUNDOG_IMPL_REQUIRE(!(r >= end_of_table()), "the tabulated bond of the atoms in rows ",
                            atoms_[0], " and ", atoms_[1], " is longer than its table");
        return add({distance(0, 1)});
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

  double end_of_table() const {
    const TabulatedFunction& function = energy_.functions[int(term_.parameters[0])];
    return function.coordinates.back() + Impl::spacing_of(function);
  }

  void add_water_polarization() {
    const V across = bond(2, 1);
    const V axes[] = {unit(cross(bond(1, 0), bond(1, 0) + across)),
                      (1 / term_.parameters[3]) * across, unit(bond(1, 0) + across + bond(3, 2))};
    const V d = bond(4, 3);
    const double z = dot(d, axes[2]);
    const double x = dot(d - z * axes[2], axes[0]);
    const double y = dot(d - z * axes[2] - x * axes[0], axes[1]);
    add({{x, 1, {{4, 3, d, axes[0]}}}, {y, 1, {{4, 3, d, axes[1]}}}, {z, 1, {{4, 3, d, axes[2]}}}});
  }

  /// Each pair has an equal share of the energy, and pulls on its own two atoms.
  void add_distance_restraint() {
    const double* p = term_.parameters;
    const double pairs = p[Impl::RestraintPairs::count];
    const int* atoms = term_.atoms - 2 * int(p[Impl::RestraintPairs::place]);
    double sum = 0;
    for (int pair = 0; pair < int(pairs); ++pair, atoms += 2)
      sum += std::pow(length(vec_of(box_.nearest_image(
                          array_of(vec_of(molecule_[atoms[0]]) - vec_of(molecule_[atoms[1]]))))),
                      -6);
    const double mean = std::pow(sum, -1.0 / 6);
    const Coordinate own = distance(0, 1);
    const double share = add_energy({mean}, 1)[0].real();
    if (own.part_count == 0) return;
    const bool is_conservative = p[6] != 0;
    add_forces(own, is_conservative ? pairs * share * std::pow(mean / own.value, 7)
                    : mean > p[1]   ? p[3] * std::min((mean - p[1]) / pairs, p[2] - p[1])
                                    : share);
  }

  V bond(int to, int from) const { return vec_of(box_.nearest_image(array_of(x_[to] - x_[from]))); }

  Coordinate distance(int i, int j) const {
    const V r_ij = bond(i, j);
    const double r = length(r_ij);
    return r == 0 ? Coordinate() : Coordinate{r, 1, {{i, j, r_ij, (1 / r) * r_ij}}};
  }

  /// The gradients are still to be set.
  static Coordinate angle_of(Coordinate::Part first, Coordinate::Part second) {
    if (length(first.bond) == 0 || length(second.bond) == 0) return {};
    const V u = unit(first.bond);
    const V v = unit(second.bond);
    const double sine = length(cross(u, v));
    const double cosine = dot(u, v);
    const double theta = std::atan2(sine, cosine);
    if (sine * sine <= epsilon) return {theta};
    first.gradient = (-1 / sine / length(first.bond)) * (v - cosine * u);
    second.gradient = (-1 / sine / length(second.bond)) * (u - cosine * v);
    return {theta, 2, {first, second}};
  }

  Coordinate angle(int i, int j, int k) const {
    return angle_of({i, j, bond(i, j), {}}, {k, j, bond(k, j), {}});
  }

  Coordinate angle_to_z() const {
    Coordinate theta = angle_of({1, 0, bond(1, 0), {}}, {0, 0, {0, 0, 1}, {}});
    theta.part_count /= 2;
    return theta;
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
    const Numbers p = energy_.mixed(term_, lambdas_);
    const double coulomb = potential == Potential::pair_14 ? energy_.coulomb(q, p).real() : 0;
    const Number energy = energy_(potential, q, energy_.mixed(term_, lambdas_, step));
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
    for (int c = 0; c < count; ++c) add_forces(coordinates.begin()[c], slopes[c].real());
  }

  void add_forces(const Coordinate& coordinate, double slope) {
    for (int p = 0; p < coordinate.part_count; ++p) {
      const auto& [atom, origin, r, gradient] = coordinate.parts[p];
      const Vector3 force = array_of(-slope * gradient);
      push(atom, force, 1);
      push(origin, force, -1);
      for (int i = 0; i < 9; ++i)
        results_.virial[i / 3][i % 3] -= 0.5 * array_of(r)[i / 3] * force[i % 3];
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
  const Impl::Lambdas& lambdas_;
  BondedReference& results_;
  const Vector3* molecule_;  // its positions
  int atoms_[Impl::max_interaction_atoms] = {};
  V x_[Impl::max_interaction_atoms] = {};
};

void require_all_atoms(const BondedTopology& topology, const std::vector<Vector3>& given,
                       const char* what) {
  SUNDOG_IMPL_REQUIRE(std::int64_t(given.size()) >= topology.atom_count(), given.size(), what,
                      " for ", topology.atom_count(), " atoms");
}

}  // namespace

std::vector<Vector3> with_sites_placed(const BondedTopology& topology,
                                       std::vector<Vector3> positions, const Box& box) {
  const Impl::CallName call("Sundog::with_sites_placed");
  topology.validate();
  box.validate();
  require_all_atoms(topology, positions, " positions");
  Impl::place_sites(topology, box, positions);
  return positions;
}

BondedReference reference_bonded_forces(const BondedTopology& topology,
                                        const std::vector<Vector3>& positions, const Box& box,
                                        const BondedReferenceOptions& options) {
  const Impl::CallName call("Sundog::reference_bonded_forces");
  const std::vector<Vector3> placed = with_sites_placed(topology, positions, box);
  Impl::require_charges_once(Impl::pair_charges_of(topology), false);
  if (topology.interaction_count(Term::position_restraint) +
          topology.interaction_count(Term::flat_bottomed_restraint) >
      0)
    require_all_atoms(topology, options.restraint_positions, " restraint positions");
  if (!options.restraint_positions_b.empty())
    require_all_atoms(topology, options.restraint_positions_b, " restraint positions of state B");

  Impl::ReferenceEnergies energy{topology.coulomb_constant, {}, topology.tabulated_functions};
  for (const CorrectionMap& map : topology.correction_maps)
    energy.maps.push_back(Impl::cells_of(map));
  for (TabulatedFunction& function : energy.functions) function.slopes = Impl::slopes_of(function);
  const Impl::Lambdas lambdas = Impl::lambdas_of(options.lambda, options.lambdas);
  BondedReference reference;
  reference.forces.resize(positions.size());
  Impl::for_each_interaction(topology, [&](const Impl::Interaction& term, int first_atom) {
    Evaluator evaluator(term, first_atom, placed, box, energy, lambdas, reference);
    term.atom_count == 1 ? evaluator.add_restraint(options) : evaluator.add_interaction();
  });
  Impl::spread_sites(topology, box, placed, reference);
  return reference;
}

}  // namespace Sundog
