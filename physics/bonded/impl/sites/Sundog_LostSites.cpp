#include <impl/base/Sundog_Require.hpp>
#include <impl/sites/Sundog_LostSites.hpp>

#include <algorithm>
#include <set>

namespace Sundog::Impl {
namespace {

/// What an atom is built on, and what those are built on.
std::set<std::int64_t> atoms_under(const SiteLookup& lookup, std::int64_t id) {
  std::set<std::int64_t> found;
  for (std::vector<std::int64_t> waiting = {id}; !waiting.empty();) {
    const auto [first_id, index] = lookup.find(waiting.back());
    waiting.pop_back();
    for (int a = 0; index != no_site && a < lookup.rules[index].atom_count; ++a) {
      const std::int64_t atom = first_id + lookup.atoms[lookup.rules[index].first + a];
      if (found.insert(atom).second) waiting.push_back(atom);
    }
  }
  return found;
}

FarthestPair farthest_of_all(const FarthestPair& own, const RankGroup& ranks) {
  FarthestPair farthest;
  share_in_batches(ranks, {double(own.ids[0]), double(own.ids[1]), own.distance}, 3,
                   [&](const std::vector<double>& words) {
                     for (auto word = words.begin(); word != words.end(); word += 3) {
                       if (!(word[2] <= farthest.distance))
                         farthest = {{std::int64_t(word[0]), std::int64_t(word[1])}, word[2]};
                     }
                   });
  return farthest;
}

}  // namespace

void fail_lost_sites(const SiteTables& tables, HostRows own, const Box& box,
                     const RankGroup& ranks) {
  const SiteLookup lookup = tables.lookup();
  const RowTable rows = own.table();
  std::vector<double> lost;  // the id and the position of each
  for (int row = 0; row < rows.home_count; ++row) {
    const std::set<std::int64_t> atoms = atoms_under(lookup, rows.ids[row]);
    const auto [x, y, z] = own.home_positions[row];
    if (std::any_of(atoms.begin(), atoms.end(),
                    [&](std::int64_t id) { return rows.row_of(id) == RowTable::no_row; }))
      lost.insert(lost.end(), {double(rows.ids[row]), x, y, z});
  }
  FarthestPair farthest;
  std::int64_t count = 0;
  std::vector<double> homeless = {0};  // the atoms that are needed, less those that are at home
  share_in_batches(ranks, lost, 4, [&](const std::vector<double>& words) {
    for (std::size_t at = 0; at < words.size(); at += 4, ++count) {
      for (const std::int64_t id : atoms_under(lookup, std::int64_t(words[at]))) {
        const int row = rows.row_of(id);
        homeless[0] += int(ranks.rank == 0) - int(rows.is_home(row));
        if (rows.is_home(row))
          farthest.consider(std::int64_t(words[at]), &words[at + 1], id,
                            own.home_positions[row].data(), box);
      }
    }
  });
  sum_over(ranks, homeless);
  SUNDOG_IMPL_REQUIRE(
      homeless[0] == 0,
      "some virtual sites are built on atoms that are at home on no rank, or on two");
  farthest_of_all(farthest, ranks)
      .fail_lost(concatenate(count, " virtual sites lack atoms that they are built on"));
}

}  // namespace Sundog::Impl
