#pragma once

// A rank's blocks, with each neighbour that they list matched to that neighbour's own entry.

#include <impl/blocks/Sundog_Placement.hpp>
#include <impl/context/Sundog_Communicator.hpp>

#include <array>
#include <cstdint>
#include <exception>
#include <map>
#include <unordered_map>
#include <vector>

namespace Sundog::Impl {

/// One neighbour of one block.
struct Contact {
  static constexpr int none = -1;

  std::int64_t id;  // the neighbour's
  int rank;
  int block;                // the one that lists it, among this rank's
  int placement = none;     // unless it is aligned
  int kind = none;          // the neighbour's, once it is matched
  int counterpart = none;   // its own entry, if it is on this rank
  int next_towards = none;  // the block's next entry with this direction
  std::int8_t direction = 0;
  std::int8_t walls = 0;  // at which both end, as in BlockPulse
};

class Neighbourhoods {
 public:
  /// Local. Throws if a block makes no sense on its own.
  Neighbourhoods(const std::vector<Block>& blocks, BlockRouting routing, int rank, int rank_count);

  /// Collective, after a reduction. Throws on all ranks unless all neighbours name each other.
  void match(const Communicator& comm);

  const BlockKinds& kinds() const { return kinds_; }
  bool has_levels() const { return has_levels_; }

  int block_count() const { return int(own_.size()); }
  std::int64_t id_of(int block) const { return blocks_[block].id; }
  int kind_of(int block) const { return own_[block].kind; }
  bool are_all_aligned(int block) const { return own_[block].are_all_aligned; }
  int first_contact(int block) const { return own_[block].first; }
  int end_contact(int block) const { return own_[block].end; }

  const std::vector<Contact>& contacts() const { return contacts_; }
  Placement placement_of(const Contact& contact) const {
    return contact.placement != Contact::none ? placements_[contact.placement]
                                              : Placement{direction_of(contact.direction)};
  }

  /// By rank, the contacts with its blocks, in the order in which that rank lists them.
  const std::map<int, std::vector<int>>& in_order_of_peers() const { return of_peers_; }

  /// Runs `step`, and says in its errors which neighbour they are about.
  template <class Step>
  auto about(const Contact& contact, const Step& step) const {
    try {
      return step();
    } catch (const std::exception& error) {
      fail(name_of(contact), ": ", cause_of(error));
    }
  }

 private:
  struct Own {
    int kind, first, end, walls;
    bool are_all_aligned;
    std::array<int, 27> first_towards;
  };

  /// A contact, as its neighbour's rank is told of it.
  struct Claim {
    std::int64_t from, to;
    Placement placement;
    bool is_aligned;
    int kind, walls;
  };

  void add_contact(const BlockNeighbour& neighbour, int block, int rank_count);
  Claim claim_of(const Contact& contact) const;
  void match_within_rank();
  int accept(const Claim& claim, int rank);
  std::string name_of(const Contact& contact) const;

  const std::vector<Block>& blocks_;
  BlockRouting routing_;
  int rank_;
  bool has_levels_ = false;
  BlockKinds kinds_;
  std::unordered_map<std::int64_t, int> by_id_;
  std::vector<Own> own_;
  std::vector<Contact> contacts_;
  std::vector<Placement> placements_;
  std::map<int, std::vector<int>> of_peers_;
};

}  // namespace Sundog::Impl
