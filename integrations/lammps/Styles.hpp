#pragma once

// The styles that the plugin takes over, and how their coefficients become Sundog's parameters.

#include <Sundog_InteractionTypes.hpp>
#include <impl/base/Sundog_Inline.hpp>

#include <array>
#include <cmath>
#include <string_view>

namespace Sundog::Lammps {

enum class Kind { bond, angle, dihedral, improper };

/// Of one type, in the order of a restart file. Its angles are in radians, but for the shift of a
/// CHARMM dihedral, and an OPLS dihedral has half of each K.
using Coefficients = std::array<double, 11>;

struct Style {
  Kind kind;
  const char* name;
  Potential potential;
  std::string_view columns;  // of a restart file: d for double, and i for int
  Coefficients (*parameters)(const Coefficients&);
};

namespace From {

using C = Coefficients;

inline C same(const C& c) { return c; }
inline C harmonic(const C& c) { return {c[1], 2 * c[0]}; }
inline C fene(const C& c) { return {std::abs(c[1]), c[0], c[2], c[3]}; }
inline C morse(const C& c) { return {c[2], c[0], c[1]}; }
inline C charmm_angle(const C& c) { return {c[1], 2 * c[0], c[3], 2 * c[2]}; }
inline C charmm_dihedral(const C& c) { return {c[2] * Impl::pi / 180, c[0], c[1]}; }
inline C signed_cosine(const C& c) { return {c[1] == -1 ? Impl::pi : 0, c[0], c[2]}; }
inline C opls(const C& c) { return {2 * c[0], 2 * c[1], 2 * c[2], 2 * c[3]}; }
inline C multi_harmonic(const C& c) { return {c[0], -c[1], c[2], -c[3], c[4]}; }

}  // namespace From

inline constexpr Style styles[] = {
    {Kind::bond, "harmonic", Potential::harmonic_bond, "dd", From::harmonic},
    {Kind::bond, "fene", Potential::kremer_grest_bond, "dddd", From::fene},
    {Kind::bond, "morse", Potential::morse_bond, "ddd", From::morse},
    {Kind::bond, "class2", Potential::class2_bond, "dddd", From::same},
    {Kind::angle, "harmonic", Potential::harmonic_angle, "dd", From::harmonic},
    {Kind::angle, "charmm", Potential::urey_bradley, "dddd", From::charmm_angle},
    {Kind::angle, "cosine", Potential::kratky_porod_angle, "d", From::same},
    {Kind::angle, "cosine/squared", Potential::cosine_angle, "dd", From::harmonic},
    {Kind::angle, "class2", Potential::class2_angle, "ddddddddddd", From::same},
    {Kind::dihedral, "charmm", Potential::proper_dihedral, "diid", From::charmm_dihedral},
    {Kind::dihedral, "harmonic", Potential::proper_dihedral, "dii", From::signed_cosine},
    {Kind::dihedral, "opls", Potential::fourier_dihedral, "dddd", From::opls},
    {Kind::dihedral, "multi/harmonic", Potential::ryckaert_bellemans, "ddddd",
     From::multi_harmonic},
    {Kind::improper, "harmonic", Potential::unsigned_improper, "dd", From::harmonic},
    {Kind::improper, "cvff", Potential::periodic_improper, "dii", From::signed_cosine}};

}  // namespace Sundog::Lammps
