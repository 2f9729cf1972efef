#include <impl/points/Sundog_OrthorhombicStencils.hpp>
#include <impl/points/cpu/Sundog_SweepPlan.hpp>

#include <algorithm>
#include <cstdint>
#include <limits>

namespace Sundog::Impl {
namespace {

constexpr int curve_bits = 14;  // enough for any cell index

/// A wider sphere does not stay in a core's cache. Such tasks have runs of their own, and cross
/// their window one slab along x at a time.
constexpr int max_cached_reach = 24;
constexpr int slab_values = 1 << 17;

/// Filling and emptying a window costs as much as this many passes over the grid itself save.
constexpr int least_uses_of_window = 5;

/// Puts two zeros after each of the low 16 bits.
std::uint64_t spread(std::uint64_t bits) {
  bits = (bits | bits << 16) & 0x0000ff0000ff;
  bits = (bits | bits << 8) & 0x00f00f00f00f;
  bits = (bits | bits << 4) & 0x0c30c30c30c3;
  return (bits | bits << 2) & 0x249249249249;
}

void fill_limits(const SphereLayout& layout, SweepPlan& plan) {
  const OrthorhombicStencils stencils(layout);
  std::vector<std::size_t> origins;
  plan.limits.clear();
  for (const auto& [reach, extents] : stencils.stencils) {
    const std::size_t width = SweepPlan::limits_width(reach);
    origins.push_back(plan.limits.size() + width / 2);
    plan.limits.resize(plan.limits.size() + (reach + 1) * width, -1);
    for (int z = 0; z <= reach; ++z) {
      double* limit = &plan.limits[origins.back() + z * width];
      for (int y = reach, x = 0; y >= 0; --y) {
        for (; x <= extents[z * (reach + 1) + y]; ++x) limit[-x] = limit[x + 1] = y;
      }
    }
  }
  plan.limits_of_key.clear();
  for (const int stencil : stencils.stencil_of_key) {
    plan.limits_of_key.push_back(stencil >= 0 ? origins[stencil] : 0);
  }
}

}  // namespace

KeyedItem SweepPlan::key_of(const SphereLayout& layout, int slot) {
  const SphereClass& alike = layout.classes[layout.class_of_slot[slot]];
  constexpr int head_shift = 3 * (curve_bits - 1);
  if (alike.is_general) return {std::uint64_t(2 * GridTaskList::max_levels) << head_shift, 0, slot};
  const Sphere& sphere = layout.arrays.spheres[slot];
  const std::uint64_t head = 2 * alike.level + (sphere.reach > max_cached_reach ? 0 : 1);
  return {head << head_shift | spread(sphere.cell[0] / 2) << 2 | spread(sphere.cell[2] / 2) << 1 |
              spread(sphere.cell[1] / 2),
          0, slot};
}

SweepPlan::Run SweepPlan::run_of(const SphereLayout& layout, int first, int end) const {
  constexpr int far = std::numeric_limits<int>::max();
  const SphereCutoff& cutoff = layout.arrays.cutoffs[order[first].item];
  Run run = {first, end, cutoff.level, cutoff.is_orthorhombic, {far, far, far}, {}, 0, false};
  double points = 0;
  for (int i = first; i < end; ++i) {
    const Sphere& sphere = layout.arrays.spheres[order[i].item];
    points += 4 * pi / 3 * (sphere.reach + 1) * (sphere.reach + 1) * (sphere.reach + 1);
    for (int d = 0; d < 3; ++d) {
      run.low[d] = std::min(run.low[d], sphere.cell[d] - sphere.reach);
      run.high[d] = std::max(run.high[d], sphere.cell[d] + sphere.reach + 2);
    }
  }
  run.low[0] -= wrap(run.low[0], alignment);
  run.high[0] += wrap(-run.high[0], alignment);
  run.is_sparse = points < least_uses_of_window * run.extent(0) * run.extent(1) * run.extent(2);
  run.slab_width = run.is_sparse ? 0 : run.extent(0);
  if (layout.arrays.spheres[order[first].item].reach > max_cached_reach) {
    const int slices = slab_values / (alignment * run.extent(1) * run.extent(2));
    run.slab_width = std::min(run.slab_width, alignment * std::max(1, slices));
  }
  return run;
}

void SweepPlan::finish(const SphereLayout& layout) {
  window_size = 0;
  for (const Run& run : runs)
    window_size =
        std::max(window_size, std::size_t(run.slab_width) * run.extent(1) * run.extent(2));
  fill_limits(layout, *this);
}

}  // namespace Sundog::Impl
