#include <impl/base/Sundog_Require.hpp>
#include <impl/base/Sundog_Search.hpp>
#include <impl/kokkos/Sundog_Scan.hpp>
#include <impl/tasks/Sundog_PairPlanner.hpp>

#include <algorithm>

namespace Sundog::Impl {
namespace {

/// A task with the shell of higher l first.
struct OrientedTask {
  struct Shell {
    int atom;
    int set;  // numbered through all basis sets
    int primitive;
    int block_stride;
  };

  Shell a, b;
  bool swapped;

  SUNDOG_IMPL_INLINE static OrientedTask of(const ListArrays& list, const GridTask& task) {
    const KindEntry& kind_a = list.kind_of(task.atom_a);
    const KindEntry& kind_b = list.kind_of(task.atom_b);
    const bool a_fastest = task.atom_a <= task.atom_b;
    const Shell a{task.atom_a, kind_a.first_set + task.set_a, task.primitive_a,
                  a_fastest ? 1 : kind_b.function_count};
    const Shell b{task.atom_b, kind_b.first_set + task.set_b, task.primitive_b,
                  a_fastest ? kind_a.function_count : 1};
    const bool swap = list.sets[a.set].l_max < list.sets[b.set].l_max;
    return {swap ? b : a, swap ? a : b, swap};
  }
};

/// The group of a task's key is its set pair, after its pair of shells, and its place is its two
/// primitives. Skipped tasks come last.
struct KeyBits {
  int set, primitive, shells_shift;

  KeyBits(const ListArrays& list, const ListTables& tables)
      : set(bits_for(tables.sets.size())),
        primitive(bits_for(tables.most_primitives)),
        shells_shift(bits_for(list.block_count) + 2 * set + 1) {}
};

struct KeyKernel {
  ListArrays list;
  KeyBits bits;
  Span<KeyedItem> keys;

  KOKKOS_FUNCTION void operator()(std::int64_t t) const {
    const GridTask& task = list.tasks(t);
    const auto [a, b, swapped] = OrientedTask::of(list, task);
    const std::uint64_t shells = list.is_skipped(task)
                                     ? shell_pair_count
                                     : shell_pair(list.sets[a.set].l_max, list.sets[b.set].l_max);
    const std::uint64_t sets = (std::uint64_t(task.block) << bits.set | a.set) << bits.set | b.set;
    const bool a_fastest = (task.atom_a <= task.atom_b) != swapped;
    keys[t] = {shells << bits.shells_shift | sets << 1 | std::uint64_t(a_fastest),
               std::uint32_t(a.primitive << bits.primitive | b.primitive), int(t)};
  }
};

struct StartsSetPair {
  Span<const KeyedItem> sorted;

  KOKKOS_FUNCTION bool operator()(int i) const { return sorted[i].group != sorted[i - 1].group; }
};

struct ShellStartKernel {
  Span<const KeyedItem> sorted;
  int task_count, shells_shift;
  Span<int> starts;

  KOKKOS_FUNCTION void operator()(std::int64_t shells) const {
    starts[shells] = last_not_above(shells - 1, task_count + 1, [&](int i) {
      return std::int64_t(sorted[i - 1].group >> shells_shift);
    });
  }
};

/// A set pair's matrix covers the primitives from the lowest to the highest that its tasks use.
struct SetPairKernel {
  ListArrays list;
  Span<const KeyedItem> sorted;
  Span<const int> starts;
  int primitive_bits;
  Span<SetPair> set_pairs;

  KOKKOS_FUNCTION void operator()(std::int64_t p) const {
    const GridTask& task = list.tasks(sorted[starts[p]].item);
    const OrientedTask first = OrientedTask::of(list, task);
    int lowest_b = first.b.primitive;
    int highest_b = lowest_b;
    for (int i = starts[p] + 1; i < starts[p + 1]; ++i) {
      const int b = int(sorted[i].place & ((1U << primitive_bits) - 1));
      lowest_b = smaller(lowest_b, b);
      highest_b = larger(highest_b, b);
    }
    const int highest_a = int(sorted[starts[p + 1] - 1].place >> primitive_bits);
    const auto offset_of = [&](const OrientedTask::Shell& shell) {
      return std::int64_t(list.sets[shell.set].first_function) * shell.block_stride;
    };
    set_pairs[p] = {side_of(first.a, first.a.primitive, highest_a),
                    side_of(first.b, lowest_b, highest_b),
                    list.block_offsets(task.block) + offset_of(first.a) + offset_of(first.b), 0, 0};
  }

