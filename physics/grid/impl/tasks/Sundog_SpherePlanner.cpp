#include <impl/base/Sundog_Require.hpp>
#include <impl/kokkos/Sundog_Scan.hpp>
#include <impl/tasks/Sundog_Placement.hpp>
#include <impl/tasks/Sundog_SpherePlanner.hpp>

#include <algorithm>
#include <limits>

namespace Sundog::Impl {
namespace {

/// The group of a task's key is its class. From the top: the degree, whether it needs the general
/// kernel, whether it has the general stencil, the level, the border mask, and where the Gaussian
/// does not separate, the ranks of its two exponents.
struct ClassKey {
  static constexpr int rank_bits = 23;
  static constexpr int skipped_degree = 31;
  static_assert(max_degree < skipped_degree && GridTaskList::max_levels <= 16);

  SUNDOG_IMPL_INLINE static std::uint64_t of(const SphereClass& c, std::uint64_t ranks) {
    const int head = c.degree << 2 | int(c.is_general) << 1 | int(!c.is_orthorhombic);
    return std::uint64_t((head << 4 | c.level) << 6 | c.border_mask) << 2 * rank_bits | ranks;
  }

  SUNDOG_IMPL_INLINE static SphereClass class_of(std::uint64_t key) {
    const int bits = int(key >> 2 * rank_bits);
    return {bits >> 12, bits >> 6 & 15, bits & 63, (bits >> 11 & 1) != 0, (bits >> 10 & 1) == 0};
  }
};

/// Checks and keys each task. The largest result is the end of the last block, unless a task has a
/// fault: then it is above any such end, and the higher the earlier that task.
struct ClassifyKernel {
  static constexpr std::int64_t first_task_fails = std::numeric_limits<std::int64_t>::max();

  ListArrays list;
  FastKernelLimits kernel;
  int tile_bits, exponent_count;
  Span<KeyedItem> keys;

  KOKKOS_FUNCTION void operator()(int t, std::int64_t& largest) const {
    largest = larger(largest, classify(t) ? first_task_fails - t : end_of_block(list.tasks(t)));
  }

  KOKKOS_FUNCTION TaskFault classify(int t) const {
    const GridTask task = list.tasks(t);
    if (const TaskFault fault = fault_of(list, task)) return fault;
    keys[t] = {ClassKey::of({ClassKey::skipped_degree}, 0), 0, t};
    if (list.is_skipped(task)) return {};
    const Placement placement(list, task);
    const bool is_fast = placement.suits(kernel);
    const SphereClass alike = {placement.degree(), task.level,
                               is_fast ? placement.effective_mask() : 0, !is_fast,
                               placement.is_orthorhombic()};
    const bool shares_cross_factor =
        is_fast && !alike.is_orthorhombic && !list.levels[task.level].geometry.is_rectangular();
    keys[t] = {ClassKey::of(alike, shares_cross_factor ? ranks_of(task) : 0),
               place_of(placement.sphere()), t};
    return placement.is_orthorhombic() ? placement.slab_left() : TaskFault{};
  }

  SUNDOG_IMPL_INLINE std::int64_t end_of_block(const GridTask& task) const {
    return list.block_offsets(task.block) + std::int64_t(list.kind_of(task.atom_a).function_count) *
                                                list.kind_of(task.atom_b).function_count;
  }

  SUNDOG_IMPL_INLINE std::uint64_t ranks_of(const GridTask& task) const {
    const std::uint64_t a = list.primitive_a(task).rank;
    const std::uint64_t b = list.primitive_b(task).rank;
    return larger(a, b) * exponent_count + smaller(a, b);
  }

  /// By tile, and within it so that neighbouring slots touch the same tiles.
  SUNDOG_IMPL_INLINE std::uint32_t place_of(const Sphere& sphere) const {
    if (kernel.expansion_distance == 0) return 0;  // only tiles need an order
    std::uint32_t place = 0;
    for (int d = 2; d >= 0; --d)
      place = place << tile_bits | (tile_of(sphere.cell[d]) & ((1 << tile_bits) - 1));
    place = place << 5 | smaller(sphere.reach / 2, 31);
    for (const int cell : sphere.cell) place = 2 * place + wrap(cell, tile_edge) / (tile_edge / 2);
    return place;
  }
};

struct FaultKernel {
  ClassifyKernel classification;
  int task;
  Span<TaskFault> fault;

  KOKKOS_FUNCTION void operator()(std::int64_t /*only*/) const {
    fault[0] = classification.classify(task);
  }
};

struct StartsClass {
  Span<const KeyedItem> sorted;

  KOKKOS_FUNCTION bool operator()(int slot) const {
    return sorted[slot].group != sorted[slot - 1].group;
  }
};

struct ClassKernel {
  ListArrays list;
  Span<const KeyedItem> sorted;
  Span<const int> starts;
  Span<SphereClass> classes;

  KOKKOS_FUNCTION void operator()(std::int64_t c) const {
    const KeyedItem first = sorted[starts[c]];
    const GridTask& task = list.tasks(first.item);
    SphereClass alike = ClassKey::class_of(first.group);
    alike.first_slot = starts[c];
    alike.end_slot = starts[c + 1];
    alike.exponent = list.primitive_a(task).exponent + list.primitive_b(task).exponent;
    classes[c] = alike;
  }
};

struct SphereKernel {
  ListArrays list;
  Span<const KeyedItem> sorted;
  Span<const int> class_of_slot;
  Span<SphereClass> classes;
  Span<Sphere> spheres;
  Span<SphereCutoff> cutoffs;
  Span<int> slot_of_task, stencil_is_used;

