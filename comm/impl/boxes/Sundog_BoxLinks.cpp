#include <Sundog_Links.hpp>
#include <impl/boxes/Sundog_BoxLinks.hpp>

#include <numeric>

namespace Sundog::Impl {

FieldRegion BoxForm::owner_region(int field) const {
  FieldRegion region = {field, owner_begin, packed.extents};
  for (int axis = 0; axis < 3 && levels.kind != LevelChange::none; ++axis) {
    if (levels.dimensions[axis] < 0) continue;
    std::int64_t& extent = region.extents[levels.dimensions[axis]];
    extent = levels.kind == LevelChange::restriction ? 2 * (extent - 1) + levels.children[axis]
                                                     : (levels.first_child[axis] + extent + 1) / 2;
  }
  return region;
}

FieldRegion BoxForm::ghost_region(int field) const {
  FieldRegion region = {field, ghost_begin, {}};
  for (int d = 0; d < packed.rank; ++d) {
    region.extents[ghost_dimensions[d]] = packed.extents[d];
    if (is_mirrored[d]) region.begin[ghost_dimensions[d]] -= packed.extents[d] - 1;
  }
  return region;
}

Schedule BoxLinks::schedule() const {
  Schedule schedule(stage_starts);
  for (int pulse = 0; pulse < int(pulses.size()); ++pulse) {
    for (const Side side : {owner_side, ghost_side}) {
      for (const BoxLink& link : pulses[pulse][side]) {
        if (link.peer != no_peer)
          schedule.add_room(pulse, side, link.peer, packed_bytes(forms[link.form].packed));
      }
    }
  }
  return schedule;
}

BoxLinks box_links_of(const Links& links, const MatchedLinks& matched) {
  BoxLinks boxes;
  boxes.fields = matched.fields;
  boxes.numbers.resize(boxes.fields.size());
  std::iota(boxes.numbers.begin(), boxes.numbers.end(), 0);
  boxes.stage_starts = matched.stage_starts;
  boxes.pulses.resize(matched.stage_starts.back());
  boxes.labelled = matched.joins_like_fields ? SIZE_MAX : 0;
  for (const MatchedLink& link : matched.links) {
    const auto region_of = [](const std::vector<LinkEnd>& ends, int index) {
      return index == MatchedLink::remote ? FieldRegion{BoxLink::remote}
                                          : std::get<FieldRegion>(ends[index].selection);
    };
    const FieldRegion owner = region_of(links.sends, link.send);
    const FieldRegion ghost = region_of(links.receives, link.receive);
    BoxForm& form = boxes.forms.emplace_back();
    form.pulse = link.pulse;
    form.owner_number = link.sender_field;
    form.packed = link.packed;
    form.owner_begin = owner.begin;
    form.ghost_begin = ghost.begin;
    boxes.add({int(boxes.forms.size()) - 1, owner.field, ghost.field, link.peer});
  }
  return boxes;
}

}  // namespace Sundog::Impl
