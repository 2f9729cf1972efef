#pragma once

#include <Sundog_DirectBondedPlan.hpp>
#include <Sundog_Vec.hpp>
#include <impl/direct/Sundog_DirectEngine.hpp>
#include <impl/kernels/Sundog_ListKernel_gpu.hpp>

#include <algorithm>
#include <limits>

namespace Sundog {
namespace Impl {

template <class Functor, class Real>
struct CustomEvaluator {
  static constexpr int most_atoms = Functor::atoms;
  static constexpr int most_lists = 1;

  Functor functor;
  Strided<const Real, 2> parameters;

  template <class Accessor>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Accessor& accessor,
                                              const InteractionKind& /*kind*/) const {
    evaluate_on_atoms<most_atoms>(
        accessor, [&](const Vec<Real>* r, Vec<Real>* f, InteractionSums<Real>& sums) {
          Real p[Functor::parameters];
          for (int k = 0; k < Functor::parameters; ++k) p[k] = parameters(accessor.type, k);
          sums.energy = functor(r, p, f);
        });
  }
};

}  // namespace Impl

/// Interactions of an application's own potential, in its own Views.
struct CustomList {
  Field atoms;       ///< (interaction, atom) of int: rows of the positions
  Field types;       ///< (interaction) of int: rows of the parameters
  Field parameters;  ///< (type, parameter) of Real
};

/// The direct path for a potential of the application's own. `Functor` has
///
///     static constexpr int atoms, parameters;   // 2 to 8, and at least 1
///     KOKKOS_FUNCTION Real operator()(const Vec<Real>* r, const Real* p, Vec<Real>* f) const;
///
/// r[a] is atom a as seen from the second atom, and p the row of parameters. It returns the energy,
/// and sets the force f[a] on every atom but the second, which takes the reaction. The energy must
/// not change under rotation. It is reported as Term::custom.
template <class Functor, class Real, class Exec = Kokkos::DefaultExecutionSpace>
class CustomBondedPlan : DirectBondedPlan<Real, Exec> {
  static_assert(Functor::atoms >= 2 && Functor::atoms <= 8 && Functor::parameters >= 1,
                "Sundog::CustomBondedPlan: a potential has 2 to 8 atoms and at least 1 parameter");

 public:
  explicit CustomBondedPlan(const Exec& exec, const Functor& functor = {})
      : DirectBondedPlan<Real, Exec>("Sundog::CustomBondedPlan", exec, {}), functor_(functor) {}

  /// As DirectBondedPlan::add_forces. Lambda, charges and restraint positions have no effect.
  void add_forces(const Exec& exec, const CustomList& list, const Field& positions, const Box& box,
                  const Field& forces, const DirectBondedOptions& options = {}) {
    launch<false>(exec, list, positions, box, forces, options);
  }
  void add_forces(const Exec& exec, const CustomList& list, const Field& positions,
                  const DeviceBox& box, const Field& forces,
                  const DirectBondedOptions& options = {}) {
    launch<true>(exec, list, positions, box.box(), forces, Impl::with_box(options, box));
  }

  using BondedPlanBase<Real, Exec>::check;
  using BondedPlanBase<Real, Exec>::results;

 private:
  template <bool TakesDeviceBox>
  void launch(const Exec& exec, const CustomList& list, const Field& positions, const Box& box,
              const Field& forces, const DirectBondedOptions& options) {
    const Impl::PublicCall call("Sundog::CustomBondedPlan::add_forces");
    auto& engine = this->template impl_engine<Impl::DirectEngine<Real, Exec>>();
    const std::int64_t types = list.parameters.impl_shape().extents[0];
    const auto parameters = Impl::ArgumentChecks<Exec>().template input<Real, 2>(
        "parameters", list.parameters, std::min<std::int64_t>(types, 1), Functor::parameters);
    const Impl::InteractionKind kind = {{},           {},    Functor::atoms, Term::custom,
                                        Term::custom, false, false};
    Impl::ListGroup<1> group;
    group.add(engine.checked_list(0, kind, list.atoms, list.types));
    group.lists[0].type_count = int(std::min<std::int64_t>(types, std::numeric_limits<int>::max()));
    Impl::launch_lists_on_gpu<TakesDeviceBox>(
        exec, engine.begin_call(exec, positions, box, forces, options, false), group,
        Impl::CustomEvaluator<Functor, Real>{functor_, parameters});
  }

  Functor functor_;
};

}  // namespace Sundog
