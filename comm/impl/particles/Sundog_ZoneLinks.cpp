#include <impl/particles/Sundog_ZoneLinks.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <map>

namespace Sundog::Impl {
namespace {

constexpr std::int64_t most_rows = std::numeric_limits<int>::max();

std::array<int, 3> negated(const std::array<int, 3>& v) { return {-v[0], -v[1], -v[2]}; }

/// Enough that none of the zones of a large run outgrows it by chance.
int room_for(int count) {
  return int(std::min<double>(most_rows, 1.125 * count + 8 * std::sqrt(count) + 32));
}

}  // namespace

ZoneLinks::ZoneLinks(const Cells& cells, int rank, ParticleRouting routing)
    : pattern_(cells.pattern()), rank_(rank), is_staged_(routing == ParticleRouting::staged) {
  for (int axis = 0; axis < 3; ++axis) {
    stage_starts_.push_back(stage_starts_.back() + pattern_.pulses[axis]);
    links_.has_images[axis] = pattern_.periodic[axis] && pattern_.pulses[axis] > 0;
  }
  links_.have_rising_rows = true;
  add_zones(cells);
  add_picks(cells.ghost_tests());
  add_told();
  choose_pulses();
  counts_.resize(slot(owned_places, 0));
  rooms_ = counts_;
  first_rows_.resize(zone_count());
}

void ZoneLinks::add_zones(const Cells& cells) {
  std::map<CellOffset, int> numbers;
  for (const CellOffset& offset : cells.zones()) {
    const int axis = offset[2] != 0 ? 2 : offset[1] != 0 ? 1 : 0;
    CellOffset side = {};
    side[axis] = std::clamp(offset[axis], -1, 1);
    CellOffset parent = offset;
    parent[axis] -= side[axis];
    numbers[offset] = zone_count();
    zones_.push_back({offset, cells.at(offset), cells.at(negated(offset)), cells.at(side),
                      cells.at(negated(side)), numbers.at(parent),
                      stage_starts_[axis] + std::abs(offset[axis]) - 1});
  }
}

void ZoneLinks::add_picks(const CellTests& tests) {
  picks_.assign(zone_count(), {{CellTests::outside, CellTests::outside, CellTests::outside}});
  for (int z = 1; z < zone_count(); ++z) {
    if (!zones_[z].receiver) continue;
    int* const own = picks_[z].tests;
    for (int axis = 0, used = 0; axis < 3; ++axis) {
      const int step = zones_[z].offset[axis];
      if (step != 0) std::fill(own + used++, own + 3, tests.test_of(axis, step));
    }
    if (is_staged_ && zones_[z].parent != 0) picks_[z].parent = zones_[z].parent;
  }
}

void ZoneLinks::add_told() {
  for (int z = 1; z < zone_count(); ++z) {
    const Zone& zone = zones_[z];
    if (zone.receiver) told_.push_back({zone.receiver->rank, slot(owned, z), slot(owned, z)});
    if (zone.owner) heard_.push_back({zone.owner->rank, slot(held, z), slot(held, z)});
    if (!is_staged_ || zone.parent == 0) continue;
    const Zone& parent = zones_[zone.parent];
    if (parent.receiver)
      told_.push_back({parent.receiver->rank, slot(owned, z), slot(owned_places, z)});
    if (parent.owner)
      heard_.push_back({parent.owner->rank, slot(handed_on, z), slot(handed_on, z)});
  }
  const auto slots_of = [](const std::vector<Told>& lists) {
    std::vector<CountExchange::Slot> slots;
    slots.reserve(lists.size());
    for (const Told& list : lists) slots.push_back({list.peer, list.count_slot});
    return slots;
  };
  exchange_ = {slots_of(told_), slots_of(heard_)};
}

// If only the last pulse leaves a rank, the direct links send the same messages as the staged ones.
// A call of all stages then takes them instead, and needs fewer launches.
void ZoneLinks::choose_pulses() {
  if (!is_staged_) stage_starts_ = {0, 1};
  list_pulse_ = stage_starts_.back();
  int remote_pulses = 0;
  bool last_is_remote = false;
  for (int axis = 0; axis < 3; ++axis) {
    if (pattern_.pulses[axis] == 0) continue;
    last_is_remote = pattern_.ranks[axis] > 1;
    remote_pulses += last_is_remote ? pattern_.pulses[axis] : 0;
  }
  if (!is_staged_) direct_pulse_ = 0;
  if (is_staged_ && list_pulse_ > 1 && remote_pulses == (last_is_remote ? 1 : 0))
    direct_pulse_ = list_pulse_++;
}

Schedule ZoneLinks::make_room(std::int64_t bytes_per_row) {
  for (std::size_t s = 0; s < rooms_.size(); ++s)
    rooms_[s] = std::max(rooms_[s], room_for(counts_[s]));
  starts_ = {0};
  for (int s = 0; s < slot(owned_places, zone_count()); ++s)
    starts_.push_back(starts_.back() + rooms_[s % rooms_.size()]);
  const std::int64_t ghost_room = starts_[slot(handed_on, 0)] - starts_[slot(held, 0)];
  SUNDOG_IMPL_REQUIRE(list_size() <= most_rows && home_count_ + ghost_room <= most_rows,
                      "a rank would have 2^31 or more rows, or entries in its lists of ghosts");
  most_home_rows_ = int(most_rows - ghost_room);

  // What a rank tells itself is read where it lies.
  auto told = told_.begin();
  for (const Told& heard : heard_) {
    if (heard.peer != rank_) continue;
    told = std::find_if(told, told_.end(), [&](const Told& each) { return each.peer == rank_; });
    starts_[heard.list_slot] = starts_[told++->list_slot];
  }
  for (int z = 1; z < zone_count(); ++z) {
    if (!zones_[z].receiver) continue;
    picks_[z].rows_at = int(starts_[slot(owned, z)]);
    picks_[z].places_at = int(starts_[slot(owned_places, z)]);
  }

  Schedule schedule(stage_starts_);
  if (direct_pulse_ > 0) schedule.whole = {schedule.add_pulse_like(direct_pulse_ - 1), list_pulse_};
  schedule.add_pulse();
  describe(rooms_, nullptr);
  for (const RowLink& link : links_.links) {
    const std::int64_t unit_bytes = link.pulse == list_pulse_ ? sizeof(int) : bytes_per_row;
    schedule.add_room(link.pulse, link.side, link.peer, link.count * unit_bytes);
  }
  has_room_ = true;
  return schedule;
}

void ZoneLinks::add_link(int pulse, int zone, const Cells::Neighbour& to, int count,
                         const RowSpan& rows) {
  links_.links.push_back({pulse,
                          owner_side,
                          peer_of(to),
                          count,
                          rows,
                          {nullptr, first_rows_[zone]},
                          negated(to.image)});
}

void ZoneLinks::describe(const std::vector<int>& counts, const int* lists) {
  const auto list_of = [&](List list, int z) {
    return lists != nullptr ? lists + starts_[slot(list, z)] : nullptr;
  };
  const auto receive = [&](int pulse, int z, const Cells::Neighbour& from) {
    if (from.rank == rank_) return;
    links_.links.push_back(
        {pulse, ghost_side, from.rank, counts[slot(held, z)], {nullptr, first_rows_[z]}});
  };
  links_.links.clear();
  links_.home_count = links_.row_count = home_count_;
  for (int z = 1; z < zone_count(); ++z) {
    first_rows_[z] = links_.row_count;
    links_.row_count += zones_[z].owner ? counts[slot(held, z)] : 0;
  }
  for (int z = 1; z < zone_count() && is_staged_; ++z) {
    const Zone& zone = zones_[z];
    const List list = zone.parent == 0 ? owned : handed_on;
    if (zone.next && zones_[zone.parent].owner)
      add_link(zone.pulse, z, *zone.next, counts[slot(list, z)],
               {list_of(list, z), first_rows_[zone.parent]});
    if (zone.owner) receive(zone.pulse, z, *zone.previous);
  }
  for (int z = 1; z < zone_count() && direct_pulse_ >= 0; ++z) {
    const Zone& zone = zones_[z];
    if (zone.receiver)
      add_link(direct_pulse_, z, *zone.receiver, counts[slot(owned, z)], {list_of(owned, z)});
    if (zone.owner) receive(direct_pulse_, z, *zone.owner);
  }
  link_told(counts);
}

void ZoneLinks::link_told(const std::vector<int>& counts) {
  for (const Side side : {owner_side, ghost_side}) {
    for (const auto& [peer, count_slot, list_slot] : side == owner_side ? told_ : heard_) {
      if (peer == rank_) continue;
      links_.links.push_back(
          {list_pulse_, side, peer, counts[count_slot], {nullptr, int(starts_[list_slot])}});
    }
  }
}

const RowLinks& ZoneLinks::links(const int* lists) {
  describe(counts_, lists);
  ghost_zones_.clear();
  indices_at_.clear();
  for (int z = 1; z < zone_count(); ++z) {
    const Zone& zone = zones_[z];
    if (!zone.owner) continue;
    ghost_zones_.push_back({zone.offset,
                            zone.owner->rank,
                            zone.owner->image,
                            {first_rows_[z], counts_[slot(held, z)]}});
    indices_at_.push_back(int(starts_[slot(held, z)]));
  }
  return links_;
}

}  // namespace Sundog::Impl
