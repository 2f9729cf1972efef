#include <impl/base/Sundog_Require.hpp>
#include <impl/tasks/Sundog_Monomials.hpp>
#include <impl/tasks/Sundog_SpherePlanner.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace Sundog::Impl {
namespace {

/// What planning needs to know of a level, beyond what the kernels do.
struct LevelScales {
  double least_diameter = 0;
  Vector3 planes_per_length = {};
  double longest_step2 = 0;
  double tile_margin = 0;  // how far outside a sphere the fast kernels evaluate its Gaussian
};

LevelGeometry geometry_of(const GridLevel& level) {
  LevelGeometry geometry = {};
  for (int d = 0; d < 3; ++d) {
    geometry.global_points[d] = level.global_points[d];
    geometry.local_points[d] = level.local_points[d];
    geometry.period[d] = std::min(level.global_points[d], level.local_points[d]);
    geometry.border[d] = level.border[d];
    geometry.step[d] = level.steps[d][d];
    geometry.inverse_step[d] = level.inverse_steps[d][d];
    for (int e = 0; e < 3; ++e) {
      for (int c = 0; c < 3; ++c) geometry.metric[d][e] += level.steps[d][c] * level.steps[e][c];
    }
  }
  geometry.least_step = *std::min_element(geometry.step, geometry.step + 3);
  return geometry;
}

LevelScales scales_of(const GridLevel& level, const LevelGeometry& geometry) {
  LevelScales scales{least_diameter(level)};
  double diagonal2 = 0;  // no diagonal of a grid cell is longer
  for (int d = 0; d < 3; ++d) {
    const Matrix3& inverse = level.inverse_steps;
    scales.planes_per_length[d] = std::hypot(inverse[0][d], inverse[1][d], inverse[2][d]);
    scales.longest_step2 = std::max(scales.longest_step2, geometry.metric[d][d]);
    for (int c = 0; c < 3; ++c) diagonal2 += std::abs(geometry.metric[d][c]);
  }
  scales.tile_margin = std::max(5 * std::sqrt(diagonal2), 8 * std::sqrt(scales.longest_step2));
  return scales;
}

/// The fast kernels follow a Gaussian by products, which must stay within the range of a double.
bool stays_in_range(const LevelScales& scales, double exponent, double radius) {
  const double farthest = radius + scales.tile_margin;
  return exponent * radius * radius <= 100 && exponent * farthest * farthest <= 600;
}

/// How high a primitive rises by being wide and not normalised; 1 for any other.
double height_of(const GaussianSet& set, std::size_t primitive) {
  constexpr double most_if_normalised = 3;
  double height = 0;
  for (int l = set.l_min; l <= set.l_max; ++l) {
    const double peak = std::pow(l / (2 * std::exp(1) * set.exponents[primitive]), l / 2.0);
    for (int function = 0; function < set.function_count; ++function) {
      const std::size_t row = function * set.exponents.size() + primitive;
      const double* coefficients = &set.coefficients[row * monomials_up_to(set.l_max)];
      for (int m = monomials_up_to(l - 1); m < monomials_up_to(l); ++m)
        height = std::max(height, peak * std::min(1.0, std::abs(coefficients[m])));
    }
  }
  return height > most_if_normalised ? height : 1;
}

/// A polynomial that is expanded about a point some steps away from a steep Gaussian loses digits,
/// by a factor for each degree. These bounds keep the density of real lists ten times within CP2K's
/// tolerance, and within it the funcs that add the most degrees. That tolerance is absolute near a
/// node, so a high product has fewer digits to spare.
bool keeps_its_digits(const LevelScales& scales, double exponent, int degree, double height,
                      double steps_away) {
  constexpr double most_growth = 4;
  constexpr double most_for_density = 200;
  constexpr double most_for_funcs = 8000;
  const double growth2 = 1 + exponent * steps_away * steps_away * scales.longest_step2;
  const auto cancels_at_most = [&](int degrees, double most) {
    double cancellation2 = 1;
    for (int n = 0; n < degrees; ++n) cancellation2 *= growth2;
    return cancellation2 <= most * most;
  };
  return cancels_at_most(1, most_growth) &&
         cancels_at_most(degree, std::max(1.0, most_for_density / height)) &&
         cancels_at_most(std::min(degree + max_extra_degree, max_fast_degree), most_for_funcs);
}

/// Where the tasks of a list lie on their levels.
class Placer {
 public:
  struct Planes {
    int first, last;
  };

