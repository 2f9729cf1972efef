#include <impl/boxes/Sundog_BoxChunking.hpp>

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>

namespace Sundog::Impl {
namespace {

/// Larger boxes repay being sorted by address and joined with their twins.
constexpr std::int64_t most_stamped_bytes = 16 << 10;

/// One thread or team adds this much to a field, link by link. More is split so that all can help.
constexpr std::int64_t most_series_bytes = 128 << 10;

BoxShape shape_of(const BoxForm& form) {
  return {form.packed.rank, form.packed.element, form.packed.extents};
}

}  // namespace

CallFields::CallFields(const BoxLinks& links, const std::vector<int>& only_fields) {
  SUNDOG_IMPL_REQUIRE(
      only_fields.empty() || (only_fields.front() >= 0 &&
                              std::adjacent_find(only_fields.begin(), only_fields.end(),
                                                 std::greater_equal<>()) == only_fields.end()),
      "the numbers in only_fields must rise, from 0 or more");
  if (!only_fields.empty() && !links.numbers.empty()) {
    const int most = *std::max_element(links.numbers.begin(), links.numbers.end());
    SUNDOG_IMPL_REQUIRE(only_fields.back() <= most, "only_fields has ", only_fields.back(),
                        ", but the planned fields end with ", most);
    numbers.resize(most + 1);
    for (const int number : only_fields) numbers[number] = true;
  }
  planned.reserve(links.fields.size());
  for (std::size_t f = 0; f < links.fields.size(); ++f) {
    places.push_back(takes(links.numbers[f]) ? int(planned.size()) : left_out);
    if (places.back() != left_out) planned.push_back(links.fields[f]);
  }
}

BoxChunking::BoxChunking(const BoxLinks& links, const Transit& transit, const Request& request,
                         const CallFields& taken, int workers, Chunks& chunks,
                         std::vector<LevelTransfer>& transfers)
    : links_(links),
      transit_(transit),
      flow_(request.flow),
      taken_(taken),
      workers_(workers),
      chunks_(chunks),
      transfers_(transfers),
      stamps_(2 * links.forms.size()) {
  std::map<std::pair<int, FieldIndices>, int> numbers;
  for (std::size_t f = 0; f < request.fields.size(); ++f) {
    const FieldShape& shape = request.fields[f].impl_shape();
    const auto [entry, is_new] =
        numbers.try_emplace({shape.element.bytes, shape.strides}, int(layouts_.size()));
    if (is_new) layouts_.push_back(shape);
    layout_of_.push_back(entry->second);
  }
}

BoxChunking::End BoxChunking::end_in(int field, const BoxForm& form) const {
  const int place = taken_.places[field];
  SUNDOG_IMPL_REQUIRE(place != CallFields::left_out, "only_fields has field ", form.owner_number,
                      ", but not field ", links_.numbers[field], ", whose ghosts it fills");
  return {first_field + place, layout_of_[place], 0};
}

/// The adjoint of the transfers needs those of one field together, and a CPU's cache likes it too.
void BoxChunking::sort_by_owner() {
  const std::vector<BoxLink>& all = *of_phase_;
  const auto by_owner = [](const BoxLink& a, const BoxLink& b) {
    return a.owner_field < b.owner_field;
  };
  order_.clear();
  if (std::is_sorted(all.begin(), all.end(), by_owner)) return;
  std::vector<int> starts(links_.fields.size() + 1);
  for (const BoxLink& link : all) ++starts[link.owner_field + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  order_.resize(all.size());
  for (int l = 0; l < int(all.size()); ++l) order_[starts[all[l].owner_field]++] = l;
}

void BoxChunking::place_in_messages(const Phase& phase, const Channels& channels) {
  bytes_.assign(channels.size(), 0);
  message_offsets_.resize(channels.empty() ? 0 : of_phase_->size());
  for (std::size_t l = 0; l < message_offsets_.size(); ++l) {
    const BoxLink& link = (*of_phase_)[l];
    if (link.peer == no_peer || !taken_.takes(links_.forms[link.form].owner_number)) continue;
    const int c = channel_to(link.peer, channels);
    message_offsets_[l] = bytes_[c] + (phase.packs ? channels[c].outgoing_message(transit_.buffer)
                                                   : channels[c].here.message);
    bytes_[c] += packed_bytes(links_.forms[link.form].packed);
  }
}

/// Calls visit(placed link, the owner's field) for those of the phase that the call takes.
template <class Visit>
void BoxChunking::for_links(const Visit& visit) const {
  std::int64_t transferred = 0;
  for (std::size_t turn = 0; turn < of_phase_->size(); ++turn) {
    const std::size_t l = order_.empty() ? turn : order_[turn];
    const BoxLink& link = (*of_phase_)[l];
    const BoxForm& form = links_.forms[link.form];
    if (!taken_.takes(form.owner_number)) continue;
    const auto end_of = [&](int field) {
      return field == BoxLink::remote ? End{buffer_array, End::packed, message_offsets_[l]}
                                      : end_in(field, form);
    };
    const End field = end_of(link.owner_field);
    const bool is_transfer =
        form.levels.kind != LevelChange::none && link.owner_field != BoxLink::remote;
    visit(PlacedLink{link.form, is_transfer ? End{transfer_array, End::packed, transferred} : field,
                     end_of(link.ghost_field)},
          field);
    if (is_transfer) transferred += packed_bytes(form.packed);
  }
}

void BoxChunking::list_transfers() {
  for_links([&](const PlacedLink& link, const End& field) {
    if (link.owner.array == transfer_array)
      add_transfers(links_.forms[link.form], field, link.owner.offset);
  });
}

/// There is one for each index of the dimensions that are neither space nor the last component.
void BoxChunking::add_transfers(const BoxForm& form, const End& field, std::int64_t packed_offset) {
  const BoxPlace source = place_of(form, field, owner_side);
  const BoxPlace packed = place_in(transfer_array, packed_offset, form.packed);
  const auto [x, y, z] = form.levels.dimensions;
  std::vector<int> others;
  for (int d = 0; d < form.packed.rank; ++d) {
    if (d != x && d != y && d != z) others.push_back(d);
  }
  const int dimensions[] = {x, y, z, others.empty() ? -1 : others.back()};
  if (!others.empty()) others.pop_back();

  LevelTransfer transfer = {};
  transfer.array = field.array;
  transfer.field = form.owner_number;
  transfer.first_component = dimensions[3] < 0 ? 0 : int(form.owner_begin[dimensions[3]]);
  transfer.is_wide = form.packed.element.bytes == 8;
  transfer.restricts = form.levels.kind == LevelChange::restriction;
  std::copy_n(form.levels.children.begin(), 3, transfer.children);
  std::copy_n(form.levels.first_child.begin(), 3, transfer.first_child);
  for (int axis = 0; axis < 4; ++axis) {
    const int d = dimensions[axis];
    transfer.extents[axis] = d < 0 ? 1 : int(form.packed.extents[d]);
    transfer.strides[axis] = d < 0 ? 0 : source.strides[d];
    transfer.packed_strides[axis] = d < 0 ? 0 : packed.strides[d];
  }
  std::int64_t count = 1;
  for (const int d : others) count *= form.packed.extents[d];
  for (std::int64_t index = 0; index < count; ++index) {
    transfer.offset = source.offset;
    transfer.packed_offset = packed.offset;
    std::int64_t rest = index;
    for (const int d : others) {
      transfer.offset += rest % form.packed.extents[d] * source.strides[d];
      transfer.packed_offset += rest % form.packed.extents[d] * packed.strides[d];
      rest /= form.packed.extents[d];
    }
    transfers_.push_back(transfer);
  }
}

BoxPlace BoxChunking::place_of(const BoxForm& form, const End& end, Side side) const {
  if (end.layout == End::packed) return place_in(end.array, end.offset, form.packed);
  const FieldShape& field = layouts_[end.layout];
  BoxPlace place = {end.array, end.offset, {}, side == ghost_side && form.is_negated};
  for (int d = 0; d < form.packed.rank; ++d) {
    const int own = side == owner_side ? d : form.ghost_dimensions[d];
    const std::int64_t stride = field.strides[own] * field.element.bytes;
    place.offset += (side == owner_side ? form.owner_begin : form.ghost_begin)[own] * stride;
    place.strides[d] = side == ghost_side && form.is_mirrored[d] ? -stride : stride;
  }
  return place;
}

BoxCopy BoxChunking::copy_of(const PlacedLink& link, bool adds) const {
  const BoxForm& form = links_.forms[link.form];
  BoxCopy copy = {shape_of(form), place_of(form, link.owner, owner_side),
                  place_of(form, link.ghost, ghost_side),
                  adds && link.owner.array != transfer_array};
  if (flow_ != Flow::forward) std::swap(copy.source, copy.target);
  return copy;
}

void BoxChunking::stamp(const PlacedLink& link, bool adds) {
  const bool forward = flow_ == Flow::forward;
  Stamp& stamp = stamps_[2 * link.form + (link.ghost.layout == End::packed ? 1 : 0)];
  if (stamp.phase != phase_number_ || stamp.owner_layout != link.owner.layout ||
      stamp.ghost_layout != link.ghost.layout) {
    PlacedLink at_zero = link;
    at_zero.owner.offset = at_zero.ghost.offset = 0;
    const bool follows_owner = link.owner.layout != End::packed;
    stamp = {phase_number_, link.owner.layout, link.ghost.layout, int(stamped_.size())};
    chunks_.splitter.split({copy_of(at_zero, adds)},
                           follows_owner == forward ? FieldEnd::source : FieldEnd::target,
                           stamped_);
    stamp.end = int(stamped_.size());
  }
  const End& source = forward ? link.owner : link.ghost;
  const End& target = forward ? link.ghost : link.owner;
  for (int c = stamp.first; c < stamp.end; ++c) {
    const CopyChunk& chunk = stamped_[c];
    chunks_.copies.push_back({chunk.source_offset + source.offset,
                              chunk.target_offset + target.offset, source.array, target.array,
                              chunk.layout});
  }
}

ChunkRange BoxChunking::copies(bool packs) {
  const int first = int(chunks_.copies.size());
  std::vector<BoxCopy> large;
  for_links([&](const PlacedLink& link, const End& /*field*/) {
    if (packed_bytes(links_.forms[link.form].packed) > most_stamped_bytes) {
      large.push_back(copy_of(link, false));
    } else {
      stamp(link, false);
    }
  });
  chunks_.splitter.split(large, packs ? FieldEnd::source : FieldEnd::target, chunks_.copies);
  return chunks_.copies_from(first);
}

bool BoxChunking::suit_series() const {
  std::int64_t bytes = 0;
  std::int64_t fields = 0;
  int array = -1;
  for_links([&](const PlacedLink& link, const End& /*field*/) {
    if (link.owner.array == transfer_array) return;
    bytes += packed_bytes(links_.forms[link.form].packed);
    fields += std::exchange(array, link.owner.array) != link.owner.array ? 1 : 0;
  });
  const bool has_enough =
      fields >= workers_ || (!chunks_.is_for_teams && bytes <= most_series_bytes);
  return flow_ == Flow::reverse_add && has_enough && bytes <= fields * most_series_bytes;
}

ChunkRange BoxChunking::series() {
  const int first = int(chunks_.copies.size());
  // A field's series is not to be interrupted.
  for (const bool are_transfers : {false, true}) {
    for_links([&](const PlacedLink& link, const End& /*field*/) {
      if ((link.owner.array == transfer_array) == are_transfers) stamp(link, true);
    });
    if (!links_.has_levels) break;
  }
  return chunks_.series_from(first);
}

ChunkRange BoxChunking::sums(int pulse) {
  if (suit_series()) return series();
  std::vector<BoxAddend> addends;
  std::vector<BoxSum> transfers;
  const auto origin_of = [&](int array) {
    return place_in(array, 0, layouts_[layout_of_[array - first_field]]);
  };
  for_links([&](const PlacedLink& link, const End& /*field*/) {
    const BoxCopy copy = copy_of(link, false);
    if (link.owner.array == transfer_array) {
      transfers.push_back({copy.shape, copy.target, {copy.source}, true});
    } else {
      addends.push_back({copy.shape, links_.forms[link.form].owner_begin,
                         origin_of(link.owner.array), copy.source});
    }
  });
  const auto keep = [&](const BoxForm& form, const FieldRegion& region) {
    if (region.field == BoxLink::remote || !taken_.takes(form.owner_number)) return;
    addends.push_back({{form.packed.rank, form.packed.element, region.extents},
                       region.begin,
                       origin_of(end_in(region.field, form).array),
                       std::nullopt});
  };
  // What is never replaced: ghosts on their way, and what later pulses have written.
  for (int other = 0; other < int(links_.pulses.size()) && flow_ == Flow::reverse_overwrite;
       ++other) {
    for (const std::vector<BoxLink>& of_side : links_.pulses[other]) {
      for (const BoxLink& link : of_side) {
        const BoxForm& form = links_.forms[link.form];
        if (other > pulse) keep(form, form.owner_region(link.owner_field));
        if (other < pulse) keep(form, form.ghost_region(link.ghost_field));
      }
    }
  }
  std::vector<BoxSum> all = split_overlaps(addends, flow_ == Flow::reverse_overwrite);
  all.insert(all.end(), transfers.begin(), transfers.end());
  return chunks_.add(all);
}

const std::vector<std::int64_t>& BoxChunking::describe(Phase& phase, int pulse, Side side) {
  ++phase_number_;
  stamped_.clear();
  phase.first_transfer = int(transfers_.size());
  of_phase_ = &links_.pulses[pulse][side];
  place_in_messages(phase, transit_.schedule.channels(pulse, side));
  sort_by_owner();
  if (links_.has_levels) list_transfers();
  phase.transfer_count = int(transfers_.size()) - phase.first_transfer;
  phase.chunks = flow_ == Flow::forward || phase.packs ? copies(phase.packs) : sums(pulse);
  return bytes_;
}

std::vector<UsedRegion> used_regions(const BoxLinks& links, const CallFields& taken, Flow flow) {
  std::vector<UsedRegion> regions;
  for (const auto& pulse : links.pulses) {
    for (const std::vector<BoxLink>& of_side : pulse) {
      for (const BoxLink& link : of_side) {
        const BoxForm& form = links.forms[link.form];
        if (!taken.takes(form.owner_number)) continue;
        if (link.owner_field != BoxLink::remote)
          regions.push_back(
              {form.owner_region(taken.places[link.owner_field]), flow != Flow::forward});
        if (link.ghost_field != BoxLink::remote)
          regions.push_back(
              {form.ghost_region(taken.places[link.ghost_field]), flow == Flow::forward});
      }
    }
  }
  return regions;
}

}  // namespace Sundog::Impl
