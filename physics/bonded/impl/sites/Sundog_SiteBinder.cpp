#include <impl/kokkos/Sundog_QueueMarks.hpp>
#include <impl/kokkos/Sundog_Scan.hpp>
#include <impl/sites/Sundog_LostSites.hpp>
#include <impl/sites/Sundog_SiteBinder.hpp>

#include <utility>

namespace Sundog::Impl {
namespace {

/// A scan that counts the sites of a level and their atoms in one word, and lists those that there
/// is room for.
struct ListSitesKernel {
  using value_type = std::uint64_t;
  static constexpr int site_bits = 29;
  static_assert(BondedTopology::max_atoms < 1 << site_bits);

  SiteLookup lookup;
  RowTable rows;
  BindStatus* status;
  std::int64_t atom_count;
  int home_count, level;
  UnmanagedView<int*> is_needed;  // of the ghosts
  UnmanagedView<BoundSite*> sites;
  UnmanagedView<int*> site_rows;

  KOKKOS_FUNCTION static std::size_t sites_in(value_type sum) {
    return sum & lowest_bits(site_bits);
  }
  KOKKOS_FUNCTION static std::size_t rows_in(value_type sum) { return sum >> site_bits; }

  KOKKOS_FUNCTION void operator()(int row, value_type& sum, bool is_final) const {
    const std::int64_t id = rows.entries ? rows.ids[row] : row;
    if (id < 0 || id >= atom_count) return;  // the bind is about to throw
    const SiteLookup::Found found = lookup.find(id);
    if (found.rule == no_site) return;
    const SiteRule rule = lookup.rules[found.rule];
    if (rule.level != level || (row >= home_count && is_needed[row - home_count] == 0)) return;
    const value_type before = sum;
    sum += 1 + (value_type(rule.atom_count) << site_bits);
    if (!is_final || sites_in(sum) > sites.size() || rows_in(sum) > site_rows.size()) return;
    constexpr int block_bits = 9;
    sites[sites_in(before)] = {row, found.rule, std::int64_t(rows_in(before)),
                               std::uint32_t(found.first_id >> block_bits)};
    for (int a = 0; a < rule.atom_count; ++a) {
      const std::int64_t atom = found.first_id + lookup.atoms[rule.first + a];
      const int at = site_rows[rows_in(before) + a] = rows.entries ? rows.row_of(atom) : int(atom);
      if (at == RowTable::no_row) Kokkos::atomic_fetch_max(&status->unproven, id + 1);
      if (at >= home_count && level > 0) Kokkos::atomic_exchange(&is_needed[at - home_count], 1);
    }
  }
};

}  // namespace

template <class Exec>
void SiteBinder<Exec>::assign(const Exec& exec, SiteTables tables) {
  tables_ = std::move(tables);
  state_ = State::in_topology_order;
  is_listed_ = false;
  incomplete_ = 0;
  if (int(levels_.size()) < tables_.level_count) levels_.resize(tables_.level_count);
  runs_.assign(exec, tables_.runs);
  rule_of_key_.assign(exec, tables_.rule_of_key);
  rules_.assign(exec, tables_.rules);
  atoms_.assign(exec, tables_.atoms);
}

template <class Exec>
void SiteBinder<Exec>::bind(const Exec& exec, const DomainAtoms& atoms) {
  state_ = State::failed;
  home_count_ = row_count_ = 0;
  incomplete_ = 0;
  SUNDOG_IMPL_REQUIRE(!atoms.cell_offsets || tables_.rules.empty(),
                      "virtual sites need a full shell of ghosts, so leave out cell_offsets");
  index_.assign(exec, atoms, tables_.atom_count);
  home_count_ = int(atoms.home_count);
  row_count_ = index_.row_count();
  list_sites(exec, index_.rows(), index_.status());
  incomplete_ = index_.fetch_status(exec).unproven;
  state_ = State::bound;
}

/// From the highest level down, as each marks the ghosts that it needs.
template <class Exec>
void SiteBinder<Exec>::list_sites(const Exec& exec, const RowTable& rows, BindStatus* status) {
  const SiteLookup lookup = {runs_, rule_of_key_, rules_, atoms_, int(runs_.size())};
  is_needed_.resize_with_room(exec, row_count_ - home_count_);
  is_needed_.set_to_zero(exec);
  for (int index = tables_.level_count - 1; index >= 0; --index) {
    Level& level = levels_[index];
    for (bool has_grown = true; has_grown;) {
      level.sites.resize(exec, level.sites.capacity());
      level.rows.resize(exec, level.rows.capacity());
      const auto total = total_of_scan<std::uint64_t>(
          "Sundog::VirtualSitePlan::list_sites", exec, 0, row_count_,
          ListSitesKernel{lookup, rows, status, tables_.atom_count, home_count_, index,
                          is_needed_.view(), level.sites.view(), level.rows.view()});
      has_grown = level.sites.resize_with_room(exec, ListSitesKernel::sites_in(total));
      has_grown |= level.rows.resize_with_room(exec, ListSitesKernel::rows_in(total));
    }
  }
  is_listed_ = true;
}

template <class Exec>
void SiteBinder<Exec>::require_usable(const Exec& exec) {
  SUNDOG_IMPL_REQUIRE(state_ != State::failed, "the last bind failed");
  SUNDOG_IMPL_REQUIRE(
      incomplete_ == 0, "the halo lacks an atom that the virtual site ", incomplete_ - 1,
      " is built on; widen it and bind again, to the cutoff that check_complete finds");
  if (is_listed_) return;
  SUNDOG_IMPL_REQUIRE(tables_.atom_count <= BondedTopology::max_atoms, "the topology has ",
                      tables_.atom_count, " atoms; bind the plan to at most ",
                      BondedTopology::max_atoms);
  SUNDOG_IMPL_REQUIRE(!is_capturing(exec),
                      "a first call waits for the device, so it cannot be captured in a graph");
  home_count_ = row_count_ = int(tables_.atom_count);
  list_sites(exec, {}, nullptr);
}

template <class Exec>
void SiteBinder<Exec>::check_complete(const Exec& exec, const Field& positions, const Box& box,
                                      const RankGroup& ranks) {
  if (tables_.rules.empty()) return;
  const bool is_bound = state_ == State::bound;
  const std::vector<double> sums =
      sum_unless_refused(ranks, {double(incomplete_ != 0), double(!is_bound)},
                         RowIndex<Exec>::complaint_about(positions, home_count_, box));
  SUNDOG_IMPL_REQUIRE(sums[1] == 0, "the plan is not bound on ", sums[1], " of the ranks");
  if (sums[0] > 0) fail_lost_sites(tables_, index_.to_host(exec, positions), box, ranks);
}

SUNDOG_IMPL_INSTANTIATE(SiteBinder)

}  // namespace Sundog::Impl
