#pragma once

// The forces of one interaction of any built-in potential: it computes the coordinate, calls the
// potential's formula, and turns the slope into forces.

#include <impl/call/Sundog_BondedOutput.hpp>
#include <impl/kernels/Sundog_InteractionAtoms.hpp>
#include <impl/potentials/Sundog_PotentialTable.hpp>

#ifdef SUNDOG_IMPL_WITHOUT_KOKKOS
#include <impl/simd/Sundog_SimdQuads.hpp>
#endif

#include <type_traits>
#include <utility>

namespace Sundog::Impl {

/// What a potential's formula works with.
template <class Accessor>
struct Operands {
  using T = typename Accessor::Value;
  using Real = typename Accessor::Real;
  using G = Geometry<Real, T>;
  static constexpr bool with_sums = Accessor::with_sums;

  Accessor& accessor;
  const Vec<T>* r;  // the atoms, as seen from the second
  Vec<T>* f;        // the forces on them; the second takes the reaction
  InteractionSums<T>& sums;
  bool perturbed;
  T p[8] = {}, dp[8] = {};  // the parameters, and their slopes by lambda

  /// The first four parameters are loaded already.
  SUNDOG_IMPL_INLINE void load_quad(int q) {
    accessor.load_quad(q, p + 4 * q);
    if (with_sums && perturbed) accessor.load_quad(InteractionKind::change_quad + q, dp + 4 * q);
  }

  /// A quad of a cell of a map or a table.
  template <int QuadsPerCell>
  SUNDOG_IMPL_INLINE static void load_cell(const Span<const Quad<Real>>& cells, T cell, int q,
                                           T* values) {
    if constexpr (G::lanes == 1) {
      unpack(cells[QuadsPerCell * int(cell) + q], values);
    } else {
#ifdef SUNDOG_IMPL_WITHOUT_KOKKOS
      gather_quads<Real>([&](int lane) { return &cells[QuadsPerCell * int(cell[lane])] + q; },
                         values);
#endif
    }
  }

  /// From atom b to atom a, which need not be the images that `r` holds.
  SUNDOG_IMPL_INLINE Vec<T> nearest_between(int a, int b) const {
    return NearestImages<Real, T>::of(r[a] - r[b], accessor.call.box);
  }

  /// Adds a force to atom a and its reaction to b. The virial follows their `nearest` image.
  SUNDOG_IMPL_INLINE void push_between(int a, int b, const Vec<T>& nearest,
                                       const Vec<T>& force) const {
    f[a] += force;
    f[b] -= force;
    if constexpr (with_sums) add_virial(sums.virial, nearest - (r[a] - r[b]), force);
  }

  /// So few potentials have one that no kernel keeps a sum of it.
  SUNDOG_IMPL_INLINE void add_torque([[maybe_unused]] const Vec<T>& torque) const {
    if constexpr (with_sums) {
      const T share = G::by_lane([&](int lane) { return accessor.share_in_sums(lane); });
      SUNDOG_IMPL_NO_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        const T part = axis == 0 ? torque.x : axis == 1 ? torque.y : torque.z;
        double sum = 0;
        for (int lane = 0; lane < G::lanes; ++lane)
          sum += G::at(share > 0 ? share * part : T{}, lane);
        add_to_sum(accessor.call, 0, torque_sum + axis, sum);
      }
    }
  }
};

/// Whether the potential is P, or runs the same formula.
template <Potential P, int... Q>
SUNDOG_IMPL_INLINE bool has_formula_of(Potential potential,
                                       std::integer_sequence<int, Q...> /*all*/) {
  return (
      (std::is_base_of_v<Definition<P>, Definition<Potential(Q)>> && potential == Potential(Q)) ||
      ...);
}

inline constexpr int any_formula = -1, usual_formulas = -2, rare_formulas = -3;

/// `Only` may name the one potential whose formula is to be compiled, or one of the sets above.
template <class Accessor, int Only = any_formula>
class InteractionForces {
  using T = typename Accessor::Value;
  using In = Operands<Accessor>;
  using Sums = InteractionSums<T>;

 public:
  SUNDOG_IMPL_INLINE InteractionForces(Accessor& accessor, const InteractionKind& kind)
      : accessor_(accessor), kind_(kind) {}

  template <int Atoms = 2>
  SUNDOG_IMPL_INLINE void evaluate() {
    if constexpr (Atoms > max_interaction_atoms) {
      evaluate_restraint();
    } else if constexpr (Only >= 0) {
      if constexpr (Definition<Potential(Only)>::atoms == Atoms) {
        evaluate_on<Atoms, false>();
      } else {
        evaluate<Atoms + 1>();
      }
    } else if (kind_.atoms == Atoms) {
      evaluate_on<Atoms, false>();
    } else {
      evaluate<Atoms + 1>();
    }
  }

  /// For a potential that is known to be of Coordinate::phase.
  SUNDOG_IMPL_INLINE void evaluate_torsion() { evaluate_on<4, true>(); }

 private:
  template <int P>
  static constexpr bool is_compiled = Only == any_formula || Only == P ||
                                      Only == (P >= int(first_rare_potential) ? rare_formulas
                                                                              : usual_formulas);

