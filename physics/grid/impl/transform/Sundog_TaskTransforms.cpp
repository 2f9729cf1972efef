#include <impl/base/Sundog_Dispatch.hpp>
#include <impl/kokkos/Sundog_AtomicAdd.hpp>
#include <impl/kokkos/Sundog_Spaces.hpp>
#include <impl/transform/Sundog_ChangeOfAxes.hpp>
#include <impl/transform/Sundog_GeneralTransform.hpp>
#include <impl/transform/Sundog_TaskTransforms.hpp>

#include <algorithm>

namespace Sundog::Impl {
namespace {

constexpr int tasks_per_run = 64;
constexpr const char* transform_label = "Sundog::GridPlan::transform";

#ifdef KOKKOS_ENABLE_SYCL
// The vectoriser of Intel's OpenCL runtime 2025.3 miscompiles the unrolled f shells.
constexpr int unrolled_shell_pair_count = shell_pair(3, 0);
#else
constexpr int unrolled_shell_pair_count = fixed_shell_pair_count;
#endif

template <class Exec>
auto dynamic_range(const Exec& exec, int count) {
  return Kokkos::RangePolicy<Exec, Kokkos::Schedule<Kokkos::Dynamic>>(exec, 0, count);
}

template <class Exec>
auto device_range(const Exec& exec, int first, int end) {
  return lightweight(Kokkos::RangePolicy<Exec, Kokkos::LaunchBounds<64>>(exec, first, end));
}

struct AtomicAdd {
  SUNDOG_IMPL_INLINE void operator()(double& sum, double x) const { Impl::atomic_add(sum, x); }
};

template <Transform Kind, int Shells>
struct TransformKernel {
  TransformArguments in;

  SUNDOG_IMPL_INLINE void operator()(int task) const {
    if (in.needs(Kind, task)) TaskTransform<Shells>(in, task).template run<Kind>(AtomicAdd());
  }
};

template <Transform Kind, int MaxL>
struct GeneralKernel {
  TransformArguments in;
  int shells;

  SUNDOG_IMPL_INLINE void operator()(int task) const {
    if (in.needs(Kind, task))
      GeneralTransform<MaxL>(in, task, shells).template run<Kind>(AtomicAdd());
  }
};

template <Transform Kind, class Range>
void launch_transform(const Range& range, const TransformArguments& in, int shells) {
  const auto launch = [&](const auto& kernel) {
    Kokkos::parallel_for(transform_label, range, kernel);
  };
  if (has_fixed_transform(in, shells) && shells < unrolled_shell_pair_count) {
    with_constant<unrolled_shell_pair_count - 1>(
        shells, [&](auto fixed) { launch(TransformKernel<Kind, decltype(fixed)::value>{in}); });
  } else if (higher_l_of(shells) <= max_fixed_l) {
    launch(GeneralKernel<Kind, max_fixed_l>{in, shells});
  } else if (higher_l_of(shells) <= max_usual_l) {
    launch(GeneralKernel<Kind, max_usual_l>{in, shells});
  } else {
    launch(GeneralKernel<Kind, GridTaskList::max_l>{in, shells});
  }
}

template <int MaxL>
struct AxesKernel {
  TransformArguments in;
  GridOperation operation;

  SUNDOG_IMPL_INLINE void operator()(int slot) const { change_axes<MaxL>(in, operation, slot); }
};

/// Neighbouring tasks mostly share their atoms, so one thread adds a run of them before any atomic.
struct DerivativeKernel {
  TransformArguments in;
  Strided<double, 2> forces, virial;
  int derivatives;

  SUNDOG_IMPL_INLINE void operator()(std::int64_t index) const {
    const int which = int(index % derivatives);
    const int first = int(index / derivatives) * tasks_per_run;
    const int end = smaller(first + tasks_per_run, in.task_count);
    const auto target_of = [&](int task) {
      const int entry = which - first_virial_derivative;
      if (entry >= 0) return &virial(entry / 3, entry % 3);
      return &forces(which < 3 ? in.tasks[task].atom_a : in.tasks[task].atom_b, which % 3);
    };
    double sum = 0;
    for (int task = first; task < end; ++task) {
      sum += in.derivatives[std::int64_t(which) * in.task_count + task];
      if (task + 1 < end && target_of(task + 1) == target_of(task)) continue;
      Impl::atomic_add(*target_of(task), sum);
      sum = 0;
    }
  }
};

}  // namespace

template <class Exec>
void TaskTransforms<Exec>::rebuild(const PairLayout& layout) {
  first_task_of_shells_ = layout.first_task_of_shells;
  runs_.clear();
  for (int shells = shell_pair_count - 1; runs_on_host<Exec> && shells >= 0; --shells) {
    const int last = first_task_of_shells_[shells + 1];
    for (int first = first_task_of_shells_[shells]; first < last; first = runs_.back().end) {
      int end = std::min(first + tasks_per_run, last);
      while (end < last && layout.tasks[end].cartesian == layout.tasks[end - 1].cartesian) ++end;
      runs_.push_back({shells, first, end});
    }
  }
}

template <class Exec>
void TaskTransforms<Exec>::run(const Exec& exec, [[maybe_unused]] SideQueues<Exec>& queues,
                               Transform kind, const TransformArguments& in) const {
  if constexpr (runs_on_host<Exec>) {
    Kokkos::parallel_for(transform_label, dynamic_range(exec, int(runs_.size())), [&](int r) {
      transform_on_host(in, kind, runs_[r].shells, runs_[r].first, runs_[r].end);
    });
  } else {
    const typename SideQueues<Exec>::Fork fork(queues, exec);
    for (int shells = shell_pair_count - 1; shells >= 0; --shells) {
      const int first = first_task_of_shells_[shells];
      const int end = first_task_of_shells_[shells + 1];
      if (first == end) continue;
      const auto range = device_range(queues.next(exec), first, end);
      with_constant<transform_count - 1>(int(kind), [&](auto fixed) {
        launch_transform<Transform(decltype(fixed)::value)>(range, in, shells);
      });
    }
  }
}

template <class Exec>
void TaskTransforms<Exec>::change_axes(const Exec& exec, GridOperation operation,
                                       const TransformArguments& in) const {
  const char* label = "Sundog::GridPlan::change_axes";
  if constexpr (runs_on_host<Exec>) {
    const auto range = dynamic_range(exec, divide_up(in.task_count, tasks_per_run));
    Kokkos::parallel_for(label, range, [&](int r) {
      const int first = r * tasks_per_run;
      change_axes_on_host(in, operation, first, std::min(first + tasks_per_run, in.task_count));
    });
  } else {
    const auto slots = device_range(exec, 0, in.task_count);
    first_task_of_shells_[shell_pair(max_usual_l + 1, 0)] == in.task_count
        ? Kokkos::parallel_for(label, slots, AxesKernel<max_usual_l>{in, operation})
        : Kokkos::parallel_for(label, slots, AxesKernel<GridTaskList::max_l>{in, operation});
  }
}

template <class Exec>
void TaskTransforms<Exec>::add_derivatives(const Exec& exec, const TransformArguments& in,
                                           const Strided<double, 2>& forces,
                                           const Strided<double, 2>& virial) const {
  const int derivatives = virial ? derivative_count : first_virial_derivative;
  const std::int64_t count = std::int64_t(derivatives) * divide_up(in.task_count, tasks_per_run);
  for_range("Sundog::GridPlan::add_derivatives", exec, count,
            DerivativeKernel{in, forces, virial, derivatives});
}

SUNDOG_IMPL_INSTANTIATE(TaskTransforms)

}  // namespace Sundog::Impl
