#pragma once

#include <impl/base/Sundog_Text.hpp>
#include <impl/model/Sundog_Interactions.hpp>
#include <io/top/Sundog_MapTable.hpp>
#include <io/top/Sundog_TopFunctions.hpp>

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace Sundog::Impl {

/// Parameters as a file gives them: state A, and perhaps state B after it.
struct FileParameters {
  std::vector<double> values;
  SourceLine where;
};

struct LennardJones {
  double c6, c12;
};

/// The parameter tables of a .top file, and the rules for looking things up in them.
class ForceField {
 public:
  struct AtomType {
    std::string name;
    int bonded_type;
    double mass, charge, v, w;
  };
  using AtomTypes = std::array<int, max_interaction_atoms>;
  using BondedTypes = std::array<int, 4>;

  struct Match {
    const std::vector<FileParameters>* terms;  // several for a block of dihedrals of function 9
    BondedTypes types;                         // of the entry, in the order of the atoms
    bool is_reversed;
  };

  void read_defaults(const Words& words, const SourceLine& where);
  void read_atom_type(const Words& words, const SourceLine& where);
  void read_pair_type(const Words& words, const SourceLine& where);
  void read_nonbonded_pair(const Words& words, const SourceLine& where);
  void read_bonded_type(BondedSection section, const Words& words, const SourceLine& where);
  void read_map(const Words& words, const SourceLine& where) { maps_.read(words, where); }

  int find_atom_type(std::string_view name, const SourceLine& where) const;
  const AtomType& atom_type(int index) const { return atom_types_[index]; }
  double charge_scale_14() const { return fudge_qq_; }
  double repulsion_power() const { return repulsion_power_; }

  const std::string& bonded_type_name(int atom_type) const {
    return bonded_type_names_[atom_types_[atom_type].bonded_type];
  }
  const MapTable& maps() const { return maps_; }

  std::optional<Match> find(BondedSection section, int function, const AtomTypes& atom_types) const;

  /// The same, or an error.
  Match look_up(BondedSection section, int function, const AtomTypes& atom_types,
                const SourceLine& where) const;

  /// Of a dihedral's entry; empty for a wildcard.
  std::array<std::string, 4> names_in(const Match& match) const;

  /// From [ pairtypes ], or else generated.
  LennardJones pair_of(int a, int b, const SourceLine& where) const;
  LennardJones lennard_jones(double v, double w) const;

 private:
  struct Key {
    BondedSection section;
    int function;
    BondedTypes types;  // forwards or backwards, whichever sorts first

    bool operator<(const Key& b) const;
  };
  struct Entry {
    std::size_t order;
    BondedTypes as_written;
    std::vector<FileParameters> terms;
  };
  using PairTable = std::map<std::pair<int, int>, std::array<double, 2>>;

  static Key key_of(BondedSection section, int function, BondedTypes types);
  int bonded_type_named(std::string_view name);
  void read_pair_entry(PairTable& table, const Words& words, const SourceLine& where);

  bool has_defaults_ = false;
  int combination_rule_ = 1;
  bool generate_pairs_ = false;
  double fudge_lj_ = 1, fudge_qq_ = 1, repulsion_power_ = 12;

  std::vector<AtomType> atom_types_;
  std::map<std::string, int, std::less<>> atom_type_index_, bonded_type_index_;
  std::vector<std::string> bonded_type_names_;
  PairTable pair_types_, nonbonded_pairs_;
  std::map<Key, Entry> entries_;
  MapTable maps_;
  BondedTypes open_block_ = {};  // of the last periodic dihedral type that was added
};

}  // namespace Sundog::Impl
