#include <impl/base/Sundog_Require.hpp>
#include <impl/blocks/Sundog_Placement.hpp>

#include <algorithm>

namespace Sundog::Impl {
namespace {

template <class Values>
std::string triple(const Values& v) {
  return concatenate('(', v[0], ", ", v[1], ", ", v[2], ')');
}

}  // namespace

IndexBox IndexBox::within(const IndexBox& other) const {
  IndexBox both;
  for (int a = 0; a < 3; ++a) {
    both.begin[a] = std::max(begin[a], other.begin[a]);
    both.end[a] = std::min(end[a], other.end[a]);
  }
  return both;
}

IndexBox IndexBox::closed(const std::array<bool, 3>& staggered) const {
  IndexBox box = *this;
  for (int a = 0; a < 3; ++a) box.end[a] += staggered[a] ? 1 : 0;
  return box;
}

void IndexBox::cut_out(const IndexBox& hole, std::vector<IndexBox>& rest) const {
  const IndexBox both = within(hole);
  if (both.is_empty()) return rest.push_back(*this);
  IndexBox left = *this;
  for (int a = 0; a < 3; ++a) {
    IndexBox lower = left;
    IndexBox upper = left;
    lower.end[a] = left.begin[a] = both.begin[a];
    upper.begin[a] = left.end[a] = both.end[a];
    if (!lower.is_empty()) rest.push_back(lower);
    if (!upper.is_empty()) rest.push_back(upper);
  }
}

Placement Placement::of(const BlockNeighbour& neighbour) {
  Placement placement = {neighbour.direction,
                         {},
                         neighbour.offset.has_value(),
                         neighbour.level,
                         neighbour.orientation};
  const std::array<int, 3>& axes = neighbour.orientation.axes;
  SUNDOG_IMPL_REQUIRE(
      std::is_permutation(axes.begin(), axes.end(), BlockOrientation().axes.begin()), "the axes ",
      triple(axes), " are not 0, 1 and 2 in some order");
  for (int a = 0; a < 3 && neighbour.offset; ++a)
    placement.offset[a] = neighbour.direction[a] == 0 ? (*neighbour.offset)[a] : 0;
  return placement;
}

std::uint64_t Placement::hash() const {
  std::uint64_t hash = number_of(direction) * 3 + int(level);
  for (int a = 0; a < 3; ++a)
    hash = mixed(hash, std::int64_t(offset[a]) * 6 + orientation.axes[a] +
                           (orientation.mirrored[a] ? 3 : 0));
  return hash;
}

IndexBox Placement::box(const BlockKind& own, const BlockKind& other) const {
  SUNDOG_IMPL_REQUIRE(own.is_uniform && other.is_uniform,
                      "with an offset, another level, other axes or a staggered field, all fields "
                      "of a block must have the same axes and the same numbers of cells");
  IndexBox box;
  for (int a = 0; a < 3; ++a) {
    const std::int64_t cells = own.cells(a);
    std::int64_t span = other.cells(orientation.axes[a]);
    SUNDOG_IMPL_REQUIRE(own.has_axis[a] == other.has_axis[orientation.axes[a]],
                        "only one of the two blocks has an axis along this one's ", "xyz"[a]);
    if (own.has_axis[a] && level != BlockLevel::same) {
      const bool is_finer = level == BlockLevel::finer;
      SUNDOG_IMPL_REQUIRE(is_finer ? span % 2 == 0 : cells % 2 == 0 && offset[a] % 2 == 0, "along ",
                          "xyz"[a],
                          ", the finer block has an odd number of cells, or "
                          "begins in the middle of a coarse one");
      span = is_finer ? span / 2 : 2 * span;
    }
    box.begin[a] = direction[a] > 0 ? cells : direction[a] < 0 ? -span : offset[a];
    box.end[a] = box.begin[a] + span;
    if (direction[a] != 0) continue;
    SUNDOG_IMPL_REQUIRE(has_offset || span == cells, "it spans ", span,
                        " of this block's cells along ", "xyz"[a], ", and not all ", cells,
                        ", so it needs an offset");
    SUNDOG_IMPL_REQUIRE(box.begin[a] < cells && box.end[a] > 0, "it spans the cells [",
                        box.begin[a], ", ", box.end[a], ") along ", "xyz"[a],
                        ", and so meets none of [0, ", cells,
                        "); if it touches an edge or a corner, give that direction");
  }
  return box;
}

Direction Placement::inverse_direction() const {
  Direction inverse = {};
  for (int a = 0; a < 3; ++a)
    inverse[orientation.axes[a]] = orientation.mirrored[a] ? direction[a] : -direction[a];
  return inverse;
}

Placement Placement::inverse(const BlockKind& own, const BlockKind& other) const {
  const IndexBox there = box(own, other);
  Placement inverse = {inverse_direction(),
                       {},
                       has_offset,
                       level == BlockLevel::same    ? level
                       : level == BlockLevel::finer ? BlockLevel::coarser
                                                    : BlockLevel::finer};
  for (int a = 0; a < 3; ++a) {
    const int b = orientation.axes[a];
    inverse.orientation.axes[b] = a;
    inverse.orientation.mirrored[b] = orientation.mirrored[a];
    const std::int64_t start =
        orientation.mirrored[a] ? there.end[a] - own.cells(a) : -there.begin[a];
    if (direction[a] == 0)
      inverse.offset[b] = int(level == BlockLevel::finer     ? 2 * start
                              : level == BlockLevel::coarser ? start / 2
                                                             : start);
  }
  return inverse;
}

std::string Placement::text() const {
  return concatenate("towards ", triple(direction),
                     level == BlockLevel::finer     ? ", finer"
                     : level == BlockLevel::coarser ? ", coarser"
                                                    : "",
                     has_offset ? ", at the offset " + triple(offset) : "",
                     is_turned(orientation) ? ", with the axes " + triple(orientation.axes) +
                                                  " mirrored " + triple(orientation.mirrored)
                                            : "");
}

}  // namespace Sundog::Impl
