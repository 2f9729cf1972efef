#include <impl/Sundog_CountingSort.hpp>
#include <impl/Sundog_Require.hpp>
#include <impl/Sundog_Spheres.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace Sundog::Impl {
namespace {

/// What planning needs to know of a level, beyond what the kernels do.
struct LevelScales {
  double largest_entry = 0;
  double planes_per_length = 0;  // along the axis where they are densest
  double longest_step2 = 0;
  double tile_margin = 0;  // how far outside a sphere the fast kernels evaluate its Gaussian
  bool undivided = true;
};

LevelGeometry geometry_of(const GridLevel& level) {
  LevelGeometry geometry = {};
  for (int d = 0; d < 3; ++d) {
    geometry.global_points[d] = level.global_points[d];
    geometry.local_points[d] = level.local_points[d];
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
  LevelScales scales;
  double diagonal2 = 0;  // no diagonal of a grid cell is longer
  for (int d = 0; d < 3; ++d) {
    const Matrix3& inverse = level.inverse_steps;
    scales.planes_per_length =
        std::max(scales.planes_per_length, std::hypot(inverse[0][d], inverse[1][d], inverse[2][d]));
    scales.longest_step2 = std::max(scales.longest_step2, geometry.metric[d][d]);
    scales.undivided &= level.local_points[d] == level.global_points[d];
    for (int c = 0; c < 3; ++c) {
      scales.largest_entry = std::max(scales.largest_entry, std::abs(level.steps[d][c]));
      diagonal2 += std::abs(geometry.metric[d][c]);
    }
  }
  scales.tile_margin = std::max(5 * std::sqrt(diagonal2), 8 * std::sqrt(scales.longest_step2));
  return scales;
}

/// The fast kernels follow a Gaussian by products, which must stay within the range of a double.
bool stays_in_range(const LevelScales& scales, double exponent, double radius) {
  const double farthest = radius + scales.tile_margin;
  return exponent * radius * radius <= 100 && exponent * farthest * farthest <= 600;
}

/// A polynomial that is expanded about a point some steps away from a steep Gaussian loses digits.
bool keeps_its_digits(const LevelScales& scales, double exponent, int degree, double steps_away) {
  constexpr double most_cancellation =
      200;  // real lists then stay ten times within CP2K's tolerance
  const double growth2 = 1 + exponent * steps_away * steps_away * scales.longest_step2;
  double cancellation2 = 1;
  for (int n = 0; n < degree; ++n) cancellation2 *= growth2;
  return cancellation2 <= most_cancellation * most_cancellation;
}

Sphere sphere_of(const GridTaskList& list, const GridTask& task, const LevelGeometry& geometry,
                 double exponent_a, double exponent_b) {
  const GridLevel& level = list.levels[task.level];
  Sphere sphere = {};
  sphere.exponent = exponent_a + exponent_b;
  const auto in_steps = [&](const Vector3& r, int d) {
    const Matrix3& inverse = level.inverse_steps;
    return inverse[0][d] * r[0] + inverse[1][d] * r[1] + inverse[2][d] * r[2];
  };
  Vector3 centre = list.positions[task.atom_a];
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
  for (int d = 0; d < 3; ++d) {
    sphere.fraction[d] = in_steps(from_corner, d);
    sphere.decay[d] = d > 0 && geometry.metric[d][d] == geometry.metric[0][0]
                          ? sphere.decay[0]
                          : std::exp(-2 * sphere.exponent * geometry.metric[d][d]);
  }
  return sphere;
}

void require_inside_slab(const Sphere& sphere, const LevelGeometry& level, std::size_t task) {
  for (int d = 0; d < 3; ++d) {
    if (level.local_points[d] >= level.global_points[d]) continue;
    const int extent = int(1e-8 + sphere.reach * level.least_step * level.inverse_step[d]);
    const int first = sphere.cell[d] - extent;
    const int last = sphere.cell[d] + extent + 1;
    SUNDOG_IMPL_REQUIRE(first >= 0 && last < level.local_points[d], "task ", task,
                        ": its sphere covers planes ", first, " to ", last, " along ", "xyz"[d],
                        ", and leaves a slab of ", level.local_points[d]);
  }
}

/// The spheres in the order of their tasks, each with the class that it belongs to.
class UnsortedSpheres {
 public:
  using ClassKey = std::tuple<int, bool, int, double>;  // degree, is general, level, exponent

  std::vector<Sphere> spheres;
  std::vector<int> kept;      // tasks that touch any point
  std::vector<int> class_of;  // by task
  std::map<ClassKey, int> class_numbers;

  UnsortedSpheres(const GridTaskList& list, const std::vector<LevelGeometry>& levels,
                  int expansion_distance)
      : spheres(list.tasks.size()),
        class_of(list.tasks.size()),
        expansion_distance_(expansion_distance) {
    std::vector<LevelScales> scales;
    for (std::size_t l = 0; l < levels.size(); ++l) {
      scales.push_back(scales_of(list.levels[l], levels[l]));
    }
    for (std::size_t t = 0; t < list.tasks.size(); ++t) {
      const int level = list.tasks[t].level;
      if (2 * list.tasks[t].radius >= scales[level].largest_entry) {
        add(list, t, levels[level], scales[level]);
      }
    }
  }

 private:
  void add(const GridTaskList& list, std::size_t t, const LevelGeometry& level,
           const LevelScales& scales) {
    const GridTask& task = list.tasks[t];
    const GaussianSet& a = list.basis_of(task.atom_a).sets[task.set_a];
    const GaussianSet& b = list.basis_of(task.atom_b).sets[task.set_b];
    SUNDOG_IMPL_REQUIRE(std::max(a.l_max, b.l_max) <= max_shell_l, "task ", t,
                        " needs a shell with l = ", std::max(a.l_max, b.l_max),
                        ", which is not supported yet; the limit is l = ", max_shell_l);
    Sphere& sphere = spheres[t] =
        sphere_of(list, task, level, a.exponents[task.primitive_a], b.exponents[task.primitive_b]);
    const bool rule_a = list.orthorhombic && task.border_mask == 0;
    const double steps =
        rule_a ? task.radius / level.least_step : task.radius * scales.planes_per_length;
    sphere.reach = std::int16_t(std::max(1.0, std::ceil(steps)));
    if (rule_a && !scales.undivided) require_inside_slab(sphere, level, t);

    const int degree = a.l_max + b.l_max;
    const bool fast = task.border_mask == 0 && scales.undivided && sphere.reach <= max_fast_reach &&
                      stays_in_range(scales, sphere.exponent, task.radius) &&
                      keeps_its_digits(scales, sphere.exponent, degree, expansion_distance_);
    const ClassKey key(degree, !fast, task.level, fast && !rule_a ? sphere.exponent : 0);
    class_of[t] = class_numbers.try_emplace(key, int(class_numbers.size())).first->second;
    kept.push_back(int(t));
  }

  int expansion_distance_;
};

/// Neighbouring slots get similar spheres, so that they touch the same tiles.
void sort_by_place(UnsortedSpheres& unsorted) {
  const auto& spheres = unsorted.spheres;
  counting_sort(unsorted.kept, 8 * (max_fast_reach + 1), [&](int t) {
    int key = std::min<int>(spheres[t].reach, max_fast_reach) / 2;
    for (const int cell : spheres[t].cell) key = 2 * key + cell / (tile_edge / 2) % 2;
    return key;
  });
  for (int d = 0; d < 3; ++d) {
    counting_sort(unsorted.kept, GridTaskList::max_points_per_axis / tile_edge,
                  [&](int t) { return spheres[t].cell[d] / tile_edge; });
  }
}

}  // namespace

SphereLayout lay_out_spheres(const GridTaskList& list, int expansion_distance) {
  SphereLayout layout;
  layout.orthorhombic = list.orthorhombic;
  for (const GridLevel& level : list.levels) layout.levels.push_back(geometry_of(level));

  UnsortedSpheres unsorted(list, layout.levels, expansion_distance);
  sort_by_place(unsorted);
  std::vector<int> rank_of_class(unsorted.class_numbers.size());
  int rank = 0;
  for (const auto& entry : unsorted.class_numbers) rank_of_class[entry.second] = rank++;
  const std::vector<int> starts = counting_sort(unsorted.kept, rank_of_class.size(), [&](int t) {
    return rank_of_class[unsorted.class_of[t]];
  });

  layout.slot_of_task.assign(list.tasks.size(), SphereLayout::skipped);
  layout.spheres.reserve(unsorted.kept.size());
  layout.cutoffs.reserve(unsorted.kept.size());
  for (const auto& [key, number] : unsorted.class_numbers) {
    const auto [degree, is_general, level, exponent] = key;
    SphereClass sphere_class{
        degree, level,   starts[rank_of_class[number]], starts[rank_of_class[number] + 1],
        0,      exponent};
    for (int slot = sphere_class.first_slot; slot < sphere_class.end_slot; ++slot) {
      const int t = unsorted.kept[slot];
      const GridTask& task = list.tasks[t];
      layout.slot_of_task[t] = slot;
      layout.spheres.push_back(unsorted.spheres[t]);
      layout.cutoffs.push_back({task.radius * task.radius, std::int16_t(level),
                                std::int16_t(task.border_mask),
                                list.orthorhombic && task.border_mask == 0});
      sphere_class.reach = std::max<int>(sphere_class.reach, unsorted.spheres[t].reach);
      if (is_general) layout.general_slots.push_back(slot);
    }
    if (!is_general) layout.classes.push_back(sphere_class);
    std::fill(layout.first_slot_of_degree.begin() + degree + 1, layout.first_slot_of_degree.end(),
              sphere_class.end_slot);
  }
  return layout;
}

}  // namespace Sundog::Impl
