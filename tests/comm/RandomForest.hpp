#pragma once

#include <Sundog_Block.hpp>
#include <Sundog_Context.hpp>
#include <support/Helpers.hpp>
#include <support/Views.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <tuple>
#include <vector>

namespace Sundog::Test {

/// A domain that is halved at random into blocks, each on one of two levels and with axes of its
/// own. All ranks make the same one from the seed. Brute force works on points in space, and knows
/// nothing of directions or offsets.
///
/// The fields are two scalars in the cells, a vector in the cells, one on the faces, and a scalar
/// on the nodes. Lengths are in halves of a fine cell.
class RandomForest {
 public:
  using Triple = std::array<int, 3>;
  using Values = std::vector<double>;  // of all blocks

  struct Features {
    bool levels, turns, staggers;
  };

  std::vector<Block> blocks;  // this rank's
  std::vector<Field> fields;

  RandomForest(unsigned seed, const Context& context, const Features& features) : random_(seed) {
    dimensions_ = random_.chance(0.6) ? 3 : 2;
    for (int axis = 0; axis < 3; ++axis) {
      length_[axis] = axis < dimensions_ ? grain * random_.integer(1, dimensions_ == 3 ? 3 : 5) : 0;
      periodic_[axis] = axis < dimensions_ && random_.chance(0.7);
    }
    kinds_ = {{2, {}, random_.integer(1, 2)}, {3, {}, random_.integer(0, 2)}};
    for (int axis = 0, ghosts = random_.integer(0, 2); features.staggers && axis < dimensions_;
         ++axis)
      kinds_.push_back({1, {axis == 0, axis == 1, axis == 2}, ghosts});
    if (features.staggers)
      kinds_.push_back({1, {true, true, dimensions_ == 3}, random_.integer(0, 2)});
    halve({}, length_, context.size(), features);
    values_ = Kokkos::View<double*>("values", value_count_);
    for (const Leaf& leaf : leaves_) {
      const std::vector<Leaf> around = images_around(leaf);
      if (leaf.rank == context.rank()) add_block(leaf, around);
      for (int f = 0; f < int(kinds_.size()); ++f) add_terms(leaf, f, around);
    }
    is_mine_.resize(value_count_);
    for (const Leaf& leaf : leaves_)
      std::fill(is_mine_.begin() + leaf.starts.front(), is_mine_.begin() + leaf.starts.back(),
                leaf.rank == context.rank());
  }

  /// Whole numbers, so that all sums and means are exact.
  Values random_values() {
    Values values(value_count_);
    for (double& value : values) value = random_.integer(-999, 999);
    Kokkos::deep_copy(values_, to_device(values));
    return values;
  }

  /// The number of this rank's values that are not as expected.
  int mismatches(const Values& expected) const {
    const Values got = to_host(values_);
    int count = 0;
    for (int i = 0; i < value_count_; ++i) count += is_mine_[i] && got[i] != expected[i] ? 1 : 0;
    return count;
  }

  void forward(Values& values, const std::vector<int>& only_fields = {}) const {
    for (const std::vector<Term>& pulse : terms_) {
      const Values before = values;
      for (const Term& term : pulse) {
        if (term.is_among(only_fields)) values[term.target] = 0;
      }
      for (const Term& term : pulse) {
        if (term.is_among(only_fields)) values[term.target] += term.weight * before[term.source];
      }
    }
  }

  void reverse(Values& values, const std::vector<int>& only_fields = {}) const {
    for (auto pulse = terms_.rbegin(); pulse != terms_.rend(); ++pulse) {
      for (const Term& term : *pulse) {
        if (term.is_among(only_fields)) values[term.source] += term.weight * values[term.target];
      }
    }
  }

  std::vector<Field> fields_among(const std::vector<int>& only_fields) const {
    std::vector<Field> chosen;
    for (std::size_t first = 0; first < fields.size(); first += kinds_.size()) {
      for (const int number : only_fields) chosen.push_back(fields[first + number]);
    }
    return chosen;
  }

 private:
  static constexpr int grain = 8;  // two coarse cells
  static constexpr int cell_vector = 1, first_face = 2;

  struct FieldKind {
    int components;
    std::array<bool, 3> staggered;
    int ghosts;
  };

  /// A block, or a periodic image of one. Its orientation is that of the domain, as it sees it.
  struct Leaf {
    Triple low, high;
    int step, id, rank;
    BlockOrientation frame;
    std::vector<int> starts;  // of its fields' values, and then the end

    int along(const Triple& point, int a) const {
      const int axis = frame.axes[a];
      return frame.mirrored[a] ? high[axis] - point[axis] : point[axis] - low[axis];
    }
    int length(int a) const { return high[frame.axes[a]] - low[frame.axes[a]]; }
    int own_axis(int axis) const {
      return int(std::find(frame.axes.begin(), frame.axes.end(), axis) - frame.axes.begin());
    }

