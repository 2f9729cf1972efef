#pragma once

#include <Sundog_BondedSettings.hpp>
#include <Sundog_BondedTopology.hpp>
#include <Sundog_Box.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace Sundog {

/// Which bonds and angles GROMACS takes as constraints, and so leaves out of the energy. An atom
/// counts as hydrogen if its name starts with H.
enum class Constraints : std::uint8_t { none, h_bonds, all_bonds, h_angles, all_angles };

/// The disre settings of an .mdp file.
struct DistanceRestraintOptions {
  /// The last two cannot be computed, so a topology that has such restraints is an error.
  enum Kind : std::uint8_t { off, simple, time_averaged, ensemble };

  Kind kind = off;
  double force_constant = 1000;
  bool is_conservative = true;  ///< or else the pairs of a restraint get equal forces
};

/// For reading a GROMACS topology. read_mdp sets them as a run does.
struct TopOptions {
  /// Searched after the including file's own folder, and before those of the environment variable
  /// GMXLIB and GROMACS's own, $GMXDATA/top.
  std::vector<std::string> include_folders;
  std::vector<std::string> defines;  ///< "NAME" or "NAME=TEXT"

  /// Leaves the charges out of the pairs, for calls that give BondedOptions::charges. A pair that
  /// has charges of its own, or whose charges have a state B, is then an error.
  bool charges_from_call = false;

  /// Of tabulated terms, with names that end as _b0.xvg, _a0.xvg or _d0.xvg do. Those that are not
  /// given are sought beside the topology, as table_b0.xvg and so on.
  std::vector<std::string> table_files = {};

  Constraints constraints = Constraints::none;
  bool morse = false;                ///< turns the bonds that remain into Morse bonds
  double relative_permittivity = 1;  ///< for the pairs; 0 stands for infinity
  DistanceRestraintOptions distance_restraints = {};
  bool orientation_restraints = true;  ///< which are an error; if false, they are left out
  bool soft_core = false;              ///< which is an error if it changes a pair

  /// read_top does not use the rest. Give these three to each call, as BondedOptions.
  double lambda = 0;
  LambdaComponents lambdas = {};
  RestraintScaling::Kind restraint_scaling = RestraintScaling::none;
  int periodic_axes = 3;  ///< those of the box that the run uses: none, x and y, or all
};

/// Reads the settings of an .mdp file that change listed forces, and ignores the others.
TopOptions read_mdp(const std::string& path);

/// Reads a GROMACS topology, in nm, kJ/mol and elementary charges. Errors name the file and the
/// line. An interaction that Sundog lacks is an error if its molecule is used.
BondedTopology read_top(const std::string& path, const TopOptions& options = {});

/// Coordinates in nm.
struct Frame {
  std::vector<Vector3> positions;
  Box box;  ///< a vector of length zero leaves its axis open
};
using GroFrame = Frame;

/// Reads the first frame of a .pdb, .ent, .brk or .g96 file. One of any other name is read as .gro.
Frame read_coordinates(const std::string& path);

/// The same for a .gro file, whatever its name.
Frame read_gro(const std::string& path);

/// Reads a table of three columns: the coordinate, the value, and minus the slope, which may be
/// zero throughout. `potential` is the tabulated one that it is for, as angles are given in
/// degrees.
TabulatedFunction read_xvg(const std::string& path, Potential potential);

}  // namespace Sundog
