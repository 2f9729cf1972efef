#include <impl/base/Sundog_Require.hpp>
#include <impl/exchange/Sundog_LinkChecks.hpp>
#include <impl/exchange/Sundog_MatchedLinks.hpp>
#include <impl/field/Sundog_BoundFields.hpp>

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>

namespace Sundog::Impl {
namespace {

using Address = std::tuple<int, int, LinkKey>;  // peer, pulse and key

/// What a sender tells the receiver about a link.
struct Offer {
  int pulse;
  LinkKey key;
  FieldShape packed;
  int field;
};

/// Collective. Settles what all ranks must see alike.
MatchedLinks outline_of(const Communicator& comm, const Links& links) {
  std::int64_t pulses = 0;
  std::array<std::int64_t, 3> images = {};
  comm.together([&] {
    SUNDOG_IMPL_REQUIRE(links.row_count >= 0 && links.row_count <= std::numeric_limits<int>::max(),
                        links.row_count, " rows are outside [0, 2^31)");
    for (const auto* ends : {&links.sends, &links.receives}) {
      for (const LinkEnd& end : *ends) {
        validate_end(links, end, comm.size());
        pulses = std::max<std::int64_t>(pulses, end.pulse + 1);
      }
    }
    for (const LinkEnd& send : links.sends) {
      for (int axis = 0; axis < 3; ++axis) images[axis] |= send.image[axis] != 0 ? 1 : 0;
    }
    const std::vector<int>& starts = links.stage_starts;
    SUNDOG_IMPL_REQUIRE(
        starts.empty() || (starts[0] == 0 && std::is_sorted(starts.begin(), starts.end()) &&
                           starts.back() >= pulses && starts.back() <= max_pulses),
        "stage_starts must rise from 0 to the number of pulses, at least ", pulses);
  });
  std::int64_t stages = 0;
  for (const int start : links.stage_starts) stages = (stages * 4099 + start + 1) % 1'000'000'007;
  const auto [most_pulses, has_boxes, most_stages, minus_least_stages, a, b, c] = comm.largest<7>(
      {pulses, links.examples.empty() ? 0 : 1, stages, -stages, images[0], images[1], images[2]});
  SUNDOG_IMPL_REQUIRE(most_stages == -minus_least_stages, "the ranks give different stage_starts");

  MatchedLinks matched = {has_boxes == 0,
                          shapes_of(links.examples),
                          links.stage_starts,
                          {a > 0, b > 0, c > 0},
                          true,
                          {}};
  for (int pulse = 0; links.stage_starts.empty() && pulse <= most_pulses; ++pulse)
    matched.stage_starts.push_back(pulse);
  return matched;
}

/// One end of a link. Rows are the first dimension of the region.
struct LinkRange {
  FieldRegion region;
  int index;  // among the sends or the receives
};

class Matcher {
 public:
  Matcher(const Links& links, int rank, MatchedLinks& matched)
      : links_(links), rank_(rank), matched_(matched) {}

  std::map<int, std::vector<Offer>> place_sends() {
    std::map<int, std::vector<Offer>> offers;
    sends_ = ranges_of(links_.sends);
    for (const auto& [address, range] : sends_) {
      const auto& [peer, pulse, key] = address;
      offers[peer].push_back({pulse, key, packed_shape_of(range), range.region.field});
      if (peer != rank_) place(address, range.index, MatchedLink::remote, offers[peer].back());
    }
    return offers;
  }

  void place_receives(const std::map<int, std::vector<Offer>>& by_peer) {
    std::map<Address, Offer> offers;
    for (const auto& [peer, of_peer] : by_peer) {
      for (const Offer& offer : of_peer) offers[{peer, offer.pulse, offer.key}] = offer;
    }
    for (const auto& [address, range] : ranges_of(links_.receives)) {
      const int peer = std::get<0>(address);
      const auto offer = offers.extract(address);
      SUNDOG_IMPL_REQUIRE(offer, name(address), ": expected from rank ", peer,
                          ", which does not send it");
      const FieldShape& sent = offer.mapped().packed;
      if (offer.mapped().field != range.region.field) matched_.joins_like_fields = false;
      const FieldShape wanted = packed_shape_of(range);
      SUNDOG_IMPL_REQUIRE(sent.is_like(wanted), name(address), ": rank ", peer, " sends ",
                          in_words(sent), ", but ", in_words(wanted), " is expected");
      place(address, peer == rank_ ? sends_.at(address).index : MatchedLink::remote, range.index,
            offer.mapped());
    }
    if (offers.empty()) return;
    const Address& unexpected = offers.begin()->first;
    fail(name(unexpected), ": sent by rank ", std::get<0>(unexpected), ", but not expected");
  }

 private:
  std::string name(const Address& address) const {
    return name_of(links_, std::get<1>(address), std::get<2>(address));
  }

  std::string in_words(const FieldShape& packed) const {
    return matched_.of_rows ? concatenate("a count of ", packed.extents[0]) : describe(packed);
  }

  FieldShape packed_shape_of(const LinkRange& range) const {
    return matched_.of_rows ? FieldShape{1, {}, range.region.extents, {}}
                            : packed_shape(range.region, matched_.fields);
  }

  FieldRegion region_of(const LinkEnd& end, const Address& address) const {
    const auto* box = std::get_if<FieldRegion>(&end.selection);
    SUNDOG_IMPL_REQUIRE((box == nullptr) == matched_.of_rows, name(address),
                        ": a plan has either boxes and examples, or rows and no examples");
    if (box != nullptr) {
      if (!lies_within(*box, matched_.fields)) fail_region(*box, matched_.fields, name(address));
      return *box;
    }
    const auto* range = std::get_if<RowRange>(&end.selection);
    return {0, {range != nullptr ? range->first : 0}, {row_count_of(end.selection)}};
  }

  std::map<Address, LinkRange> ranges_of(const std::vector<LinkEnd>& ends) const {
    std::map<Address, LinkRange> ranges;
    for (int index = 0; index < int(ends.size()); ++index) {
      const Address address = {ends[index].peer, ends[index].pulse, ends[index].key};
      const bool is_new = ranges.insert({address, {region_of(ends[index], address), index}}).second;
      SUNDOG_IMPL_REQUIRE(is_new, name(address), ": two links lead there");
    }
    return ranges;
  }

  void place(const Address& address, int send, int receive, const Offer& offer) {
    if ((matched_.of_rows ? offer.packed.extents[0] : packed_bytes(offer.packed)) == 0) return;
    const int peer = std::get<0>(address);
    matched_.links.push_back(
        {offer.pulse, peer == rank_ ? no_peer : peer, send, receive, offer.packed, offer.field});
  }

  const Links& links_;
  int rank_;
  MatchedLinks& matched_;
  std::map<Address, LinkRange> sends_;
};

}  // namespace

MatchedLinks match_links(const Communicator& comm, const Links& links) {
  MatchedLinks matched = outline_of(comm, links);
  Matcher matcher(links, comm.rank(), matched);
  std::map<int, std::vector<Offer>> offers;
  comm.together([&] { offers = matcher.place_sends(); });
  offers = comm.deliver(offers);
  comm.together([&] { matcher.place_receives(offers); });

  const auto order_of = [&](const MatchedLink& link) {
    const LinkEnd& end =
        link.side() == owner_side ? links.sends[link.send] : links.receives[link.receive];
    return std::tie(end.pulse, end.key, end.peer);
  };
  std::sort(matched.links.begin(), matched.links.end(),
            [&](const auto& a, const auto& b) { return order_of(a) < order_of(b); });
  return matched;
}

}  // namespace Sundog::Impl