    bool holds(const Triple& point) const {
      for (int axis = 0; axis < 3; ++axis) {
        if (point[axis] < low[axis] || point[axis] > high[axis]) return false;
      }
      return true;
    }

    auto precedence(const Triple& point) const {
      return std::tuple(step, id, along(point, 2), along(point, 1), along(point, 0));
    }
  };

  struct Term {
    int target, source, field;
    double weight;

    bool is_among(const std::vector<int>& numbers) const {
      return numbers.empty() || std::count(numbers.begin(), numbers.end(), field) > 0;
    }
  };

  void halve(Triple low, Triple high, int rank_count, const Features& features) {
    const int axis = random_.integer(0, dimensions_ - 1);
    const int grains = (high[axis] - low[axis]) / grain;
    if (random_.chance(0.85)) {
      if (grains == 1) return halve(low, high, rank_count, features);
      const int cut = low[axis] + grain * random_.integer(1, grains - 1);
      const int end = std::exchange(high[axis], cut);
      halve(low, high, rank_count, features);
      low[axis] = cut;
      high[axis] = end;
      return halve(low, high, rank_count, features);
    }
    Leaf leaf = {low,
                 high,
                 features.levels && random_.chance(0.5) ? 2 : 4,
                 int(leaves_.size()) * 37 % 101,
                 random_.integer(0, rank_count - 1),
                 {},
                 {value_count_}};
    for (int n = features.turns ? random_.integer(0, 5) : 0; n > 0; --n)
      std::next_permutation(leaf.frame.axes.begin(), leaf.frame.axes.begin() + dimensions_);
    for (int a = 0; a < dimensions_; ++a)
      leaf.frame.mirrored[a] = features.turns && random_.chance(0.5);
    for (int f = 0; f < int(kinds_.size()); ++f) {
      const Triple n = extents_of(leaf, f);
      leaf.starts.push_back(value_count_ += n[0] * n[1] * n[2] * kinds_[f].components);
    }
    leaves_.push_back(leaf);
  }

  Triple extents_of(const Leaf& leaf, int f) const {
    Triple extents = {1, 1, 1};
    for (int a = 0; a < dimensions_; ++a)
      extents[a] =
          leaf.length(a) / leaf.step + 2 * kinds_[f].ghosts + (kinds_[f].staggered[a] ? 1 : 0);
    return extents;
  }

  /// Every other block has its components fastest.
  std::array<int, 4> strides_of(const Leaf& leaf, int f) const {
    const auto [x, y, z] = extents_of(leaf, f);
    const int c = kinds_[f].components;
    return leaf.id % 2 == 0 ? std::array{1, x, x * y, x * y * z}
                            : std::array{c * z * y, c * z, c, 1};
  }

  int place_of(const Leaf& leaf, int f, const Triple& index, int component) const {
    const std::array<int, 4> strides = strides_of(leaf, f);
    int place = leaf.starts[f] + component * strides[3];
    for (int a = 0; a < dimensions_; ++a) place += (index[a] + kinds_[f].ghosts) * strides[a];
    return place;
  }

  std::vector<Leaf> images_around(const Leaf& leaf) const {
    std::vector<Leaf> around;
    for (const Leaf& other : leaves_) {
      for (int shift = 0; shift < 27; ++shift) {
        Leaf image = other;
        bool touches = shift != 13 || other.id != leaf.id;
        for (int axis = 0, rest = shift; axis < 3; ++axis, rest /= 3) {
          image.low[axis] += (rest % 3 - 1) * length_[axis];
          image.high[axis] += (rest % 3 - 1) * length_[axis];
          touches = touches && (periodic_[axis] || rest % 3 == 1) &&
                    image.low[axis] <= leaf.high[axis] && image.high[axis] >= leaf.low[axis];
        }
        if (touches) around.push_back(image);
      }
    }
    return around;
  }

  BlockNeighbour neighbour_of(const Leaf& leaf, const Leaf& other) const {
    BlockNeighbour neighbour = {{}, other.rank, other.id, Triple{}};
    neighbour.level = other.step == leaf.step  ? BlockLevel::same
                      : other.step < leaf.step ? BlockLevel::finer
                                               : BlockLevel::coarser;
    bool is_aligned = true;
    for (int a = 0; a < dimensions_; ++a) {
      const auto [begin, end] = std::minmax({leaf.along(other.low, a), leaf.along(other.high, a)});
      neighbour.direction[a] = end == 0 ? -1 : begin == leaf.length(a) ? 1 : 0;
      (*neighbour.offset)[a] = begin / leaf.step;
      is_aligned =
          is_aligned && (neighbour.direction[a] != 0 || (begin == 0 && end == leaf.length(a)));
      const int b = neighbour.orientation.axes[a] = other.own_axis(leaf.frame.axes[a]);
      neighbour.orientation.mirrored[a] = leaf.frame.mirrored[a] != other.frame.mirrored[b];
    }
    if (is_aligned && leaf.id % 3 != 0) neighbour.offset.reset();
    return neighbour;
  }

