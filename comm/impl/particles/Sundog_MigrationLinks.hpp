#pragma once

#include <impl/context/Sundog_CountExchange.hpp>
#include <impl/particles/Sundog_Cells.hpp>
#include <impl/particles/Sundog_OwnerSearch.hpp>
#include <impl/rows/Sundog_RowLinks.hpp>

#include <vector>

namespace Sundog::Impl {

/// The links of a migration. A rank keeps a channel to each of the 26 cells around it, and has one
/// to any other rank only while particles jump that far.
class MigrationLinks {
 public:
  /// Takes the rows that leave. Returns whether they fit the channels that there are.
  bool set_counts(const Cells& cells, int rank, const std::vector<OwnerRun>& runs);

  /// All ranks call one of these together: the first if the rows of all fit.
  void trade_counts(const Communicator& comm) { exchange_.run(comm, counts_); }
  Schedule make_room(const Communicator& comm, const std::vector<OwnerRun>& runs,
                     std::int64_t bytes_per_row);

  std::int64_t arrival_count() const;
  std::int64_t arrival_room() const;

  const RowLinks& links(int home_count, const int* leavers, const std::vector<OwnerRun>& runs,
                        const int* targets);

 private:
  struct Peer {
    int rank;
    int outgoing_room, incoming_room;
  };

  /// Of a peer, or else the number of peers.
  int place_of(int rank) const;

  CellPattern pattern_;
  std::vector<int> neighbours_;
  bool are_peers_the_neighbours_ = false;
  std::vector<Peer> peers_;  // by rank
  std::vector<int> counts_;  // for each peer, the outgoing and the incoming
  CountExchange exchange_;
  RowLinks links_;
};

}  // namespace Sundog::Impl
