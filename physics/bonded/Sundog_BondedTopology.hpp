#pragma once

#include <Sundog_Error.hpp>
#include <Sundog_Potential.hpp>
#include <Sundog_VirtualSite.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

namespace Sundog {

/// Interactions of one potential, as plain arrays.
struct InteractionList {
  Potential potential = Potential::harmonic_bond;
  std::vector<int> atoms = {};            ///< [interaction][atom], from 0 within the molecule
  std::vector<double> parameters = {};    ///< [interaction][parameter]
  std::vector<double> parameters_b = {};  ///< the same at lambda = 1; empty if nothing changes

  std::size_t size() const { return atoms.size() / atoms_per_interaction(potential); }

  /// Appends an interaction. `b` is null if state B equals state A.
  void add(const int* new_atoms, const double* a, const double* b = nullptr);
};

/// Where the two charges of a pair come from, so that they are counted once.
enum class PairCharges : std::uint8_t {
  unspecified,    ///< qq is multiplied by BondedOptions::charges if a call gives them
  in_parameters,  ///< qq holds them, and a call that gives charges throws
  from_call,      ///< qq lacks them, and a call that gives none throws
};

/// Any set of atoms whose interactions stay within it; a whole system can be one molecule.
struct MoleculeType {
  std::string name;
  int atom_count = 0;
  std::vector<InteractionList> lists = {};
  std::vector<double> masses = {};   ///< of the atoms, from read_top; no plan uses them
  std::vector<double> charges = {};  ///< the same, in state A
  PairCharges pair_charges = PairCharges::unspecified;
  std::vector<VirtualSite> virtual_sites = {};  ///< for a VirtualSitePlan

  /// The list for `potential`, which is made if there is none.
  InteractionList& list_of(Potential potential);

  void add(Potential potential, std::initializer_list<int> atoms,
           std::initializer_list<double> parameters,
           std::initializer_list<double> parameters_b = {});
};

/// The molecules of a system, and all their interactions.
struct BondedTopology {
  static constexpr std::int64_t max_atoms = 500'000'000;
  static constexpr std::int64_t max_interactions = 2'000'000'000;
  static constexpr int max_interactions_per_atom = 100'000;
  static constexpr int max_multiplicity = 1'000'000;
  static constexpr std::int64_t max_map_points = 1 << 24;    ///< of all correction maps together
  static constexpr std::int64_t max_table_points = 1 << 24;  ///< of all tabulated functions
  static constexpr int max_restraint_pairs = 1024, max_restraint_atoms = 64;  ///< of one distance

  /// A run of molecules of one type.
  struct Molecules {
    int type = 0;  ///< index into molecule_types
    std::int64_t count = 1;
  };

  std::vector<MoleculeType> molecule_types;
  std::vector<Molecules> molecules;  ///< in the order of their atoms
  double coulomb_constant = 1;       ///< Sundog assumes no units
  std::vector<CorrectionMap> correction_maps = {};

  /// Interactions on any atoms. It spans the first `atom_count` atoms of the whole system.
  MoleculeType intermolecular = {"intermolecular"};
  std::vector<TabulatedFunction> tabulated_functions = {};

  /// Throws if an index, a parameter or a size is out of range. The counts need a valid topology.
  void validate() const;

  std::int64_t atom_count() const;
  std::int64_t interaction_count() const;
  std::int64_t interaction_count(Term term) const;
  std::int64_t virtual_site_count() const;

  void impl_validate(std::int64_t most_atoms, std::int64_t most_interactions) const;
};

}  // namespace Sundog
