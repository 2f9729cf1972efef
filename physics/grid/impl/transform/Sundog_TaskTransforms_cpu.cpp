#include <impl/base/Sundog_Dispatch.hpp>
#include <impl/transform/Sundog_ChangeOfAxes.hpp>
#include <impl/transform/Sundog_GeneralTransform.hpp>
#include <impl/transform/Sundog_TaskTransform.hpp>

namespace Sundog::Impl {
namespace {

constexpr auto add = [](double& sum, double x) { sum += x; };

template <Transform Kind, int Shells>
SUNDOG_IMPL_FLATTEN __attribute__((noinline)) void transform_range(const TransformArguments& in,
                                                                   int first, int end) {
  for (int task = first; task < end; ++task) {
    if (in.needs(Kind, task)) TaskTransform<Shells>(in, task).template run<Kind>(add);
  }
}

}  // namespace

void transform_on_host(const TransformArguments& in, Transform kind, int shells, int first,
                       int end) {
  if (!has_fixed_transform(in, shells))
    return transform_generally_on_host(in, kind, shells, first, end);
  with_constant<transform_count - 1>(int(kind), [&](auto fixed_kind) {
    with_constant<fixed_shell_pair_count - 1>(shells, [&](auto fixed_shells) {
      transform_range<Transform(decltype(fixed_kind)::value), decltype(fixed_shells)::value>(
          in, first, end);
    });
  });
}

void change_axes_on_host(const TransformArguments& in, GridOperation operation, int first,
                         int end) {
  for (int slot = first; slot < end; ++slot) change_axes<GridTaskList::max_l>(in, operation, slot);
}

}  // namespace Sundog::Impl