  Placer(const GridTaskList& list, const std::vector<LevelGeometry>& levels)
      : list_(list), levels_(levels) {
    for (std::size_t l = 0; l < levels.size(); ++l)
      scales_.push_back(scales_of(list.levels[l], levels[l]));
    for (const BasisSet& basis : list.basis_sets) {
      auto& of_kind = heights_.emplace_back();
      for (const GaussianSet& set : basis.sets) {
        auto& of_set = of_kind.emplace_back();
        for (std::size_t p = 0; p < set.exponents.size(); ++p) of_set.push_back(height_of(set, p));
      }
    }
  }

  const LevelScales& scales(const GridTask& task) const { return scales_[task.level]; }
  bool has_orthorhombic_stencil(const GridTask& task) const {
    return list_.orthorhombic && task.border_mask == 0;
  }
  const GaussianSet& set_a(const GridTask& task) const {
    return list_.basis_of(task.atom_a).sets[task.set_a];
  }
  const GaussianSet& set_b(const GridTask& task) const {
    return list_.basis_of(task.atom_b).sets[task.set_b];
  }

  double product_height(const GridTask& task) const {
    return heights_[list_.atom_kinds[task.atom_a]][task.set_a][task.primitive_a] *
           heights_[list_.atom_kinds[task.atom_b]][task.set_b][task.primitive_b];
  }

  /// All but its decay.
  Sphere sphere_of(const GridTask& task) const {
    const GridLevel& level = list_.levels[task.level];
    const double exponent_b = set_b(task).exponents[task.primitive_b];
    Sphere sphere = {};
    sphere.exponent = set_a(task).exponents[task.primitive_a] + exponent_b;
    const auto in_steps = [&](const Vector3& r, int d) {
      const Matrix3& inverse = level.inverse_steps;
      return inverse[0][d] * r[0] + inverse[1][d] * r[1] + inverse[2][d] * r[2];
    };
    Vector3 centre = list_.positions[task.atom_a];
    for (int c = 0; c < 3; ++c) centre[c] += exponent_b / sphere.exponent * task.rab[c];

    // Points lie at multiples of the steps, of which the inverse is not exact. It is therefore
    // applied to the short way from the cell's corner.
    Vector3 from_corner = centre;
    for (int d = 0; d < 3; ++d) {
      const int points = level.global_points[d];
      const double cell = std::floor(in_steps(centre, d));
      sphere.cell[d] = std::int16_t(wrap(int(cell) - level.shift[d] % points, points));
      for (int c = 0; c < 3; ++c) from_corner[c] -= cell * level.steps[d][c];
    }
    for (int d = 0; d < 3; ++d) sphere.fraction[d] = in_steps(from_corner, d);
    const Vector3& densities = scales(task).planes_per_length;
    const double steps = has_orthorhombic_stencil(task)
                             ? task.radius / levels_[task.level].least_step
                             : task.radius * *std::max_element(densities.begin(), densities.end());
    sphere.reach = std::int16_t(std::max(1.0, std::ceil(steps)));
    return sphere;
  }

  /// The planes that a task may touch along one axis.
  Planes planes_of(const GridTask& task, const Sphere& sphere, int d) const {
    const LevelGeometry& level = levels_[task.level];
    const int extent =
        has_orthorhombic_stencil(task)
            ? int(stencil_tie + sphere.reach * level.least_step * level.inverse_step[d])
            : int(task.radius * scales(task).planes_per_length[d]) + 1;
    return {sphere.cell[d] - extent, sphere.cell[d] + extent + 1};
  }

