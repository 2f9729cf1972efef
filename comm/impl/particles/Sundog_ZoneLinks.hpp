#pragma once

// The links of a particle halo on a domain. A zone is the ghosts that come from one other cell.
//
// An owner lists its particles for every zone that they are in, on whichever rank. That gives the
// direct links. With staged routing a zone is handed on from its parent, the zone one step nearer.
// The owner knows both lists, so it also tells the rank that holds the parent which of those ghosts
// go on. A rebuild thus takes one round of messages, however many pulses there are.

#include <Sundog_ParticleHalo.hpp>
#include <impl/context/Sundog_CountExchange.hpp>
#include <impl/particles/Sundog_MaskTable.hpp>
#include <impl/rows/Sundog_RowLinks.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace Sundog::Impl {

class ZoneLinks {
 public:
  ZoneLinks(const Cells& cells, int rank, ParticleRouting routing);

  const CellPattern& pattern() const { return pattern_; }

  /// The first is the particles outside the cell, and the others are this rank's zones.
  const std::vector<Pick>& picks() const { return picks_; }

  /// Takes the number of rows in each pick. Returns whether they fit the room that there is.
  template <class CountOf>
  bool set_counts(int home_count, const CountOf& count_of) {
    bool fits = has_room_ && home_count <= most_home_rows_;
    home_count_ = home_count;
    for (int z = 1; z < zone_count(); ++z) {
      counts_[slot(owned, z)] = zones_[z].receiver ? count_of(z) : 0;
      fits = fits && counts_[slot(owned, z)] <= rooms_[slot(owned, z)];
    }
    return fits;
  }

  /// All ranks call these together: the first in every rebuild, and the second if any lacks room.
  void trade_counts(const Communicator& comm) { exchange_.run(comm, counts_); }
  Schedule make_room(std::int64_t bytes_per_row);

  /// The size of the array that holds all lists, and the pulse that sends those of other ranks.
  std::int64_t list_size() const { return starts_.back(); }
  int list_pulse() const { return list_pulse_; }

  /// For the counts, with the lists in `lists`.
  const RowLinks& links(const int* lists);
  const std::vector<GhostZone>& ghost_zones() const { return ghost_zones_; }

  /// Where the rows on their owners start, for each of `ghost_zones`.
  const std::vector<int>& indices_at() const { return indices_at_; }

 private:
  /// The lists of a zone. Each has a count, but for `owned_places`, which shares that of `owned`.
  enum List {
    owned,         // this rank's rows in it
    held,          // the rows on their owner, of the ghosts that it brings here
    handed_on,     // the places in its parent, of the ghosts that this rank hands on
    owned_places,  // the same for this rank's rows
  };

  struct Zone {
    CellOffset offset;
    std::optional<Cells::Neighbour> owner, receiver;  // directly
    std::optional<Cells::Neighbour> previous, next;   // in its pulse
    int parent, pulse;
  };

  /// A list that an owner tells another rank, or itself.
  struct Told {
    int peer, count_slot, list_slot;
  };

  int zone_count() const { return int(zones_.size()); }
  int slot(List list, int zone) const { return list * zone_count() + zone; }
  int peer_of(const Cells::Neighbour& cell) const {
    return cell.rank == rank_ ? no_peer : cell.rank;
  }

  void add_zones(const Cells& cells);
  void add_picks(const CellTests& tests);
  void add_told();
  void choose_pulses();
  void describe(const std::vector<int>& counts, const int* lists);
  void link_told(const std::vector<int>& counts);
  void add_link(int pulse, int zone, const Cells::Neighbour& to, int count, const RowSpan& rows);

  CellPattern pattern_;
  int rank_;
  bool is_staged_;
  std::vector<Zone> zones_;
  std::vector<Pick> picks_;
  std::vector<Told> told_, heard_;
  CountExchange exchange_;
  std::vector<int> stage_starts_ = {0};
  int direct_pulse_ = -1, list_pulse_ = 0;

  bool has_room_ = false;
  int home_count_ = 0, most_home_rows_ = 0;
  std::vector<int> counts_, rooms_;   // by slot
  std::vector<std::int64_t> starts_;  // likewise, and then the end
  std::vector<int> first_rows_;       // by zone
  RowLinks links_;
  std::vector<GhostZone> ghost_zones_;
  std::vector<int> indices_at_;
};

}  // namespace Sundog::Impl
