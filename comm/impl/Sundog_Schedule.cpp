#include <impl/Sundog_FieldChecks.hpp>
#include <impl/Sundog_Inline.hpp>
#include <impl/Sundog_Require.hpp>
#include <impl/Sundog_Schedule.hpp>

#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

namespace Sundog::Impl {
namespace {

/// What a sender tells the receiver about a link.
struct Offer {
  int pulse;
  LinkKey key;
  FieldShape packed;  // dense, with its dimensions in the order of the sender's field
};

Offer offer_for(const LinkEnd& end, const FieldShape& field) {
  std::vector<int> fastest_first(field.rank);
  std::iota(fastest_first.begin(), fastest_first.end(), 0);
  std::stable_sort(fastest_first.begin(), fastest_first.end(),
                   [&](int a, int b) { return field.strides[a] < field.strides[b]; });
  Offer offer{end.pulse, end.key, {field.rank, field.element, end.extents, {}}};
  std::int64_t stride = 1;
  for (const int d : fastest_first) {
    offer.packed.strides[d] = stride;
    stride *= end.extents[d];
  }
  return offer;
}

BoxPlace place_in(int array, std::int64_t offset, const FieldShape& shape) {
  BoxPlace place{array, offset, {}};
  for (int d = 0; d < shape.rank; ++d) place.strides[d] = shape.strides[d] * shape.element.bytes;
  return place;
}

BoxPlace place_in_field(const LinkEnd& end, const std::vector<FieldShape>& fields) {
  BoxPlace place = place_in(first_field + end.field, 0, fields[end.field]);
  for (int d = 0; d < max_field_rank; ++d) place.offset += end.begin[d] * place.strides[d];
  return place;
}

/// Appends a box to the peer's message. Boxes are padded, so that every scalar type stays aligned.
BoxPlace place_in_message(std::vector<Message>& messages, int array, int peer,
                          const FieldShape& packed) {
  constexpr std::int64_t alignment = 8;
  const std::int64_t offset = total_bytes(messages);
  if (messages.empty() || messages.back().peer != peer) messages.push_back({peer, offset, 0});
  std::int64_t bytes = packed.element.bytes;
  for (int d = 0; d < packed.rank; ++d) bytes *= packed.extents[d];
  messages.back().bytes += divide_up(bytes, alignment) * alignment;
  return place_in(array, offset, packed);
}

BoxShape shape_of(const LinkEnd& end, const std::vector<FieldShape>& fields) {
  return {fields[end.field].rank, fields[end.field].element, end.extents};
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
  const FieldShape wanted = offer_for(end, links.fields[end.field]).packed;
  SUNDOG_IMPL_REQUIRE(std::tie(sent.rank, sent.element, sent.extents) ==
                          std::tie(wanted.rank, wanted.element, wanted.extents),
                      links.describe(end.key), ": rank ", end.peer, " sends ", describe(sent),
                      ", but ", describe(wanted), " is expected");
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
      const Offer offer = offer_for(end, links.fields[end.field]);
      const char* bytes = reinterpret_cast<const char*>(&offer);
      letters[end.peer].insert(letters[end.peer].end(), bytes, bytes + sizeof offer);
      ScheduledPulse& pulse = pulses.at(end.pulse);
      if (end.peer == comm.rank()) {
        local_owners[address_of(end)] = end;
      } else {
        pulse.owners.push_back(
            {end, place_in_message(pulse.owner_messages, owner_buffer, end.peer, offer.packed)});
      }
    }
  });

  std::map<Address, FieldShape> offers = offers_in(comm.deliver(letters));
  comm.together([&] {
    for (const LinkEnd& end : links.receives) {
      const FieldShape sent = accept_offer(offers, end, links);
      ScheduledPulse& pulse = pulses.at(end.pulse);
      if (end.peer == comm.rank()) {
        pulse.local.push_back({local_owners.at(address_of(end)), end});
      } else {
        pulse.ghosts.push_back(
            {end, place_in_message(pulse.ghost_messages, ghost_buffer, end.peer, sent)});
      }
    }
    if (offers.empty()) return;
    const auto& [peer, pulse, key] = offers.begin()->first;
    fail(links.describe(key), ": sent by rank ", peer, ", but not expected");
  });
  return pulses;
}

std::vector<BoxCopy> ScheduledPulse::forward_pack(const Shapes& fields) const {
  std::vector<BoxCopy> copies;
  copies.reserve(owners.size() + local.size());
  for (const auto& [end, in_buffer] : owners) {
    copies.push_back({shape_of(end, fields), place_in_field(end, fields), in_buffer});
  }
  for (const auto& [owner, ghost] : local) {
    copies.push_back(
        {shape_of(owner, fields), place_in_field(owner, fields), place_in_field(ghost, fields)});
  }
  return copies;
}

std::vector<BoxCopy> ScheduledPulse::forward_unpack(const Shapes& fields) const {
  std::vector<BoxCopy> copies = reverse_pack(fields);
  for (BoxCopy& copy : copies) std::swap(copy.source, copy.target);
  return copies;
}

std::vector<BoxCopy> ScheduledPulse::reverse_pack(const Shapes& fields) const {
  std::vector<BoxCopy> copies;
  copies.reserve(ghosts.size());
  for (const auto& [end, in_buffer] : ghosts) {
    copies.push_back({shape_of(end, fields), place_in_field(end, fields), in_buffer});
  }
  return copies;
}

// In the order of the keys, so that the sums do not depend on which rank holds a neighbour.
std::vector<BoxSum> ScheduledPulse::reverse_unpack(const Shapes& fields) const {
  std::vector<BufferedLink> arrivals = owners;
  for (const auto& [owner, ghost] : local)
    arrivals.push_back({owner, place_in_field(ghost, fields)});
  std::sort(arrivals.begin(), arrivals.end(), [](const BufferedLink& a, const BufferedLink& b) {
    return std::tie(a.end.key, a.end.peer) < std::tie(b.end.key, b.end.peer);
  });
  std::vector<BoxAddend> addends;
  addends.reserve(arrivals.size());
  for (const auto& [end, source] : arrivals) {
    addends.push_back({shape_of(end, fields), end.begin,
                       place_in(first_field + end.field, 0, fields[end.field]), source});
  }
  return split_overlaps(addends);
}

}  // namespace Sundog::Impl
