#include <impl/Sundog_FieldChecks.hpp>
#include <impl/Sundog_Require.hpp>
#include <impl/Sundog_Schedule.hpp>

#include <algorithm>
#include <cstring>
#include <map>
#include <tuple>
#include <utility>

namespace Sundog::Impl {
namespace {

/// What a sender tells the receiver about a link.
struct Offer {
  int pulse;
  LinkKey key;
  FieldShape packed;
};

/// Appends a box to the peer's message.
BoxPlace place_in_message(std::vector<Message>& messages, int array, int peer,
                          const FieldShape& packed) {
  const std::int64_t offset = total_bytes(messages);
  if (messages.empty() || messages.back().peer != peer) messages.push_back({peer, offset, 0});
  messages.back().bytes += packed_bytes(packed);
  return place_in(array, offset, packed);
}

using Address = std::tuple<int, int, LinkKey>;  // peer, pulse and key

Address address_of(const LinkEnd& end) { return {end.peer, end.pulse, end.key}; }

void sort_by_address(std::vector<LinkEnd>& ends, const Links& links, int rank_count) {
  std::sort(ends.begin(), ends.end(),
            [&](const LinkEnd& a, const LinkEnd& b) { return address_of(a) < address_of(b); });
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const LinkEnd& end = ends[i];
    SUNDOG_IMPL_REQUIRE(end.peer >= 0 && end.peer < rank_count, links.describe(end.key),
                        ": the peer is rank ", end.peer, ", but there are ", rank_count, " ranks");
    SUNDOG_IMPL_REQUIRE(i == 0 || address_of(ends[i - 1]) != address_of(end),
                        links.describe(end.key), ": two links lead there");
  }
}

std::map<Address, FieldShape> offers_in(const Communicator::Letters& letters) {
  std::map<Address, FieldShape> offers;
  for (const auto& [peer, bytes] : letters) {
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(Offer)) {
      Offer offer{};
      std::memcpy(&offer, &bytes[at], sizeof offer);
      offers[{peer, offer.pulse, offer.key}] = offer.packed;
    }
  }
  return offers;
}

/// Takes the offer that belongs to a receiving end.
FieldShape accept_offer(std::map<Address, FieldShape>& offers, const LinkEnd& end,
                        const Links& links) {
  const auto offer = offers.extract(address_of(end));
  SUNDOG_IMPL_REQUIRE(offer, links.describe(end.key), ": expected from rank ", end.peer,
                      ", which does not send it");
  const FieldShape& sent = offer.mapped();
  const FieldShape wanted = packed_shape(end.region, links.fields);
  SUNDOG_IMPL_REQUIRE(sent.is_like(wanted), links.describe(end.key), ": rank ", end.peer, " sends ",
                      describe(sent), ", but ", describe(wanted), " is expected");
  return sent;
}

}  // namespace

std::vector<ScheduledPulse> schedule_links(const Communicator& comm, Links links) {
  std::vector<ScheduledPulse> pulses(links.stage_starts.back());
  Communicator::Letters letters;
  std::map<Address, LinkEnd> local_owners;
  comm.together([&] {
    sort_by_address(links.sends, links, comm.size());
    sort_by_address(links.receives, links, comm.size());
    for (const LinkEnd& end : links.sends) {
      const Offer offer{end.pulse, end.key, packed_shape(end.region, links.fields)};
      const char* bytes = reinterpret_cast<const char*>(&offer);
      letters[end.peer].insert(letters[end.peer].end(), bytes, bytes + sizeof offer);
      ScheduledPulse& pulse = pulses.at(end.pulse);
      if (end.peer == comm.rank()) {
        local_owners[address_of(end)] = end;
      } else {
        pulse.owners.push_back(
            {end,
             place_in_message(pulse.owner_messages, owner_buffer, end.peer, offer.packed),
             {}});
      }
    }
  });

  std::map<Address, FieldShape> offers = offers_in(comm.deliver(letters));
  comm.together([&] {
    for (const LinkEnd& end : links.receives) {
      const FieldShape sent = accept_offer(offers, end, links);
      ScheduledPulse& pulse = pulses.at(end.pulse);
      if (end.peer == comm.rank()) {
        pulse.owners.push_back({local_owners.at(address_of(end)), {}, end.region});
      } else {
        pulse.ghosts.push_back(
            {end.region, place_in_message(pulse.ghost_messages, ghost_buffer, end.peer, sent)});
      }
    }
    if (offers.empty()) return;
    const auto& [peer, pulse, key] = offers.begin()->first;
    fail(links.describe(key), ": sent by rank ", peer, ", but not expected");
  });
  for (ScheduledPulse& pulse : pulses) {
    std::stable_sort(pulse.owners.begin(), pulse.owners.end(),
                     [](const auto& a, const auto& b) { return a.end.key < b.end.key; });
  }
  return pulses;
}

std::vector<PlacedRegion> ScheduledPulse::placed_owners(const FieldShapes& fields) const {
  std::vector<PlacedRegion> placed;
  placed.reserve(owners.size());
  for (const auto& [end, in_buffer, local] : owners)
    placed.push_back({end.region, local ? place_of(*local, fields) : in_buffer});
  return placed;
}

}  // namespace Sundog::Impl