  /// The first divided axis along which the task leaves its slab, or -1.
  int axis_left(const GridTask& task, const Sphere& sphere) const {
    const LevelGeometry& level = levels_[task.level];
    for (int d = 0; d < 3; ++d) {
      if (level.local_points[d] >= level.global_points[d]) continue;
      const auto [first, last] = planes_of(task, sphere, d);
      if (first < 0 || last >= level.local_points[d]) return d;
    }
    return -1;
  }

 private:
  const GridTaskList& list_;
  const std::vector<LevelGeometry>& levels_;
  std::vector<LevelScales> scales_;
  std::vector<std::vector<std::vector<double>>> heights_;  // by kind, set and primitive
};

/// The group of a task's key is its class. With the general stencil that includes the exponent, as
/// the ranks of its two parts among all of the list's.
struct ClassKey {
  static constexpr int rank_bits = 27;
  static constexpr std::uint64_t skipped = 31 << 5, leaves_slab = skipped + 1;
  static_assert(max_degree < 31 && GridTaskList::max_levels <= 16);

  static std::uint64_t of(int degree, bool is_general, int level, std::uint64_t ranks) {
    return std::uint64_t(degree << 5 | int(is_general) << 4 | level) << 2 * rank_bits | ranks;
  }
  static std::uint64_t marked(std::uint64_t mark) { return mark << 2 * rank_bits; }
  static int degree(std::uint64_t key) { return int(key >> (2 * rank_bits + 5)); }
  static bool is_general(std::uint64_t key) { return (key >> (2 * rank_bits + 4) & 1) != 0; }
};

std::vector<double> distinct_exponents(const GridTaskList& list) {
  std::vector<double> exponents;
  for (const BasisSet& basis : list.basis_sets) {
    for (const GaussianSet& set : basis.sets)
      exponents.insert(exponents.end(), set.exponents.begin(), set.exponents.end());
  }
  std::sort(exponents.begin(), exponents.end());
  exponents.erase(std::unique(exponents.begin(), exponents.end()), exponents.end());
  SUNDOG_IMPL_REQUIRE(bits_for(exponents.size()) <= ClassKey::rank_bits,
                      "the basis sets have too many exponents");
  return exponents;
}

/// By tile, and within it so that neighbouring slots touch the same tiles.
std::uint32_t place_of(const Sphere& sphere, int tile_bits) {
  std::uint32_t place = 0;
  for (int d = 2; d >= 0; --d)
    place = place << tile_bits | (sphere.cell[d] / tile_edge & ((1 << tile_bits) - 1));
  place = place << 5 | std::min<int>(sphere.reach, max_fast_reach) / 2;
  for (const int cell : sphere.cell) place = 2 * place + cell / (tile_edge / 2) % 2;
  return place;
}

int tile_bits_of(const GridTaskList& list) {
  int points = 1;
  for (const GridLevel& level : list.levels) {
    for (const int count : level.global_points) points = std::max(points, count);
  }
  return std::min(8, bits_for(divide_up(points, tile_edge)));
}

}  // namespace

