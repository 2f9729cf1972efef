#pragma once

#include <impl/tasks/Sundog_TaskFault.hpp>

#include <cstdint>

namespace Sundog::Impl {

/// A product that no compiler fuses with the sum that takes it.
SUNDOG_IMPL_INLINE double rounded_product(double a, double b) {
  const volatile double product = a * b;
  return product;
}

/// Where a valid task lies on its level, and which kernel can take it.
class Placement {
 public:
  SUNDOG_IMPL_INLINE Placement(const ListArrays& list, const GridTask& task)
      : level_(list.levels[task.level]),
        a_(list.primitive_a(task)),
        b_(list.primitive_b(task)),
        radius_(task.radius),
        border_mask_(task.border_mask),
        degree_(list.set_a(task).l_max + list.set_b(task).l_max),
        is_orthorhombic_(list.orthorhombic && task.border_mask == 0) {
    sphere_.exponent = a_.exponent + b_.exponent;
    double centre[3];
    for (int c = 0; c < 3; ++c) {
      centre[c] = list.positions(task.atom_a, c) +
                  rounded_product(b_.exponent / sphere_.exponent, rab_of(task)[c]);
    }
    place(centre);
    const double* densities = level_.planes_per_length;
    const double steps = is_orthorhombic_
                             ? radius_ / level_.geometry.least_step
                             : radius_ * larger(densities[0], larger(densities[1], densities[2]));
    sphere_.reach = std::int16_t(larger(1.0, Math::ceil(steps)));
  }

  /// All but its decay.
  SUNDOG_IMPL_INLINE const Sphere& sphere() const { return sphere_; }
  SUNDOG_IMPL_INLINE int degree() const { return degree_; }
  SUNDOG_IMPL_INLINE bool is_orthorhombic() const { return is_orthorhombic_; }

  /// The bits of the mask that take any plane away.
  SUNDOG_IMPL_INLINE int effective_mask() const {
    int mask = 0;
    for (int d = 0; d < 3; ++d) mask |= level_.geometry.border[d] > 0 ? 3 << 2 * d : 0;
    return mask & border_mask_;
  }

  /// The first divided axis along which the sphere leaves its slab. That is a fault only with the
  /// orthorhombic stencil.
  SUNDOG_IMPL_INLINE TaskFault slab_left() const {
    const LevelGeometry& level = level_.geometry;
    for (int d = 0; d < 3; ++d) {
      if (level.local_points[d] >= level.global_points[d]) continue;
      const int extent =
          is_orthorhombic_
              ? int(stencil_tie + sphere_.reach * level.least_step * level.inverse_step[d])
              : int(radius_ * level_.planes_per_length[d]) + 1;
      const double first = sphere_.cell[d] - extent;
      const double last = sphere_.cell[d] + extent + 1;
      if (first < 0 || last >= level.local_points[d])
        return {TaskFault::leaves_slab, {first, last, double(d), double(level.local_points[d])}};
    }
    return {};
  }

  SUNDOG_IMPL_INLINE bool suits(const FastKernelLimits& kernel) const {
    const bool is_cut = border_mask_ != 0 || bool(slab_left());
    return degree_ <= max_fast_degree && sphere_.reach <= kernel.max_reach &&
           (!is_cut || (kernel.takes_cut_spheres && is_near_slab())) && stays_in_range() &&
           keeps_its_digits(kernel);
  }

 private:
  /// A centre on a grid plane must fall into the same cell as in CP2K, so this rounds as CP2K does.
  SUNDOG_IMPL_INLINE double in_steps(const double* r, int d) const {
    const auto& inverse = level_.inverse_steps;
    return rounded_product(inverse[0][d], r[0]) + rounded_product(inverse[1][d], r[1]) +
           rounded_product(inverse[2][d], r[2]);
  }

  /// Points lie at multiples of the steps, of which the inverse is not exact. It is therefore
  /// applied to the short way from the cell's corner.
  SUNDOG_IMPL_INLINE void place(const double* centre) {
    double from_corner[3] = {centre[0], centre[1], centre[2]};
    for (int d = 0; d < 3; ++d) {
      const int points = level_.geometry.global_points[d];
      const int half_gap = (points - level_.geometry.period[d]) / 2;
      const double cell = Math::floor(in_steps(centre, d));
      sphere_.cell[d] =
          std::int16_t(wrap(int(cell) - level_.shift[d] + half_gap, points) - half_gap);
      for (int c = 0; c < 3; ++c) from_corner[c] -= cell * level_.steps[d][c];
    }
    for (int d = 0; d < 3; ++d) sphere_.fraction[d] = in_steps(from_corner, d);
  }

  SUNDOG_IMPL_INLINE bool is_near_slab() const {
    for (int d = 0; d < 3; ++d) {
      const int cell = sphere_.cell[d];
      if (cell < -sphere_.reach - 1 || cell >= level_.geometry.period[d] + sphere_.reach)
        return false;
    }
    return true;
  }

  /// The fast kernels follow a Gaussian by products, which must stay within the range of a double.
  SUNDOG_IMPL_INLINE bool stays_in_range() const {
    const double farthest = radius_ + level_.tile_margin;
    return sphere_.exponent * radius_ * radius_ <= 100 &&
           sphere_.exponent * farthest * farthest <= 600;
  }

  /// A polynomial that is expanded about a point some steps away from a steep Gaussian loses
  /// digits, by a factor for each degree. These bounds keep the density of real lists ten times
  /// within CP2K's tolerance, and within it the funcs that add the most degrees. That tolerance is
  /// absolute near a node, so a high product has fewer digits to spare.
  SUNDOG_IMPL_INLINE bool keeps_its_digits(const FastKernelLimits& kernel) const {
    constexpr double most_growth = 4;
    constexpr double most_for_density = 200;
    constexpr double most_for_funcs = 8000;
    const double steps_away = kernel.expansion_distance;
    const double growth2 = 1 + sphere_.exponent * steps_away * steps_away * level_.longest_step2;
    const auto cancels_at_most = [&](int degrees, double most) {
      double cancellation2 = 1;
      for (int n = 0; n < degrees; ++n) cancellation2 *= growth2;
      return cancellation2 <= most * most;
    };
    return cancels_at_most(1, most_growth) &&
           cancels_at_most(degree_, larger(1.0, most_for_density / (a_.height * b_.height))) &&
           cancels_at_most(smaller(degree_ + max_extra_degree, kernel.max_moment), most_for_funcs);
  }

  const LevelEntry& level_;
  const PrimitiveEntry &a_, &b_;
  double radius_;
  int border_mask_, degree_;
  bool is_orthorhombic_;
  Sphere sphere_ = {};
};

}  // namespace Sundog::Impl
