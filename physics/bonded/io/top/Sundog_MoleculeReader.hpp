#pragma once

#include <Sundog_BondedTopology.hpp>
#include <impl/model/Sundog_Interactions.hpp>
#include <io/grompp/Sundog_RawMolecule.hpp>
#include <io/top/Sundog_ForceField.hpp>
#include <io/top/Sundog_LeapOrder.hpp>
#include <io/top/Sundog_TableFiles.hpp>

#include <array>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace Sundog::Impl {

inline constexpr double gromacs_coulomb_constant = 138.93545764438198;  // kJ/mol nm / e^2

/// Reads the sections of one [ moleculetype ], or those of [ intermolecular_interactions ].
class MoleculeReader {
 public:
  MoleculeReader(std::string name, const ForceField& force_field, const TopOptions& options,
                 TableFiles& tables);

  void read_atom(const Words& words, const SourceLine& where);

  /// Instead of atoms of its own: `count` copies of those of another reader, which must outlast it.
  void append_copies(const MoleculeReader& molecule, std::int64_t count);

  /// `leap_order` is null unless the force field asks for it.
  void read_bonded(BondedSection section, const Words& words, const SourceLine& where,
                   LeapOrder* leap_order);
  void read_pair(const Words& words, const SourceLine& where);
  void read_cmap(const Words& words, const SourceLine& where);
  void read_settle(const Words& words, const SourceLine& where);

  RawMolecule& molecule() { return molecule_; }

  /// Something that Sundog cannot compute. It matters only if the molecule is used.
  void note_unsupported(const std::string& what, const SourceLine& where);

  int atom_count() const { return molecule_.atom_count; }

  /// A line for each kind of thing that was noted.
  std::string unsupported() const;

 private:
  struct Atom {
    int type, type_b;
    double charge, charge_b;
    std::string residue;
  };
  struct InteractionLine {
    std::array<int, max_interaction_atoms> atoms = {};
    ForceField::AtomTypes types = {}, types_b = {};
    int function = 1;
    FileParameters parameters;
    std::string_view text;  // that stands where parameters would
  };
  using Parameters = std::array<double, max_parameters>;

  const Atom& atom(int index) const;
  InteractionLine parse(int atom_count, const Words& words, const SourceLine& where,
                        bool may_repeat_atoms = false) const;
  void add_looked_up(const TopFunction& function, const InteractionLine& line);
  void add_constraint(const InteractionLine& line);
  void add_function(const TopFunction& function, const InteractionLine& line, Parameters a,
                    Parameters b);
  void add_distance_restraint(const InteractionLine& line, const Parameters& given);
  void add_bonded(Potential potential, const InteractionLine& line, const Parameters& a,
                  const Parameters& b);
  Parameters polarization_parameters(Potential potential, const InteractionLine& line,
                                     const Parameters& given) const;
  bool needs_soft_core(const InteractionLine& line, const Parameters& a, const Parameters& b) const;
  Parameters pair_parameters(const InteractionLine& line, bool state_b) const;

  const ForceField& force_field_;
  const TopOptions& options_;
  TableFiles& tables_;
  RawMolecule molecule_;
  std::optional<Parameters> last_restraint_;  // as its line gave it
  std::vector<Atom> atoms_;
  std::map<int, const MoleculeReader*> copies_from_atom_;
  std::vector<std::pair<std::string, SourceLine>> unsupported_;
};

}  // namespace Sundog::Impl