void SpherePlanner::classify(const GridTaskList& list, int expansion_distance,
                             const HostLoop& loop) {
  layout_.orthorhombic = list.orthorhombic;
  layout_.levels.clear();
  for (const GridLevel& level : list.levels) layout_.levels.push_back(geometry_of(level));
  const Placer placer(list, layout_.levels);
  const int tile_bits = tile_bits_of(list);
  const std::vector<double> exponents = distinct_exponents(list);
  const auto ranks_of = [&](const GridTask& task) {
    const auto rank_of = [&](double exponent) {
      return std::uint64_t(std::lower_bound(exponents.begin(), exponents.end(), exponent) -
                           exponents.begin());
    };
    const std::uint64_t a = rank_of(placer.set_a(task).exponents[task.primitive_a]);
    const std::uint64_t b = rank_of(placer.set_b(task).exponents[task.primitive_b]);
    return std::max(a, b) * exponents.size() + std::min(a, b);
  };
  const auto key_of = [&](int t) -> KeyedItem {
    const GridTask& task = list.tasks[t];
    const LevelScales& scales = placer.scales(task);
    if (2 * task.radius < scales.least_diameter) return {ClassKey::marked(ClassKey::skipped), 0, t};
    const Sphere sphere = placer.sphere_of(task);
    const bool is_inside = placer.axis_left(task, sphere) < 0;
    if (!is_inside && placer.has_orthorhombic_stencil(task))
      return {ClassKey::marked(ClassKey::leaves_slab), 0, t};
    const int degree = placer.set_a(task).l_max + placer.set_b(task).l_max;
    const bool fast = task.border_mask == 0 && is_inside && degree <= max_fast_degree &&
                      sphere.reach <= max_fast_reach &&
                      stays_in_range(scales, sphere.exponent, task.radius) &&
                      keeps_its_digits(scales, sphere.exponent, degree, placer.product_height(task),
                                       expansion_distance);
    return {
        ClassKey::of(degree, !fast, task.level, fast && !list.orthorhombic ? ranks_of(task) : 0),
        place_of(sphere, tile_bits), t};
  };
  tasks_.resize(list.tasks.size());
  for_each_index(loop, tasks_.size(), [&](int t) { tasks_[t] = key_of(t); });

  for (const KeyedItem& keyed : tasks_) {
    if (keyed.group != ClassKey::marked(ClassKey::leaves_slab)) continue;
    const GridTask& task = list.tasks[keyed.item];
    const Sphere sphere = placer.sphere_of(task);
    const int d = placer.axis_left(task, sphere);
    const auto [first, last] = placer.planes_of(task, sphere, d);
    fail("task ", keyed.item, ": its sphere covers planes ", first, " to ", last, " along ",
         "xyz"[d], ", and leaves a slab of ", layout_.levels[task.level].local_points[d]);
  }
  spare_.resize(tasks_.size());
  layout_.slot_of_task.resize(tasks_.size());
}

void SpherePlanner::sort() {
  sort_by_key(tasks_, spare_);
  for (; !tasks_.empty() && tasks_.back().group == ClassKey::marked(ClassKey::skipped);
       tasks_.pop_back())
    layout_.slot_of_task[tasks_.back().item] = SphereLayout::skipped;
  for (int slot = 0; slot < int(tasks_.size()); ++slot)
    layout_.slot_of_task[tasks_[slot].item] = slot;
}

const SphereLayout& SpherePlanner::fill(const GridTaskList& list, const HostLoop& loop) {
  const Placer placer(list, layout_.levels);
  layout_.spheres.resize(tasks_.size());
  layout_.cutoffs.resize(tasks_.size());
  for_each_index(loop, list.tasks.size(), [&](int t) {
    const int slot = layout_.slot_of_task[t];
    if (slot == SphereLayout::skipped) return;
    const GridTask& task = list.tasks[t];
    const auto& metric = layout_.levels[task.level].metric;
    Sphere sphere = placer.sphere_of(task);
    for (int d = 0; d < 3; ++d) {
      sphere.decay[d] = d > 0 && metric[d][d] == metric[0][0]
                            ? sphere.decay[0]
                            : std::exp(-2 * sphere.exponent * metric[d][d]);
    }
    layout_.spheres[slot] = sphere;
    layout_.cutoffs[slot] = {task.radius * task.radius, std::int16_t(task.level),
                             std::int16_t(task.border_mask), placer.has_orthorhombic_stencil(task)};
  });

  layout_.classes.clear();
  layout_.general_slots.clear();
  auto& firsts = layout_.first_slot_of_degree;
  firsts = {};
  for (int slot = 0; slot < int(tasks_.size());) {
    const std::uint64_t key = tasks_[slot].group;
    SphereClass alike{ClassKey::degree(key),         layout_.cutoffs[slot].level, slot, slot, 0,
                      layout_.spheres[slot].exponent};
    for (; slot < int(tasks_.size()) && tasks_[slot].group == key; alike.end_slot = ++slot) {
      alike.reach = std::max<int>(alike.reach, layout_.spheres[slot].reach);
      if (ClassKey::is_general(key)) layout_.general_slots.push_back(slot);
    }
    if (!ClassKey::is_general(key)) layout_.classes.push_back(alike);
    std::fill(firsts.begin() + alike.degree + 1, firsts.end(), slot);
  }
  return layout_;
}

}  // namespace Sundog::Impl