  void add_block(const Leaf& leaf, const std::vector<Leaf>& around) {
    Block& block = blocks.emplace_back(Block{leaf.id, {}, {}});
    for (const Leaf& other : around) block.neighbours.push_back(neighbour_of(leaf, other));
    for (int f = 0; f < int(kinds_.size()); ++f) {
      const auto [x, y, z] = extents_of(leaf, f);
      const std::array<int, 4> s = strides_of(leaf, f);
      const Kokkos::View<double*> own =
          Kokkos::subview(values_, std::pair(leaf.starts[f], leaf.starts[f + 1]));
      const int c = kinds_[f].components;
      fields.push_back(dimensions_ == 3
                           ? Field(strided<double****>(own, x, s[0], y, s[1], z, s[2], c, s[3]))
                           : Field(strided<double***>(own, x, s[0], y, s[1], c, s[3])));
      block.fields
          .emplace_back(fields.back(), dimensions_ == 3 ? xyzf : SpaceAxes{0, 1}, kinds_[f].ghosts)
          .staggered = kinds_[f].staggered;
    }
    block.fields[cell_vector].vectors = {{0, 1, 2}};
    if (int(kinds_.size()) > first_face)
      block.vector_fields = {{first_face, first_face + 1, dimensions_ == 3 ? first_face + 2 : -1}};
  }

  void add_terms(const Leaf& leaf, int f, const std::vector<Leaf>& around) {
    const Triple n = extents_of(leaf, f);
    for (int number = 0; number < n[0] * n[1] * n[2]; ++number) {
      Triple index = {};
      Triple point = {};
      for (int a = 0, rest = number; a < dimensions_; rest /= n[a++]) {
        index[a] = rest % n[a] - kinds_[f].ghosts;
        const int along = index[a] * leaf.step + (kinds_[f].staggered[a] ? 0 : leaf.step / 2);
        const int axis = leaf.frame.axes[a];
        point[axis] = leaf.frame.mirrored[a] ? leaf.high[axis] - along : leaf.low[axis] + along;
      }
      const Leaf* owner = leaf.holds(point) ? &leaf : nullptr;
      for (const Leaf& other : around) {
        if (other.holds(point) &&
            (owner == nullptr || other.precedence(point) < owner->precedence(point)))
          owner = &other;
      }
      for (int c = 0; owner != nullptr && owner != &leaf && c < kinds_[f].components; ++c)
        add_value(leaf, *owner, point, f, c, place_of(leaf, f, index, c));
    }
  }

  void add_value(const Leaf& leaf, const Leaf& owner, const Triple& point, int f, int c,
                 int target) {
    const bool is_face = f >= first_face && f < first_face + dimensions_;
    const int a = is_face ? f - first_face : c;
    const int b = owner.own_axis(leaf.frame.axes[a]);
    const bool is_negated =
        (is_face || f == cell_vector) && leaf.frame.mirrored[a] != owner.frame.mirrored[b];
    const int source_field = is_face ? first_face + b : f;
    std::vector<Triple> children(1);
    for (int axis = 0; axis < dimensions_; ++axis) {
      const bool averages = owner.step < leaf.step && !kinds_[source_field].staggered[axis];
      for (Triple& child : children) child[axis] = owner.along(point, axis) / owner.step;
      for (std::size_t k = 0, count = averages ? children.size() : 0; k < count; ++k)
        --children.emplace_back(Triple(children[k]))[axis];
    }
    for (const Triple& child : children) {
      terms_[leaf.holds(point)        ? 0
             : owner.step > leaf.step ? 2
                                      : 1]
          .push_back({target, place_of(owner, source_field, child, f == cell_vector ? b : c), f,
                      (is_negated ? -1.0 : 1.0) / double(children.size())});
    }
  }

  Random random_;
  int dimensions_ = 3, value_count_ = 0;
  Triple length_ = {};
  std::array<bool, 3> periodic_ = {};
  std::vector<FieldKind> kinds_;
  std::vector<Leaf> leaves_;
  std::array<std::vector<Term>, 3> terms_;  // shared values, ghosts, and ghosts from coarser blocks
  Kokkos::View<double*> values_;
  std::vector<bool> is_mine_;
};

}  // namespace Sundog::Test
