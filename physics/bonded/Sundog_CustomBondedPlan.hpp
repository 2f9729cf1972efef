#pragma once

#include <Sundog_DirectBondedPlan.hpp>
#include <Sundog_Vec.hpp>
#include <impl/direct/Sundog_CustomFormula.hpp>
#include <impl/direct/Sundog_DirectEngine.hpp>
#include <impl/lists/Sundog_ListKernel_gpu.hpp>

#include <algorithm>
#include <limits>

namespace Sundog {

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
///
/// With `static constexpr bool vectorise = true`, the host always calls it in a loop that a
/// compiler can vectorise.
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
    launch<false>(exec, &list, list.parameters, positions, box, forces, options);
  }
  void add_forces(const Exec& exec, const CustomList& list, const Field& positions,
                  const DeviceBox& box, const Field& forces,
                  const DirectBondedOptions& options = {}) {
    launch<true>(exec, &list, list.parameters, positions, box.box(), forces,
                 Impl::with_box(options, box));
  }

  /// As DirectBondedPlan::bind, for the atoms and the types of a CustomList.
  void bind(const Exec& exec, const Field& atoms, const Field& types, std::int64_t rows) {
    const Impl::PublicCall call("Sundog::CustomBondedPlan::bind");
    engine().bind(exec, {Engine::checked_list(0, kind, atoms, types)}, rows);
  }

  /// For the list of the last `bind`.
  void add_forces(const Exec& exec, const Field& parameters, const Field& positions, const Box& box,
                  const Field& forces, const DirectBondedOptions& options = {}) {
    launch<false>(exec, nullptr, parameters, positions, box, forces, options);
  }
  void add_forces(const Exec& exec, const Field& parameters, const Field& positions,
                  const DeviceBox& box, const Field& forces,
                  const DirectBondedOptions& options = {}) {
    launch<true>(exec, nullptr, parameters, positions, box.box(), forces,
                 Impl::with_box(options, box));
  }

  using BondedPlanBase<Real, Exec>::check;
  using BondedPlanBase<Real, Exec>::results;

 private:
  using Engine = Impl::DirectEngine<Real, Exec>;

  static constexpr Impl::InteractionKind kind = {{},           {},    Functor::atoms, Term::custom,
                                                 Term::custom, false, false};

  Engine& engine() const { return this->template impl_engine<Engine>(); }

  /// Without `given`, the list is the bound one.
  template <bool TakesDeviceBox>
  void launch(const Exec& exec, const CustomList* given, const Field& parameters,
              const Field& positions, const Box& box, const Field& forces,
              const DirectBondedOptions& options) {
    const Impl::PublicCall call("Sundog::CustomBondedPlan::add_forces");
    const std::int64_t types = parameters.impl_shape().extents[0];
    const Impl::CustomFormula<Functor, Real> formula{
        functor_,
        Impl::ArgumentChecks<Exec>().template input<Real, 2>(
            "parameters", parameters, std::min<std::int64_t>(types, 1), Functor::parameters)};
    Impl::KernelList list = given != nullptr
                                ? Engine::checked_list(0, kind, given->atoms, given->types)
                                : engine().bound().lists()[0];
    list.type_count = int(std::min<std::int64_t>(types, std::numeric_limits<int>::max()));
    const auto arguments =
        engine().begin_call(exec, positions, box, forces, options, false, given == nullptr);
    if constexpr (Impl::runs_on_host<Exec>) {
      engine().run_on_host(exec, arguments, &list, 1, formula.for_host(arguments));
    } else {
      Impl::ListGroup<1> group;
      group.add(list);
      Impl::launch_lists_on_gpu<TakesDeviceBox>(exec, arguments, group, formula);
      engine().bound().add_subtotals(exec, arguments);
    }
  }

  Functor functor_;
};

}  // namespace Sundog
