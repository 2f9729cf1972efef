#pragma once

#include <Sundog_BondedPlan.hpp>
#include <Sundog_BondedReference.hpp>
#include <support/BondedSystem.hpp>
#include <support/Timing.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>

namespace Sundog::Tools {

/// A system on the device, with its plan.
template <class Real, class Exec = Kokkos::DefaultExecutionSpace,
          class Plan = BondedPlan<Real, Exec>>
class BondedRunner {
 public:
  explicit BondedRunner(const BondedSystem& system)
      : box_(system.box),
        plan_(exec_, system.topology),
        positions_("Sundog::Tools::positions", system.positions.size()),
        forces_("Sundog::Tools::forces", system.positions.size()) {
    const auto x = Kokkos::create_mirror_view(positions_);
    for (std::size_t atom = 0; atom < x.extent(0); ++atom) {
      for (int c = 0; c < 3; ++c) x(atom, c) = Real(system.positions[atom][c]);
    }
    Kokkos::deep_copy(positions_, x);
  }

  BondedReference evaluate(const BondedOutputs& outputs = {true}) {
    Kokkos::deep_copy(forces_, Real(0));
    plan_.add_forces(exec_, positions_, box_, forces_, outputs);
    BondedReference out = {outputs.energies_and_virial ? plan_.results(exec_) : BondedResults(),
                           {}};
    const auto f = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), forces_);
    for (std::size_t atom = 0; atom < f.extent(0); ++atom) {
      out.forces.push_back({f(atom, 0), f(atom, 1), f(atom, 2)});
    }
    return out;
  }

  /// The mean of `calls` that are queued back to back, as the steps of a simulation are.
  double time_forces(const BondedOutputs& outputs, int calls = 1) {
    return seconds_of(exec_,
                      [&] {
                        for (int call = 0; call < calls; ++call)
                          plan_.add_forces(exec_, positions_, box_, forces_, outputs);
                      }) /
           calls;
  }

  double time_rebuild(const BondedTopology& topology) {
    return seconds_of(exec_, [&] { plan_.rebuild(exec_, topology); });
  }

 private:
  using Table = Kokkos::View<Real* [3], Kokkos::LayoutRight, typename Exec::memory_space>;

  Exec exec_;
  Box box_;
  Plan plan_;
  Table positions_, forces_;
};

}  // namespace Sundog::Tools
