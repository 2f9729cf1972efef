#pragma once

#include <Sundog_BondedTopology.hpp>
#include <impl/base/Sundog_Search.hpp>
#include <impl/domain/Sundog_Fragments.hpp>
#include <impl/model/Sundog_LengthUnit.hpp>
#include <impl/model/Sundog_SiteLevels.hpp>

#include <cstdint>
#include <vector>

namespace Sundog::Impl {

/// A site of a molecule type. GROMACS's ten constructions come down to five formulas.
struct SiteRule {
  enum Kind : std::uint8_t { weighted, fixed_distance, fixed_angle, out_of_plane, normal };

  Kind kind;
  std::uint8_t level;
  int atom_count;
  std::int64_t first;  // of its atoms, and of its values
};

/// The sites of a topology, on the host or on the device. Keys are as in FragmentTables.
struct SiteLookup {
  Span<const MoleculeRun> runs;
  Span<const int> rule_of_key;  // or no_site
  Span<const SiteRule> rules;
  Span<const int> atoms;  // within the molecule
  int run_count;

  struct Found {
    std::int64_t first_id;  // of the molecule
    int rule;
  };

  SUNDOG_IMPL_INLINE Found find(std::int64_t id) const {
    const MoleculeRun run =
        runs[last_not_above(id, run_count, [&](int r) { return runs[r].first_id; })];
    const std::int64_t atom = (id - run.first_id) % run.atoms_per_molecule;
    return {id - atom, rule_of_key[run.key + atom]};
  }
};

struct SiteTables {
  std::vector<MoleculeRun> runs;
  std::vector<int> rule_of_key;
  std::vector<SiteRule> rules;
  std::vector<int> atoms;

  /// One for each atom. That of a fixed distance's first atom is the distance, and its others are
  /// weights. The last three formulas have their parameters here.
  std::vector<double> values;

  LengthUnit unit;
  std::int64_t atom_count = 0;
  int level_count = 0;

  SiteLookup lookup() const { return {runs, rule_of_key, rules, atoms, int(runs.size())}; }
};

/// The topology must be valid. The cost follows its molecule types, and not their numbers.
SiteTables build_site_tables(const BondedTopology& topology);

}  // namespace Sundog::Impl