  SUNDOG_IMPL_INLINE SetPair::Side side_of(const OrientedTask::Shell& shell, int lowest,
                                           int highest) const {
    const SetEntry& set = list.sets[shell.set];
    const int monomials = set.monomials();
    return {set.function_count, (highest - lowest + 1) * monomials, shell.block_stride,
            set.primitive_count * monomials, set.sphi + std::int64_t(lowest) * monomials};
  }
};

/// Gives each set pair its place among the Cartesian matrices, or in the scratch.
struct PlaceKernel {
  Span<SetPair> set_pairs;
  bool in_scratch;

  KOKKOS_FUNCTION void operator()(int p, std::int64_t& sum, bool is_final) const {
    SetPair& pair = set_pairs[p];
    if (is_final) (in_scratch ? pair.scratch : pair.cartesian) = sum;
    sum += in_scratch ? std::int64_t(pair.a.functions) * (pair.b.cartesians + pair.b.functions)
                      : std::int64_t(pair.a.cartesians) * pair.b.cartesians;
  }
};

struct PrimitivePairKernel {
  ListArrays list;
  Span<const KeyedItem> sorted;
  Span<const int> pair_of_task, slot_of_task;
  Span<const SetPair> set_pairs;
  Span<PrimitivePair> tasks;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const GridTask& task = list.tasks(sorted[i].item);
    const SetPair& pair = set_pairs[pair_of_task[i]];
    const auto [a, b, swapped] = OrientedTask::of(list, task);
    const SetEntry& set_a = list.sets[a.set];
    const SetEntry& set_b = list.sets[b.set];
    const std::int64_t row = set_a.sphi + a.primitive * set_a.monomials() - pair.a.sphi;
    const std::int64_t column = set_b.sphi + b.primitive * set_b.monomials() - pair.b.sphi;
    const double sign = swapped ? -1 : 1;
    const double* rab = rab_of(task);
    tasks[i] = {{sign * rab[0], sign * rab[1], sign * rab[2]},
                list.primitives[set_a.first_primitive + a.primitive].exponent,
                list.primitives[set_b.first_primitive + b.primitive].exponent,
                std::uint64_t(pair.cartesian + row * pair.b.cartesians + column),
                std::uint64_t(set_a.l_min),
                std::uint64_t(set_b.l_min),
                std::uint64_t(task.level),
                std::uint64_t(swapped),
                pair.b.cartesians,
                slot_of_task[sorted[i].item],
                a.atom,
                b.atom};
  }
};

}  // namespace

template <class Exec>
void PairPlanner<Exec>::require_room_in_keys(const ListArrays& list, const ListTables& tables) {
  SUNDOG_IMPL_REQUIRE(KeyBits(list, tables).shells_shift + bits_for(shell_pair_count + 1) <= 64,
                      "the list has too many blocks (", list.block_count, ") for its ",
                      tables.sets.size(), " sets");
}

template <class Exec>
const PairLayout& PairPlanner<Exec>::lay_out(const Exec& exec, const ListArrays& list,
                                             const ListTables& tables,
                                             const SphereLayout& spheres) {
  const KeyBits bits(list, tables);
  for_range("Sundog::GridPlan::pair_keys", exec, list.task_count,
            KeyKernel{list, bits, sort_.restart(exec, list.task_count)});
  const Span<const KeyedItem> sorted = sort_.sort(exec);
  const int task_count = spheres.slot_count();
  const int pair_count = find_runs("Sundog::GridPlan::find_set_pairs", exec, task_count,
                                   StartsSetPair{sorted}, pair_starts_, pair_of_task_);
  set_pairs_.resize(exec, pair_count);
  for_range("Sundog::GridPlan::set_pairs", exec, pair_count,
            SetPairKernel{list, sorted, pair_starts_, bits.primitive, set_pairs_});
  const auto place = [&](bool in_scratch) {
    return total_of_scan<std::int64_t>("Sundog::GridPlan::place_set_pairs", exec, 0, pair_count,
                                       PlaceKernel{set_pairs_, in_scratch});
  };
  tasks_.resize(exec, task_count);
  layout_ = {set_pairs_, tasks_, pair_count, task_count, {}, place(false), place(true)};
  for_range(
      "Sundog::GridPlan::primitive_pairs", exec, task_count,
      PrimitivePairKernel{list, sorted, pair_of_task_, spheres.slot_of_task, set_pairs_, tasks_});

  shell_starts_.resize(exec, shell_pair_count + 1);
  for_range("Sundog::GridPlan::shell_pair_starts", exec, shell_pair_count + 1,
            ShellStartKernel{sorted, task_count, bits.shells_shift, shell_starts_});
  std::copy_n(shell_starts_.to_host(exec).begin(), shell_pair_count + 1,
              layout_.first_task_of_shells.begin());
  return layout_;
}

SUNDOG_IMPL_INSTANTIATE(PairPlanner)

}  // namespace Sundog::Impl
