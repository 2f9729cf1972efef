#pragma once

#include <Sundog_Potential.hpp>

#include <array>
#include <string>
#include <vector>

namespace Sundog::Impl {

/// What a formula is a function of. The kernel computes it, and turns the slope into forces.
enum class Coordinate {
  distance,   ///< of 2 atoms
  cosine,     ///< of the angle of 3 atoms
  dihedral,   ///< of 4 atoms
  phase,      ///< the dihedral again, given as n phi - p[0], where p[2] is n
  positions,  ///< none: the formula adds its own forces to `in.f`
};

/// An interaction's parameters as the kernels read them.
using ParameterValues = std::array<double, 12>;

/// The parameters that all interactions share.
struct SharedParameters {
  double coulomb_constant;
  std::vector<std::array<double, 2>> maps;  // of each, its first cell and the points of a side
  std::vector<std::array<double, 3>>
      functions;        // of each, its first cell, its cells, and their width
  double length_scale;  // as in LengthUnit
};

/// What parameters may refer to by an index.
struct SharedTables {
  std::size_t map_count;
  const std::vector<TabulatedFunction>& functions;
};

/// The power of length in the unit of each parameter.
using LengthPowers = std::array<int, 12>;

/// A potential's Definition, for the host to look up at run time.
struct PotentialFacts {
  Term term;
  const char* name;
  int atoms, parameters, kernel_parameters;
  Coordinate coordinate;
  bool has_state_b, has_phase, is_restraint, may_repeat_atoms;
  LengthPowers length_powers;
  ParameterValues (*convert)(const ParameterValues&, const SharedParameters&);
  std::string (*fault_in)(const double* a, const double* b, const SharedTables&);
};

/// Throws if the value is no enumerator.
const PotentialFacts& facts_of(Potential potential);

}  // namespace Sundog::Impl
