#pragma once

#include <Sundog_BondedSettings.hpp>
#include <impl/model/Sundog_PotentialFacts.hpp>

#include <array>
#include <cstdint>

namespace Sundog::Impl {

/// From here on, potentials have a GPU list kernel of their own, as they would take registers from
/// the others.
inline constexpr Potential first_rare_potential = Potential::tabulated_bond;

/// What a kernel must know of an interaction besides its atoms and its row of parameters.
///
/// A row is in quads of four values. A potential has one or two, or three if it has no state B. If
/// it is perturbed, the slopes by lambda are quads 2 and 3. An angle that has no other use for quad
/// 2 may carry its two bonds there.
struct InteractionKind {
  static constexpr int change_quad = 2, bonds_quad = 2;

  Potential potential;
  Potential bond_potential;
  std::uint8_t atoms;
  Term term, second_term;  // the second is of the bonds, or a pair's Coulomb energy
  bool has_bonds, perturbed;

  static InteractionKind of(Potential potential, bool perturbed) {
    const auto atoms = std::uint8_t(atoms_per_interaction(potential));
    return {potential, {}, atoms, term_of(potential), Term::coulomb_14, false, perturbed};
  }

  /// Equal for kinds that take the same path through a kernel.
  int key() const {
    return (((atoms << 8 | int(potential)) << 8 | int(bond_potential)) << 1 | int(has_bonds)) << 1 |
           int(perturbed);
  }
};

enum LambdaComponent : int {
  bonded_lambda,
  restraint_lambda,
  coulomb_lambda,
  van_der_waals_lambda
};
using Lambdas = std::array<double, 4>;

inline Lambdas lambdas_of(double lambda, const LambdaComponents& own) {
  return {lambda, own.restraints.value_or(lambda), own.coulomb.value_or(lambda),
          own.van_der_waals.value_or(lambda)};
}

inline LambdaComponent lambda_component_of(Potential potential, int parameter) {
  if (potential == Potential::pair_14)
    return parameter == 2 ? coulomb_lambda : van_der_waals_lambda;
  return facts_of(potential).is_restraint ? restraint_lambda : bonded_lambda;
}

/// A value of the rows that depends on lambda.
struct MixedValue {
  enum Kind : int { linear, cosine, sine };

  std::int64_t at;
  Kind kind;  // what is taken of the mixed value
  LambdaComponent component;
  double state_a, change;
};

}  // namespace Sundog::Impl
