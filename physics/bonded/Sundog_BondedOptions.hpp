#pragma once

#include <Sundog_BondedSettings.hpp>
#include <Sundog_DeviceBox.hpp>
#include <Sundog_Field.hpp>

#include <cstdint>
#include <optional>

namespace Sundog {

/// The optional outputs and inputs of a call. Its Views have the rows of the positions.
struct BondedOptions {
  bool energies_and_virial = false;  ///< and dV/dlambda
  bool shift_forces = false;

  double lambda = 0;               ///< parameters are (1 - lambda) A + lambda B
  Field restraint_positions = {};  ///< (atom, xyz) of Real; position restraints need it

  /// (atom) of Real, such as the last column of GROMACS's xq. If given, the qq of each pair is
  /// multiplied by the charges of its two atoms. The pairs of read_top hold theirs already, unless
  /// TopOptions::charges_from_call is set.
  Field charges = {};

  /// Says that the caller has placed the virtual sites and will spread their forces, as a
  /// VirtualSitePlan does. Without it, a call throws if any interaction acts on a site.
  bool sites_are_placed = false;

  LambdaComponents lambdas = {};
  Field restraint_positions_b = {};  ///< if those of harmonic restraints differ in state B
  RestraintScaling restraint_scaling = {};

  const DeviceBox* impl_device_box = nullptr;
};

/// What the direct path offers besides.
struct DirectBondedOptions : BondedOptions {
  /// If given, later rows are ghosts whose owners list the same interactions. They get nothing, and
  /// an interaction adds to the sums by the share of its atoms that is owned.
  std::optional<std::int64_t> owned_atoms = {};

  /// Each atom of an interaction has an equal share added to these, in float or double.
  Field atom_energies = {};  ///< (atom)
  Field atom_virials = {};   ///< (atom, xx yy zz xy xz yz)
};

namespace Impl {

template <class Options>
Options with_box(Options options, const DeviceBox& box) {
  options.impl_device_box = &box;
  return options;
}

}  // namespace Impl
}  // namespace Sundog
