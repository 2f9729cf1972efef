#include <impl/particles/Sundog_MigrationLinks.hpp>

#include <algorithm>
#include <limits>
#include <map>
#include <set>

namespace Sundog::Impl {
namespace {

/// Few particles leave in each repartition, so their number varies much.
int room_for(std::int64_t count) {
  return int(std::min<std::int64_t>(std::numeric_limits<int>::max(),
                                    count + std::min(count, count / 8 + 4096) + 128));
}

std::vector<int> neighbours_of(const Cells& cells, int rank) {
  std::set<int> ranks;
  for (int index = 0; index < 27; ++index) {
    const auto cell = cells.at({index % 3 - 1, index / 3 % 3 - 1, index / 9 - 1});
    if (cell && cell->rank != rank) ranks.insert(cell->rank);
  }
  return {ranks.begin(), ranks.end()};
}

}  // namespace

int MigrationLinks::place_of(int rank) const {
  const auto peer =
      std::lower_bound(peers_.begin(), peers_.end(), rank,
                       [](const Peer& each, int wanted) { return each.rank < wanted; });
  return int((peer != peers_.end() && peer->rank == rank ? peer : peers_.end()) - peers_.begin());
}

bool MigrationLinks::set_counts(const Cells& cells, int rank, const std::vector<OwnerRun>& runs) {
  if (!(cells.pattern() == pattern_)) {
    neighbours_ = neighbours_of(cells, rank);
    pattern_ = cells.pattern();
    are_peers_the_neighbours_ = false;
  }
  std::fill(counts_.begin(), counts_.end(), 0);
  for (const OwnerRun& run : runs) {
    const std::size_t place = place_of(run.owner);
    if (place == peers_.size() || run.count > peers_[place].outgoing_room) return false;
    counts_[2 * place] = run.count;
  }
  return are_peers_the_neighbours_;
}

// Both ends of a channel know its counts and its old room, so they find the same new one.
Schedule MigrationLinks::make_room(const Communicator& comm, const std::vector<OwnerRun>& runs,
                                   std::int64_t bytes_per_row) {
  std::map<int, std::array<int, 2>> counts;
  std::map<int, std::vector<int>> outgoing;
  for (const int rank : neighbours_) counts[rank] = {};
  for (const OwnerRun& run : runs) outgoing[run.owner] = {counts[run.owner][0] = run.count};
  for (const auto& [rank, count] : comm.deliver(outgoing)) counts[rank][1] = count[0];

  Schedule schedule({0, 1});
  std::vector<Peer> peers;
  std::array<std::vector<CountExchange::Slot>, 2> slots;
  counts_.clear();
  for (const auto& [rank, count] : counts) {
    const std::size_t place = place_of(rank);
    const Peer old = place < peers_.size() ? peers_[place] : Peer{};
    const Peer& peer =
        peers.emplace_back(Peer{rank, std::max(old.outgoing_room, room_for(count[0])),
                                std::max(old.incoming_room, room_for(count[1]))});
    schedule.add_room(0, owner_side, rank, peer.outgoing_room * bytes_per_row);
    schedule.add_room(0, ghost_side, rank, peer.incoming_room * bytes_per_row);
    for (const int way : {0, 1}) {
      slots[way].push_back({rank, int(counts_.size())});
      counts_.push_back(count[way]);
    }
  }
  peers_ = std::move(peers);
  exchange_ = {slots[0], slots[1]};
  are_peers_the_neighbours_ = peers_.size() == neighbours_.size();
  return schedule;
}

std::int64_t MigrationLinks::arrival_count() const {
  std::int64_t count = 0;
  for (std::size_t p = 0; p < peers_.size(); ++p) count += counts_[2 * p + 1];
  return count;
}

std::int64_t MigrationLinks::arrival_room() const {
  std::int64_t room = 0;
  for (const Peer& peer : peers_) room += peer.incoming_room;
  return room;
}

const RowLinks& MigrationLinks::links(int home_count, const int* leavers,
                                      const std::vector<OwnerRun>& runs, const int* targets) {
  links_.links.clear();
  int leaver_count = 0;
  int arrivals = 0;
  for (const OwnerRun& run : runs) {
    links_.links.push_back({0, owner_side, run.owner, run.count, {leavers + run.first}});
    leaver_count += run.count;
  }
  for (std::size_t p = 0; p < peers_.size(); ++p) {
    links_.links.push_back(
        {0, ghost_side, peers_[p].rank, counts_[2 * p + 1], {targets + arrivals}});
    arrivals += counts_[2 * p + 1];
  }
  if (leaver_count > arrivals) {
    links_.links.push_back({0,
                            ghost_side,
                            no_peer,
                            leaver_count - arrivals,
                            {targets + arrivals},
                            {nullptr, home_count - leaver_count + arrivals}});
  }
  links_.home_count = links_.row_count = home_count + arrivals;
  return links_;
}

}  // namespace Sundog::Impl
