#include <Sundog_VirtualSitePlan.hpp>
#include <impl/call/Sundog_BondedState.hpp>
#include <impl/kernels/Sundog_DeviceBoxLaunch.hpp>
#include <impl/kokkos/Sundog_HostShares.hpp>
#include <impl/model/Sundog_ParameterRows.hpp>
#include <impl/sites/Sundog_SiteKernels.hpp>

#include <utility>

namespace Sundog {

template <class Real, class Exec>
struct VirtualSitePlan<Real, Exec>::Engine : Impl::BondedState<Real, Exec> {
  using State = Impl::BondedState<Real, Exec>;
  using State::assign, State::begin, State::call_in, State::prepare;

  Impl::SiteBinder<Exec> binder;
  Impl::Buffer<Real, Exec> values{"Sundog::VirtualSitePlan::values"};

  int level_count() const { return binder.tables().level_count; }

  Impl::SiteKernel<Real> kernel_for(const Impl::BondedCall<Real>& call, int level) const {
    return {call, binder.rules(), values, binder.level(level)};
  }

  static int threads_for(const Exec& exec, const Impl::SiteLevel& level) {
    constexpr std::int64_t words_per_site = 12;
    return Impl::threads_for(exec, words_per_site * level.count);
  }

  static void place(const Exec& exec, const Impl::PlaceSitesKernel<Real>& kernel) {
    constexpr const char* label = "Sundog::VirtualSitePlan::place";
    const int count = kernel.level.count;
    if (count == 0) return;
    if constexpr (Impl::runs_on_host<Exec>) {
      Impl::for_shares(label, exec, threads_for(exec, kernel.level), [&](Impl::Share share) {
        const Impl::PlaceSitesKernel<Real> own = kernel;  // which no output can alias
        own.place_share(share);
      });
    } else if (kernel.call().device_box.facts) {
      Impl::launch_with_device_box(label, exec, Kokkos::RangePolicy<Exec>(exec, 0, count), kernel);
    } else {
      Impl::for_range(label, exec, count, kernel);
    }
  }

  static void spread(const Exec& exec, const Impl::SpreadSitesKernel<Real>& kernel,
                     bool with_virial) {
    constexpr const char* label = "Sundog::VirtualSitePlan::spread";
    if (kernel.level.count == 0) return;
    if constexpr (Impl::runs_on_host<Exec>) {
      Impl::for_shares(label, exec, threads_for(exec, kernel.level), [&](Impl::Share share) {
        const Impl::SpreadSitesKernel<Real> own = kernel;
        const Impl::RealTable& forces = own.call().forces;
        forces.floats ? own.spread_share(share, forces.floats, with_virial)
                      : own.spread_share(share, forces.doubles, with_virial);
      });
    } else {
      using Kernel = Impl::GpuSpreadKernel<Exec, Real>;
      const auto teams =
          Kernel::Team::policy(exec, Impl::divide_up(kernel.level.count, +Kernel::width));
      kernel.call().device_box.facts
          ? Impl::launch_with_device_box(label, exec, teams, Kernel{kernel, with_virial})
          : Kokkos::parallel_for(label, teams, Kernel{kernel, with_virial});
    }
  }
};

template <class Real, class Exec>
VirtualSitePlan<Real, Exec>::VirtualSitePlan(const Exec& exec, const BondedTopology& topology)
    : BondedPlanBase<Real, Exec>("Sundog::VirtualSitePlan", new Engine) {
  const Impl::CallName call("Sundog::VirtualSitePlan");
  rebuild(exec, topology);
}

template <class Real, class Exec>
typename VirtualSitePlan<Real, Exec>::Engine& VirtualSitePlan<Real, Exec>::engine() const {
  return this->template impl_engine<Engine>();
}

template <class Real, class Exec>
void VirtualSitePlan<Real, Exec>::rebuild(const Exec& exec, const BondedTopology& topology) {
  const Impl::PublicCall call("Sundog::VirtualSitePlan::rebuild");
  Engine& self = engine();
  topology.impl_validate(Impl::max_domain_atoms, Impl::max_domain_interactions);
  Impl::SiteTables tables = Impl::build_site_tables(topology);
  self.assign(exec, Impl::ParameterRows(1, {}), tables.unit, [&] {
    self.values.assign(exec, {tables.values.begin(), tables.values.end()});
    self.binder.assign(exec, std::move(tables));
  });
}

template <class Real, class Exec>
bool VirtualSitePlan<Real, Exec>::has_sites() const {
  return engine().level_count() > 0;
}

template <class Real, class Exec>
void VirtualSitePlan<Real, Exec>::bind(const Exec& exec, const DomainAtoms& atoms) {
  const Impl::PublicCall call("Sundog::VirtualSitePlan::bind");
  engine().require_built();
  engine().binder.bind(exec, atoms);
}

template <class Real, class Exec>
void VirtualSitePlan<Real, Exec>::check_complete(const Exec& exec, const Field& positions,
                                                 const Box& box, const RankGroup& ranks) {
  const Impl::PublicCall call("Sundog::VirtualSitePlan::check_complete");
  engine().binder.check_complete(exec, positions, box, ranks);
}

template <class Real, class Exec>
void VirtualSitePlan<Real, Exec>::place(const Exec& exec, const Field& positions, const Box& box,
                                        const BondedOptions& options) {
  const Impl::PublicCall call("Sundog::VirtualSitePlan::place");
  Engine& self = engine();
  Impl::BondedCall<Real> arguments = self.call_in(box, options);
  self.binder.require_usable(exec);
  arguments.positions = Impl::ArgumentChecks<Exec>().template input<Real, 2>(
      "positions", positions, self.binder.row_count(), 3);
  Impl::require_access<Exec>(positions, Impl::Access::write, "positions");
  for (int level = 0; level < self.level_count(); ++level)
    self.place(exec, {self.kernel_for(arguments, level), Impl::strided_of<Real, 2>(positions)});
}

template <class Real, class Exec>
void VirtualSitePlan<Real, Exec>::spread(const Exec& exec, const Field& positions, const Box& box,
                                         const Field& forces, const BondedOptions& options) {
  const Impl::PublicCall call("Sundog::VirtualSitePlan::spread");
  Engine& self = engine();
  self.require_built();
  SUNDOG_IMPL_REQUIRE(!options.shift_forces, "this plan has no shift forces; ask for the virial");
  self.binder.require_usable(exec);
  const int rows = self.binder.row_count();
  const int home = self.binder.home_count();
  Impl::ArgumentChecks<Exec> checks;
  Impl::BondedCall<Real> arguments =
      self.prepare(checks, positions, box, forces, options, rows, rows, false);
  self.begin(exec, options, arguments);
  Impl::for_range("Sundog::VirtualSitePlan::clear_ghosts", exec, rows - home,
                  Impl::ClearGhostForcesKernel{arguments.forces, home});
  for (int level = self.level_count() - 1; level >= 0; --level)
    self.spread(exec, {self.kernel_for(arguments, level)}, options.energies_and_virial);
}

SUNDOG_IMPL_INSTANTIATE_WITH_REALS(VirtualSitePlan)

}  // namespace Sundog
