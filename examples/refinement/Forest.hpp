#pragma once

// A periodic square of root blocks, each of which is either whole or cut into four finer ones.

#include <Sundog_Block.hpp>

#include <cstdint>
#include <vector>

namespace Refinement {

constexpr int roots_along = 8, root_count = roots_along * roots_along;
constexpr int n = 8;  // cells of any block along each axis

/// Its corner and its width are counted in fine cells.
struct Leaf {
  int root, child;
  int x, y, width;

  std::int64_t id() const { return 4 * root + child; }
  int rank(int rank_count) const { return root % rank_count; }
};

struct Forest {
  std::vector<int> is_refined = std::vector<int>(root_count);

  /// Of the root at this place, which may lie in another period.
  std::vector<Leaf> leaves_at(int x, int y) const {
    const int root =
        (y + roots_along) % roots_along * roots_along + (x + roots_along) % roots_along;
    if (is_refined[root] == 0) return {{root, 0, 2 * n * x, 2 * n * y, 2 * n}};
    std::vector<Leaf> leaves;
    leaves.reserve(4);
    for (int child = 0; child < 4; ++child)
      leaves.push_back({root, child, n * (2 * x + child % 2), n * (2 * y + child / 2), n});
    return leaves;
  }

  /// The scheme needs no corners, so these are the blocks at its faces.
  std::vector<Sundog::BlockNeighbour> neighbours_of(const Leaf& leaf, int rank_count) const {
    using Level = Sundog::BlockLevel;
    const auto side = [&](int own, int start, int width) {
      return start + width <= own ? -1 : start >= own + leaf.width ? 1 : 0;
    };
    const int cell = leaf.width / n;
    std::vector<Sundog::BlockNeighbour> neighbours;
    for (int around = 0; around < 9; ++around) {
      for (const Leaf& other : leaves_at(leaf.root % roots_along + around % 3 - 1,
                                         leaf.root / roots_along + around / 3 - 1)) {
        const int dx = other.x - leaf.x;
        const int dy = other.y - leaf.y;
        const Sundog::Direction towards = {side(leaf.x, other.x, other.width),
                                           side(leaf.y, other.y, other.width), 0};
        const int across = towards[0] != 0 ? dx : dy;
        if ((towards[0] == 0) == (towards[1] == 0) ||
            (across != leaf.width && across != -other.width))
          continue;

        Sundog::BlockNeighbour neighbour = {towards, other.rank(rank_count), other.id()};
        neighbour.offset = {dx / cell, dy / cell, 0};
        if (other.width < leaf.width) neighbour.level = Level::finer;
        if (other.width > leaf.width) neighbour.level = Level::coarser;
        neighbours.push_back(neighbour);
      }
    }
    return neighbours;
  }
};

}  // namespace Refinement
