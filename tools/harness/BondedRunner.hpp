#pragma once

#include <Sundog_BondedPlan.hpp>
#include <Sundog_BondedReference.hpp>
#include <Sundog_DirectBondedPlan.hpp>
#include <Sundog_VirtualSitePlan.hpp>
#include <harness/BondedCheck.hpp>
#include <harness/BondedSystem.hpp>
#include <harness/Timing.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <optional>
#include <vector>

namespace Sundog::Tools {

/// A DirectBondedPlan with the lists of a topology, to be used like a BondedPlan.
template <class Real, class Exec = Kokkos::DefaultExecutionSpace>
class PlanWithLists : public DirectBondedPlan<Real, Exec> {
  using Plan = DirectBondedPlan<Real, Exec>;

 public:
  PlanWithLists(const Exec& exec, const BondedTopology& topology,
                const BondedPlanOptions& /*options*/ = {})
      : Plan(exec, InteractionTypes()) {
    rebuild(exec, topology);
  }

  void rebuild(const Exec& exec, const BondedTopology& topology) {
    topology.validate();
    const TypedLists typed = typed_lists(topology);
    Plan::rebuild(exec, typed.types);
    rows_ = topology.atom_count();
    is_bound_ = false;
    storage_.clear();
    lists_.clear();
    for (std::size_t index = 0; index < typed.lists.size(); ++index) {
      const Potential potential = typed.types.tables[index].potential;
      const int atoms = atoms_per_interaction(potential);
      const Kokkos::View<const int**, Kokkos::LayoutRight, Kokkos::HostSpace> on_host(
          typed.lists[index].data(), typed.lists[index].size() / (atoms + 1), atoms + 1);
      const Table& list =
          storage_.emplace_back("Sundog::Tools::list", on_host.extent(0), atoms + 1);
      Kokkos::deep_copy(list, on_host);
      lists_.push_back({potential, list, Kokkos::subview(list, Kokkos::ALL, atoms)});
    }
  }

  void add_forces(const Exec& exec, const Field& positions, const Box& box, const Field& forces,
                  const DirectBondedOptions& options) {
    is_bound_ ? Plan::add_forces(exec, positions, box, forces, options)
              : Plan::add_forces(exec, lists_, positions, box, forces, options);
  }

  /// Until the next rebuild.
  void bind(const Exec& exec) {
    Plan::bind(exec, lists_, rows_);
    is_bound_ = true;
  }

 private:
  using Table = Kokkos::View<int**, Kokkos::LayoutRight, typename Exec::memory_space>;

  std::vector<Table> storage_;
  std::vector<DirectList> lists_;
  std::int64_t rows_ = 0;
  bool is_bound_ = false;
};

/// A system on the device, with its plan. The system must outlast it.
template <class Real, class Exec = Kokkos::DefaultExecutionSpace,
          class Plan = BondedPlan<Real, Exec>>
class BondedRunner {
 public:
  explicit BondedRunner(const BondedSystem& system, const BondedPlanOptions& options = {})
      : system_(system),
        plan_(Exec(), system.topology, options),
        positions_(table_of(system.positions)),
        restraint_positions_(table_of(system.options.restraint_positions)),
        restraint_positions_b_(table_of(system.options.restraint_positions_b)),
        forces_("Sundog::Tools::forces", system.positions.size()) {
    if (system.topology.virtual_site_count() > 0) sites_.emplace(exec_, system.topology);
  }

  Plan& plan() { return plan_; }

  /// Lambda and the restraint positions are the system's.
  BondedReference evaluate(const DirectBondedOptions& options = {{true}}) {
    Kokkos::deep_copy(forces_, Real(0));
    add_forces(options);
    plan_.check(exec_);
    const bool has_results = options.energies_and_virial || options.shift_forces;
    BondedReference out = {has_results ? plan_.results(exec_) : BondedResults(), {}};
    if (sites_ && options.energies_and_virial) add_virial_of(sites_->results(exec_), out);
    const auto f = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), forces_);
    for (std::size_t atom = 0; atom < f.extent(0); ++atom) {
      out.forces.push_back({f(atom, 0), f(atom, 1), f(atom, 2)});
    }
    return out;
  }

  /// The mean of `calls` that are queued back to back, as the steps of a simulation are.
  double time_forces(const DirectBondedOptions& options, int calls = 1) {
    const auto all = [&] {
      for (int call = 0; call < calls; ++call) add_forces(options);
    };
    return seconds_of(exec_, all) / calls;
  }

  double time_rebuild() {
    return seconds_of(exec_, [&] { plan_.rebuild(exec_, system_.topology); });
  }

 private:
  using Table = Kokkos::View<Real* [3], Kokkos::LayoutRight, typename Exec::memory_space>;

  static Table table_of(const std::vector<Vector3>& points) {
    Table table("Sundog::Tools::positions", points.size());
    const auto x = Kokkos::create_mirror_view(table);
    for (std::size_t atom = 0; atom < points.size(); ++atom) {
      for (int c = 0; c < 3; ++c) x(atom, c) = Real(points[atom][c]);
    }
    Kokkos::deep_copy(table, x);
    return table;
  }

  void add_forces(DirectBondedOptions options) {
    options = with_settings_of(system_, options);
    options.restraint_positions = restraint_positions_;
    if (restraint_positions_b_.size() > 0) options.restraint_positions_b = restraint_positions_b_;
    if (sites_) sites_->place(exec_, positions_, system_.box);
    plan_.add_forces(exec_, positions_, system_.box, forces_, options);
    if (sites_)
      sites_->spread(exec_, positions_, system_.box, forces_, {options.energies_and_virial});
  }

  const BondedSystem& system_;
  Exec exec_;
  Plan plan_;
  Table positions_, restraint_positions_, restraint_positions_b_, forces_;
  std::optional<VirtualSitePlan<Real, Exec>> sites_;
};

template <class Real, class Exec = Kokkos::DefaultExecutionSpace>
using DirectRunner = BondedRunner<Real, Exec, PlanWithLists<Real, Exec>>;

/// Returns use(runner).
template <class Use>
auto with_bonded_runner(const BondedSystem& system, Precision precision, BondedPath path,
                        const Use& use) {
  const bool single = precision == Precision::float32;
  if (path == BondedPath::direct)
    return single ? use(DirectRunner<float>(system)) : use(DirectRunner<double>(system));
  return single ? use(BondedRunner<float>(system)) : use(BondedRunner<double>(system));
}

}  // namespace Sundog::Tools
