#include <impl/base/Sundog_Search.hpp>
#include <impl/fused/Sundog_ShiftForces.hpp>
#include <impl/kernels/Sundog_DeviceBoxLaunch.hpp>
#include <impl/kernels/Sundog_InteractionForces.hpp>
#include <impl/kernels/Sundog_ScalarAccessor.hpp>
#include <impl/kokkos/Sundog_Spaces.hpp>

namespace Sundog::Impl {
namespace {

template <class Real>
struct ShiftAccessor : ScalarAccessor<ShiftAccessor<Real>, Real> {
  static constexpr bool with_sums = false;

  const int* atoms;
  int first_atom;
  UnmanagedView<const int*> order;

  SUNDOG_IMPL_INLINE int row_of(int a) const {
    return order.size() > 0 ? order[first_atom + atoms[a]] : first_atom + atoms[a];
  }

  template <int N>
  SUNDOG_IMPL_INLINE bool load(Vec<Real> (&x)[N]) const {
    bool crosses = false;
    SUNDOG_IMPL_UNROLLED(a, N) {
      x[a] = this->vector_in(this->call.positions, a);
      const Vec<Real> link = x[a] - x[a > 0 ? a - 1 : 0];
      crosses |= dot(link, link) >= this->call.box.unique_below2;
    }
    return crosses;
  }

  template <int N>
  SUNDOG_IMPL_INLINE void store(const Vec<Real> (&x)[N], const Vec<Real> (&r)[N],
                                const Vec<Real> (&f)[N],
                                const InteractionSums<Real>& /*sums*/) const {
    this->add_shift_forces(x, r, f);
  }
};

template <class Real>
struct ShiftKernel {
  BondedCall<Real> arguments;
  UnmanagedView<const PlannedSingle*> listed;
  UnmanagedView<const MoleculeBlock*> blocks;
  UnmanagedView<const int*> order;

  KOKKOS_FUNCTION const BondedCall<Real>& call() const { return arguments; }
  KOKKOS_FUNCTION BondedCall<Real>& call() { return arguments; }

  KOKKOS_FUNCTION void operator()(int index) const {
    const MoleculeBlock& block = blocks[last_not_above(
        index, int(blocks.size()), [&](int b) { return blocks[b].first_interaction; })];
    const int within = index - block.first_interaction;
    const PlannedSingle& term = listed[block.first_listed + within % block.interactions_of_one];
    const int first_atom =
        block.first_atom + within / block.interactions_of_one * block.atoms_of_one;
    ShiftAccessor<Real> accessor{{arguments, term.row}, term.atoms, first_atom, order};
    InteractionForces<ShiftAccessor<Real>>(accessor, term.kind).evaluate();
  }
};

}  // namespace

template <class Real, class Exec>
void ShiftForces<Real, Exec>::assign(const Exec& exec, const ListedInteractions& interactions) {
  listed_.assign(exec, interactions.listed);
  blocks_.assign(exec, interactions.blocks);
  total_ = interactions.total;
}

template <class Real, class Exec>
void ShiftForces<Real, Exec>::add(const Exec& exec, const BondedCall<Real>& call,
                                  UnmanagedView<const int*> order) const {
  if (!call.box.is_periodic || total_ == 0) return;
  constexpr const char* label = "Sundog::BondedPlan::shift_forces";
  const ShiftKernel<Real> kernel = {call, listed_.view(), blocks_.view(), order};
  if constexpr (!runs_on_host<Exec>) {
    if (call.device_box.facts)
      return launch_with_device_box(label, exec, Kokkos::RangePolicy<Exec>(exec, 0, total_),
                                    kernel);
  }
  for_range(label, exec, total_, kernel);
}

SUNDOG_IMPL_INSTANTIATE_WITH_REALS(ShiftForces)

}  // namespace Sundog::Impl
