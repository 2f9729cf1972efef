#pragma once

// A caller's links, with their two ends matched.

#include <impl/context/Sundog_Communicator.hpp>
#include <impl/exchange/Sundog_Schedule.hpp>
#include <impl/pack/Sundog_Places.hpp>

#include <array>
#include <vector>

namespace Sundog {
struct Links;
}

namespace Sundog::Impl {

struct MatchedLink {
  static constexpr int remote = -1;

  int pulse, peer;
  int send, receive;  // places in the caller's lists, or `remote`
  FieldShape packed;  // of a box in the sender's order; of rows, their number
  int sender_field;

  Side side() const { return send == remote ? ghost_side : owner_side; }
};

struct MatchedLinks {
  bool of_rows = true;
  FieldShapes fields;  // of boxes
  std::vector<int> stage_starts;
  std::array<bool, 3> has_images = {};  // along each box vector, on any rank
  bool joins_like_fields = true;        // each box that arrives is from the field of its own index

  /// By pulse, and then by key and peer, so that sums do not depend on which rank holds a
  /// neighbour. Empty links are left out.
  std::vector<MatchedLink> links;
};

/// Collective. Throws on all ranks if the two ends of any link disagree.
MatchedLinks match_links(const Communicator& comm, const Links& links);

}  // namespace Sundog::Impl
