#pragma once

#include <Sundog_BondedTopology.hpp>
#include <io/Sundog_ForceField.hpp>

#include <array>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace Sundog::Impl {

/// Reads the sections of one [ moleculetype ].
class MoleculeReader {
 public:
  MoleculeReader(std::string name, const ForceField& force_field);

  void read_atom(const Words& words, const SourceLine& where);
  void read_bonded(BondedSection section, const Words& words, const SourceLine& where);
  void read_pair(const Words& words, const SourceLine& where);
  void read_virtual_site(const Words& words, const SourceLine& where);

  /// Something that Sundog cannot compute. It matters only if the molecule is used.
  void note_unsupported(const std::string& what, const SourceLine& where);

  int atom_count() const { return molecule_.atom_count; }

  /// Appends a line to `unsupported` for each kind of thing that was noted.
  MoleculeType take(std::string& unsupported);

 private:
  struct Atom {
    int type, type_b;
    double charge, charge_b;
  };
  struct InteractionLine {
    std::array<int, 4> atoms = {}, types = {};
    int function = 1;
    bool changes_type = false;
    FileParameters parameters;
  };

  InteractionLine parse(int atom_count, const Words& words, const SourceLine& where) const;
  const double* state_a(const FileParameters& parameters, std::size_t count,
                        const SourceLine& user);
  void add_bonded(Potential potential, const InteractionLine& line,
                  const FileParameters& parameters);

  const ForceField& force_field_;
  MoleculeType molecule_;
  std::vector<Atom> atoms_;
  std::map<int, SourceLine> virtual_sites_;
  std::vector<std::pair<std::string, SourceLine>> unsupported_;
};

}  // namespace Sundog::Impl
