#pragma once

#include <impl/domain/Sundog_RowIndex.hpp>
#include <impl/sites/Sundog_SiteTables.hpp>

#include <vector>

namespace Sundog::Impl {

/// A site of one molecule.
struct BoundSite {
  int row, rule;
  std::int64_t first_row;  // of its atoms, in the level's list
  std::uint32_t block;     // of whole molecules, so that sites of different blocks share no atom
};

/// Sites that are not built on each other.
struct SiteLevel {
  Span<const BoundSite> sites;
  Span<const int> rows;
  int count;
};

/// Finds the rows of a rank's sites and of their atoms, on the device. Those are its home sites,
/// and the ghost sites that they are built on.
template <class Exec>
class SiteBinder {
 public:
  void assign(const Exec& exec, SiteTables tables);
  void bind(const Exec& exec, const DomainAtoms& atoms);
  void check_complete(const Exec& exec, const Field& positions, const Box& box,
                      const RankGroup& ranks);

  /// Binds to the order of the topology, unless `bind` was called. Throws if a site is incomplete.
  void require_usable(const Exec& exec);

  const SiteTables& tables() const { return tables_; }
  Span<const SiteRule> rules() const { return rules_; }
  int home_count() const { return home_count_; }
  int row_count() const { return row_count_; }

  SiteLevel level(int index) const {
    return {levels_[index].sites, levels_[index].rows, int(levels_[index].sites.size())};
  }

 private:
  enum class State { in_topology_order, failed, bound };

  struct Level {
    Buffer<BoundSite, Exec> sites{"Sundog::VirtualSitePlan::sites"};
    Buffer<int, Exec> rows{"Sundog::VirtualSitePlan::rows"};
  };

  /// A table without entries stands for the order of the topology.
  void list_sites(const Exec& exec, const RowTable& rows, BindStatus* status);

  SiteTables tables_;
  State state_ = State::in_topology_order;
  bool is_listed_ = false;
  int home_count_ = 0, row_count_ = 0;
  std::int64_t incomplete_ = 0;  // one more than the id of a site that lacks an atom, or zero
  RowIndex<Exec> index_;
  std::vector<Level> levels_;
  Buffer<MoleculeRun, Exec> runs_{"Sundog::VirtualSitePlan::runs"};
  Buffer<int, Exec> rule_of_key_{"Sundog::VirtualSitePlan::rule_of_key"};
  Buffer<SiteRule, Exec> rules_{"Sundog::VirtualSitePlan::rules"};
  Buffer<int, Exec> atoms_{"Sundog::VirtualSitePlan::atoms"};
  Buffer<int, Exec> is_needed_{"Sundog::VirtualSitePlan::is_needed"};
};

}  // namespace Sundog::Impl
