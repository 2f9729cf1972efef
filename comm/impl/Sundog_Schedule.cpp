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
  LinkKey key;
  FieldShape packed;  // dense, with its dimensions in the order of the sender's field
};

Offer offer_for(const LinkEnd& end, const FieldShape& field) {
  std::vector<int> fastest_first(field.rank);
  std::iota(fastest_first.begin(), fastest_first.end(), 0);
  std::stable_sort(fastest_first.begin(), fastest_first.end(),
                   [&](int a, int b) { return field.strides[a] < field.strides[b]; });
  Offer offer{end.key, {field.rank, field.element, end.extents, {}}};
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
  BoxPlace place = place_in(Schedule::first_field + end.field, 0, fields[end.field]);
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

BoxCopy copy_of(const LinkEnd& end, const std::vector<FieldShape>& fields, const BoxPlace& source,
                const BoxPlace& target) {
  return {fields[end.field].rank, fields[end.field].element, end.extents, source, target};
}

using Address = std::pair<int, LinkKey>;  // peer and key

void sort_by_address(std::vector<LinkEnd>& ends, const Links& links, int rank_count) {
  const auto address = [](const LinkEnd& end) { return Address(end.peer, end.key); };
  std::sort(ends.begin(), ends.end(),
            [&](const LinkEnd& a, const LinkEnd& b) { return address(a) < address(b); });
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const LinkEnd& end = ends[i];
    SUNDOG_IMPL_REQUIRE(end.peer >= 0 && end.peer < rank_count, links.describe(end.key),
                        ": the peer is rank ", end.peer, ", but there are ", rank_count, " ranks");
    SUNDOG_IMPL_REQUIRE(i == 0 || address(ends[i - 1]) != address(end), links.describe(end.key),
                        ": two links lead there");
  }
}

}  // namespace

Schedule::Schedule(const Communicator& comm, Links links) : fields_(links.fields) {
  Communicator::Letters letters;
  std::map<LinkKey, LinkEnd> local_sources;
  comm.together([&] {
    sort_by_address(links.sends, links, comm.size());
    sort_by_address(links.receives, links, comm.size());
    for (const LinkEnd& end : links.sends) {
      const Offer offer = offer_for(end, fields_[end.field]);
      const char* bytes = reinterpret_cast<const char*>(&offer);
      letters[end.peer].insert(letters[end.peer].end(), bytes, bytes + sizeof offer);
      if (end.peer == comm.rank()) {
        local_sources[end.key] = end;
      } else {
        sends_.push_back({end, place_in_message(outgoing_, outbox, end.peer, offer.packed)});
      }
    }
  });

  std::map<Address, FieldShape> offered;
  for (const auto& [peer, bytes] : comm.deliver(letters)) {
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(Offer)) {
      Offer offer{};
      std::memcpy(&offer, &bytes[at], sizeof offer);
      offered[{peer, offer.key}] = offer.packed;
    }
  }

  comm.together([&] {
    for (const LinkEnd& end : links.receives) {
      const auto offer = offered.extract({end.peer, end.key});
      SUNDOG_IMPL_REQUIRE(offer, links.describe(end.key), ": expected from rank ", end.peer,
                          ", which does not send it");
      const FieldShape& sent = offer.mapped();
      const FieldShape wanted = offer_for(end, fields_[end.field]).packed;
      SUNDOG_IMPL_REQUIRE(std::tie(sent.rank, sent.element, sent.extents) ==
                              std::tie(wanted.rank, wanted.element, wanted.extents),
                          links.describe(end.key), ": rank ", end.peer, " sends ", describe(sent),
                          ", but ", describe(wanted), " is expected");
      if (end.peer == comm.rank()) {
        local_.push_back({local_sources.at(end.key), end});
      } else {
        receives_.push_back({end, place_in_message(incoming_, inbox, end.peer, sent)});
      }
    }
    SUNDOG_IMPL_REQUIRE(offered.empty(), links.describe(offered.begin()->first.second),
                        ": sent by rank ", offered.begin()->first.first, ", but not expected");
  });
}

std::vector<BoxCopy> Schedule::copies_before_sending(const std::vector<FieldShape>& fields) const {
  std::vector<BoxCopy> copies;
  copies.reserve(sends_.size() + local_.size());
  for (const auto& [end, in_buffer] : sends_) {
    copies.push_back(copy_of(end, fields, place_in_field(end, fields), in_buffer));
  }
  for (const auto& [source, target] : local_) {
    copies.push_back(
        copy_of(source, fields, place_in_field(source, fields), place_in_field(target, fields)));
  }
  return copies;
}

std::vector<BoxCopy> Schedule::copies_after_receiving(const std::vector<FieldShape>& fields) const {
  std::vector<BoxCopy> copies;
  copies.reserve(receives_.size());
  for (const auto& [end, in_buffer] : receives_) {
    copies.push_back(copy_of(end, fields, in_buffer, place_in_field(end, fields)));
  }
  return copies;
}

}  // namespace Sundog::Impl