  /// Looks for the formula among those of one coordinate.
  template <int Atoms, Coordinate Of, int P = 0, class... Argument>
  SUNDOG_IMPL_INLINE bool try_formulas(In& in, Energy<T>& energy,
                                       const Argument&... coordinate) const {
    if constexpr (P == potential_count) {
      return false;
    } else {
      using D = Definition<Potential(P)>;
      if constexpr (D::atoms == Atoms && D::coordinate == Of && !D::is_alias && is_compiled<P>) {
        if (Only == P || has_formula_of<Potential(P)>(
                             kind_.potential, std::make_integer_sequence<int, potential_count>())) {
          energy = D::evaluate(in, coordinate...);
          return true;
        }
      }
      return try_formulas<Atoms, Of, P + 1>(in, energy, coordinate...);
    }
  }

  template <int N, bool IsOfPhase>
  SUNDOG_IMPL_INLINE void evaluate_on() {
    evaluate_on_atoms<N>(accessor_, [&](const Vec<T>* r, Vec<T>* f, Sums& sums) {
      In in{accessor_, r, f, sums, kind_.perturbed};
      if constexpr (N == 3 && Only == any_formula) {
        if (kind_.has_bonds) add_bonds(in);
      }
      in.load_quad(0);
      Energy<T> energy = {};
      if (IsOfPhase || !try_formulas<N, Coordinate::positions>(in, energy)) {
        if constexpr (N == 2) add_distance(in, energy);
        if constexpr (N == 3) add_angle(in, energy);
        if constexpr (N == 4) add_dihedral<IsOfPhase>(in, energy);
      }
      sums.add(energy.value, energy.dvdl);
    });
  }

  SUNDOG_IMPL_INLINE void add_distance(In& in, Energy<T>& energy) const {
    const Distance<T> r(in.r[0]);
    try_formulas<2, Coordinate::distance>(in, energy, r);
    in.f[0] = (-energy.slope * r.inverse) * in.r[0];
  }

  SUNDOG_IMPL_INLINE void add_angle(In& in, Energy<T>& energy) const {
    const BondAngle<T> angle(in.r[0], in.r[2]);
    try_formulas<3, Coordinate::cosine>(in, energy, angle);
    in.f[0] -= energy.slope * angle.by_first;
    in.f[2] -= energy.slope * angle.by_second;
  }

  template <bool IsOfPhase>
  SUNDOG_IMPL_INLINE void add_dihedral(In& in, Energy<T>& energy) const {
    const Torsion<T> phi(in.r);
    if (IsOfPhase || !try_formulas<4, Coordinate::dihedral>(in, energy, phi))
      try_formulas<4, Coordinate::phase>(in, energy, phi.multiple(in.p[2], {in.p[0], -in.p[3]}));
    phi.push(energy.slope, in.f);
  }

  /// The harmonic or GROMOS bonds that an angle carries.
  SUNDOG_IMPL_INLINE void add_bonds(In& in) const {
    T both[4];
    accessor_.load_quad(InteractionKind::bonds_quad, both);
    SUNDOG_IMPL_UNROLLED(side, 2) {
      in.p[0] = both[2 * side];
      in.p[1] = both[2 * side + 1];
      const Distance<T> r(in.r[2 * side]);
      const Energy<T> bond = kind_.bond_potential == Potential::gromos_bond
                                 ? Definition<Potential::gromos_bond>::evaluate(in, r)
                                 : Definition<Potential::harmonic_bond>::evaluate(in, r);
      in.f[2 * side] = (-bond.slope * r.inverse) * in.r[2 * side];
      in.sums.second_energy += bond.value;
    }
  }

  /// As in GROMACS, the virial is diagonal and counts from the image beside the restraint, and only
  /// a harmonic restraint has a position in state B.
  SUNDOG_IMPL_INLINE void evaluate_restraint() {
    Vec<T> x[1] = {};
    if (!accessor_.load(x)) return;
    const auto& given = accessor_.call.restraints;
    Vec<T> anchor[1] = {accessor_.vector_in(given.state_a, 0)};
    Vec<T> to_state_b = {};
    const bool moves = given.state_b && kind_.potential == Potential::position_restraint;
    if (moves) {
      to_state_b = accessor_.vector_in(given.state_b, 0) - anchor[0];
      anchor[0] += given.lambda * to_state_b;
    }
    Vec<T> r[1];
    find_images(accessor_, x, anchor, r);
    Vec<T> f[1] = {};
    Sums sums;
    In in{accessor_, r, f, sums, kind_.perturbed};
    in.load_quad(0);
    Energy<T> energy = {};
    try_formulas<1, Coordinate::positions>(in, energy);
    const auto centre = [&](int axis) {
      return T{} + (moves ? given.mixed_centre[axis] : given.centre[axis]);
    };
    const Vec<T> arm =
        r[0] + given.unscaled * (anchor[0] - Vec<T>{centre(0), centre(1), centre(2)});
    sums = {{arm.x * f[0].x, arm.y * f[0].y, arm.z * f[0].z},
            energy.dvdl + dot(f[0], to_state_b),
            energy.value};
    accessor_.store(x, x, f, sums);
  }

  Accessor& accessor_;
  const InteractionKind kind_;
};

}  // namespace Sundog::Impl
