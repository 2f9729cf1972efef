#pragma once

#include <Sundog_Potential.hpp>
#include <impl/base/Sundog_Text.hpp>

#include <optional>

namespace Sundog::Impl {

/// The sections whose lines are some atoms, a numbered function and its parameters.
enum class BondedSection {
  bonds,
  angles,
  dihedrals,
  constraints,
  polarization,
  thole_polarization,
  water_polarization,
  position_restraints,
  distance_restraints,
  angle_restraints,
  angle_restraints_z,
  dihedral_restraints
};

const char* name_of(BondedSection section);
int atoms_in(BondedSection section);

/// `key` is as keyword_of gives it.
std::optional<BondedSection> find_section(std::string_view key);

/// What a function number of a .top file stands for.
struct TopFunction {
  enum Flag : unsigned {
    degrees = 1,          // the first parameter is in degrees
    more_degrees = 2,     // and so is the second
    ignores_state_b = 4,  // GROMACS reads one, and never uses it
    dropped_if_zero = 8,  // in all its parameters
    dropped_without_k = 16
  };

  BondedSection section;
  int number;
  Potential potential;
  unsigned flags = 0;
  int file_parameters = 0;  // if their number is not the potential's

  bool has(Flag flag) const { return (flags & flag) != 0; }
};

const TopFunction& find_function(BondedSection section, int number, const SourceLine& where);

}  // namespace Sundog::Impl
