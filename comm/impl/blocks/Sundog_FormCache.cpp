#include <impl/blocks/Sundog_FormCache.hpp>

namespace Sundog::Impl {

template <class Make>
FormRange FormCache::cached(std::uint64_t key, const Contact& contact, const Make& make) {
  auto& latest = latest_[contact.direction];
  if (latest.first == key) return latest.second;
  auto known = ranges_.find(key);
  if (known == ranges_.end()) {
    const std::vector<GhostForm> made = blocks_.about(contact, make);
    known = ranges_.insert({key, {int(forms_.size()), int(forms_.size() + made.size())}}).first;
    forms_.insert(forms_.end(), made.begin(), made.end());
  }
  latest = *known;
  return known->second;
}

FormRange FormCache::of_aligned(const Contact& contact) {
  const int own = blocks_.kind_of(contact.block);
  const std::uint64_t key =
      mixed(std::uint64_t(own) << 32 | contact.kind, contact.walls << 8 | contact.direction);
  return cached(key, contact, [&] {
    return aligned_forms(blocks_.kinds()[own], blocks_.kinds()[contact.kind],
                         direction_of(contact.direction), pulses_, contact.walls);
  });
}

FormRange FormCache::of_placed(const Holder& holder, const BlockKind& own) {
  const auto is_rival = [&](const Holder& other) {
    constexpr std::array<bool, 3> all = {true, true, true};
    return other.precedence < holder.precedence &&
           !other.cells.closed(all).within(holder.cells.closed(all)).is_empty();
  };
  const bool is_before_receiver =
      own.is_staggered && holder.precedence < holders_.back().precedence;
  std::uint64_t key = mixed(mixed(own.hash, holder.hash), is_before_receiver ? 1 : 0);
  for (std::size_t h = 0; h + 1 < holders_.size() && own.is_staggered; ++h)
    key = is_rival(holders_[h]) ? mixed(key, holders_[h].hash) : key;
  return cached(key, *holder.contact, [&] {
    Precedence precedence = {{}, is_before_receiver};
    for (std::size_t h = 0; h + 1 < holders_.size() && own.is_staggered; ++h) {
      if (is_rival(holders_[h])) precedence.rivals.push_back(holders_[h].cells);
    }
    return placed_forms(own, blocks_.kinds()[holder.contact->kind], holder.placement, pulses_,
                        precedence);
  });
}

// A shared value belongs to the finest block that has it, then to the lowest id and rank. If that
// block has it twice, across a periodic boundary, the copy with the lower indices is the owner.
void FormCache::list_holders(int block) {
  const BlockKind& own = blocks_.kinds()[blocks_.kind_of(block)];
  holders_.clear();
  for (int c = blocks_.first_contact(block); c < blocks_.end_contact(block); ++c) {
    const Contact& contact = blocks_.contacts()[c];
    const BlockKind& other = blocks_.kinds()[contact.kind];
    const Placement placement = blocks_.placement_of(contact);
    const int depth = placement.level == BlockLevel::finer     ? -1
                      : placement.level == BlockLevel::coarser ? 1
                                                               : 0;
    Holder& holder = holders_.emplace_back(
        Holder{&contact,
               placement,
               blocks_.about(contact, [&] { return placement.box(own, other); }),
               mixed(other.hash, placement.hash()),
               {depth, contact.id, contact.rank}});
    for (int a = 0; a < 3; ++a) {
      holder.precedence[5 - placement.orientation.axes[a]] =
          placement.orientation.mirrored[a] ? holder.cells.end[a] : -holder.cells.begin[a];
    }
    const bool is_itself = contact.id == blocks_.id_of(block) && contact.rank == rank_;
    SUNDOG_IMPL_REQUIRE(
        !own.is_staggered || !is_itself || !Placement::is_turned(placement.orientation), "block ",
        contact.id,
        " is its own neighbour with other axes, so the shared "
        "values of its staggered fields have no one owner; cut it in two");
  }
  holders_.push_back({nullptr, {}, {}, 0, {0, blocks_.id_of(block), rank_}});
}

void FormCache::require_disjoint() const {
  for (std::size_t a = 0; a + 1 < holders_.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      blocks_.about(*holders_[a].contact, [&] {
        SUNDOG_IMPL_REQUIRE(holders_[a].cells.within(holders_[b].cells).is_empty(),
                            "it overlaps block ", holders_[b].contact->id, ", which is named ",
                            holders_[b].placement.text());
      });
    }
  }
}

void FormCache::find(int block, std::vector<FormRange>& by_contact) {
  const BlockKind& own = blocks_.kinds()[blocks_.kind_of(block)];
  const int first = blocks_.first_contact(block);
  const int end = blocks_.end_contact(block);
  if (blocks_.are_all_aligned(block) && !own.is_staggered) {
    for (int c = first; c < end; ++c) by_contact[c] = of_aligned(blocks_.contacts()[c]);
    return;
  }
  list_holders(block);
  std::uint64_t neighbourhood = own.hash;
  for (const Holder& holder : holders_) neighbourhood = mixed(neighbourhood, holder.hash);
  if (disjoint_.insert(neighbourhood).second) require_disjoint();
  for (int c = first; c < end; ++c) by_contact[c] = of_placed(holders_[c - first], own);
}

}  // namespace Sundog::Impl
