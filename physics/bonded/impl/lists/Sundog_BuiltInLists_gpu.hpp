#pragma once

#include <impl/kernels/Sundog_InteractionForces.hpp>
#include <impl/lists/Sundog_ListKernel_gpu.hpp>

#include <vector>

namespace Sundog::Impl {

struct BuiltInPotentials {
  static constexpr int most_atoms = max_interaction_atoms;
  static constexpr int most_lists = 12;

  template <class Accessor>
  SUNDOG_IMPL_INLINE void operator()(Accessor& accessor, const InteractionKind& kind) const {
    InteractionForces<Accessor>(accessor, kind).evaluate();
  }
};

template <class Exec, class Real>
void launch_built_in_lists(const Exec& exec, const DirectArguments<Real>& arguments,
                           const std::vector<KernelList>& lists) {
  for (auto list = lists.begin(); list != lists.end();) {
    ListGroup<BuiltInPotentials::most_lists> group = {};
    while (list != lists.end() && !group.is_full()) group.add(*list++);
    launch_lists_on_gpu<!runs_on_host<Exec>>(exec, arguments, group, BuiltInPotentials());
  }
}

}  // namespace Sundog::Impl