  KOKKOS_FUNCTION void operator()(std::int64_t slot) const {
    SphereClass& alike = classes[class_of_slot[slot]];
    if (alike.degree == ClassKey::skipped_degree) return;
    const GridTask task = list.tasks(sorted[slot].item);
    const auto& metric = list.levels[task.level].geometry.metric;
    Sphere sphere = Placement(list, task).sphere();
    for (int d = 0; d < 3; ++d) {
      sphere.decay[d] = d > 0 && metric[d][d] == metric[0][0]
                            ? sphere.decay[0]
                            : Math::exp(-2 * sphere.exponent * metric[d][d]);
    }
    spheres[slot] = sphere;
    cutoffs[slot] = {task.radius * task.radius, std::int16_t(task.level),
                     std::int16_t(task.border_mask), alike.is_orthorhombic};
    slot_of_task[sorted[slot].item] = int(slot);
    raise(alike.reach, sphere.reach);
    if (alike.is_orthorhombic && !alike.is_general)
      raise(stencil_is_used[stencil_key(task.level, sphere.reach)], 1);
  }

  /// Nearly all tasks find it high enough, and leave the word alone.
  SUNDOG_IMPL_INLINE static void raise(int& word, int value) {
    if (static_cast<volatile int&>(word) < value) Kokkos::atomic_fetch_max(&word, value);
  }
};

int tile_bits_of(const ListTables& tables) {
  int points = 1;
  for (const LevelEntry& level : tables.levels) {
    for (const int count : level.geometry.global_points) points = std::max(points, count);
  }
  return std::min(8, bits_for(divide_up(points, tile_edge)));
}

}  // namespace

template <class Exec>
std::int64_t SpherePlanner<Exec>::classify(const Exec& exec, const ListArrays& list,
                                           const ListTables& tables,
                                           const FastKernelLimits& kernel) {
  SUNDOG_IMPL_REQUIRE(bits_for(tables.exponent_count) <= ClassKey::rank_bits,
                      "the basis sets have ", tables.exponent_count, " exponents; the limit is ",
                      1 << ClassKey::rank_bits);
  layout_.fast_kernel = kernel;
  const ClassifyKernel classification{list, kernel, tile_bits_of(tables), tables.exponent_count,
                                      sort_.restart(exec, list.task_count)};
  if (list.task_count == 0) return 0;
  std::int64_t largest = 0;
  Kokkos::parallel_reduce("Sundog::GridPlan::classify",
                          lightweight(Kokkos::RangePolicy<Exec>(exec, 0, list.task_count)),
                          classification, Kokkos::Max<std::int64_t, Kokkos::HostSpace>(largest));
  fence(exec, "Sundog::GridPlan (the host learns of a bad task)");
  const std::int64_t bad_task = ClassifyKernel::first_task_fails - largest;
  if (bad_task >= list.task_count) return largest;
  fault_.resize(exec, 1);
  for_range("Sundog::GridPlan::fault", exec, 1, FaultKernel{classification, int(bad_task), fault_});
  fail_at_task(int(bad_task), fault_.to_host(exec)[0]);
}

template <class Exec>
void SpherePlanner<Exec>::find_classes(const Exec& exec, const Span<const KeyedItem>& sorted,
                                       const ListArrays& list) {
  const int count = find_runs("Sundog::GridPlan::find_classes", exec, list.task_count,
                              StartsClass{sorted}, class_starts_, class_of_slot_);
  classes_.resize(exec, count);
  for_range("Sundog::GridPlan::classes", exec, count,
            ClassKernel{list, sorted, class_starts_, classes_});
}

template <class Exec>
const SphereLayout& SpherePlanner<Exec>::lay_out(const Exec& exec, const ListArrays& list,
                                                 const ListTables& tables) {
  const Span<const KeyedItem> sorted = sort_.sort(exec);
  find_classes(exec, sorted, list);
  spheres_.resize(exec, list.task_count);
  cutoffs_.resize(exec, list.task_count);
  slot_of_task_.resize(exec, list.task_count);
  stencil_is_used_.resize(exec, stencil_key(list.level_count, 0));
  stencil_is_used_.set_to_zero(exec);
  for_range("Sundog::GridPlan::spheres", exec, list.task_count,
            SphereKernel{list, sorted, class_of_slot_, classes_, spheres_, cutoffs_, slot_of_task_,
                         stencil_is_used_});

  layout_.levels.clear();
  for (const LevelEntry& level : tables.levels) layout_.levels.push_back(level.geometry);
  levels_.assign(exec, layout_.levels);
  layout_.stencil_is_used = stencil_is_used_.to_host(exec);
  auto& classes = layout_.classes = classes_.to_host(exec);
  if (!classes.empty() && classes.back().degree == ClassKey::skipped_degree) classes.pop_back();
  auto& firsts = layout_.first_slot_of_degree = {};
  for (const SphereClass& alike : classes)
    std::fill(firsts.begin() + alike.degree + 1, firsts.end(), alike.end_slot);
  layout_.arrays = {levels_, spheres_, cutoffs_};
  layout_.class_of_slot = class_of_slot_;
  layout_.slot_of_task = slot_of_task_;
  return layout_;
}

SUNDOG_IMPL_INSTANTIATE(SpherePlanner)

}  // namespace Sundog::Impl
