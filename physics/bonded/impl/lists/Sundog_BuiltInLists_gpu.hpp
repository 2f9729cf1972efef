#pragma once

#include <impl/kernels/Sundog_InteractionForces.hpp>
#include <impl/lists/Sundog_ListKernel_gpu.hpp>

#include <vector>

namespace Sundog::Impl {

template <int Formulas>
struct BuiltInPotentials {
  static constexpr int most_atoms = max_interaction_atoms;
  static constexpr int most_lists = 12;

  template <class Accessor>
  SUNDOG_IMPL_INLINE void operator()(Accessor& accessor, const InteractionKind& kind) const {
    InteractionForces<Accessor, Formulas>(accessor, kind).evaluate();
  }
};

template <int Formulas, ListKernels Kernels, class Exec, class Real>
void launch_lists_of(const Exec& exec, const DirectArguments<Real>& arguments,
                     const std::vector<KernelList>& lists) {
  using Potentials = BuiltInPotentials<Formulas>;
  for (auto list = lists.begin(); list != lists.end();) {
    ListGroup<Potentials::most_lists> group = {};
    for (; list != lists.end() && !group.is_full(); ++list) {
      if ((list->kind.potential >= first_rare_potential) == (Formulas == rare_formulas))
        group.add(*list);
    }
    launch_lists_on_gpu<!runs_on_host<Exec>, Kernels>(exec, arguments, group, Potentials());
  }
}

template <class Exec, class Real>
void launch_built_in_lists(const Exec& exec, const DirectArguments<Real>& arguments,
                           const std::vector<KernelList>& lists) {
  constexpr auto usual = runs_on_host<Exec> ? ListKernels::two : ListKernels::three;
  launch_lists_of<usual_formulas, usual>(exec, arguments, lists);
  launch_lists_of<rare_formulas, ListKernels::one>(exec, arguments, lists);
}

}  // namespace Sundog::Impl
